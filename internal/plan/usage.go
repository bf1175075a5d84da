package plan

import (
	"iter"
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// Use says whether anything needs a release.
type Use string

// The values of Use. While a release's use is Unknown, nothing is started or removed for it.
const (
	Used    Use = "used"
	Unused  Use = "unused"
	Unknown Use = "unknown"
)

// Standing says what a release may ask of its components.
type Standing string

const (
	// Live releases have their components run.
	Live Standing = "live"
	// Frozen releases, paused or of unknown use, keep what runs and start nothing.
	Frozen Standing = "frozen"
	// Dormant releases ask for nothing.
	Dormant Standing = "dormant"
)

// Hold says that one object needs a release, and why.
type Hold struct {
	Ref
	// Reason is one of v1alpha1's Holder reasons.
	Reason string
	// Until is when an upgrade hold runs out, and zero for other holds.
	Until time.Time
	// Cause says what is wrong with the new release of a cluster whose reason is TargetNotReady.
	Cause string
}

// IsCluster reports whether the holder is a cluster, and not a pod, a batch or a rollout.
func (h Hold) IsCluster() bool {
	return h.Reason != v1alpha1.HolderDrainingPod && h.Reason != v1alpha1.HolderUnfinishedBatch &&
		h.Reason != v1alpha1.HolderRollout
}

// Use returns Used if a readable source shows a holder, and Unused only if every source is readable.
func (v View) Use(name string) Use {
	if r := v.releases[name]; r != nil {
		return v.use(r)
	}
	return Unknown
}

func (v View) use(r *release) Use {
	for hold := range v.holds(r) {
		if v.doubts[hold.Source] == "" {
			return Used
		}
	}
	if v.inDoubt() {
		return Unknown
	}
	return Unused
}

// Standing returns the release's standing. A release that does not exist is Dormant.
func (v View) Standing(name string) Standing {
	if r := v.releases[name]; r != nil {
		return v.standing(r)
	}
	return Dormant
}

func (v View) standing(r *release) Standing {
	switch {
	case r.paused():
		return Frozen
	case r.forced():
		return Dormant
	case Offered(r.Release):
		return Live
	}
	switch v.use(r) {
	case Used:
		return Live
	case Unknown:
		return Frozen
	default:
		return Dormant
	}
}

// Holders returns every holder of a release once, sorted, with its most direct reason.
func (v View) Holders(name string) []Hold {
	r := v.releases[name]
	if r == nil {
		return nil
	}
	holds := v.unsortedHolders(r)
	slices.SortFunc(holds, compareHolds)
	return holds
}

func (v View) unsortedHolders(r *release) []Hold {
	expected := v.CountTenants(r.Name)
	holds, seen := slices.Grow([]Hold(nil), expected), make(set[Ref], expected)
	for hold := range v.holds(r) {
		if object := (Ref{Kind: hold.Kind, Namespace: hold.Namespace, Name: hold.Name}); !seen.has(object) {
			seen[object], holds = struct{}{}, append(holds, hold)
		}
	}
	return holds
}

func compareHolds(a, b Hold) int { return compareRefs(a.Ref, b.Ref) }

// CountClusters counts the clusters among the holds. Objects with the same namespace and name count once, because a
// Cluster and its AWSCluster are one cluster.
func CountClusters(holds []Hold) int {
	distinct := make(set[Ref], len(holds))
	for _, hold := range holds {
		if hold.IsCluster() {
			distinct[Ref{Namespace: hold.Namespace, Name: hold.Name}] = struct{}{}
		}
	}
	return len(distinct)
}

// holds yields every hold on the release, the most direct reasons first.
func (v View) holds(r *release) iter.Seq[Hold] {
	return func(yield func(Hold) bool) {
		_ = v.holdsByLabel(r, yield) && v.holdsByUpgrade(r, yield) &&
			v.holdsByOperator(r, yield) && v.holdsByBatch(r, yield) && v.holdsByRollout(r, yield)
	}
}

func (v View) holdsByLabel(r *release, yield func(Hold) bool) bool {
	for cluster := range v.clustersOn(r.id) {
		if !yield(Hold{Ref: cluster.Ref, Reason: v1alpha1.HolderReleaseLabel}) {
			return false
		}
	}
	return true
}

func (v View) holdsByUpgrade(r *release, yield func(Hold) bool) bool {
	for id, left := range r.knownTenants {
		if hold, holds := v.leaverHold(r, id, left); holds && !yield(hold) {
			return false
		}
	}
	for cluster := range v.clustersScheduledFor(r.id) {
		if !yield(Hold{Ref: cluster.Ref, Reason: v1alpha1.HolderScheduledUpgrade}) {
			return false
		}
	}
	for id, left := range r.scheduled {
		if hold, holds := v.unscheduledHold(r, id, left); holds && !yield(hold) {
			return false
		}
	}
	return true
}

func (v View) holdsByOperator(r *release, yield func(Hold) bool) bool {
	for _, o := range r.operators {
		for cluster := range v.clustersByOperator[o] {
			if !yield(Hold{Ref: cluster.Ref, Reason: v1alpha1.HolderOperatorVersion}) {
				return false
			}
		}
		for pod := range v.podsByOperator[o] {
			if !yield(Hold{Ref: pod.Ref, Reason: v1alpha1.HolderDrainingPod}) {
				return false
			}
		}
	}
	return true
}

func (f *facts) clustersOn(id version.Identity) iter.Seq[*Cluster] {
	return filter(f.clustersByVersion[id.Version], func(c *Cluster) bool { return c.Matches(c.on, id) })
}

func (f *facts) clustersScheduledFor(id version.Identity) iter.Seq[*Cluster] {
	return filter(f.clustersByTarget[id.Version], func(c *Cluster) bool { return c.Matches(c.target, id) })
}

// ClustersOn returns the cluster objects whose release label matches the named release, sorted.
func (f *facts) ClustersOn(name string) []*Cluster {
	return sortClusters(slices.Collect(f.clustersOn(version.Identify(name))))
}

// ReleasesOf returns the sorted names of the releases that a cluster's label matches.
func (f *facts) ReleasesOf(cluster *Cluster) []string {
	var names []string
	for r := range f.releasesByVersion[cluster.on.Version] {
		if cluster.Matches(cluster.on, r.id) {
			names = append(names, r.Name)
		}
	}
	slices.Sort(names)
	return names
}

// Orphans returns the cluster objects that name a release that does not exist, sorted.
func (f *facts) Orphans() []*Cluster {
	var orphans []*Cluster
	for _, cluster := range f.clusters {
		if cluster.Release != "" && len(f.ReleasesOf(cluster)) == 0 {
			orphans = append(orphans, cluster)
		}
	}
	return sortClusters(orphans)
}
