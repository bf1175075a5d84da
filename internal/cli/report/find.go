package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// Search says which releases carry an app or component, and which clusters run them.
type Search struct {
	Name    string  `json:"name"`
	Matches []Match `json:"matches"`
	// Clusters counts the clusters of all matches, each once.
	Clusters int `json:"clusters"`
	// Similar are the other names that contain the one asked for.
	Similar []string `json:"similar"`
	// Orphans counts the clusters whose release does not exist, so what they run is unknown.
	Orphans int `json:"orphans"`
	Basis
}

// Match is one release that carries what was asked for.
type Match struct {
	Release string                `json:"release"`
	State   v1alpha1.ReleaseState `json:"state"`
	Section string                `json:"section"`
	Name    string                `json:"name"`
	Version string                `json:"version"`
	// Upstream is an app's componentVersion.
	Upstream string `json:"upstream"`
	// Clusters are on the release, or still upgrading from it.
	Clusters []Holder `json:"clusters"`
}

// Find returns the answer of the `find` command.
func Find(v plan.View, name string, versions version.Range) Search {
	search := Search{Name: name, Matches: []Match{}, Orphans: len(plan.Distinct(v.Orphans())), Basis: usageBasis(v)}
	var all []plan.Hold
	for _, release := range v.Releases() {
		for _, entry := range plan.Carries(release, name, versions) {
			running := v.Running(release.Name, entry)
			all = append(all, running...)
			search.Matches = append(search.Matches, Match{
				Release: release.Name, State: release.Spec.State, Section: entry.Section,
				Name: entry.Name, Version: entry.Version, Upstream: entry.Upstream, Clusters: each(running, holderOf),
			})
		}
	}
	search.Clusters = plan.CountClusters(all)
	search.Similar = slices.DeleteFunc(EntryNames(v), func(other string) bool {
		return strings.EqualFold(other, name) || !strings.Contains(strings.ToLower(other), strings.ToLower(name))
	})
	return search
}

// EntryNames returns the sorted names of all apps and components.
func EntryNames(v plan.View) []string {
	names := map[string]bool{}
	for _, release := range v.Releases() {
		for _, entry := range plan.Contents(release) {
			names[entry.Name] = true
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(names))...)
}
