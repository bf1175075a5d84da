// Package plan makes every decision of the operator, the command line and the page. It takes facts and a time, and
// returns decisions with their reasons. It does no I/O.
//
// A Fleet holds the facts, indexed so that deciding on one object does not visit the others. Each change to a Fleet
// returns the objects that must be reconciled. A View makes the decisions for one point in time.
package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// Policy is the operator's settings for holding and collecting.
type Policy struct {
	// Grace is how long an unneeded component waits.
	Grace time.Duration
	// Limit is how many components may go at once without approval, however few remain.
	Limit int
	// UpgradeHold is how long a release stays in use after a cluster has left it.
	UpgradeHold time.Duration
}

// DefaultPolicy returns the policy that applies when no flag is set.
func DefaultPolicy() Policy {
	return Policy{Grace: 10 * time.Minute, Limit: 5, UpgradeHold: 10 * time.Minute}
}

// Fleet is everything known about one management cluster. It keeps the objects that it is given, so callers must not
// change them afterwards. It is safe for concurrent readers.
type Fleet struct{ facts }

// facts is the data of a Fleet. All its methods only read, so a View can embed it.
type facts struct {
	policy   Policy
	revision uint64

	releases            map[string]*release
	releasesByVersion   index[string, *release]
	releasesByOperator  index[operator, *release]
	releasesByLeaver    shortIndex[tenantID, *release]
	refs                map[string]index[component.Spec, *componentRef] // by object name
	refsByChart         index[chartVersion, *componentRef]
	refsByName          index[string, *componentRef] // by component name
	refsByReleaseName   index[string, *componentRef] // singletons, by the name of their Helm release
	releasesWithTenants set[*release]
	releasesWithLeavers set[*release]

	clusters           map[Ref]*Cluster
	clustersByName     []*Cluster // in the order of compareByName
	clustersByVersion  index[string, *Cluster]
	clustersByTarget   index[string, *Cluster]
	clustersByOperator index[operator, *Cluster]
	clustersByTenant   shortIndex[tenantID, *Cluster]
	pods               map[Ref]*Pod
	podsByOperator     index[operator, *Pod]
	batches            map[string]*storedBatch
	batchesByRelease   index[string, *storedBatch]
	batchesByGate      index[string, *storedBatch] // by the digest of a definition
	gateFailures       map[string]string           // of the last attempt to make a batch, by release
	rollouts           map[string]*Rollout
	rolloutsByRelease  index[string, *Rollout] // by the names of the releases that they hold

	observed              map[string]*component.Observed
	observedByChart       index[chartVersion, string]
	observedByHelmRelease index[string, string]
	dependents            index[string, string]           // components, by the name that they depend on
	observedByUser        index[string, string]           // components, by the version of a release in their UsedBy
	unmarked              set[string]                     // components in their grace that await no approval
	unneededByName        index[string, string]           // components in their grace, by component name
	kept                  set[string]                     // components whose GC state says that they are kept
	workloads             map[string][]component.Workload // by Helm release
	failures              map[string]message.Problem      // of the last attempt to deploy, by object name

	doubts          map[string]string // why a source cannot be read, by source
	unsavedTenants  map[string]unsaved[string]
	unsavedGCStates map[string]unsaved[component.GCState]
	deliveryProblem string
	workloadProblem string
	oldSchema       bool
	batchesMissing  bool
}

// NewFleet returns an empty fleet without doubts.
func NewFleet(policy Policy) *Fleet {
	return &Fleet{facts{
		policy: policy, releases: map[string]*release{}, refs: map[string]index[component.Spec, *componentRef]{},
		clusters: map[Ref]*Cluster{}, pods: map[Ref]*Pod{}, batches: map[string]*storedBatch{},
		observed: map[string]*component.Observed{}, workloads: map[string][]component.Workload{},
		unmarked: set[string]{}, failures: map[string]message.Problem{}, gateFailures: map[string]string{},
		doubts: map[string]string{}, kept: set[string]{}, releasesWithLeavers: set[*release]{},
		rollouts: map[string]*Rollout{}, releasesWithTenants: set[*release]{},
		releasesByLeaver: shortIndex[tenantID, *release]{}, clustersByTenant: shortIndex[tenantID, *Cluster]{},
		unsavedTenants: map[string]unsaved[string]{}, unsavedGCStates: map[string]unsaved[component.GCState]{},
	}}
}

