package rollout_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/contents"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
)

// holds checks which majors a rollout keeps in use.
func (w *world) holds(want string) {
	w.Helper()
	var held []string
	for _, release := range w.fleet.Releases() {
		if slices.ContainsFunc(w.fleet.At(w.now).Holders(release.Name), func(hold fleet.Hold) bool {
			return hold.Reason == v1alpha1.HolderRollout
		}) {
			held = append(held, release.Name[4:5])
		}
	}
	if got := strings.Join(held, " "); got != want {
		w.Fatalf("it holds %q, want %q", got, want)
	}
}

func (w *world) mayGo(want bool) {
	w.Helper()
	if got := w.decide("main").MayGo(); got != want {
		w.Fatalf("MayGo is %t", got)
	}
}

// recorded checks how many clusters the record of main has.
func (w *world) recorded(want int) {
	w.Helper()
	if got := w.fleet.Rollout("main").Record.Clusters; len(got) != want {
		w.Fatalf("the record has %+v, want %d clusters", got, want)
	}
}

// neverAnswer is a driver whose requests do not arrive.
func neverAnswer(w *world) {
	w.do = func(task move.Task) move.Outcome { return task.Outcome(move.TryAgain, "", "timeout") }
}

func TestHoldsAndDeletion(t *testing.T) {
	play(t, map[string]scenario{
		"source, hops and target stay in use until the cluster is done": {clusters: "a@1.0.0", then: func(w *world) {
			w.holds("1 2 3")
			w.finish("a")
			w.wait(time.Hour)
			w.holds("1 2 3")
			w.finish("a")
			w.holds("")
		}},
		"a deprecated hop is held before the first start, or it would never become ready": {
			spec: "paused: true", clusters: "a@1.0.0", then: func(w *world) { w.holds("2 3") },
		},
		"a cluster that failed keeps its source after the end": {
			spec: "waves: [{name: all, maxFailures: 1}]", clusters: "a",
			then: func(w *world) { w.wait(timeout); w.is(incomplete); w.holds("2 3") },
		},
		"a deleted rollout starts nothing, and stays for the cluster under way": {clusters: "a@1.0.0 b", then: func(w *world) {
			w.mayGo(false)
			w.delete()
			w.is("Running Deleting")
			w.mayGo(false)
			w.holds("1 2 3")
			w.finish("a")
			w.mayGo(true)
			w.wrote("a>2")
		}},
		"nor does it write a start that it had recorded": {clusters: "a", prepare: neverAnswer, then: func(w *world) {
			w.do = w.drive
			w.delete()
			w.mayGo(true)
			w.wrote("")
		}},
	})
}

