package rollout_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/move"
)

func TestDoneNeedsEvidence(t *testing.T) {
	// after is a cluster that says one thing before the write, and another just after it.
	after := func(want string, before, then func(*cluster)) scenario {
		return scenario{clusters: "a", prepare: func(w *world) { w.change("a", before) }, then: func(w *world) {
			w.change("a", then)
			w.wait(time.Hour)
			w.is(want)
		}}
	}
	nothing, fresh := func(*cluster) {}, func(c *cluster) { c.Changed = noon.Add(time.Second) }
	topology := func(c *cluster) { c.Topology = "v1.30.0" }
	chart := func(c *cluster) { c.GiantSwarm, c.Finished = true, "2.0.0" }
	busy, ill := func(c *cluster) { fresh(c); c.Busy = "rolling" }, func(c *cluster) { fresh(c); unhealthy(c) }
	reconciled, named := func(c *cluster) { c.Reconciled = true }, func(c *cluster) { c.Finished = "3.0.0" }
	noStatus := func(c *cluster) { c.Changed = time.Time{} }
	play(t, map[string]scenario{
		"a frozen canary never opens the next wave": {spec: devThenRest, clusters: "a:dev b", then: func(w *world) {
			w.wait(100 * time.Hour)
			w.is(tooManyFailed + " a=Failed:TimedOut b=Waiting")
		}},
		"an update that only moves observedGeneration is none": after(running, nothing, nothing),
		"a cluster that finishes unseen counts":                after(succeeded, nothing, fresh),
		"new status is none while the cluster is still busy":   after(running, nothing, busy),
		"nor while it is unhealthy":                            after(running, nothing, ill),
		"a topology is done once it is reconciled":             after(succeeded, topology, reconciled),
		"and not before":                                        after(running, topology, nothing),
		"a chart's cluster must name the target":                after(running, chart, fresh),
		"which is enough":                                       after(succeeded, chart, named),
		"a status that was wiped is not a kind without one":     after(running, nothing, noStatus),
		"a kind without a status has only its label and settle": after(succeeded, noStatus, nothing),
		"the first hop's evidence is none for the second": {clusters: "a@1.0.0", then: func(w *world) {
			w.finish("a")
			w.wait(time.Hour)
			w.is(running + " a=Upgrading")
		}},
		"it must hold for settle without a break": {clusters: "a", then: func(w *world) {
			w.heal("a")
			w.wait(settle - time.Minute)
			w.change("a", unhealthy)
			w.heal("a")
			w.wait(settle - time.Second)
			w.is(running)
			w.wait(time.Second)
			w.is(succeeded)
		}},
		"a cluster that finished while the operator was down has not timed out": {clusters: "a", then: func(w *world) {
			w.offline(func() { w.heal("a"); w.wait(2 * timeout) })
			w.wait(settle)
			w.is(succeeded)
		}},
		"a cluster that is deleted frees its slot": {clusters: "a b", then: func(w *world) {
			w.remove("a")
			w.finish("b")
			w.is(succeeded)
		}},
	})
}

func TestFailures(t *testing.T) {
	play(t, map[string]scenario{
		"the budget allows so many and no more": {
			spec: "waves: [{name: all, maxFailures: 25%}]", clusters: "a b c d", then: func(w *world) {
				w.wait(timeout)
				w.is(running + " a=Failed:TimedOut b=Upgrading")
				w.wait(timeout)
				w.is(tooManyFailed + " c=Waiting")
			},
		},
		"only those that failed are retried, and only when asked": {
			spec: "waves: [{name: all, maxFailures: 1}]", clusters: "a b", prepare: func(w *world) {
				w.do = func(task move.Task) move.Outcome {
					w.do = w.drive
					return task.Outcome(move.Failed, v1alpha1.ReasonChangeRefused, "denied")
				}
			}, then: func(w *world) {
				w.finish("b")
				w.offline(func() { w.wait(100 * time.Hour) })
				w.is(incomplete + " a=Failed:ChangeRefused")
				w.retry()
				w.finish("a")
				w.is(succeeded)
				w.wrote("b>3 a>3")
			},
		},
		"a retry follows a slow cluster further, and does not write it again": {clusters: "a b", then: func(w *world) {
			w.wait(timeout)
			w.retry()
			w.is(running + " a=Upgrading b=Waiting")
			w.finish("a")
			w.wrote("a>3 b>3")
		}},
		"a skip lifts the halt, also together with a retry": {clusters: "a b", then: func(w *world) {
			w.wait(timeout)
			w.offline(func() { w.patch("skip: [org/a]"); w.retry() })
			w.finish("b")
			w.is(succeeded + " a=Skipped")
			w.counts(v1alpha1.ClusterCounts{Total: 2, Done: 1, Skipped: 1})
		}},
		"a change of its labels does not hide a failure": {
			spec: "clusters: {matchLabels: {stage: dev}}", clusters: "a:dev b:dev", then: func(w *world) {
				w.change("a", func(c *cluster) { c.stage = "broken" })
				w.wait(timeout)
				w.is(tooManyFailed)
			},
		},
	})
}

