package report

import (
	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
)

// Fleet is one management cluster at a glance.
type Fleet struct {
	// Releases are by provider, and then in version order.
	Releases []Summary `json:"releases"`
	// Clusters counts every tenant cluster once.
	Clusters int `json:"clusters"`
	// Orphans name a release that does not exist.
	Orphans   []Cluster   `json:"orphans"`
	Attention []Attention `json:"attention"`
	Basis
}

// Overview answers `status`.
func Overview(v plan.View) Fleet {
	fleet := Fleet{
		Releases: []Summary{}, Orphans: []Cluster{}, Attention: []Attention{},
		Clusters: len(plan.Distinct(v.Clusters())), Basis: fullBasis(v),
	}
	for _, release := range v.Releases() {
		summary, status := summarize(v, release)
		fleet.Releases = append(fleet.Releases, summary)
		fleet.Attention = append(fleet.Attention, attentionTo(summary, status)...)
	}
	for _, waiting := range Collect(v).Components {
		if waiting.NeedsApproval {
			fleet.Attention = append(fleet.Attention, Attention{KindComponent, waiting.Name, string(waiting.State), waiting.Message})
		}
	}
	if v.Unreadable(plan.SourceReleases) != "" {
		return fleet // Every cluster would look like an orphan.
	}
	for _, cluster := range plan.Distinct(v.Orphans()) {
		orphan := clusterOf(cluster.Ref, cluster.Release)
		fleet.Orphans = append(fleet.Orphans, orphan)
		message := "it names release " + cluster.Release + ", which does not exist"
		fleet.Attention = append(fleet.Attention, Attention{KindCluster, orphan.Path(), v1alpha1.ReasonReleaseNotFound, message})
	}
	return fleet
}