func TestInterruptions(t *testing.T) {
	setRecord := func(w *world, text string) {
		w.edit("main", func(r *v1alpha1.ReleaseRollout) { r.Annotations[v1alpha1.AnnotationRecord] = text })
	}
	play(t, map[string]scenario{
		"a start whose write is in doubt keeps its slot": {clusters: "a b", prepare: neverAnswer, then: func(w *world) {
			w.is(running + " a=Upgrading b=Waiting")
			w.offline(func() { w.do = w.drive })
			w.wrote("a>3")
		}},
		"and does not time out before a read has shown that it has not landed": {
			clusters: "a b", prepare: neverAnswer, then: func(w *world) {
				w.now = w.now.Add(timeout)
				if status := w.decide("main").Status(); status.InProgress != 1 || status.Failed != 0 {
					w.Fatalf("it has given up: %+v", status)
				}
				w.do = w.drive
				w.run()
				w.is(tooManyFailed + " a=Failed:TimedOut")
			},
		},
		"nor because the operator was down": {clusters: "a", prepare: neverAnswer, then: func(w *world) {
			w.offline(func() { w.wait(timeout) })
			w.do = w.drive
			w.run()
			w.wrote("a>3")
		}},
		"nothing starts or fails while a source is unreadable": {clusters: "a b", then: func(w *world) {
			w.heal("a")
			w.fleet.SetDoubt("clusters", "forbidden")
			w.offline(func() { w.wait(2 * timeout) })
			w.is("Running SourceUnreadable a=Upgrading b=Waiting")
			w.fleet.SetDoubt("clusters", "")
			w.run()
			w.wrote("a>3 b>3")
		}},
		"a restore waits for a canary that comes back later": {spec: devThenRest, clusters: "a:dev b", then: func(w *world) {
			w.offline(func() { w.restore(); w.fleet.DropCluster(refOf("a")) })
			w.wait(9 * time.Minute)
			w.is("Waiting Restoring")
			w.put(w.clusters["a"])
			w.wait(time.Minute)
			w.is(running + " a=Upgrading b=Waiting")
			w.wrote("a>3")
		}},
		"so does a rollout that comes back without its record": {
			spec: "waves: [{name: canary, optional: true, " + dev + "}, {name: rest}]", clusters: "b",
			prepare: func(w *world) {
				w.editRelease("aws-3.0.0", func(r *v1alpha1.Release) {
					r.Labels = map[string]string{v1alpha1.LabelUID: contents.UIDLabel(r)}
					r.UID, r.CreationTimestamp.Time = "new", w.now
				})
			},
			then: func(w *world) {
				w.is("Waiting Restoring")
				w.add("a:dev")
				w.wait(10 * time.Minute)
				w.wrote("a>3")
			},
		},
		"and for the failed clusters of a rollout that had ended": {
			spec: "waves: [{name: all, maxFailures: 1}]", clusters: "a", then: func(w *world) {
				w.wait(timeout)
				w.offline(func() { w.restore(); w.fleet.DropCluster(refOf("a")) })
				w.put(w.clusters["a"])
				w.wait(time.Hour)
				w.is(incomplete + " a=Failed:TimedOut")
			},
		},
		"the time that a backup lay on the shelf is no soak": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.offline(func() { w.wait(24 * time.Hour); w.restore() })
			w.wait(time.Hour)
			w.is("Waiting Soaking")
			w.wait(10 * time.Minute)
			w.wrote("a>3 b>3")
		}},
		"a record that was removed is taken up from the bindings": {
			spec: "waves: [{name: all, maxFailures: 1}]", clusters: "a b c d", then: func(w *world) {
				w.finish("a")
				w.wait(timeout)
				setRecord(w, "")
				w.is(running + " a=Done b=Failed:TimedOut c=Upgrading d=Waiting")
				w.wrote("a>3 b>3 c>3")
			},
		},
		"and holds their releases again, even while clusters may be missing": {clusters: "a", then: func(w *world) {
			w.offline(func() {
				setRecord(w, "")
				w.fleet.SetDoubt("clusters", "not yet synced")
			})
			w.delete()
			w.holds("2 3")
			w.mayGo(false)
		}},
		"no other rollout takes its clusters meanwhile": {clusters: "a", then: func(w *world) {
			w.create("next", "release: aws-4.0.0")
			w.heal("a")
			w.down = true
			w.wait(time.Hour)
			setRecord(w, "")
			if tasks := w.decide("next").Tasks(); len(tasks) > 0 {
				w.Fatalf("it would do %+v", tasks)
			}
		}},
		"a damaged record is taken up too, and its soak begins again": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.wait(50 * time.Minute)
			setRecord(w, "H4sI")
			w.wait(59 * time.Minute)
			w.is("Waiting Soaking")
			w.wait(time.Minute)
			w.wrote("a>3 b>3")
		}},
		"a retry still works after that": {clusters: "a", then: func(w *world) {
			w.wait(timeout)
			w.retry()
			w.wait(timeout)
			setRecord(w, "")
			w.is(tooManyFailed)
			w.retry()
			w.is(running)
		}},
		"one that had succeeded does not begin again": {clusters: "a", then: func(w *world) {
			w.finish("a")
			w.add("b")
			setRecord(w, "")
			w.is(succeeded)
		}},
		"progress that no binding takes stays in the record": {
			clusters: "a b", prepare: func(w *world) { w.unbound = true }, then: func(w *world) {
				w.finish("a")
				w.recorded(2)
				w.unbound = false
				w.run()
				w.recorded(1)
				w.is(running + " a=Done b=Upgrading")
			},
		},
		"a copy under another name begins its own": {clusters: "a", then: func(w *world) {
			w.rollouts["copy"] = w.rollouts["main"]
			w.edit("copy", func(r *v1alpha1.ReleaseRollout) {
				r.Name, r.UID, r.Status = "copy", "other", v1alpha1.ReleaseRolloutStatus{}
			})
			w.finish("a")
			w.rolloutIs("copy", succeeded+" a=Done")
			w.wrote("a>3")
		}},
	})
}

