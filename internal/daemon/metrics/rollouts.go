package metrics

import (
	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
)

var (
	rolloutPhase = describe("rollout_phase",
		"A rollout's phase and reason. Always 1.", "rollout", "release", "phase", "reason")
	rolloutClusters = describe("rollout_clusters",
		"Clusters of a rollout's wave in each state.", "rollout", "wave", "state")
)

// addRollouts reports the stored statuses, so that a scrape does not visit every cluster.
func (s *samples) addRollouts(view plan.View) {
	for _, rollout := range view.Rollouts() {
		status := rollout.Status
		s.add(rolloutPhase, 1, rollout.Name, rollout.Spec.Release, string(status.Phase), status.Reason)
		for _, wave := range status.Waves {
			s.addWave(rollout.Name, wave)
		}
	}
}

func (s *samples) addWave(rollout string, wave v1alpha1.WaveStatus) {
	for state, count := range map[string]int32{
		"done": wave.Done, "inProgress": wave.InProgress, "waiting": wave.Waiting, "failed": wave.Failed,
	} {
		s.add(rolloutClusters, float64(count), rollout, wave.Name, state)
	}
}