// Clone returns a fleet with the same facts, which the caller may change without affecting this one.
func (v View) Clone() *Fleet {
	clone := NewFleet(v.policy)
	clone.unsavedTenants = maps.Clone(v.unsavedTenants)
	for _, cluster := range v.clusters {
		clone.PutCluster(new(*cluster)) // PutCluster updates clusters in place, so they cannot be shared.
	}
	for _, r := range v.releases {
		clone.PutRelease(r.Release)
		for id := range r.unrecorded {
			clone.noteLeaver(clone.releases[r.Name], id)
		}
	}
	for _, pod := range v.pods {
		clone.PutPod(pod)
	}
	for name, b := range v.batches {
		clone.replaceBatch(name, b)
	}
	for name, rollout := range v.rollouts {
		clone.replaceRollout(name, rollout)
	}
	for _, observed := range v.observed {
		clone.PutObserved(*observed)
	}
	clone.workloads, clone.doubts = maps.Clone(v.workloads), maps.Clone(v.doubts)
	clone.failures, clone.gateFailures = maps.Clone(v.failures), maps.Clone(v.gateFailures)
	clone.deliveryProblem, clone.workloadProblem = v.deliveryProblem, v.workloadProblem
	clone.oldSchema, clone.batchesMissing = v.oldSchema, v.batchesMissing
	return clone
}

// View makes decisions on a fleet at one point in time. It has no method that changes the fleet.
type View struct {
	*facts
	Now time.Time
}

// At returns a view of the fleet at that time.
func (f *Fleet) At(now time.Time) View {
	return View{facts: &f.facts, Now: now}
}

// Policy returns the policy that the fleet was made with.
func (f *facts) Policy() Policy { return f.policy }

// Revision grows with every change that can alter which components are needed.
func (f *facts) Revision() uint64 { return f.revision }

// OldSchema reports whether the installed Release CRD prunes what v4 did not know.
func (f *facts) OldSchema() bool { return f.oldSchema }

// DeliveryProblem returns why components cannot be read, or "".
func (f *facts) DeliveryProblem() string { return f.deliveryProblem }

// Doubt returns which sources cannot be read and why, or "".
func (f *facts) Doubt() string {
	var causes []string
	for _, source := range f.UnreadableSources() {
		causes = append(causes, "cannot read "+source+": "+f.doubts[source])
	}
	return strings.Join(causes, "; ")
}

func (f *facts) inDoubt() bool { return len(f.doubts) > 0 }

// Release returns the named Release, or nil.
func (f *facts) Release(name string) *v1alpha1.Release {
	if r := f.releases[name]; r != nil {
		return r.Release
	}
	return nil
}

// Releases returns all Releases, by provider and then in version order.
func (f *facts) Releases() []*v1alpha1.Release {
	sorted := slices.SortedFunc(maps.Values(f.releases), func(a, b *release) int {
		return cmp.Or(cmp.Compare(a.id.Provider, b.id.Provider), compareAge(a, b))
	})
	objects := make([]*v1alpha1.Release, len(sorted))
	for i, r := range sorted {
		objects[i] = r.Release
	}
	return objects
}

// Clusters returns all cluster objects, sorted.
func (f *facts) Clusters() []*Cluster {
	return sortClusters(slices.Collect(maps.Values(f.clusters)))
}

func sortClusters(clusters []*Cluster) []*Cluster {
	slices.SortFunc(clusters, func(a, b *Cluster) int { return compareRefs(a.Ref, b.Ref) })
	return clusters
}

// Observed returns what exists under an object name, ours or not.
func (f *facts) Observed(name string) (component.Observed, bool) {
	if observed := f.observed[name]; observed != nil {
		return *observed, true
	}
	return component.Observed{}, false
}

// Components returns the sorted object names that a release lists or that we run.
func (f *facts) Components() []string {
	names := slices.Collect(maps.Keys(f.refs))
	for name, observed := range f.observed {
		if observed.Ours() && f.refs[name] == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
