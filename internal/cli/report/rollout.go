package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/clusterstatus"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/rollout"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

// KindRollout is the kind of a rollout in an answer.
const KindRollout = "ReleaseRollout"

// RolloutSummary is a rollout's row in a list. It is what the operator last wrote to its status, because only the
// operator knows what it has started.
type RolloutSummary struct {
	Name    string                `json:"name"`
	Release string                `json:"release"`
	Phase   v1alpha1.RolloutPhase `json:"phase"`
	Reason  string                `json:"reason"`
	Message string                `json:"message"`
	Wave    string                `json:"wave"`
	v1alpha1.ClusterCounts
	StartTime      time.Time `json:"startTime,omitzero"`
	CompletionTime time.Time `json:"completionTime,omitzero"`
	// Outdated is true if the operator has not seen the rollout's present spec.
	Outdated bool `json:"outdated"`
	// ReleaseChanged is true if the release has been edited since the rollout pinned its revision.
	ReleaseChanged bool `json:"releaseChanged"`
	// Attention is nil unless a person should look at the rollout.
	Attention *Attention `json:"attention,omitempty"`
}

// NeedsAttention reports whether the rollout cannot go on without a person, or has a failed or unhealthy cluster.
func (r RolloutSummary) NeedsAttention() bool { return r.Attention != nil }

func summarizeRollout(stored *fleet.Rollout, troubled []v1alpha1.RolloutCluster) RolloutSummary {
	status := stored.Status
	return RolloutSummary{
		Name: stored.Name, Release: stored.Spec.Release, Phase: status.Phase, Reason: status.Reason,
		Message: status.Message, Wave: status.Wave, ClusterCounts: status.ClusterCounts,
		StartTime: timeOf(status.StartTime), CompletionTime: timeOf(status.CompletionTime),
		Outdated: status.ObservedGeneration != stored.Generation, ReleaseChanged: status.ReleaseChanged,
		Attention: rolloutAttention(stored, troubled),
	}
}

// RolloutList is the answer of `rollout status` without a name.
type RolloutList struct {
	// Rollouts are in the order in which they began.
	Rollouts []RolloutSummary `json:"rollouts"`
	Basis
}

// Rollouts lists the rollouts.
func Rollouts(v plan.View) RolloutList {
	return RolloutList{Each(v.Rollouts(), func(stored *fleet.Rollout) RolloutSummary {
		clusters := stored.Status.Clusters
		if !stored.Status.Phase.Finished() { // Ended rollouts pile up, and must not cost a pass over the fleet each.
			clusters = rollout.Recorded(v, stored.Name)
		}
		return summarizeRollout(stored, troubledClusters(v, stored, clusters))
	}), rolloutBasis(v)}
}

func rolloutBasis(v plan.View) Basis { return UsageBasis(v).WithApps(v, v.DistinctClusters()...) }

// Rollout is all about one rollout.
type Rollout struct {
	RolloutSummary
	Waves []v1alpha1.WaveStatus `json:"waves"`
	// Clusters are by namespace and name. Once the rollout has ended, some may only be counted.
	Clusters []v1alpha1.RolloutCluster `json:"clusters"`
	WaysOn   []WayOn                   `json:"waysOn"`
	Basis
}

// DescribeRollout returns the answer of `rollout status NAME`, and whether there is such a rollout. clusterFlags are
// those with which the user chose the management cluster.
func DescribeRollout(v plan.View, name string, clusterFlags []string) (Rollout, bool) {
	stored := v.Rollout(name)
	if stored == nil {
		return Rollout{}, false
	}
	clusters := list(rollout.Recorded(v, name))
	if stored.Status.Phase.Finished() {
		clusters = clustersAtEnd(stored.Status, clusters)
	}
	troubled := troubledClusters(v, stored, clusters)
	return Rollout{
		RolloutSummary: summarizeRollout(stored, troubled), Waves: list(stored.Status.Waves), Clusters: clusters,
		WaysOn: waysOn(v, stored, clusters, troubled, clusterFlags), Basis: rolloutBasis(v),
	}, true
}

