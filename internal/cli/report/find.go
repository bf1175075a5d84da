package report

import (
	"maps"
	"slices"
	"strings"
	"sync"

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
	// Kept is set if the release does not list this version, and says why its clusters may still run on it. The release
	// need not exist then, and is "" for clusters that name a provider operator and no release.
	Kept plan.CollectionState `json:"kept,omitempty"`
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
	kept, onKept := keptMatches(v, name, versions)
	search.Matches = append(search.Matches, kept...)
	search.Clusters = plan.CountClusters(append(all, onKept...))
	if search.Clusters == 0 && len(v.Clusters()) > 0 && isDeployed(v, name) {
		search.Basis = removalBasis(v) // Only the back end can show that no version is kept.
	}
	search.Similar = slices.DeleteFunc(EntryNames(v), func(other string) bool {
		return strings.EqualFold(other, name) || !strings.Contains(strings.ToLower(other), strings.ToLower(name))
	})
	return search
}

// keptMatches returns the versions that clusters may run on although their release does not list them, and those
// clusters. That includes a version whose removal is approved, or that another release needs.
func keptMatches(v plan.View, name string, versions version.Range) (matches []Match, all []plan.Hold) {
	counts := sync.OnceValue(v.GCCounts)
	for _, object := range v.Components() {
		observed, _ := v.Observed(object)
		entry := entryOf(observed)
		if !strings.EqualFold(entry.Name, name) || !versions.Holds(entry.Version) {
			continue
		}
		state := v.Collection(object, counts).GCState
		if state.Kept == "" {
			continue
		}
		users := usersOf(v, observed, state)
		for _, ref := range v.ListedBy(object) {
			delete(users, ref.Release)
		}
		for _, release := range slices.Sorted(maps.Keys(users)) {
			running := plan.DistinctHolds(users[release])
			match := Match{
				Release: release, Section: entry.Section, Name: entry.Name, Version: entry.Version,
				Clusters: each(running, holderOf), Kept: plan.CollectionState(state.Kept),
			}
			if stored := v.Release(release); stored != nil {
				match.State = stored.Spec.State
			}
			matches, all = append(matches, match), append(all, running...)
		}
	}
	return matches, all
}

func isDeployed(v plan.View, name string) bool {
	return slices.ContainsFunc(v.Releases(), func(release *v1alpha1.Release) bool {
		return slices.ContainsFunc(plan.Carries(release, name, version.Range{}), func(e plan.Entry) bool { return e.Deployed })
	})
}

// EntryNames returns the sorted names of all apps and components, including those that run and are no longer listed.
func EntryNames(v plan.View) []string {
	names := map[string]bool{}
	for _, release := range v.Releases() {
		for _, entry := range plan.Contents(release) {
			names[entry.Name] = true
		}
	}
	for _, object := range v.Components() {
		if observed, _ := v.Observed(object); observed.Ours() && observed.Spec.Chart != "" {
			names[observed.Spec.Chart] = true
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(names))...)
}
