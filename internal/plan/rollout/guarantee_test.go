package rollout_test

import (
	"testing"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/move"
)

const (
	soaking        = "Waiting Soaking"
	noCanary       = "Waiting NoHealthyCluster"
	oneThenRest    = "waves: [{name: canary, limit: 1, soak: 1h, " + dev + "}, {name: rest}]"
	tolerantCanary = "waves: [{name: canary, maxFailures: 1, " + dev + "}, {name: rest}]"
)

func TestNoWaveStartsWithoutACanary(t *testing.T) {
	play(t, map[string]scenario{
		"a mistyped selector makes the wave wait": {spec: soakThenRest, clusters: "a:deb b", then: func(w *world) {
			w.wait(100 * time.Hour)
			w.is("Waiting NoClusters")
			w.says("wave canary is empty")
			w.patch("waves: [{name: canary, optional: true, " + dev + "}, {name: rest}]")
			w.wrote("a>3")
		}},
		"an empty wave that nothing follows is no obstacle": {
			spec: devThenRest, clusters: "a:dev", then: func(w *world) { w.finish("a"); w.is(succeeded) },
		},
		"a soak goes on when its wave is renamed": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.change("a", unhealthy)
			w.patch("waves: [{name: first, soak: 1h, " + dev + "}, {name: rest}]")
			w.wait(2 * time.Hour)
			w.is(soaking + " a=Failed:ClusterUnhealthy b=Waiting")
			w.heal("a")
			w.wait(time.Hour)
			w.wrote("a>3 b>3")
		}},
		"a longer soak counts although the next wave has begun": {spec: soakThenRest, clusters: "a:dev b c", then: func(w *world) {
			w.finish("a")
			w.wait(time.Hour)
			w.patch("waves: [{name: canary, soak: 2h, " + dev + "}, {name: rest}]")
			w.finish("b")
			w.is(soaking + " c=Waiting")
			w.wait(time.Hour)
			w.wrote("a>3 b>3 c>3")
		}},
		"a canary that is deleted has not soaked": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.change("a", func(c *cluster) { c.Terminating = true })
			w.wait(2 * time.Hour)
			w.is(noCanary)
			w.says("org/a: it is being deleted")
			w.remove("a")
			w.is("Waiting NoClusters b=Waiting")
		}},
		"another takes its place, if the wave has one": {spec: oneThenRest, clusters: "a:dev b:dev c", then: func(w *world) {
			w.finish("a")
			w.remove("a")
			w.finish("b")
			w.is(soaking + " c=Waiting")
		}},
		"nor has one that is paused": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.change("a", paused)
			w.wait(2 * time.Hour)
			w.is(noCanary)
			w.change("a", unpaused)
			w.wait(59 * time.Minute)
			w.is(soaking)
		}},
		"nor has one that was mended by a higher release": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.change("a", unhealthy)
			w.change("a", setTo("4.0.0"))
			w.heal("a")
			w.wait(2 * time.Hour)
			w.is(noCanary + " b=Waiting")
			w.says("org/a: it runs another release")
		}},
		"not even once another canary has ended the wave": {spec: soakThenRest, clusters: "a:dev b:dev c d", then: func(w *world) {
			w.finish("a")
			w.finish("b")
			w.change("a", setTo("4.0.0"))
			w.wait(time.Hour)
			w.remove("b")
			w.finish("c")
			w.wait(2 * time.Hour)
			w.is(noCanary + " d=Waiting")
		}},
		"nor after a rename of the wave": {spec: soakThenRest, clusters: "a:dev b:dev c d", then: func(w *world) {
			w.finish("a")
			w.finish("b")
			w.patch("waves: [{name: first, soak: 1h, " + dev + "}, {name: rest}]")
			w.change("a", setTo("4.0.0"))
			w.is(soaking + " a=Done:LeftEarly")
		}},
		"nor if it joined a wave that had ended": {spec: soakThenRest, clusters: "a:dev c d", then: func(w *world) {
			w.finish("a")
			w.wait(time.Hour)
			w.add("b:dev")
			w.finish("b")
			w.change("b", setTo("4.0.0"))
			w.wait(time.Hour)
			w.remove("a")
			w.finish("c")
			w.is(noCanary + " b=Done:LeftEarly d=Waiting")
		}},
		"one that comes back soaks anew": {spec: soakThenRest, clusters: "a:dev b:dev c", then: func(w *world) {
			w.finish("a")
			w.finish("b")
			w.change("a", setTo("4.0.0"))
			w.wait(58 * time.Minute)
			w.change("a", setTo("3.0.0"))
			w.remove("b")
			w.wait(59 * time.Minute)
			w.is(soaking + " a=Done c=Waiting")
			w.wait(2 * time.Minute)
			w.wrote("a>3 b>3 c>3")
		}},
		"one that left after its soak is not marked when the wave soaks again": {
			spec: "waves: [{name: canary, soak: 1h, " + dev + "}, {name: rest, approval: true}]", clusters: "a:dev b:dev c", then: func(w *world) {
				w.finish("a")
				w.finish("b")
				w.wait(2 * time.Hour)
				w.change("a", setTo("4.0.0"))
				w.change("b", unhealthy)
				w.is(soaking + " a=Done")
			},
		},
		"a wave that a stand-in has ended opens again for its own cluster, which no other rollout takes": {
			spec: soakThenRest, clusters: "a:dev@3.0.0 c d", then: func(w *world) {
				w.wait(time.Hour)
				w.add("b:dev")
				w.create("next", "release: aws-4.0.0, skip: [org/a]")
				w.finish("b")
				w.wrote("c>3 b>3")
			},
		},
		"a canary that joins a wave after its end must soak before it goes on": {
			spec: "waves: [{name: canary, soak: 1h, optional: true, " + dev + "}, {name: rest}]", clusters: "b c", then: func(w *world) {
				w.add("a:dev")
				w.finish("a b")
				w.change("a", setTo("4.0.0"))
				w.wait(2 * time.Hour)
				w.is(noCanary + " c=Waiting")
			},
		},
		"one that has soaked may go on to a higher release": {spec: soakThenRest, clusters: "a:dev b c", then: func(w *world) {
			w.finish("a")
			w.wait(time.Hour)
			w.change("a", setTo("4.0.0"))
			w.finish("b")
			w.wrote("a>3 b>3 c>3")
		}},
		"one that has gone on still counts after a pause and an arrival": {spec: soakThenRest, clusters: "a:dev b c", then: func(w *world) {
			w.finish("a")
			w.wait(time.Hour)
			w.change("a", setTo("4.0.0"))
			w.change("a", paused)
			w.add("d:dev")
			w.change("a", func(c *cluster) { c.Paused = false })
			w.finish("b")
			w.wrote("a>3 b>3 d>3 c>3")
		}},
		"a higher limit gives a wave that has ended another canary": {
			spec: "waves: [{name: canary, limit: 1}, {name: rest, approval: true}]", clusters: "a b c", then: func(w *world) {
				w.finish("a")
				w.change("a", paused)
				w.is(noCanary)
				w.patch("waves: [{name: canary, limit: 2}, {name: rest, approval: true}]")
				w.wrote("a>3 b>3")
			},
		},
		"one that breaks later counts against maxFailures": {spec: soakThenRest, clusters: "a:dev b c", then: func(w *world) {
			w.finish("a")
			w.wait(time.Hour)
			w.change("a", unhealthy)
			w.finish("b")
			w.is(tooManyFailed + " a=Failed:ClusterUnhealthy c=Waiting")
			w.says("org/a: a node is down")
			w.heal("a")
			w.wrote("a>3 b>3 c>3")
		}},
		"within maxFailures, another must be healthy": {spec: tolerantCanary, clusters: "a:dev b c", then: func(w *world) {
			w.finish("a")
			w.change("a", unhealthy)
			w.finish("b")
			w.is(noCanary + " c=Waiting")
			w.add("d:dev")
			w.finish("d")
			w.wrote("a>3 b>3 d>3 c>3")
		}},
		"a start that is recorded is not written once the canary has gone": {
			spec: devThenRest, clusters: "a:dev b", then: func(w *world) {
				neverAnswer(w)
				w.finish("a")
				w.offline(func() { w.do = w.drive; w.remove("a") })
				w.wrote("a>3")
			},
		},
		"a rollout does not succeed with a broken cluster, and its numbers stay": {
			spec: tolerantCanary, clusters: "a:dev b:dev c", then: func(w *world) {
				w.finish("a")
				w.finish("b")
				w.change("a", unhealthy)
				w.finish("c")
				w.wait(timeout)
				w.heal("a")
				w.add("d")
				w.is(incomplete)
				w.counts(v1alpha1.ClusterCounts{Total: 3, Done: 2, Failed: 1})
			},
		},
	})
}

