package rollout_test

import (
	"slices"
	"strings"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/seeded"
)

const (
	// maxRounds is several times what the longest history needs.
	maxRounds = 500
	// maxRetries is for the oldest rollout that is open.
	maxRetries = 6
)

// stopFaults also takes away all that the rollouts could wait for.
func (h *history) stopFaults() {
	h.Note("faults stop")
	h.Calm = true
	h.healSource()
	h.pass(time.Second)
	for _, c := range seeded.Values(h.clusters) {
		c.refuses = false
		h.updateStatus(c)
	}
	for _, r := range seeded.Values(h.rollouts) {
		h.editRollout(r.Name, func(r *v1alpha1.ReleaseRollout) {
			r.Spec.Paused, r.Spec.Approved = false, waveNames(r)
			for i, wave := range r.Spec.Waves {
				wave.Selector.MatchLabels["stage"] = stages[i]
			}
		})
	}
}

// checkThatItEnds plays a user who does what status asks for. Nothing but its own timers wakes the operator.
func (h *history) checkThatItEnds() {
	retries := 0
	for round := 0; h.Violation == ""; round++ {
		h.work(2*time.Second, false)
		open, revision := h.openRollouts(), h.revision
		if len(open) == 0 {
			return
		}
		h.pass(time.Second)
		for _, r := range open {
			switch {
			case h.fleet.Rollout(r.Name).Record.Restored != 0: // It waits for its clusters, and takes no retry.
			case r.Status.Phase == v1alpha1.RolloutHalted || r.Status.Phase == v1alpha1.RolloutIncomplete:
				if r == open[0] { // A younger one may have to wait for it however long.
					retries++
				}
				h.retry(r.Name)
				h.reportAgain()
			case lacksCanary(r) && goesFirst(r, open[0]) && !slices.ContainsFunc(open, isRunning):
				// Another rollout would take the cluster if it came first, or were still moving its own.
				h.createCluster(stages[slices.IndexFunc(r.Spec.Waves, func(w v1alpha1.Wave) bool {
					return strings.Contains(r.Status.Message, "wave "+w.Name+" ") || !strings.Contains(r.Status.Message, "wave ")
				})])
			}
		}
		h.makeProgress()
		name, due := h.nextDue()
		if idle := h.revision == revision; idle && name == "" || round == maxRounds || retries > maxRetries {
			h.Violate("%s does not end: %+v", open[0].Name, open[0].Status)
		} else if idle {
			h.pass(max(0, due-h.elapsed))
		}
	}
}

func lacksCanary(r *v1alpha1.ReleaseRollout) bool {
	return r.Status.Reason == v1alpha1.ReasonNoClusters || r.Status.Reason == v1alpha1.ReasonNoHealthyCluster
}

// goesFirst reports whether a rollout is the oldest, or the one that the oldest waits for.
func goesFirst(r, oldest *v1alpha1.ReleaseRollout) bool {
	return r == oldest || strings.Contains(oldest.Status.Message, "rollout "+r.Name+" has it first")
}

// isRunning is false for a rollout that only has changes to hand out, and may not for lack of a canary.
func isRunning(r *v1alpha1.ReleaseRollout) bool {
	moves := !lacksCanary(r) || slices.ContainsFunc(r.Status.Clusters, func(c v1alpha1.RolloutCluster) bool {
		return c.State == v1alpha1.ClusterUpgrading || c.State == v1alpha1.ClusterChecking
	})
	return r.Status.Phase == v1alpha1.RolloutRunning && moves || r.Status.Reason == v1alpha1.ReasonSoaking
}

// reportAgain gives the clusters a new status if the clock has gone back. One from that time looks older than the
// upgrade, and is rightly no evidence.
func (h *history) reportAgain() {
	for _, c := range seeded.Values(h.clusters) {
		if h.clockWentBack && c.looksDone() {
			c.Changed = h.Now
			h.storeCluster(c)
		}
	}
}

// openRollouts returns those that have neither gone nor succeeded, the oldest first, and checks that the others have earned it.
func (h *history) openRollouts() (open []*v1alpha1.ReleaseRollout) {
	for _, stored := range h.fleet.Rollouts() {
		r := stored.ReleaseRollout
		if r.Status.Phase != v1alpha1.RolloutSucceeded || r.DeletionTimestamp != nil {
			open = append(open, r)
			continue
		}
		for _, c := range seeded.Values(h.clusters) {
			if c.original && !c.everSkipped && !c.everReverted && c.label < h.ledgers[r.Name].target {
				h.Violate("%s has succeeded without %s", r.Name, c.name)
			}
		}
	}
	return open
}
