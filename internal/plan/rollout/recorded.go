package rollout

import (
	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/record"
)

// Recorded returns the clusters of the named rollout as far as the operator has taken them, for reports. Decide alone
// would also show the next step, which may never be taken if the operator is down.
func Recorded(v plan.View, name string) (clusters []v1alpha1.RolloutCluster) {
	step := Decide(v, name, Inputs{})
	if step == nil {
		return nil
	}
	for _, decided := range step.Clusters() {
		cluster, id := decided.RolloutCluster, record.IDOf(decided.Namespace, decided.Name)
		if stored := step.Rollout.Record.Clusters[id]; stored.Stage != step.Record.Clusters[id].Stage &&
			cluster.State != v1alpha1.ClusterSkipped {
			cluster.State, cluster.Reason, cluster.Message = stateOfStage[stored.Stage], stored.Reason, stored.Message
			if stored.Stage != "" && stored.Stage != record.Joined {
				cluster.From, cluster.To = stored.From, stored.To
			}
		}
		clusters = append(clusters, cluster)
	}
	return clusters
}
