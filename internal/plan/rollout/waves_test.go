package rollout_test

import (
	"testing"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/move"
)

const (
	dev           = "selector: {matchLabels: {stage: dev}}"
	devThenRest   = "waves: [{name: canary, " + dev + "}, {name: rest}]"
	soakThenRest  = "waves: [{name: canary, soak: 1h, " + dev + "}, {name: rest}]"
	running       = "Running ClustersInProgress"
	succeeded     = "Succeeded ClustersDone"
	incomplete    = "Incomplete ClustersLeft"
	tooManyFailed = "Halted TooManyFailures"
	timeout       = 3*time.Hour + time.Second // Just past the default.
)

func TestWaves(t *testing.T) {
	play(t, map[string]scenario{
		"one cluster moves at a time by default": {clusters: "b a", then: func(w *world) {
			w.is(running + " a=Upgrading b=Waiting")
			w.finish("a")
			w.finish("b")
			w.is(succeeded)
			w.wrote("a>3 b>3")
			w.counts(v1alpha1.ClusterCounts{Total: 2, Done: 2})
		}},
		"clusters on the release, past it or not selected are left alone": {
			spec: "clusters: {matchLabels: {stage: dev}}", clusters: "a:dev@3.0.0 b:dev@4.0.0 c:prod",
			then: func(w *world) { w.is(succeeded); w.wrote("") },
		},
		"a selector with a typo is no success": {
			spec: "clusters: {matchLabels: {stage: deb}}", clusters: "a:dev",
			then: func(w *world) { w.is("Waiting NoClusters") },
		},
		"a limit sends the others on to the next wave": {
			spec: "waves: [{name: canary, limit: 2, concurrency: 5}, {name: rest, concurrency: 5}]", clusters: "a b c d",
			then: func(w *world) {
				w.finish("a")
				w.wrote("a>3 b>3")
				w.finish("b")
				w.wrote("a>3 b>3 c>3 d>3")
			},
		},
		"a percentage rounds down, and counts the clusters that are done": {
			spec: "waves: [{name: all, concurrency: 50%}]", clusters: "a b c d e", then: func(w *world) {
				w.wrote("a>3 b>3")
				w.finish("a b")
				w.wrote("a>3 b>3 c>3 d>3")
			},
		},
		"a small percentage still moves one": {
			spec: "waves: [{name: all, concurrency: 1%}]", clusters: "a b", then: func(w *world) { w.wrote("a>3") },
		},
		"a cluster takes all its hops before the next begins, although it is in its upgrade hold": {
			clusters: "b@1.0.0", then: func(w *world) {
				w.add("a")
				w.finish("b")
				w.wrote("b>2 b>3")
			},
		},
		"a selector on the release label does not lose a cluster that has moved": {
			spec: "clusters: {matchLabels: {release.giantswarm.io/version: 1.0.0}}, " + soakThenRest, clusters: "a:dev@1.0.0",
			then: func(w *world) {
				w.finish("a")
				w.finish("a")
				w.wait(time.Hour)
				w.is(succeeded)
				w.wrote("a>2 a>3")
			},
		},
		"a cluster that is relabelled out of the rollout takes no further hop": {
			spec: "clusters: {matchLabels: {stage: dev}}", clusters: "a:dev@1.0.0 b:dev", then: func(w *world) {
				w.change("a", func(c *cluster) { c.stage = "frozen" })
				w.wrote("a>2")
				w.finish("a")
				w.wrote("a>2 b>3")
			},
		},
		"a cluster that no wave takes leaves the rollout incomplete": {
			spec: "waves: [{name: canary, " + dev + "}]", clusters: "a:dev b", then: func(w *world) {
				w.finish("a")
				w.is(incomplete + " b=Blocked:NoWave")
			},
		},
		"waves whose selectors were wrong still run in order after a retry": {
			spec:     "waves: [{name: canary, selector: {matchLabels: {a: b}}}, {name: rest, selector: {matchLabels: {a: c}}}]",
			clusters: "a b:dev", then: func(w *world) {
				w.is(incomplete)
				w.patch(devThenRest)
				w.retry()
				w.wrote("b>3")
			},
		},
		"a cluster under way keeps its slot when its wave is renamed": {clusters: "a b", then: func(w *world) {
			w.patch("waves: [{name: other}]")
			w.wrote("a>3")
			w.finish("a")
			w.patch("waves: [{name: third}]")
			w.finish("b")
			w.counts(v1alpha1.ClusterCounts{Total: 2, Done: 2})
		}},
		"a pause starts nothing, and follows what is under way": {clusters: "a b", then: func(w *world) {
			w.patch("paused: true")
			w.finish("a")
			w.is("Paused Paused a=Done b=Waiting")
			w.patch("paused: false")
			w.wrote("a>3 b>3")
		}},
		"a wrong selector is named": {
			spec: "waves: [{name: all, selector: {matchExpressions: [{key: a, operator: Like}]}}]", clusters: "a",
			then: func(w *world) { w.is("Halted InvalidSelector"); w.says("wave all") },
		},
	})
}

