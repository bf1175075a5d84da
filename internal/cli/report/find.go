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
	// RunningVersions is set for a singleton that is installed, and is what the release's clusters have in place of
	// Version. There are two while an upgrade is under way or has failed half way.
	RunningVersions []string `json:"runningVersions,omitempty"`
	// Upstream is an app's componentVersion.
	Upstream string `json:"upstream"`
	// Clusters are on the release, or still upgrading from it. There are none if a singleton runs outside the range.
	Clusters []Holder `json:"clusters"`
	// Kept is set if the release does not list this version, and says why its clusters may still run on it. The release
	// need not exist then, and is "" for clusters that name a provider operator and no release.
	Kept plan.CollectionState `json:"kept,omitempty"`
}

// Find returns the answer of the `find` command.
func Find(v plan.View, name string, versions version.Range) Search {
	search := Search{Name: name, Orphans: len(plan.Distinct(v.Orphans())), Basis: usageBasis(v)}
	matches, holds := listedMatches(v, name, versions)
	kept, onKept := keptMatches(v, name, versions)
	matches, holds = append(matches, kept...), append(holds, onKept...)
	search.Matches, search.Clusters = matches, plan.CountClusters(holds)

	// Only the back end can show which version of a singleton runs, and that no version is kept.
	if isListed(v, name, isSingleton) || search.Clusters == 0 && len(v.Clusters()) > 0 && isListed(v, name, isDeployed) {
		search.Basis = removalBasis(v)
	}
	if v.OldSchema() && runsAsSingleton(v, name) {
		search.Doubts = append(search.Doubts, "an older Release CRD is installed, which hides who lists the singleton")
	}
	search.Similar = slices.DeleteFunc(EntryNames(v), func(other string) bool {
		return strings.EqualFold(other, name) || !strings.Contains(strings.ToLower(other), strings.ToLower(name))
	})
	return search
}

// listedMatches returns the entries of releases that match, and the clusters that run them.
func listedMatches(v plan.View, name string, versions version.Range) (matches []Match, all []plan.Hold) {
	matches = []Match{}
	for _, release := range v.Releases() {
		for _, entry := range plan.Contents(release) {
			observed, found := v.Observed(entry.Object) // It may still run another chart than the entry names.
			if called := entry.Called(name) || found && entryOf(observed).Called(name); !called {
				continue
			}
			match := Match{
				Release: release.Name, State: release.Spec.State, Section: entry.Section,
				Name: entry.Name, Version: entry.Version, Upstream: entry.Upstream, Clusters: []Holder{},
			}
			if isSingleton(entry) && v.DeliveryProblem() == "" && v.Standing(release.Name) != plan.Dormant {
				match.RunningVersions = v.RunningVersions(entry.Object)
			}
			runs := slices.ContainsFunc(match.Runs(), versions.Holds)
			if runs {
				running := v.Running(release.Name, entry)
				match.Clusters, all = each(running, holderOf), append(all, running...)
			}
			if runs || versions.Holds(entry.Version) {
				matches = append(matches, match)
			}
		}
	}
	return matches, all
}

// Runs returns the versions that the clusters of the match may be running.
func (m Match) Runs() []string {
	if len(m.RunningVersions) > 0 {
		return m.RunningVersions
	}
	return []string{m.Version}
}

// keptMatches returns the versions that clusters may run on although their release does not list them, and those
// clusters. That includes a version whose removal is approved, or that another release needs.
func keptMatches(v plan.View, name string, versions version.Range) (matches []Match, all []plan.Hold) {
	counts := sync.OnceValue(v.GCCounts)
	for _, object := range v.Components() {
		observed, _ := v.Observed(object)
		entries := runningEntries(v, object)
		at := slices.IndexFunc(entries, func(e plan.Entry) bool { return e.Called(name) && versions.Holds(e.Version) })
		if at < 0 {
			continue
		}
		entry, state := entries[at], v.Collection(object, counts).GCState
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
				Clusters: each(running, holderOf), Kept: plan.KeptReasons(state)[0],
			}
			if stored := v.Release(release); stored != nil {
				match.State = stored.Spec.State
			}
			matches, all = append(matches, match), append(all, running...)
		}
	}
	return matches, all
}

// isListed reports whether any release has an entry of that name and sort.
func isListed(v plan.View, name string, sort func(plan.Entry) bool) bool {
	return slices.ContainsFunc(v.Releases(), func(release *v1alpha1.Release) bool {
		return slices.ContainsFunc(plan.Contents(release), func(e plan.Entry) bool { return e.Called(name) && sort(e) })
	})
}

func isDeployed(entry plan.Entry) bool  { return entry.Deployed }
func isSingleton(entry plan.Entry) bool { return entry.Spec.Singleton != "" }

func runsAsSingleton(v plan.View, name string) bool {
	return slices.ContainsFunc(v.Components(), func(object string) bool {
		observed, _ := v.Observed(object)
		return observed.Spec.Singleton != "" && entryOf(observed).Called(name)
	})
}

// EntryNames returns the sorted names of all apps, components and charts, including those that are no longer listed.
func EntryNames(v plan.View) []string {
	names := map[string]bool{}
	for _, release := range v.Releases() {
		for _, entry := range plan.Contents(release) {
			names[entry.Name], names[entry.Spec.Chart] = true, true
		}
	}
	for _, object := range v.Components() {
		if observed, _ := v.Observed(object); observed.Ours() {
			names[observed.Spec.ComponentName()], names[observed.Spec.Chart] = true, true
		}
	}
	delete(names, "")
	return append([]string{}, slices.Sorted(maps.Keys(names))...)
}