func TestReverts(t *testing.T) {
	const reverted = "Halted Reverted a=Failed:Reverted"
	play(t, map[string]scenario{
		"one halts whatever the budget, names the field manager and is not written again": {
			spec: "waves: [{name: all, maxFailures: 5}]", clusters: "a b", then: func(w *world) {
				w.change("a", setTo("2.0.0"))
				w.offline(func() { w.wait(100 * time.Hour) })
				w.is(reverted)
				w.says("kubectl set Cluster org/a back to 2.0.0")
				w.wrote("a>3")
				w.retry()
				w.wrote("a>3 a>3")
			},
		},
		"so does one of a write that a crash kept from being recorded": {
			clusters: "a", prepare: func(w *world) {
				w.do = func(task move.Task) move.Outcome {
					w.drive(task)
					w.do = w.drive
					w.clusters["a"].release = "2.0.0"
					w.put(w.clusters["a"])
					return task.Outcome(move.TryAgain, "", "timeout")
				}
			}, then: func(w *world) { w.is(reverted); w.wrote("a>3") },
		},
		"and one of a canary whose wave has ended": {spec: devThenRest, clusters: "a:dev b c", then: func(w *world) {
			w.finish("a")
			w.change("a", setTo("2.0.0"))
			w.is(reverted)
			w.counts(v1alpha1.ClusterCounts{Total: 3, InProgress: 1, Waiting: 1, Failed: 1})
		}},
		"and one between two hops": {clusters: "a@1.0.0", then: func(w *world) {
			w.patch("paused: true")
			w.finish("a")
			w.change("a", setTo("1.0.0"))
			w.is(reverted)
		}},
		"and one during the last check": {spec: "checks: {after: smoke}", clusters: "a", then: func(w *world) {
			w.finish("a")
			w.change("a", setTo("2.0.0"))
			w.is(reverted)
		}},
		"and one that goes back only part of the way": {
			clusters: "a", prepare: func(w *world) { w.drivers = nil }, then: func(w *world) {
				w.change("a", setTo("3.0.0"))
				w.change("a", setTo("2.5.0"))
				w.is(reverted)
			},
		},
		"a retry after one by two hops takes both again": {clusters: "a@1.0.0", then: func(w *world) {
			w.finish("a")
			w.change("a", setTo("1.0.0"))
			w.retry()
			w.finish("a")
			w.wrote("a>2 a>3 a>2 a>3")
		}},
		"one after the rollout has succeeded is no longer its business": {clusters: "a", then: func(w *world) {
			w.finish("a")
			w.change("a", setTo("2.0.0"))
			w.is(succeeded + " a=Done")
		}},
	})
}

func TestThousandsOfFailuresStayBounded(t *testing.T) {
	t.Parallel()
	const clusters = 2500 // More than the record takes at once.
	w, random := newWorld(t), rand.New(rand.NewPCG(1, 1))
	largest, attempts, text := 0, 0, []byte{}
	for range 10000 { // Random text, because the record is compressed.
		text = fmt.Appendf(text, "%x", random.Uint64())
	}
	w.do = func(task move.Task) move.Outcome {
		attempts++
		largest = max(largest, len(w.rollouts["main"].Annotations[v1alpha1.AnnotationRecord]))
		return task.Outcome(move.Failed, v1alpha1.ReasonChangeRefused, string(text[random.IntN(len(text)-2000):][:2000]))
	}
	w.offline(func() {
		for i := range clusters {
			name := fmt.Sprintf("cluster-%d", i)
			w.add(name)
			w.change(name, func(c *cluster) { c.Changed = noon.Add(-time.Duration(random.IntN(30*24*3600)) * time.Second) })
		}
		w.create("main", "waves: [{name: all, concurrency: 1000, maxFailures: 100%}]")
	})
	w.is(incomplete)
	w.counts(v1alpha1.ClusterCounts{Total: clusters, Failed: clusters})
	w.recorded(0)
	w.retry()
	w.is(incomplete)
	if attempts != 2*clusters {
		t.Errorf("%d attempts with one retry, want two for each cluster", attempts)
	}
	status := w.status()
	if size := len(fmt.Sprint(status)); size > 32<<10 || len(status.Clusters) != 50 || status.Clusters[49].Message == "" {
		t.Errorf("status takes %d bytes for %d clusters", size, len(status.Clusters))
	}
	t.Logf("the record took up to %d KiB", largest>>10)
	if largest > apivalidation.TotalAnnotationSizeLimitB*3/4 {
		t.Error("that leaves too little room")
	}
}
