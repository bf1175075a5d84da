package rollout_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/seeded"
)

// numbered returns that many names, each with one of the suffixes in turn.
func numbered(count int, suffixes ...string) string {
	var words []string
	for i := range count {
		words = append(words, fmt.Sprintf("c%04d%s", i, suffixes[i%len(suffixes)]))
	}
	return strings.Join(words, " ")
}

// finishAll ends the hop of each cluster that has been written since the last call.
func (w *world) finishAll() {
	var names []string
	for _, written := range w.written {
		if name, _, _ := strings.Cut(written, ">"); w.clusters[name] != nil {
			names = append(names, name)
		}
	}
	w.written = nil
	w.finish(strings.Join(names, " "))
}

func TestADecisionVisitsNoMoreClustersInALargerFleet(t *testing.T) {
	t.Parallel()
	visits := func(clusters int) (visited [2]int) {
		w := newWorld(t)
		w.offline(func() {
			w.add(numbered(clusters, "", "@3.0.0"))
			w.create("main", "waves: [{name: first, concurrency: 120, limit: 120}, {name: rest, concurrency: 2, approval: true}]")
		})
		for i := range visited {
			w.finishAll()
			w.offline(func() {})
			w.put(w.clusters["c0001"])
			visited[i] = w.remembering("main").Visited
			w.patch("approved: [rest]")
		}
		w.is("Running ClustersInProgress")
		return visited
	}
	if small, large := visits(600), visits(1200); small != large || large[0] > 400 {
		t.Errorf("it visits %d of 600 clusters, and %d of 1,200", small, large)
	}
}

// The world compares each decision with one that visits every cluster.
func TestGroupsChangeNoDecision(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w, h := newWorld(t), seeded.New(seed, noon)
			w.offline(func() {
				w.add(numbered(420, ":test", ":prod", seeded.Pick(h, ":prod", ":prod@3.0.0", ":test@1.0.0")))
				w.create("main", randomWaves(h))
			})
			for range 20 {
				disturb(w, h)
				w.finishAll()
			}
		})
	}
}

func randomWaves(h *seeded.History) string {
	first := seeded.Pick(h, "limit: 3", "limit: 130", "selector: {matchLabels: {stage: test}}")
	last := seeded.Pick(h, "", "limit: 70,", "selector: {matchLabels: {stage: prod}},")
	return fmt.Sprintf("waves: [{name: a, %s, concurrency: %s, soak: 12m, maxFailures: 2}, {name: b, %s concurrency: %s, maxFailures: 2%%}]",
		first, seeded.Pick(h, "50%", "100%"), last, seeded.Pick(h, "30", "40%", "100%"))
}

func disturb(w *world, h *seeded.History) {
	name := seeded.Pick(h, seeded.Keys(w.clusters)...)
	seeded.Pick(h,
		func() { w.change(name, unhealthy) },
		func() { w.change(name, unhealthy); w.heal(name) },
		func() { w.heal(name) },
		func() { w.change(name, paused) },
		func() { w.change(name, setTo(seeded.Pick(h, "3.0.0", "4.0.0"))) },
		func() { w.remove(name) },
		func() { w.remove(name); w.add(name + ":prod") },
		func() { w.patch("skip: [org/" + name + "]") },
		func() { w.setReady("aws-3.0.0", false); w.finishAll(); w.setReady("aws-3.0.0", true) },
		func() { w.wait(11 * time.Minute) },
		func() { w.patch(randomWaves(h)) },
		func() {
			w.edit("main", func(r *v1alpha1.ReleaseRollout) { delete(r.Annotations, v1alpha1.AnnotationRecord) })
		},
		w.restore,
		func() {
			if w.rollouts["next"] == nil {
				w.create("next", "release: aws-4.0.0, waves: [{name: all, concurrency: 10%}]")
			}
		},
		func() {
			if w.status().Phase != v1alpha1.RolloutSucceeded {
				w.applyAnew()
			}
		},
	)()
}

func TestSlotsAreGivenOutAsFastAsChangesAreWritten(t *testing.T) {
	const all = "waves: [{name: all, concurrency: 100%}]"
	thenAll := func(w *world) {
		if tasks := w.decide("main").Tasks(); len(tasks) != 200 {
			w.Fatalf("it has %d changes to write", len(tasks))
		}
		w.do = w.drive
		w.run()
		if len(w.written) != 300 {
			w.Fatalf("it has written %d changes", len(w.written))
		}
	}
	play(t, map[string]scenario{
		"at the start of a wave": {spec: all, clusters: numbered(300, ""), prepare: neverAnswer, then: thenAll},
		"after a check": {spec: all + ", checks: {before: probe}", clusters: numbered(300, ""), prepare: neverAnswer, then: func(w *world) {
			w.patch(`checks: {before: ""}`) // They count as passed.
			thenAll(w)
		}},
	})
}

func TestWhatTimeAloneChanges(t *testing.T) {
	play(t, map[string]scenario{
		"no cluster starts once support has ended": {spec: "release: aws-4.0.0", clusters: "a@3.0.0 b@3.0.0", prepare: func(w *world) {
			w.editRelease("aws-4.0.0", func(r *v1alpha1.Release) { r.Spec.EndOfLifeDate = new(metav1.NewTime(noon.Add(time.Minute))) })
		}, then: func(w *world) {
			w.finish("a")
			w.wrote("a>4")
		}},
		"an upgrade hold does not shorten the wait after a restore": {spec: "paused: true", clusters: "a@1.0.0", then: func(w *world) {
			w.change("a", setTo("2.0.0"))
			w.wait(5 * time.Minute)
			w.restore()
			w.change("a", paused)
			w.says("until 2030-01-01T12:15:00Z")
		}},
	})
}
