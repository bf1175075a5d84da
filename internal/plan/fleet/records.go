package fleet

import (
	"cmp"
	"iter"
	"maps"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/index"
	"github.com/release-operator/release-operator/internal/plan/installed"
)

// Record is what package use has worked out for one cluster. The fleet indexes it, so that no decision on a release or
// a component has to visit every cluster.
type Record struct {
	// Spec and Status are what the binding should say. The condition has no transition time.
	Spec   v1alpha1.ReleaseBindingSpec
	Status v1alpha1.ReleaseBindingStatus
	// Merged is the stored binding that Spec has taken in.
	Merged *v1alpha1.ReleaseBinding
	// Complete is false until it has been worked out what the cluster may have run before it had a binding.
	Complete bool
	// Watched is true if it was worked out without any doubt, so that the cluster's next move will be seen.
	Watched bool
	// UnseenMove names a release that the cluster has left or reached unseen, until a doubt lets that be recorded.
	UnseenMove string
	// Strays is true while machines run a Kubernetes version that none of its revisions has.
	Strays bool
	// Holds are on releases, sorted by release. Keeps are on components that those releases may no longer list.
	Holds []Hold
	Keeps []Keep
	// Apps sums up Status.Apps for rollouts.
	Apps installed.Summary
	// OrphanedAt is since when the binding has been without its cluster, or zero.
	OrphanedAt time.Time
	// NextChange is when a timer next changes the record, or zero.
	NextChange time.Time
}

// Hold says that one object needs a release, and why.
type Hold struct {
	Ref
	Release string
	// Reason is one of v1alpha1's Holder reasons.
	Reason string
	// Until is when the hold ends if nothing changes, or zero.
	Until time.Time
	// Cause says what keeps a cluster from letting go of a release that it has left.
	Cause string
	// LongMove is true if the cluster left the release more than the upgrade hold ago.
	LongMove bool
}

// IsCluster reports whether the holder is a cluster, and not a pod or an object of ours.
func (h Hold) IsCluster() bool {
	return !slices.Contains([]string{SourcePods, SourceReleases, SourceBatches, SourceRollouts, SourceBindings}, h.Source)
}

// CompareHolds orders holds by their objects.
func CompareHolds(a, b Hold) int { return CompareRefs(a.Ref, b.Ref) }

// Keep says that a cluster may still run the components of a revision that is not the present one of its release.
type Keep struct {
	// Hold's Reason is why the components are kept, one of package use's Keep reasons.
	Hold
	// Revision and Components are as in v1alpha1.RevisionHold.
	Revision   string
	Components []string
}

// NeverSeen reports whether nothing shows what the release lists.
func (k *Keep) NeverSeen() bool { return k.Revision == "" && len(k.Components) == 0 }

func sameKeep(a, b Keep) bool {
	return a.Hold == b.Hold && a.Revision == b.Revision && slices.Equal(a.Components, b.Components)
}

// records indexes the tenants' records, and knows which of them must be worked out again.
type records struct {
	holds           map[string]*holdList     // by release
	keepsByRevision index.Map[string, *Keep] // of those that name no components
	keepsByObject   index.Map[string, *Keep]
	keepsByRelease  index.Map[string, *Keep]

	outdated index.Set[*Tenant]
	// moving have more in their record than the present revisions of their releases.
	moving index.Set[*Tenant]
	// withApps have their apps deployed by the operator.
	withApps index.Set[*Tenant]
	// nextChange is no later than that of any record.
	nextChange time.Time
	updates    index.Log[*Tenant]
}

// Updates has a tenant each time that its record was worked out, which it is after any change to the cluster or its
// binding. One that has gone has no objects.
func (f *Facts) Updates() *index.Log[*Tenant] { return &f.updates }

// holdList is the holds of the records on one release.
type holdList struct {
	sorted                          []*Hold
	clusters, withCause, byOperator int
}