// clustersAtEnd returns the clusters of an ended rollout as they were then. Status only counts those that were done or
// skipped, so they are named as long as their number has not changed.
func clustersAtEnd(status v1alpha1.ReleaseRolloutStatus, now []v1alpha1.RolloutCluster) []v1alpha1.RolloutCluster {
	clusters := list(status.Clusters)
	now = Filter(now, func(c v1alpha1.RolloutCluster) bool {
		return !slices.ContainsFunc(clusters, func(listed v1alpha1.RolloutCluster) bool { return SkipEntry(listed) == SkipEntry(c) })
	})
	for state, count := range map[v1alpha1.ClusterState]int32{v1alpha1.ClusterDone: status.Done, v1alpha1.ClusterSkipped: status.Skipped} {
		if same := InState(now, state); len(same) == int(count) {
			clusters = append(clusters, same...)
		}
	}
	slices.SortFunc(clusters, func(a, b v1alpha1.RolloutCluster) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return clusters
}

// HopChange is what moves one cluster by one hop.
type HopChange struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Driver is the way in which this sort of cluster is moved, whoever writes the change.
	Driver move.Driver `json:"driver"`
	// Version is that of To, and Kubernetes that of its kubernetes component, both without a v. Label is the new value
	// of the release label.
	Version    string `json:"version"`
	Kubernetes string `json:"kubernetes"`
	Label      string `json:"label"`
	// Topology is nil unless the class or a variable changes too.
	Topology *TopologyChange `json:"topology,omitempty"`
}

func hopChangeOf(c move.Change) HopChange {
	return HopChange{c.From, c.To, c.Driver, c.Version, c.Kubernetes, c.Label, topologyChangeOf(c.Topology)}
}

// String says what is written.
func (c HopChange) String() string {
	if c.Driver == move.GiantSwarm {
		return "release version " + c.Version + " in its App or user values"
	}
	parts := []string{"release label " + c.Label}
	if c.Driver == move.Topology && c.Kubernetes != "" {
		parts = append(parts, "spec.topology.version v"+c.Kubernetes)
	}
	if c.Topology != nil {
		parts = append(parts, c.Topology.parts()...)
	}
	return strings.Join(parts, ", ")
}

// TopologyChange is what a release changes in a Cluster's spec.topology, besides the version.
type TopologyChange struct {
	// Class is nil if it stays.
	Class *v1alpha1.ClassReference `json:"class,omitempty"`
	// Variables are those to add or replace, and RemoveVariables the names of those that go.
	Variables       []clusterstatus.Variable `json:"variables"`
	RemoveVariables []string                 `json:"removeVariables"`
}

func topologyChangeOf(c clusterstatus.TopologyChange) *TopologyChange {
	if !c.Exists() {
		return nil
	}
	change := &TopologyChange{Variables: list(c.Set), RemoveVariables: list(c.Remove)}
	if c.Class.Name != "" {
		change.Class = &v1alpha1.ClassReference{Namespace: c.Class.Namespace, Name: c.Class.Name}
	}
	return change
}

func (c *TopologyChange) parts() (parts []string) {
	if c.Class != nil {
		parts = append(parts, "class "+PathOf(c.Class.Namespace, c.Class.Name))
	}
	for _, variable := range c.Variables {
		parts = append(parts, fmt.Sprintf("variable %s=%s", variable.Name, variable.Value))
	}
	for _, name := range c.RemoveVariables {
		parts = append(parts, "remove variable "+name)
	}
	return parts
}

// NextChange is a change that a rollout waits for someone else to make.
type NextChange struct {
	Rollout string `json:"rollout"`
	Object
	HopChange
}

// NextChanges is the answer of `rollout next`.
type NextChanges struct {
	Changes []NextChange `json:"changes"`
	Basis
}

// Next returns the changes that may be made now for the named rollout, or with "" for all.
func Next(v plan.View, name string) NextChanges {
	next := NextChanges{Changes: []NextChange{}, Basis: FullBasis(v).WithApps(v, v.DistinctClusters()...)}
	for _, stored := range v.Rollouts() {
		if name != "" && name != stored.Name || v1alpha1.Paused(stored.Annotations) {
			continue
		}
		for _, change := range rollout.Decide(v, stored.Name, rollout.Inputs{}).Awaited() {
			next.Changes = append(next.Changes, NextChange{stored.Name, ObjectOf(change.Cluster), hopChangeOf(change)})
		}
	}
	return next
}

