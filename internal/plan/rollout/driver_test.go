package rollout_test

import (
	"strings"
	"testing"
	"time"

	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/rollout"
)

// awaits checks the changes that someone else should make, as words like name>label.
func (w *world) awaits(want string) {
	w.Helper()
	var changes []string
	for _, change := range w.decide("main").Awaited() {
		changes = append(changes, change.Cluster.Name+">"+change.Label)
	}
	if got := strings.Join(changes, " "); got != want {
		w.Fatalf("it awaits %q, want %q", got, want)
	}
}

func TestChangesThatOthersMake(t *testing.T) {
	const awaiting = "Running AwaitingChange a=AwaitingChange"
	noDriver := func(w *world) { w.drivers = nil }
	play(t, map[string]scenario{
		"without a driver each hop is awaited, in a slot and with no timeout": {
			clusters: "a@1.0.0 b", prepare: noDriver, then: func(w *world) {
				w.offline(func() { w.wait(2 * timeout) })
				w.is(awaiting + " b=Waiting")
				w.awaits("a>2.0.0")
				w.change("a", setTo("2.0.0"))
				w.awaits("")
				w.finish("a")
				w.awaits("a>3.0.0")
				w.wrote("")
			},
		},
		"a cluster that Flux owns is never written": {
			clusters: "a", prepare: func(w *world) { w.change("a", func(c *cluster) { c.Owner = "Flux" }) },
			then: func(w *world) { w.is(awaiting); w.wrote("") },
		},
		"nor one whose target only a live read shows to be owned": {
			clusters: "a", prepare: func(w *world) {
				w.do = func(task move.Task) move.Outcome {
					_, outcome := task.Judge(move.Target{Version: "2.0.0", Owner: "Argo CD"})
					return outcome
				}
			}, then: func(w *world) {
				w.is(awaiting + ":OwnershipConflict")
				w.awaits("a>3.0.0")
				if said := rollout.Recorded(w.fleet.At(w.now), "main")[0].Message; !strings.Contains(said, "Argo CD") {
					w.Errorf("reports do not name the owner: %s", said)
				}
			},
		},
		"the label keeps the form that it has": {
			clusters: "a@v2.0.0", prepare: noDriver, then: func(w *world) { w.awaits("a>v3.0.0") },
		},
		"a turn that is not recorded is not handed out": {
			spec: "paused: true", clusters: "a", prepare: noDriver, then: func(w *world) {
				w.offline(func() { w.patch("paused: false"); w.awaits("") })
				w.awaits("a>3.0.0")
			},
		},
		"nor is one during a pause or for a blocked cluster, but the slot stays taken": {
			clusters: "a b", prepare: noDriver, then: func(w *world) {
				w.patch("paused: true")
				w.awaits("")
				w.patch("paused: false")
				w.change("a", unhealthy)
				w.awaits("")
				w.is(awaiting + " b=Waiting")
			},
		},
		"health from before the change is no evidence": {clusters: "a", prepare: noDriver, then: func(w *world) {
			w.heal("a")
			w.change("a", setTo("3.0.0"))
			w.wait(time.Hour)
			w.is(running + " a=Upgrading")
		}},
		"a skip frees the slot": {clusters: "a b", prepare: noDriver, then: func(w *world) {
			w.patch("skip: [org/a]")
			w.awaits("b>3.0.0")
		}},
		"a driver that is enabled later takes over": {clusters: "a", prepare: noDriver, then: func(w *world) {
			w.offline(func() { w.drivers = move.Drivers() })
			w.wrote("a>3")
		}},
	})
}

func TestJudgingAStart(t *testing.T) {
	w := newWorld(t)
	neverAnswer(w)
	w.add("a")
	w.create("main", "")
	task := w.decide("main").Tasks()[0]
	for why, c := range map[string]struct {
		target move.Target
		write  bool
		result move.Result
	}{
		"the target is as it was checked": {target: move.Target{Version: "2.0.0", ClusterVersion: "1"}, write: true},
		"another rollout's marker says nothing": {
			target: move.Target{Version: "2.0.0", Marker: "main other 0 3.0.0"}, write: true,
		},
		"the cache has missed a change": {
			target: move.Target{Version: "2.0.0", ClusterVersion: "2"}, result: move.TryAgain,
		},
		"the write has landed":            {target: move.Target{Version: "3.0.0"}, result: move.Written},
		"it must not be downgraded":       {target: move.Target{Version: "4.0.0"}, result: move.Written},
		"somebody else's hop is not ours": {target: move.Target{Version: "2.5.0"}, result: move.TryAgain},
		"the write was reverted": {
			target: move.Target{Version: "2.0.0", Marker: task.Marker}, result: move.Failed,
		},
		"the hop would begin somewhere else": {target: move.Target{Version: "1.0.0"}, result: move.Failed},
	} {
		if write, outcome := task.Judge(c.target); write != c.write || outcome.Result != c.result {
			t.Errorf("%s: got %t and %+v", why, write, outcome)
		}
	}
}
