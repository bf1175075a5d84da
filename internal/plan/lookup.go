package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/clusterstatus"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// Unreadable returns why a source cannot be read, or "".
func (f *facts) Unreadable(source string) string { return f.doubts[source] }

// ReleasesCalled returns the sorted names of the releases that a user's word refers to: the one of that name, or else
// those that it would match as a cluster's release label.
func (f *facts) ReleasesCalled(word string) []string {
	if f.releases[word] != nil {
		return []string{word}
	}
	var names []string
	id := version.Identify(word)
	for r := range f.releasesByVersion[id.Version] {
		if id.Provider == "" || id.Provider == r.id.Provider {
			names = append(names, r.Name)
		}
	}
	slices.Sort(names)
	return names
}

// ClustersCalled returns the clusters that a name, or namespace/name, matches.
func (f *facts) ClustersCalled(word string) []*Cluster {
	var found []*Cluster
	for _, cluster := range f.clusters {
		if cluster.Name == word || cluster.Namespace+"/"+cluster.Name == word {
			found = append(found, cluster)
		}
	}
	return Distinct(found)
}

// Distinct keeps one object for each cluster, as CountClusters counts them, sorted
// by namespace and name. It prefers one that names a release, and then a Cluster.
func Distinct(objects []*Cluster) []*Cluster {
	return slices.CompactFunc(slices.SortedFunc(slices.Values(objects), compareByName), sameName)
}

// compareByName orders by namespace and name, with the object that stands for a cluster before its others.
func compareByName(a, b *Cluster) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name),
		compareBools(b.Release != "", a.Release != ""), compareBools(b.Kind == "Cluster", a.Kind == "Cluster"),
		cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Source, b.Source))
}

func sameName(a, b *Cluster) bool { return a.Name == b.Name && a.Namespace == b.Namespace }

// DistinctClusters returns what Distinct would for all clusters, without having to sort them.
func (f *facts) DistinctClusters() []*Cluster {
	return slices.CompactFunc(slices.Clone(f.clustersByName), sameName)
}

// StatusOf returns what all objects of a cluster say together.
func (f *facts) StatusOf(cluster *Cluster) clusterstatus.Status {
	status, upgrading := cluster.Status, cluster.Upgrading
	if objects := f.clustersByTenant[cluster.tenant]; len(objects) > 1 {
		for _, other := range sortClusters(slices.Clone(objects)) {
			if other.Namespace == cluster.Namespace && other.Name == cluster.Name {
				status, upgrading = status.Merge(other.Status), upgrading || other.Upgrading
			}
		}
	}
	if upgrading {
		status.Busy = "it says that it is still upgrading"
	}
	return status
}

// UpgradeHold returns the release that a cluster left less than the upgrade hold ago, and when it did. The release is
// "" if there is none. A move that no operator has recorded yet counts as having just happened.
func (v View) UpgradeHold(cluster *Cluster) (release string, left time.Time) {
	for _, r := range v.releasesLeftBy(cluster) {
		at := r.tenants[cluster.tenant]
		hold, holds := v.leaverHold(r, cluster.tenant, at)
		if at.IsZero() {
			at = v.Now
		}
		if holds && hold.Reason == v1alpha1.HolderUpgradeHold && at.After(left) {
			release, left = r.Name, at
		}
	}
	return release, left
}

// releasesLeftBy returns the releases that know the cluster as a tenant, other than its present one.
func (f *facts) releasesLeftBy(cluster *Cluster) (found []*release) {
	id := cluster.tenant
	for r := range f.releasesWithTenants {
		if cluster.Matches(cluster.on, r.id) {
			continue
		}
		if _, recorded := r.tenants[id]; recorded {
			found = append(found, r)
		}
	}
	for _, r := range f.releasesByLeaver[id] {
		if r.unrecorded.has(id) {
			found = append(found, r)
		}
	}
	return found
}

// Ready reports whether the release exists, with all its components ready and its gates passed.
func (v View) Ready(name string) bool {
	return v.releases[name] != nil && v.isUp(v.releases[name])
}