// expectedReasons are those of a rollout that does as it was told. Every other reason needs a person.
var expectedReasons = []string{
	"", v1alpha1.ReasonClustersInProgress, v1alpha1.ReasonAwaitingChange, v1alpha1.ReasonSoaking,
	v1alpha1.ReasonOutsideWindow, v1alpha1.ReasonFrozen, v1alpha1.ReasonRestoring, v1alpha1.ReasonPaused,
	v1alpha1.ReasonDeleting, v1alpha1.ReasonClustersDone,
}

// rolloutAttention says why a person should look at a rollout, and names the clusters in trouble. It is nil if all is well.
func rolloutAttention(stored *fleet.Rollout, troubled []v1alpha1.RolloutCluster) *Attention {
	status := stored.Status
	item := &Attention{KindRollout, stored.Name, status.Reason, status.Message, SeverityWarning}
	if status.Phase == v1alpha1.RolloutHalted || status.Failed > 0 {
		item.Severity = SeverityCritical
	}
	named := message.FirstFew(troubled, "; ", func(c v1alpha1.RolloutCluster) string {
		return message.WithDetail(clusterPath(c), cmp.Or(c.Message, c.Reason))
	})
	switch empty := emptyWave(stored); {
	case status.Reason == v1alpha1.ReasonClustersBlocked: // Its message names the clusters.
	case !slices.Contains(expectedReasons, status.Reason):
		if named != "" {
			item.Message += " (" + named + ")"
		}
	case len(troubled) > 0:
		item.Reason, item.Message = troubled[0].Reason, named
	case empty >= 0:
		item.Reason = v1alpha1.ReasonNoClusters
		item.Message = "wave " + stored.Spec.Waves[empty].Name + " has no cluster, so the rollout will stop there"
	default:
		return nil
	}
	return item
}

// troubledClusters returns the clusters that have failed, and then the others that are unhealthy now, or
// whose hop waits for an app that is stuck.
func troubledClusters(v plan.View, stored *fleet.Rollout, clusters []v1alpha1.RolloutCluster) []v1alpha1.RolloutCluster {
	troubled := InState(clusters, v1alpha1.ClusterFailed)
	if stored.Status.Phase.Finished() {
		return troubled
	}
	problems := map[string]message.Problem{}
	for _, cluster := range v.DistinctClusters() {
		if problem := troubleOf(v, cluster); problem.Exists() {
			problems[PathOf(cluster.Namespace, cluster.Name)] = problem
		}
	}
	for _, c := range clusters {
		if problem := problems[clusterPath(c)]; problem.Exists() && c.State != v1alpha1.ClusterFailed && c.State != v1alpha1.ClusterSkipped {
			c.Reason, c.Message = problem.Reason, problem.Message
			troubled = append(troubled, c)
		}
	}
	return troubled
}

func troubleOf(v plan.View, cluster *fleet.Cluster) message.Problem {
	if status := v.StatusOf(cluster); status.Sick(v.Now) != "" && !status.Terminating {
		return message.New(v1alpha1.ReasonClusterUnhealthy, status.Unhealthy)
	}
	_, moving := upgrade.InRollout(v, cluster)
	if item, needed := appsAttention(v, cluster); needed && (moving || item.Severity == SeverityCritical) {
		return message.New(item.Reason, item.Message)
	}
	return message.Problem{}
}

// emptyWave returns the index of the first wave that has no cluster and will wait for one, or -1.
func emptyWave(stored *fleet.Rollout) int {
	for i, wave := range stored.Spec.Waves {
		progress := waveProgress(stored, wave.Name)
		followed := slices.ContainsFunc(stored.Spec.Waves[i+1:], func(later v1alpha1.Wave) bool {
			return waveProgress(stored, later.Name).Waiting > 0
		})
		if followed && !wave.Optional && progress.Name != "" && progress.Total == 0 && !stored.Status.Phase.Finished() {
			return i
		}
	}
	return -1
}

// waveProgress returns the status of a wave, which is zero until the operator has seen the wave.
func waveProgress(stored *fleet.Rollout, name string) v1alpha1.WaveStatus {
	return first(stored.Status.Waves, func(wave v1alpha1.WaveStatus) bool { return wave.Name == name })
}

// InState returns the clusters that are in any of the states.
func InState(clusters []v1alpha1.RolloutCluster, states ...v1alpha1.ClusterState) []v1alpha1.RolloutCluster {
	return Filter(clusters, func(c v1alpha1.RolloutCluster) bool { return slices.Contains(states, c.State) })
}

func clusterPath(c v1alpha1.RolloutCluster) string { return PathOf(c.Namespace, c.Name) }
