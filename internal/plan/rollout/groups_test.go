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
	play(t, map[string]scenario{"of 300": {
		spec: "waves: [{name: all, concurrency: 100%}]", clusters: numbered(300, ""), prepare: neverAnswer, then: func(w *world) {
			w.counts(v1alpha1.ClusterCounts{Total: 300, InProgress: 200, Waiting: 100})
			w.do = w.drive
			w.run()
			w.counts(v1alpha1.ClusterCounts{Total: 300, InProgress: 300})
		},
	}})
}

func TestNoClusterStartsOnceSupportHasEnded(t *testing.T) {
	endsInAnHour := func(w *world) {
		w.editRelease("aws-3.0.0", func(r *v1alpha1.Release) { r.Spec.EndOfLifeDate = new(metav1.NewTime(noon.Add(time.Hour))) })
	}
	play(t, map[string]scenario{"although nothing else has changed": {clusters: "a b", prepare: endsInAnHour, then: func(w *world) {
		w.wait(time.Hour)
		w.finish("a")
		w.wrote("a>3")
	}}})
}