// HoldsOf returns what the objects of one cluster hold, by release.
func (v View) HoldsOf(cluster *Cluster) map[string]Hold {
	held := map[string]Hold{}
	for _, r := range v.releases {
		for hold := range v.holds(r) {
			if hold.IsCluster() && hold.Namespace == cluster.Namespace && hold.Name == cluster.Name {
				held[r.Name] = hold
				break
			}
		}
	}
	return held
}

// RecordedUnusedSince returns since when status shows the release as unused. It returns zero if the release is used
// now.
func (v View) RecordedUnusedSince(name string) time.Time {
	r := v.releases[name]
	if r == nil || v.use(r) != Unused || r.Status.InUse || r.Status.Usage == nil || r.Status.Usage.UnusedSince == nil {
		return time.Time{}
	}
	return r.Status.Usage.UnusedSince.Time
}

// DistinctHolds keeps one hold for each cluster, as CountClusters counts them, sorted by namespace and name.
func DistinctHolds(holds []Hold) []Hold {
	holds = slices.DeleteFunc(slices.Clone(holds), func(hold Hold) bool { return !hold.IsCluster() })
	slices.SortStableFunc(holds, func(a, b Hold) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name),
			compareBools(b.Kind == "Cluster", a.Kind == "Cluster"))
	})
	return slices.CompactFunc(holds, func(a, b Hold) bool { return a.Namespace == b.Namespace && a.Name == b.Name })
}

// Running returns the clusters that run an entry of a release. A cluster that is only scheduled for the release runs
// none of it, and one that only shares its provider operator runs only that.
func (v View) Running(release string, entry Entry) []Hold {
	return DistinctHolds(slices.DeleteFunc(v.Holders(release), func(hold Hold) bool {
		if hold.Reason == v1alpha1.HolderOperatorVersion {
			return !slices.Contains(v.clusters[hold.Ref].operators, operatorOf(entry.Name, entry.Version))
		}
		return hold.Reason == v1alpha1.HolderScheduledUpgrade
	}))
}

// OperatorHolds returns the clusters and draining pods that name this version of a provider operator, sorted.
func (f *facts) OperatorHolds(object string) []Hold {
	var holds []Hold
	for cluster := range f.clustersByOperator[operator(object)] {
		holds = append(holds, Hold{Ref: cluster.Ref, Reason: v1alpha1.HolderOperatorVersion})
	}
	for pod := range f.podsByOperator[operator(object)] {
		holds = append(holds, Hold{Ref: pod.Ref, Reason: v1alpha1.HolderDrainingPod})
	}
	slices.SortFunc(holds, func(a, b Hold) int { return compareRefs(a.Ref, b.Ref) })
	return holds
}

// Installed returns what runs under an object name. For a singleton that has no object yet, it returns the component
// whose Helm release the singleton will take over.
func (v View) Installed(object string) (component.Observed, bool) {
	if v.observed[object] == nil && v.isSingleton(object) {
		if predecessor := v.singleton(object).current; predecessor != nil {
			return *predecessor, true
		}
	}
	return v.Observed(object)
}

// RunningVersions returns every version of a singleton that may be running, the lowest first. There are two while an
// upgrade is under way or has failed half way, and none if nothing is installed.
func (v View) RunningVersions(object string) []string {
	installed, found := v.Installed(object)
	if !found {
		return nil
	}
	versions := []string{readyVersion(&installed)}
	if versions[0] == "" {
		versions = []string{installed.GCState.ReadyVersion, versionOf(&installed)}
	}
	asListed := func(ref *componentRef) bool {
		return ref.Spec.Singleton == installed.Spec.Singleton && ref.Spec.Version == installed.Spec.Version
	}
	drifted := installed.Applied != "" && installed.Applied != installed.Spec.Digest()
	if drifted && !slices.ContainsFunc(v.refsTo(object), asListed) {
		versions = append(versions, strings.TrimPrefix(installed.Spec.Version, "v")) // It may have been set by hand.
	}
	slices.SortFunc(versions, version.Compare)
	return slices.DeleteFunc(slices.Compact(versions), func(running string) bool { return running == "" })
}

// UnreadableSources returns the sorted names of the sources that are in doubt.
func (f *facts) UnreadableSources() []string {
	return slices.Sorted(maps.Keys(f.doubts))
}

// WorkloadsUnreadable reports whether the workloads of components cannot be read.
func (f *facts) WorkloadsUnreadable() bool { return f.workloadProblem != "" }