func TestApprovalsAndLateArrivals(t *testing.T) {
	const limited = "waves: [{name: canary, limit: 2, " + dev + "}, {name: rest, approval: true}]"
	play(t, map[string]scenario{
		"an approval is asked for when the wave's turn has come": {spec: limited, clusters: "a:dev b", then: func(w *world) {
			w.is(running)
			w.finish("a")
			w.is("Waiting AwaitingApproval b=Waiting")
			w.patch("approved: [rest]")
			w.wrote("a>3 b>3")
		}},
		"an early approval does not skip a wave": {
			spec: limited + ", approved: [rest]", clusters: "a b:dev", then: func(w *world) { w.wrote("b>3") },
		},
		"room in a wave that has ended is no way around an approval": {
			spec: limited, clusters: "a:dev b", then: func(w *world) {
				w.finish("a")
				w.add("c:dev")
				w.is("Waiting AwaitingApproval c=Waiting")
			},
		},
		"an arrival needs the approval of a wave that was passed over as empty": {
			spec: "waves: [{name: canary, approval: true, optional: true, " + dev + "}, {name: rest}]", clusters: "a", then: func(w *world) {
				w.add("b:dev")
				w.finish("a")
				w.is("Waiting AwaitingApproval a=Done b=Waiting")
			},
		},
		"a canary that arrives before any cluster has moved goes first": {spec: limited, clusters: "a", then: func(w *world) {
			w.is("Waiting NoClusters")
			w.add("b:dev")
			w.patch("approved: [rest]")
			w.wrote("b>3")
		}},
		"an arrival moves in its wave although that has ended": {spec: devThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.add("c:dev")
			w.finish("b")
			w.is(running + " c=Upgrading")
		}},
		"a rollout that has succeeded takes no arrival": {clusters: "a", then: func(w *world) {
			w.finish("a")
			w.add("b")
			w.retry()
			w.is(succeeded + " b=")
		}},
		"no approval is asked for while the target is not ready": {
			spec: "waves: [{name: all, approval: true}]", clusters: "a",
			prepare: func(w *world) { w.setReady("aws-3.0.0", false) }, then: func(w *world) {
				w.is("Waiting ReleaseNotReady")
				if state := w.status().Waves[0].State; state == v1alpha1.WaveAwaitingApproval {
					w.Errorf("the wave is %s", state)
				}
				w.patch("approved: [all]")
				w.wrote("")
				w.setReady("aws-3.0.0", true)
				w.wrote("a>3")
			},
		},
	})
}