func TestARolloutThatIsAppliedAnew(t *testing.T) {
	play(t, map[string]scenario{
		"keeps its failed canary, however healthy that looks": {spec: oneThenRest, clusters: "a:dev b:dev c", then: func(w *world) {
			w.wait(timeout)
			w.heal("a")
			w.applyAnew()
			w.is(tooManyFailed + " a=Failed:TimedOut b=Waiting")
			w.retry()
			w.wait(settle + time.Hour)
			w.wrote("a>3 b>3")
		}},
		"also one that failed at an earlier hop": {spec: oneThenRest, clusters: "a:dev@1.0.0 b:dev", then: func(w *world) {
			w.wait(timeout)
			w.applyAnew()
			w.is(tooManyFailed)
			w.wrote("a>2")
		}},
		"keeps its canary that is done, and soaks it again": {spec: oneThenRest, clusters: "a:dev b:dev", then: func(w *world) {
			w.finish("a")
			w.wait(50 * time.Minute)
			w.applyAnew()
			w.wait(59 * time.Minute)
			w.is(soaking + " a=Done b=Waiting")
		}},
		"takes no canary that its wave of the same name does not select": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.patch("paused: true, waves: [{name: canary, selector: {matchLabels: {stage: test}}, soak: 1h}, {name: rest}]")
			w.applyAnew()
			w.patch("paused: false")
			w.wait(2 * time.Hour)
			w.is(noCanary + " b=Waiting")
			w.says("this wave does not select it")
		}},
		"nor one that had failed there, after a retry": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.wait(timeout)
			w.heal("a")
			w.patch("waves: [{name: canary, selector: {matchLabels: {stage: test}}, soak: 1h}, {name: rest}]")
			w.applyAnew()
			w.is(tooManyFailed)
			w.retry()
			w.wait(settle + 2*time.Hour)
			w.wrote("a>3")
		}},
		"does not pass an optional wave whose canary loses its label": {
			spec: "waves: [{name: canary, optional: true, soak: 1h, " + dev + "}, {name: rest}]", clusters: "a:dev b", then: func(w *world) {
				w.finish("a")
				w.applyAnew()
				w.change("a", func(c *cluster) { c.stage = "" })
				w.wrote("a>3")
			},
		},
		"takes no canary that was given other apps": {spec: soakThenRest, clusters: "a:dev b", then: func(w *world) {
			w.finish("a")
			w.editRelease("aws-3.0.0", func(r *v1alpha1.Release) { r.Spec.Apps = []v1alpha1.ReleaseSpecApp{{Name: "cni", Version: "1.0.0"}} })
			w.applyAnew()
			w.wait(2 * time.Hour)
			w.is(noCanary + " b=Waiting")
			w.says("which has other apps")
		}},
		"tries a cluster again that was never changed": {clusters: "a", prepare: func(w *world) {
			w.do = func(task move.Task) move.Outcome {
				return task.Outcome(move.Failed, v1alpha1.ReasonChangeRefused, "denied")
			}
		}, then: func(w *world) {
			w.is(tooManyFailed)
			w.do = w.drive
			w.applyAnew()
			w.wrote("a>3")
		}},
	})
}