// HasOutdated reports whether UpdateRecords may have anything to do.
func (f *Facts) HasOutdated(now time.Time) bool {
	return len(f.outdated) > 0 || isDue(f.nextChange, now)
}

// NextRecordChange is no later than the NextChange of any record, or zero if none has one.
func (f *Facts) NextRecordChange() time.Time { return f.nextChange }

func isDue(at, now time.Time) bool { return !at.IsZero() && !now.Before(at) }

// recordChanges gathers what changed records hold or held, so that thousands of them queue each object once.
type recordChanges struct {
	Touched
	releases, revisions, objects index.Set[string]
}

// UpdateRecords replaces the records that a change or a timer has outdated.
func (f *Fleet) UpdateRecords(now time.Time, recordOf func(*Tenant) Record) Touched {
	var changes recordChanges
	for _, tenant := range f.takeOutdated(now) {
		f.setRecord(&changes, tenant, recordOf(tenant))
	}
	f.touchRollouts(&changes.Touched)
	for name := range changes.releases {
		if r := f.releases[name]; r != nil {
			f.touchRelease(&changes.Touched, r)
		}
	}
	for id := range changes.revisions {
		f.touchComponentsOf(&changes.Touched, id)
	}
	for object := range changes.objects {
		f.touchKeptComponent(&changes.Touched, object)
	}
	return changes.Touched
}

func (f *Fleet) takeOutdated(now time.Time) []*Tenant {
	if isDue(f.nextChange, now) {
		f.nextChange = time.Time{}
		for tenant := range f.moving {
			if next := tenant.Record.NextChange; isDue(next, now) {
				f.outdated.Link(tenant, true)
			} else {
				f.nextChange = Earlier(f.nextChange, next)
			}
		}
	}
	outdated := slices.Collect(maps.Keys(f.outdated))
	f.outdated = nil
	return outdated
}

func (f *Fleet) setRecord(changes *recordChanges, tenant *Tenant, record Record) {
	before := tenant.Record
	if slices.Equal(before.Holds, record.Holds) {
		record.Holds = before.Holds // The indexes point into these.
	} else {
		f.linkHolds(changes, before.Holds, false)
		f.linkHolds(changes, record.Holds, true)
	}
	if slices.EqualFunc(before.Keeps, record.Keeps, sameKeep) {
		record.Keeps = before.Keeps
	} else {
		f.linkKeeps(changes, before.Keeps, false)
		f.linkKeeps(changes, record.Keeps, true)
	}
	sameSpec := reflect.DeepEqual(before.Spec, record.Spec)
	if !sameSpec {
		f.countNames(&changes.Touched, namedBy(record.Spec), 1)
		f.countNames(&changes.Touched, namedBy(before.Spec), -1)
	}
	if !sameSpec || !reflect.DeepEqual(before.Status, record.Status) || !before.NextChange.Equal(record.NextChange) ||
		before.Complete != record.Complete {
		changes.add(KindBinding, tenant.Key.String())
	}
	f.touchApps(&changes.Touched, tenant.Key, record.Status.DeploysApps)
	f.withApps.Link(tenant, record.Status.DeploysApps)
	f.updates.Add(tenant, len(f.tenants))
	tenant.Record, f.nextChange = record, Earlier(f.nextChange, record.NextChange)
	f.moving.Link(tenant, len(record.Keeps) > 0 || !record.NextChange.IsZero() || record.Strays ||
		slices.ContainsFunc(record.Spec.Holds, func(hold v1alpha1.RevisionHold) bool { return hold.LeftAt != nil }))
	if len(tenant.Objects) == 0 && tenant.Binding == nil {
		delete(f.tenants, tenant.Key)
		delete(f.tenantsByID, tenant.ID)
		delete(f.apps.Inspections, tenant.Key)
	}
}