func TestSoaks(t *testing.T) {
	const soakThenApproval = "waves: [{name: canary, soak: 1h, " + dev + "}, {name: rest, approval: true}]"
	play(t, map[string]scenario{
		"it runs in full although the condition is a month old, and the clock alone ends it": {
			spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
				w.change("a", func(c *cluster) { c.Finished = "3.0.0" })
				w.wait(settle + time.Hour - time.Second)
				w.is(soaking)
				w.wait(time.Second)
				w.wrote("a>3 b>3")
			},
		},
		"it starts again when a moved cluster has lost its health": {
			spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
				w.finish("a")
				w.wait(50 * time.Minute)
				w.change("a", unhealthy)
				w.wait(2 * time.Hour)
				w.says("org/a is healthy")
				w.heal("a")
				w.wait(59 * time.Minute)
				w.is(soaking)
				w.wait(time.Minute)
				w.wrote("a>3 b>3")
			},
		},
		"so it does after a loss that no operator saw": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.offline(func() { w.heal("a"); w.wait(2 * time.Hour) })
			w.is(soaking)
		}},
		"a cluster that fell ill between two hops holds it up, until it is skipped": {
			spec:     "waves: [{name: canary, soak: 1h, concurrency: 2, " + dev + "}, {name: rest}]",
			clusters: "a:dev b:dev@1.0.0 c", then: func(w *world) {
				w.patch("paused: true")
				w.finish("a b")
				w.change("b", unhealthy)
				w.patch("paused: false")
				w.wait(2 * time.Hour)
				w.is(soaking + " b=Blocked:ClusterUnhealthy")
				w.patch("skip: [org/b]")
				w.wait(time.Hour)
				w.is(running + " c=Upgrading")
			},
		},
		"a canary that falls ill after it, before the next wave has begun, soaks again": {
			spec: soakThenApproval, clusters: "a:dev b", then: func(w *world) {
				w.finish("a")
				w.wait(2 * time.Hour)
				w.change("a", unhealthy)
				w.patch("approved: [rest]")
				w.is(soaking + " b=Waiting")
				w.heal("a")
				w.wait(time.Hour - time.Second)
				w.wrote("a>3")
				w.wait(time.Second)
				w.wrote("a>3 b>3")
			},
		},
		"so does one that is reverted then, and retried": {spec: soakThenApproval, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.wait(2 * time.Hour)
			w.change("a", setTo("2.0.0"))
			w.patch("approved: [rest]")
			w.heal("a")
			w.retry()
			w.finish("a")
			w.is(soaking + " b=Waiting")
		}},
		"room in a wave that soaks again is no way around an approval": {
			spec:     "waves: [{name: canary, limit: 2, soak: 1h, " + dev + "}, {name: rest, approval: true}]",
			clusters: "a:dev b", then: func(w *world) {
				w.finish("a")
				w.wait(time.Hour)
				w.add("c:dev")
				w.change("a", unhealthy)
				w.is(soaking + " c=Waiting")
			},
		},
		"once the next wave has begun, it is not repeated": {spec: soakThenRest, clusters: "a:dev b c", then: func(w *world) {
			w.finish("a")
			w.wait(time.Hour)
			w.change("a", unhealthy)
			w.heal("a")
			w.finish("b")
			w.wrote("a>3 b>3 c>3")
		}},
		"an arrival has a full soak too": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.wait(50 * time.Minute)
			w.add("c:dev")
			w.finish("c")
			w.wait(59 * time.Minute)
			w.is(soaking)
		}},
		"a restart neither shortens nor lengthens it": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.offline(func() { w.wait(59 * time.Minute) })
			w.is(soaking)
			w.wait(time.Minute)
			w.wrote("a>3 b>3")
		}},
	})
}

