package fleet

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/release-operator/release-operator/internal/plan/index"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// Clusters returns all cluster objects, sorted.
func (f *Facts) Clusters() []*Cluster { return sortClusters(slices.Clone(f.clustersByName)) }

func sortClusters(clusters []*Cluster) []*Cluster {
	slices.SortFunc(clusters, func(a, b *Cluster) int { return CompareRefs(a.Ref, b.Ref) })
	return clusters
}

// Cluster returns one cluster object, or nil.
func (f *Facts) Cluster(ref Ref) *Cluster { return f.clusters[ref] }

// DistinctClusters returns what Distinct would for all clusters, without having to sort them.
func (f *Facts) DistinctClusters() []*Cluster {
	return slices.CompactFunc(slices.Clone(f.clustersByName), sameName)
}

// ClustersCalled returns the clusters that a name, or namespace/name, matches.
func (f *Facts) ClustersCalled(word string) []*Cluster {
	return slices.DeleteFunc(f.DistinctClusters(), func(c *Cluster) bool {
		return c.Name != word && c.Namespace+"/"+c.Name != word
	})
}

// ClustersOn returns the cluster objects whose release label matches the named release, sorted.
func (f *Facts) ClustersOn(name string) []*Cluster {
	id := version.Identify(name)
	return sortClusters(slices.DeleteFunc(slices.Collect(maps.Keys(f.clustersByVersion[id.Version])),
		func(c *Cluster) bool { return !c.Matches(c.on, id) }))
}

// ClustersWithOperator yields the cluster objects that name a version of a provider operator, given by its object name.
func (f *Facts) ClustersWithOperator(object string) iter.Seq[*Cluster] {
	return maps.Keys(f.clustersByOperator[object])
}

// NamedOperators yields the object names of the versions of provider operators that clusters name.
func (f *Facts) NamedOperators() iter.Seq[string] { return maps.Keys(f.clustersByOperator) }

// IsMissing reports whether clusters are on, or scheduled for, a release that does not exist.
func (f *Facts) IsMissing(name string) bool {
	if f.releases[name] != nil {
		return false
	}
	id := version.Identify(name)
	for cluster := range f.clustersByTarget[id.Version] {
		if cluster.Matches(cluster.target, id) {
			return true
		}
	}
	return len(f.ClustersOn(name)) > 0
}

// Distinct keeps one object for each cluster, sorted by namespace and name. It prefers one that names a release, and
// then a Cluster.
func Distinct(objects []*Cluster) []*Cluster {
	return slices.CompactFunc(slices.SortedFunc(slices.Values(objects), compareByName), sameName)
}

// DistinctHolds keeps one hold for each cluster, sorted by namespace and name.
func DistinctHolds(holds []Hold) []Hold {
	holds = slices.DeleteFunc(slices.Clone(holds), func(hold Hold) bool { return !hold.IsCluster() })
	slices.SortStableFunc(holds, func(a, b Hold) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name),
			index.CompareBools(b.Kind == "Cluster", a.Kind == "Cluster"))
	})
	return slices.CompactFunc(holds, func(a, b Hold) bool { return a.Namespace == b.Namespace && a.Name == b.Name })
}

// compareByName orders by namespace and name, with the object that stands for a cluster before its others.
func compareByName(a, b *Cluster) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name),
		index.CompareBools(b.Release != "", a.Release != ""), index.CompareBools(b.Kind == "Cluster", a.Kind == "Cluster"),
		cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Source, b.Source))
}

func sameName(a, b *Cluster) bool { return a.Name == b.Name && a.Namespace == b.Namespace }