func TestTwoRollouts(t *testing.T) {
	const waitsForOther = "Waiting ClustersBlocked a=Blocked:OtherRollout"
	play(t, map[string]scenario{
		"the older goes first, whichever the operator sees first": {
			clusters: "a b",
			prepare:  func(w *world) { w.now = w.now.Add(time.Minute); w.create("later", "release: aws-4.0.0") },
			then: func(w *world) {
				w.rolloutIs("later", waitsForOther+" b=Blocked:OtherRollout")
				w.finish("a")
				w.wrote("a>3 b>3 a>4")
			},
		},
		"a restore does not change which is older": {spec: "paused: true", clusters: "a", then: func(w *world) {
			w.create("later", "")
			w.wait(time.Hour)
			w.restore()
			w.rolloutIs("later", waitsForOther)
		}},
		"a cluster that soaks is not moved on": {spec: soakThenRest, clusters: "a:dev", then: func(w *world) {
			w.create("later", "release: aws-4.0.0")
			w.finish("a")
			w.rolloutIs("later", waitsForOther)
			w.wait(time.Hour)
			w.wrote("a>3 a>4")
		}},
		"the older waits for a hop that the other has begun": {
			spec: "skip: [org/a]", clusters: "a@1.0.0 b", then: func(w *world) {
				w.create("later", "waves: [{name: all, concurrency: 2}]")
				w.patch("skip: []")
				w.is(running + " a=Blocked:OtherRollout")
				w.finish("a")
				w.rolloutIs("later", running+" a=Blocked:OtherRollout b=Upgrading")
			},
		},
		"two that both await a change do not wait for each other": {
			clusters: "a", prepare: func(w *world) { w.drivers = nil }, then: func(w *world) {
				w.offline(func() {
					w.fleet.DropRollout("main")
					w.create("later", "")
					w.reconcile("later")
					w.fleet.PutRollout(w.rollouts["main"])
				})
				w.awaits("a>3.0.0")
				w.rolloutIs("later", waitsForOther)
			},
		},
		"a retry gets past a cluster that was on the release, and that the other has taken over": {
			spec: soakThenRest, clusters: "a:dev@3.0.0 b", then: func(w *world) {
				w.offline(func() {
					w.fleet.DropRollout("main")
					w.create("later", "release: aws-4.0.0, skip: [org/b]")
					w.reconcile("later")
					w.fleet.PutRollout(w.rollouts["main"])
				})
				w.change("a", unhealthy)
				w.clusterSays("rollout later has taken it over")
				w.finish("a")
				w.retry()
				w.wait(settle)
				w.is(noCanary + " a=Done:LeftEarly b=Waiting")
			},
		},
		"a cluster that was taken further is no canary once its wave has ended": {
			spec: "waves: [{name: canary, soak: 1h, maxFailures: 1, " + dev + "}, {name: rest}]", clusters: "a:dev s:dev b c", then: func(w *world) {
				w.change("a", setTo("4.0.0"))
				w.finish("a")
				w.finish("s")
				w.wait(2 * time.Hour)
				w.wrote("a>3 s>3 b>3")
				w.remove("s")
				w.finish("b")
				w.wrote("a>3 s>3 b>3")
			},
		},
		"one whose clusters the other has taken past its release ends": {
			spec: "release: aws-4.0.0", clusters: "a", then: func(w *world) {
				w.offline(func() { w.change("a", setTo("3.0.0")); w.add("b"); w.create("later", "") })
				w.finish("a")
				w.finish("a")
				w.finish("b")
				w.finish("b")
				w.rolloutIs("later", succeeded)
			},
		},
	})
}