func (f *Fleet) linkHolds(changes *recordChanges, holds []Hold, linked bool) {
	step := -1
	if linked {
		step = 1
	}
	for i := range holds {
		hold := &holds[i]
		list := cmp.Or(f.holds[hold.Release], &holdList{})
		list.sorted = index.LinkSorted(list.sorted, hold, func(a, b *Hold) int { return CompareHolds(*a, *b) }, linked)
		if hold.IsCluster() && (i == 0 || holds[i-1].Release != hold.Release) {
			list.clusters += step
		}
		if hold.Cause != "" {
			list.withCause += step
		}
		if hold.Reason == v1alpha1.HolderOperatorVersion {
			list.byOperator += step
		}
		f.holds[hold.Release] = list
		if len(list.sorted) == 0 {
			delete(f.holds, hold.Release)
		}
		changes.releases.Link(hold.Release, true)
	}
}

func (f *Fleet) linkKeeps(changes *recordChanges, keeps []Keep, linked bool) {
	for i := range keeps {
		f.changes++
		keep := &keeps[i]
		for _, object := range keep.Components {
			f.keepsByObject.Link(object, keep, linked)
			changes.objects.Link(object, true)
		}
		if len(keep.Components) == 0 {
			f.keepsByRevision.Link(keep.Revision, keep, linked)
			changes.revisions.Link(keep.Revision, true)
		}
		f.keepsByRelease.Link(keep.Release, keep, linked)
		changes.releases.Link(keep.Release, true)
	}
}

// TakeFromCache takes from the operator's cache what a live read lacks: the clusters' apps and parts, and the records that the
// operator has not been able to store, with their revisions. Their clocks and guesses would otherwise start anew each time.
func (f *Fleet) TakeFromCache(cache *Facts) {
	f.apps = cache.apps.Clone()
	for key, known := range cache.tenants {
		tenant := f.tenants[key]
		if tenant == nil {
			continue
		}
		if tenant.needsParts() {
			f.parts[key] = slices.Clone(cache.parts[key])
		}
		unsaved := tenant.Binding == nil || known.Binding != nil && known.Binding.ResourceVersion == tenant.Binding.ResourceVersion &&
			!equality.Semantic.DeepEqual(known.Record.Spec, known.Binding.Spec)
		if unsaved && known.Record.Complete {
			f.setRecord(&recordChanges{}, tenant, Record{Spec: known.Record.Spec, Merged: tenant.Binding, Complete: true})
		}
	}
	for id, revision := range f.revisions {
		if content := cache.ContentOf(id); revision.Content == nil && content != nil {
			revision.Content = new(*content)
		}
	}
}

// RecordedHolds returns the holds of clusters and bindings on a release, sorted.
func (f *Facts) RecordedHolds(release string) []*Hold { return f.holdsOn(release).sorted }

// CountClusters counts the clusters that hold a release, and the holds among theirs that have a Cause.
func (f *Facts) CountClusters(release string) (all, withCause int) {
	return f.holdsOn(release).clusters, f.holdsOn(release).withCause
}

// CountOperatorHolds counts the RecordedHolds that rest only on the version of a provider operator.
func (f *Facts) CountOperatorHolds(release string) int { return f.holdsOn(release).byOperator }

func (f *Facts) holdsOn(release string) holdList {
	if list := f.holds[release]; list != nil {
		return *list
	}
	return holdList{}
}

// KeepsNaming yields the keeps whose Components have that object name.
func (f *Facts) KeepsNaming(object string) iter.Seq[*Keep] { return maps.Keys(f.keepsByObject[object]) }

// KeptRevisions yields the IDs of the revisions that other keeps are on. "" stands for those that were never seen.
func (f *Facts) KeptRevisions() iter.Seq[string] { return maps.Keys(f.keepsByRevision) }

// KeepsOn yields the keeps on one of the KeptRevisions.
func (f *Facts) KeepsOn(revision string) iter.Seq[*Keep] {
	return maps.Keys(f.keepsByRevision[revision])
}

// Earlier returns the earlier of two times. The zero time stands for never.
func Earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