func TestWaitingIsNotFailing(t *testing.T) {
	blocks := func(reason string, edit func(*cluster)) scenario {
		return scenario{clusters: "a b", prepare: func(w *world) { w.change("a", edit) }, then: func(w *world) {
			w.is(running + " a=Blocked:" + reason + " b=Upgrading")
			w.counts(v1alpha1.ClusterCounts{Total: 2, InProgress: 1, Waiting: 1})
			if listed := w.status().Clusters; len(listed) != 2 || listed[1].Name != "a" || listed[1].Message == "" {
				w.Errorf("status does not explain it: %+v", listed)
			}
		}}
	}
	pauseA := func(w *world) { w.change("a", paused) }
	play(t, map[string]scenario{
		"a paused first cluster takes no slot": blocks("ClusterPaused", paused),
		"nor does an unhealthy one":            blocks("ClusterUnhealthy", unhealthy),
		"nor a busy one":                       blocks("ClusterBusy", func(c *cluster) { c.Busy = "machines roll" }),
		"nor one that is being deleted":        blocks("ClusterTerminating", func(c *cluster) { c.Terminating = true }),
		"nor one without a path": {
			clusters: "a@0.1.0 b", then: func(w *world) { w.is(running + " a=Blocked:NoPath b=Upgrading") },
		},
		"a blocked cluster does not take the place of a canary": {
			spec: "waves: [{name: canary, limit: 1}, {name: rest}]", clusters: "a b", prepare: pauseA,
			then: func(w *world) { w.wrote("b>3") },
		},
		"a wave whose clusters are all blocked opens no other": {
			spec: devThenRest, clusters: "a:dev b", prepare: pauseA, then: func(w *world) {
				w.wait(100 * time.Hour)
				w.is("Waiting ClustersBlocked")
				w.says("org/a: it is paused")
				w.change("a", unpaused)
				w.wrote("a>3")
			},
		},
		"nor does one whose only cluster failed and was deleted": {
			spec: devThenRest, clusters: "a:dev b", then: func(w *world) {
				w.wait(timeout)
				w.remove("a")
				w.is("Waiting NoClusters b=Waiting")
				w.patch("waves: [{name: rest}]")
				w.wrote("a>3 b>3")
			},
		},
		"nor one whose clusters all failed within its budget": {
			spec: "waves: [{name: canary, maxFailures: 1, " + dev + "}, {name: rest}]", clusters: "a:dev b",
			then: func(w *world) { w.wait(timeout); w.is(incomplete + " b=Waiting") },
		},
		"a cluster that was never reached leaves the rollout incomplete, until a retry": {
			clusters: "a b", prepare: pauseA, then: func(w *world) {
				w.finish("b")
				w.change("a", unpaused)
				w.is(incomplete + " a=Waiting")
				w.retry()
				w.finish("a")
				w.is(succeeded)
			},
		},
		"the end waits for a cluster that is being deleted": {
			clusters: "a b", prepare: func(w *world) { w.change("a", func(c *cluster) { c.Terminating = true }) },
			then: func(w *world) { w.finish("b"); w.remove("a"); w.is(succeeded) },
		},
		"and for a busy one, but only for the timeout": {
			clusters: "a b", prepare: func(w *world) { w.change("a", func(c *cluster) { c.Busy = "machines roll" }) },
			then: func(w *world) {
				w.finish("b")
				w.is("Waiting ClustersBlocked")
				w.wait(timeout)
				w.is(incomplete)
			},
		},
		"somebody else's upgrade has its hold, which the clock alone ends": {
			spec: "paused: true", clusters: "a@1.0.0", then: func(w *world) {
				w.change("a", setTo("2.0.0"))
				w.patch("paused: false")
				w.is("Waiting ClustersBlocked a=Blocked:ClusterBusy")
				w.wait(10 * time.Minute)
				w.wrote("a>3")
			},
		},
		"a webhook that says busy frees the slot, and is asked again": {
			clusters: "a", prepare: func(w *world) {
				w.do = func(task move.Task) move.Outcome { return task.Outcome(move.Busy, "", "still upgrading") }
			}, then: func(w *world) {
				w.is("Waiting ClustersBlocked a=Blocked:ClusterBusy")
				w.do = w.drive
				w.wait(time.Minute + time.Second)
				w.wrote("a>3")
			},
		},
		"a hop waits for its release to be ready": {
			clusters: "a@1.0.0", prepare: func(w *world) { w.setReady("aws-2.0.0", false) },
			then: func(w *world) { w.is("Waiting ReleaseNotReady"); w.says("aws-2.0.0") },
		},
		"preflight runs again before each hop": {clusters: "a@1.0.0", then: func(w *world) {
			w.editRelease("aws-3.0.0", func(r *v1alpha1.Release) { r.Spec.UpgradeFrom = ">=2.1.0" })
			w.finish("a")
			w.is("Waiting ClustersBlocked a=Blocked:NoPath")
		}},
		"a release that does not exist is named": {
			spec: "release: aws-9.0.0", clusters: "a", then: func(w *world) { w.is("Waiting ReleaseNotFound") },
		},
	})
}
