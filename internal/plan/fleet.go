// Package plan makes every decision of the operator, the command line and the
// page. Facts and a time go in, verdicts with reasons come out; it does no I/O.
//
// A Fleet holds the facts, indexed so that a verdict costs what its one object
// touches. Each change to it says which verdicts may now differ. A View gives
// the verdicts at one time.
package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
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

// DefaultPolicy is the policy where no flag says otherwise.
func DefaultPolicy() Policy {
	return Policy{Grace: 10 * time.Minute, Limit: 5, UpgradeHold: 10 * time.Minute}
}

// Fleet is everything known of one management cluster. It keeps what it is
// given, which must not change afterwards. It is safe for concurrent readers.
type Fleet struct {
	policy   Policy
	revision uint64

	releases           map[string]*release
	releasesByVersion  index[string, *release]
	releasesByOperator index[operator, *release]
	releasesByLeaver   index[tenantID, *release]
	listings           map[string]index[Source, *listing] // by object name
	listingsByChart    index[chartVersion, *listing]

	clusters           map[Ref]*Cluster
	clustersByVersion  index[string, *Cluster]
	clustersByTarget   index[string, *Cluster]
	clustersByOperator index[operator, *Cluster]
	clustersByTenant   index[tenantID, *Cluster]
	pods               map[Ref]*Pod
	podsByOperator     index[operator, *Pod]
	batches            map[string]*batch
	batchesByRelease   index[string, *batch]
	batchesByGate      index[string, *batch] // by the digest of a definition
	gateFailures       map[string]string     // of the last attempt to make a batch, by release

	instances        map[string]*Instance
	instancesByChart index[chartVersion, string]
	instancesByHelm  index[string, string]
	dependents       index[string, string] // instances, by the name that they depend on
	instancesByUser  index[string, string] // instances, by the version of a release in their UsedBy
	withinBudget     set[string]           // instances in their grace that await no approval
	workloads        map[string][]Workload // by Helm release
	failures         map[string]Problem    // of the last attempt to deploy, by object name

	doubts          map[string]string // why a source cannot be read, by source
	deliveryProblem string
	workloadProblem string
	oldSchema       bool
	batchesMissing  bool
}

// NewFleet is empty, and has no doubts.
func NewFleet(policy Policy) *Fleet {
	return &Fleet{
		policy:             policy,
		releases:           map[string]*release{},
		releasesByVersion:  index[string, *release]{},
		releasesByOperator: index[operator, *release]{},
		releasesByLeaver:   index[tenantID, *release]{},
		listings:           map[string]index[Source, *listing]{},
		listingsByChart:    index[chartVersion, *listing]{},
		clusters:           map[Ref]*Cluster{},
		clustersByVersion:  index[string, *Cluster]{},
		clustersByTarget:   index[string, *Cluster]{},
		clustersByOperator: index[operator, *Cluster]{},
		clustersByTenant:   index[tenantID, *Cluster]{},
		pods:               map[Ref]*Pod{},
		podsByOperator:     index[operator, *Pod]{},
		batches:            map[string]*batch{},
		batchesByRelease:   index[string, *batch]{},
		batchesByGate:      index[string, *batch]{},
		gateFailures:       map[string]string{},
		instances:          map[string]*Instance{},
		instancesByChart:   index[chartVersion, string]{},
		instancesByHelm:    index[string, string]{},
		dependents:         index[string, string]{},
		instancesByUser:    index[string, string]{},
		withinBudget:       set[string]{},
		workloads:          map[string][]Workload{},
		failures:           map[string]Problem{},
		doubts:             map[string]string{},
	}
}

// View gives a fleet's verdicts at one time.
type View struct {
	*Fleet
	Now time.Time
}

// At gives the verdicts at that time.
func (f *Fleet) At(now time.Time) View {
	return View{Fleet: f, Now: now}
}

// Policy is the one that the fleet was made with.
func (f *Fleet) Policy() Policy { return f.policy }

// Revision grows with every change that can alter which instances are needed.
func (f *Fleet) Revision() uint64 { return f.revision }

// OldSchema reports whether the installed Release CRD prunes what v4 did not know.
func (f *Fleet) OldSchema() bool { return f.oldSchema }

// DeliveryProblem says why instances cannot be read, or is "".
func (f *Fleet) DeliveryProblem() string { return f.deliveryProblem }

// Doubt says which sources cannot be read and why, or is "".
func (f *Fleet) Doubt() string {
	var causes []string
	for _, source := range f.UnreadableSources() {
		causes = append(causes, "cannot read "+source+": "+f.doubts[source])
	}
	return strings.Join(causes, "; ")
}

func (f *Fleet) inDoubt() bool { return len(f.doubts) > 0 }

// Release gives the named Release, or nil.
func (f *Fleet) Release(name string) *v1alpha1.Release {
	if r := f.releases[name]; r != nil {
		return r.Release
	}
	return nil
}

// Releases gives all Releases, by provider and then in version order.
func (f *Fleet) Releases() []*v1alpha1.Release {
	sorted := slices.SortedFunc(maps.Values(f.releases), func(a, b *release) int {
		return cmp.Or(cmp.Compare(a.id.Provider, b.id.Provider), compareAge(a, b))
	})
	objects := make([]*v1alpha1.Release, len(sorted))
	for i, r := range sorted {
		objects[i] = r.Release
	}
	return objects
}

// Clusters gives all cluster objects, sorted.
func (f *Fleet) Clusters() []*Cluster {
	return sortClusters(slices.Collect(maps.Values(f.clusters)))
}

func sortClusters(clusters []*Cluster) []*Cluster {
	slices.SortFunc(clusters, func(a, b *Cluster) int { return compareRefs(a.Ref, b.Ref) })
	return clusters
}

// Instance gives what exists under an object name, ours or not.
func (f *Fleet) Instance(name string) (Instance, bool) {
	if instance := f.instances[name]; instance != nil {
		return *instance, true
	}
	return Instance{}, false
}

// Components gives the sorted object names that a release lists or that we run.
func (f *Fleet) Components() []string {
	names := slices.Collect(maps.Keys(f.listings))
	for name, instance := range f.instances {
		if instance.Ours() && f.listings[name] == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
