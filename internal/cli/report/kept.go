package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// KeptFor says for whom a component is kept.
type KeptFor struct {
	// Releases are those whose clusters use the component. They need not exist.
	Releases []string `json:"releases"`
	// Holders are the clusters and draining pods that may run on it.
	Holders []Holder `json:"holders"`
}

// String names the first few holders, or else the releases.
func (k KeptFor) String() string {
	if len(k.Holders) == 0 {
		return releaseList(k.Releases)
	}
	return message.FirstFew(k.Holders, ", ", Holder.Path)
}

// keptComponents returns the components that would be collected if clusters did not still need them.
func keptComponents(waiting []Unneeded) []Unneeded {
	return slices.DeleteFunc(slices.Clone(waiting), func(c Unneeded) bool { return c.KeptFor == nil })
}

func keptForRelease(kept []Unneeded, release string) []Unneeded {
	return slices.DeleteFunc(slices.Clone(kept), func(c Unneeded) bool {
		return !slices.Contains(c.KeptFor.Releases, release)
	})
}

func keptForCluster(kept []Unneeded, cluster plan.Ref) []Unneeded {
	isCluster := func(h Holder) bool { return h.Namespace == cluster.Namespace && h.Name == cluster.Name }
	return slices.DeleteFunc(slices.Clone(kept), func(c Unneeded) bool {
		return !slices.ContainsFunc(c.KeptFor.Holders, isCluster)
	})
}

func keptFor(v plan.View, observed component.Observed, state component.GCState) *KeptFor {
	holds := slices.Concat(slices.Collect(maps.Values(usersOf(v, observed, state)))...)
	return &KeptFor{Releases: append([]string{}, state.UsedBy...), Holders: distinctHolders(holds)}
}

// distinctHolders returns each cluster once, and then the holders that are not clusters.
func distinctHolders(holds []plan.Hold) []Holder {
	others := slices.DeleteFunc(slices.Clone(holds), plan.Hold.IsCluster)
	return Each(slices.Concat(plan.DistinctHolds(holds), others), holderOf)
}

// usersOf returns what may run on a kept component, by release. Those that hold none of its releases are under "".
func usersOf(v plan.View, observed component.Observed, state component.GCState) map[string][]plan.Hold {
	users := byRelease(v, v.OperatorHolds(observed.Name), state.UsedBy)
	if state.Kept == string(plan.OperatorInUse) {
		return users
	}
	for _, release := range state.UsedBy {
		users[release] = append(users[release], v.Running(release, entryOf(observed))...)
		if v.Release(release) == nil {
			users[release] = Each(plan.Distinct(v.ClustersOn(release)), func(cluster *plan.Cluster) plan.Hold {
				return plan.Hold{Ref: cluster.Ref, Reason: v1alpha1.HolderReleaseLabel}
			})
		}
	}
	return users
}

func byRelease(v plan.View, holds []plan.Hold, releases []string) map[string][]plan.Hold {
	releaseOf := map[string]string{}
	for _, release := range releases {
		for _, cluster := range v.ClustersOn(release) {
			releaseOf[path(cluster.Namespace, cluster.Name)] = release
		}
	}
	grouped := map[string][]plan.Hold{}
	for _, hold := range holds {
		release := releaseOf[path(hold.Namespace, hold.Name)]
		grouped[release] = append(grouped[release], hold)
	}
	return grouped
}

// entryOf returns the name and version under which a release listed the component. The chart's version may be a
// reference, so the object's name is the better source.
func entryOf(observed component.Observed) plan.Entry {
	version, found := strings.CutPrefix(observed.Name, observed.Spec.ComponentName()+"-")
	if !found {
		version = cmp.Or(observed.Spec.Singleton, observed.Spec.Version)
	}
	return plan.Entry{
		Section: plan.SectionComponents, Name: observed.Spec.ComponentName(), Version: version, Spec: observed.Spec,
	}
}

// runningEntries returns an entry for each version that may run under an object name.
func runningEntries(v plan.View, object string) []plan.Entry {
	observed, found := v.Observed(object)
	switch {
	case !found:
		return nil
	case observed.Spec.Singleton == "":
		return []plan.Entry{entryOf(observed)}
	}
	return Each(v.RunningVersions(object), func(running string) plan.Entry {
		entry := entryOf(observed)
		entry.Version = running
		return entry
	})
}

// onlyKept reports whether a release is live only because clusters have left it for one that is not ready.
func onlyKept(v plan.View, name string) bool {
	return v.Standing(name) == plan.Live && !plan.Offered(v.Release(name)) &&
		!slices.ContainsFunc(v.Holders(name), func(hold plan.Hold) bool {
			return hold.Reason != v1alpha1.HolderTargetNotReady
		})
}
