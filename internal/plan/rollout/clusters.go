package rollout

import (
	"cmp"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
)

// Cluster is the progress of one cluster, for reports.
type Cluster struct {
	v1alpha1.RolloutCluster
	// Changes has one for each hop that is yet to be written, if the cluster has a path.
	Changes []move.Change
	// Manual says why someone else must write them, or is "" if the operator does as far as the cluster shows.
	Manual string
}

var stateOfStage = map[record.Stage]v1alpha1.ClusterState{
	"": v1alpha1.ClusterWaiting, record.Joined: v1alpha1.ClusterWaiting,
	record.CheckingBefore: v1alpha1.ClusterChecking, record.CheckingAfter: v1alpha1.ClusterChecking,
	record.UpgradingApps: v1alpha1.ClusterUpgrading, record.Starting: v1alpha1.ClusterUpgrading, record.Upgrading: v1alpha1.ClusterUpgrading,
	record.AwaitingChange: v1alpha1.ClusterAwaitingChange,
	record.Done:           v1alpha1.ClusterDone, record.Failed: v1alpha1.ClusterFailed,
}

func (m *member) describe() v1alpha1.RolloutCluster {
	described := v1alpha1.RolloutCluster{
		Namespace: m.cluster.Namespace, Name: m.cluster.Name, State: stateOfStage[m.Stage],
		From: m.From, To: m.To, Reason: m.Reason, Message: cmp.Or(m.note, m.Message),
	}
	if m.wave != nil {
		described.Wave = m.wave.Name
	}
	if m.waits() {
		described.From, described.To = cmp.Or(m.route.From, m.cluster.Release), ""
		described.Reason, described.Message = m.blocker.Reason, cmp.Or(m.blocker.Message, m.note)
		if len(m.route.Hops) > 0 {
			described.To = m.route.Hops[0]
		}
	}
	if isBlocked(m) {
		described.State = v1alpha1.ClusterBlocked
	}
	if m.Stage != record.Failed && m.failed() {
		described.State, described.Reason, described.Message = v1alpha1.ClusterFailed, v1alpha1.ReasonClusterUnhealthy, m.sick
	}
	described.Message = message.Truncate(described.Message, maxMessageBytes)
	return described
}

// listed returns the clusters for status: those that have failed, then those under way, then those that are blocked.
func (s *Step) listed() (clusters []v1alpha1.RolloutCluster) {
	onlyBlocked := func(m *member) bool { return isBlocked(m) && !m.failed() }
	for _, match := range []func(*member) bool{(*member).failed, isUnderWay, onlyBlocked} {
		for _, m := range s.members {
			if len(clusters) < v1alpha1.MaxListedClusters && match(m) {
				clusters = append(clusters, m.describe())
			}
		}
	}
	return clusters
}

// Clusters returns every cluster of the rollout by namespace and name.
func (s *Step) Clusters() []Cluster {
	clusters := make([]Cluster, 0, len(s.members)+len(s.skipped))
	for _, m := range s.members {
		cluster := Cluster{RolloutCluster: m.describe(), Manual: move.WhoWrites(m.cluster, s.inputs.Drivers)}
		if m.unwritten() {
			from := m.route.From
			for _, hop := range m.route.Hops {
				cluster.Changes, from = append(cluster.Changes, s.changeOf(m, from, hop)), hop
			}
		}
		clusters = append(clusters, cluster)
	}
	for _, skipped := range s.skipped {
		clusters = append(clusters, Cluster{RolloutCluster: v1alpha1.RolloutCluster{
			Namespace: skipped.Namespace, Name: skipped.Name, State: v1alpha1.ClusterSkipped,
		}})
	}
	slices.SortFunc(clusters, func(a, b Cluster) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return clusters
}

// Awaited returns the changes that someone else should make now. It leaves out those of clusters whose turn the
// operator has not recorded, and those that may not start at present, as outside a window.
func (s *Step) Awaited() (changes []move.Change) {
	for _, w := range s.waves {
		for _, m := range w.members {
			recorded := m.known.Stage == record.AwaitingChange
			if recorded && m.Stage == record.AwaitingChange && !s.standstill.Exists() && s.mayWrite(w, m) {
				changes = append(changes, s.changeOf(m, m.From, m.To))
			}
		}
	}
	return changes
}

// Recorded returns the clusters of the named rollout as far as the operator has taken them, for reports. Decide alone
// would also show the next step, which may never be taken if the operator is down.
func Recorded(v plan.View, name string) (clusters []v1alpha1.RolloutCluster) {
	step := Decide(v, name, Inputs{})
	if step == nil {
		return nil
	}
	for _, m := range step.members {
		if stored := cmp.Or(m.known, m.assumed); stored.Stage != m.Stage {
			m.Cluster, m.note = stored, ""
		}
	}
	for _, cluster := range step.Clusters() {
		clusters = append(clusters, cluster.RolloutCluster)
	}
	return clusters
}
