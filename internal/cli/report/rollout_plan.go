package report

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/forecast"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/rollout"
)

// RolloutPlan is the answer of `rollout plan`.
type RolloutPlan struct {
	Name    string `json:"name"`
	Release string `json:"release"`
	// Phase, Reason and Message are the last that the rollout would have, and At is when it would get them.
	Phase   v1alpha1.RolloutPhase `json:"phase"`
	Reason  string                `json:"reason"`
	Message string                `json:"message"`
	At      time.Time             `json:"at"`
	// CutShort is true if the rollout is too long to be simulated to its end.
	CutShort    bool             `json:"cutShort"`
	Waves       []PlannedWave    `json:"waves"`
	Clusters    []PlannedCluster `json:"clusters"`
	Assumptions []string         `json:"assumptions"`
	// Rehearsal is nil without --render.
	Rehearsal *Rehearsal `json:"rehearsal,omitempty"`
	Basis
}

// PlannedWave is how one wave would go.
type PlannedWave struct {
	Name string `json:"name"`
	v1alpha1.ClusterCounts
	Start time.Time `json:"start,omitzero"`
	// End includes its soak.
	End time.Time `json:"end,omitzero"`
}

// PlannedCluster is how one cluster would fare.
type PlannedCluster struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Wave      string `json:"wave"`
	// State, Reason and Message are the last that it would have.
	State   v1alpha1.ClusterState `json:"state"`
	Reason  string                `json:"reason"`
	Message string                `json:"message"`
	// Changes has one for each hop that is yet to be written. Manual says why someone else must write them, or is "".
	Changes []HopChange `json:"changes"`
	Manual  string      `json:"manual"`
	Start   time.Time   `json:"start,omitzero"`
	End     time.Time   `json:"end,omitzero"`
}

// Path returns namespace/name.
func (c PlannedCluster) Path() string { return PathOf(c.Namespace, c.Name) }

// PlanRollout returns how the rollout would go if it were applied now.
func PlanRollout(
	v plan.View, file *v1alpha1.ReleaseRollout, drivers []move.Driver, hopTime time.Duration,
) (RolloutPlan, error) {
	run, err := forecast.Rollout(v, file, drivers, hopTime)
	if err != nil {
		return RolloutPlan{}, err
	}
	answer := RolloutPlan{
		Name: file.Name, Release: file.Spec.Release, Phase: run.Status.Phase, Reason: run.Status.Reason,
		Message: run.Status.Message, At: inSeconds(run.At), CutShort: run.CutShort, Basis: rolloutBasis(v),
	}
	answer.Waves = Each(run.Status.Waves, func(wave v1alpha1.WaveStatus) PlannedWave {
		span := run.WaveSpans[wave.Name]
		return PlannedWave{wave.Name, wave.ClusterCounts, inSeconds(span.Start), inSeconds(span.End)}
	})
	answer.Clusters = Each(run.Clusters, func(c rollout.Cluster) PlannedCluster {
		span := run.Spans[record.IDOf(c.Namespace, c.Name)]
		return PlannedCluster{
			c.Namespace, c.Name, c.Wave, c.State, c.Reason, c.Message, Each(c.Changes, hopChangeOf), c.Manual,
			inSeconds(span.Start), inSeconds(span.End),
		}
	})
	answer.Assumptions = assumptions(v, file.Spec, answer.Clusters, hopTime)
	for _, app := range slices.Sorted(maps.Keys(run.AwaitedApps)) {
		answer.Assumptions = append(answer.Assumptions, "something else upgrades app "+app+" in "+
			message.FirstFew(run.AwaitedApps[app], ", ", strings.Clone)+"; the operator does not, and the hop times out without it")
	}
	return answer, nil
}

func inSeconds(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// assumptions returns those that matter to this rollout.
func assumptions(v plan.View, spec v1alpha1.ReleaseRolloutSpec, clusters []PlannedCluster, hopTime time.Duration) []string {
	all := []string{"each hop succeeds in " + message.Duration(hopTime) + ", and clusters that are blocked stay so"}
	add := func(applies bool, text string) {
		if applies && !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	add(spec.Timeout != nil && hopTime > spec.Timeout.Duration, "no hop times out, although the timeout is shorter than that")
	add(spec.Paused, "the rollout is not paused")
	add(spec.Checks != v1alpha1.RolloutChecks{}, "checks pass at once")
	for _, wave := range spec.Waves {
		add(wave.Approval && !slices.Contains(spec.Approved, wave.Name), "wave "+wave.Name+" is approved at once")
	}
	add(len(withOwnApps(v)) > 0, "a hop's time includes its apps, and Flux installs each without a failure")
	seen := map[string]bool{}
	for _, cluster := range clusters {
		for _, change := range cluster.Changes {
			add(cluster.Manual != "", "the changes that the operator does not write are made at once")
			add(cluster.Manual == "" && change.Driver == move.GiantSwarm, "GitOps manages no cluster's App or user values")
			add(!seen[change.To] && v.NotReady(change.To) != "", "release "+change.To+" becomes ready in time; it is not ready now")
			seen[change.To] = true
		}
	}
	return all
}

// The severities of an AppFinding.
const (
	FindingError = "error"
	// FindingWarning is for one that a cluster could prove wrong.
	FindingWarning = "warning"
)

// Rehearsal is what `rollout plan --render` has found.
type Rehearsal struct {
	// Clusters counts those whose apps the operator deploys. Those that are alike share their Renderings.
	Clusters   int          `json:"clusters"`
	Renderings int          `json:"renderings"`
	Findings   []AppFinding `json:"findings"`
	// Doubts say which catalogs and values could not be read.
	Doubts []string `json:"doubts,omitempty"`
}

// AppFinding says why one version of an app would fail in some clusters. It quotes no Secret.
type AppFinding struct {
	Severity string `json:"severity"`
	App      string `json:"app"`
	Version  string `json:"version"`
	// Kubernetes is "" if the version is not known, or the chart was not rendered.
	Kubernetes string   `json:"kubernetes"`
	Message    string   `json:"message"`
	Clusters   []string `json:"clusters"`
}

// Add notes a finding for one more cluster.
func (r *Rehearsal) Add(finding AppFinding, cluster string) {
	at := slices.IndexFunc(r.Findings, func(f AppFinding) bool {
		return f.App == finding.App && f.Version == finding.Version && f.Kubernetes == finding.Kubernetes && f.Message == finding.Message
	})
	if at < 0 {
		at, r.Findings = len(r.Findings), append(r.Findings, finding)
	}
	r.Findings[at].Clusters = append(r.Findings[at].Clusters, cluster)
}

// Fails reports whether an app is sure to fail. The rehearsal may be nil.
func (r *Rehearsal) Fails() bool {
	return r != nil && slices.ContainsFunc(r.Findings, func(f AppFinding) bool { return f.Severity == FindingError })
}

// WholeBasis adds the doubts of the rehearsal, which say nothing about the plan's waves.
func (p RolloutPlan) WholeBasis() Basis {
	if p.Rehearsal != nil {
		p.Doubts = slices.Concat(p.Doubts, p.Rehearsal.Doubts)
	}
	return p.Basis
}