func TestClustersThatAreOnTheReleaseAlready(t *testing.T) {
	play(t, map[string]scenario{
		"one stands in where there is none to upgrade": {spec: soakThenRest, clusters: "a:dev@3.0.0 b", then: func(w *world) {
			w.is(soaking + " a=Done")
			w.wait(time.Hour)
			w.wrote("b>3")
			w.counts(v1alpha1.ClusterCounts{Total: 2, Done: 1, InProgress: 1})
		}},
		"another does not inherit its soak": {spec: soakThenRest, clusters: "a:dev@3.0.0 b", then: func(w *world) {
			w.wait(50 * time.Minute)
			w.add("c:dev@3.0.0")
			w.remove("a")
			w.wait(59 * time.Minute)
			w.is(soaking)
		}},
		"it takes no canary's place": {
			spec: oneThenRest, clusters: "a:dev@3.0.0 b:dev c", then: func(w *world) { w.finish("b"); w.is(soaking); w.wrote("b>3") },
		},
		"not even that of one that is blocked": {
			spec: devThenRest, clusters: "a:dev@3.0.0 b:dev c", prepare: func(w *world) { w.change("b", paused) },
			then: func(w *world) { w.is(noCanary); w.says("org/b: it is paused"); w.wrote("") },
		},
		"its health counts, until it is skipped": {
			spec: devThenRest, clusters: "a:dev@3.0.0 b:dev", prepare: func(w *world) { w.change("a", unhealthy) },
			then: func(w *world) {
				w.is(tooManyFailed + " a=Failed:ClusterUnhealthy")
				w.patch("skip: [org/a]")
				w.wrote("b>3")
			},
		},
		"it does not enlarge a percentage": {
			spec: "waves: [{name: all, concurrency: 50%}]", clusters: "a b c@3.0.0 d@3.0.0", then: func(w *world) { w.wrote("a>3") },
		},
		"one that somebody else upgrades takes a slot, and can time out": {
			spec: "paused: true", clusters: "a b", then: func(w *world) {
				w.change("a", func(c *cluster) { c.release, c.Busy = "3.0.0", "machines roll" })
				w.patch("paused: false")
				w.is(running + " a=Upgrading b=Waiting")
				w.wait(timeout)
				w.is(tooManyFailed + " a=Failed:TimedOut")
			},
		},
	})
}
