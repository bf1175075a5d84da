package use

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/index"
)

// A record always holds the present revision of each release that the cluster's label matches. So after a move, an
// edit, a lost label or a lost Release it holds an older one too, until the cluster is done with that.

// recorder works out the record of one cluster.
type recorder struct {
	cluster
	next fleet.Record
	// inDoubt is true while a source cannot be read. No hold then begins to run out, and no entry is removed.
	inDoubt bool
}

// RecordOf returns the record that a tenant should have, given the one that it has.
func (v View) RecordOf(tenant *fleet.Tenant) fleet.Record {
	if len(tenant.Objects) == 0 {
		return v.recordWithoutCluster(tenant)
	}
	r := recorder{
		cluster: v.clusterOf(tenant), next: mergeStored(tenant),
		inDoubt: v.InDoubt() || v.DeliveryProblem() != "" && v.DeploysComponents(),
	}
	r.noteUnseenMove()
	if !r.next.Complete && !r.inDoubt {
		r.add(r.firstHolds()...)
		r.next.Complete = true
	} else if !r.inDoubt && r.cameWithOldMachines() {
		r.add(r.mayHaveLeft(nil)...)
	}
	r.holdPresentRevisions()
	r.followRollouts()
	r.followLabel()
	if r.next.Watched = !r.inDoubt; r.next.Watched {
		r.holdAfterUnseenMove()
		r.holdForStrayMachines()
	}
	var kept []v1alpha1.RevisionHold
	for _, hold := range r.next.Spec.Holds {
		if r.update(&hold) {
			kept = append(kept, hold)
		}
	}
	r.next.Spec.Holds = kept
	r.holdOtherReleases()
	r.next.Status = r.bindingStatus()
	return r.next
}

// mergeStored returns a record with the tenant's spec in memory, and with the holds of a stored binding that is new.
// So neither a refused write nor a binding from a backup loses a hold.
func mergeStored(tenant *fleet.Tenant) fleet.Record {
	last := tenant.Record
	r := recorder{next: fleet.Record{Spec: last.Spec, Merged: tenant.Binding, Complete: last.Complete || tenant.Binding != nil}}
	r.next.Spec.Holds = slices.Clone(last.Spec.Holds)
	r.next.Spec.Rollouts = slices.Clone(last.Spec.Rollouts)
	if tenant.Binding != nil && tenant.Binding != last.Merged {
		r.next.Spec.Revision = cmp.Or(tenant.Binding.Spec.Revision, last.Spec.Revision)
		r.next.Spec.Variables = slices.Concat(last.Spec.Variables, tenant.Binding.Spec.Variables)
		r.add(tenant.Binding.Spec.Holds...)
		for _, stored := range tenant.Binding.Spec.Rollouts {
			r.addProgress(stored, false)
		}
	}
	return r.next
}

// add puts entries into the spec, which stays sorted. Of two for the same revision it keeps whatever holds longer.
func (r *recorder) add(holds ...v1alpha1.RevisionHold) {
	for _, hold := range holds {
		at, found := slices.BinarySearchFunc(r.next.Spec.Holds, hold, compareEntries)
		if !found {
			r.next.Spec.Holds = slices.Insert(r.next.Spec.Holds, at, hold)
			continue
		}
		known := &r.next.Spec.Holds[at]
		if hold.Scheduled && !known.Scheduled {
			continue // A plan to go back to a revision does not restart the hold that began when the cluster left it.
		}
		known.Scheduled = known.Scheduled && hold.Scheduled
		known.LeftAt, known.DoneAt = later(known.LeftAt, hold.LeftAt), later(known.DoneAt, hold.DoneAt)
		if len(hold.Components) > 0 {
			known.Components = sets.List(sets.New(known.Components...).Insert(hold.Components...))
		}
	}
}

func compareEntries(a, b v1alpha1.RevisionHold) int {
	return cmp.Or(cmp.Compare(a.Release, b.Release), cmp.Compare(a.Revision, b.Revision),
		index.CompareBools(len(a.Components) > 0, len(b.Components) > 0))
}

// later takes nil for a time that has yet to come.
func later(a, b *metav1.Time) *metav1.Time {
	if a == nil || b != nil && b.Before(a) {
		return a
	}
	return b
}

// holdPresentRevisions holds the releases that the cluster's label matches, and those of its scheduled upgrade.
func (r *recorder) holdPresentRevisions() {
	// A release that was missing when the cluster was first seen has come: take it for what the cluster runs.
	for _, hold := range slices.Clone(r.next.Spec.Holds) {
		if found := r.ReleasesCalled(hold.Release); hold.Revision == "" && hold.Components == nil && len(found) > 0 {
			r.next.Spec.Holds = slices.DeleteFunc(r.next.Spec.Holds, func(h v1alpha1.RevisionHold) bool { return compareEntries(h, hold) == 0 })
			if !r.IsOn(hold.Release) {
				r.addPresent(found, false)
			}
		}
	}
	r.addPresent(r.releases, false)
	r.addPresent(r.ofObjects(r.ReleasesScheduledBy), true)
}

func (r *recorder) addPresent(releases []string, scheduled bool) {
	for _, name := range releases {
		r.add(v1alpha1.RevisionHold{Release: name, Revision: r.Parsed(name).Revision, Scheduled: scheduled})
	}
}

func (v View) isForced(release string) bool {
	return v.Parsed(release) != nil && v.Parsed(release).Forced()
}

// holdOtherReleases completes the record's holds, with the most direct reason for each object and release.
func (r *recorder) holdOtherReleases() {
	var direct []fleet.Hold
	for _, object := range r.Objects {
		hold := func(release, reason string) fleet.Hold {
			return fleet.Hold{Ref: object.Ref, Release: release, Reason: reason}
		}
		for _, release := range r.ReleasesOf(object) {
			direct = append(direct, hold(release, v1alpha1.HolderReleaseLabel))
		}
		for _, release := range r.ReleasesScheduledBy(object) {
			direct = append(direct, hold(release, v1alpha1.HolderScheduledUpgrade))
		}
		for _, operator := range object.Operators {
			for release := range r.ReleasesWithOperator(operator) {
				r.next.Holds = append(r.next.Holds, hold(release.Name, v1alpha1.HolderOperatorVersion))
			}
		}
	}
	r.next.Holds = distinct(append(direct, r.next.Holds...))
}

// distinct sorts holds by release, and keeps the first of each object. TargetNotReady gives way to any other, because
// it alone does not have the release's components run.
func distinct(holds []fleet.Hold) []fleet.Hold {
	slices.SortStableFunc(holds, func(a, b fleet.Hold) int {
		return cmp.Or(cmp.Compare(a.Release, b.Release), cmp.Compare(a.Kind, b.Kind),
			index.CompareBools(a.Reason == v1alpha1.HolderTargetNotReady, b.Reason == v1alpha1.HolderTargetNotReady))
	})
	return slices.CompactFunc(holds, func(a, b fleet.Hold) bool { return a.Release == b.Release && a.Kind == b.Kind })
}

// recordWithoutCluster is for a binding whose cluster does not exist. Unless the cluster was seen to go, it may be on its
// way back from a backup, so the binding holds all that it names.
func (v View) recordWithoutCluster(tenant *fleet.Tenant) fleet.Record {
	if tenant.Binding == nil || tenant.Deleted {
		return fleet.Record{}
	}
	record := mergeStored(tenant)
	record.Status.Conditions = []metav1.Condition{{
		Type: v1alpha1.ConditionUpToDate, Status: metav1.ConditionUnknown, Reason: v1alpha1.ReasonClusterNotFound,
		Message: "its cluster does not exist; the binding goes after the grace",
	}}
	if !v.InDoubt() {
		record.OrphanedAt = cmp.Or(tenant.Record.OrphanedAt, v.Now)
	}
	for _, stored := range record.Spec.Holds {
		entry, stays := v.afterForceDelete(stored)
		if !stays {
			continue
		}
		hold := fleet.Hold{Ref: tenant.Ref(), Release: entry.Release, Reason: v1alpha1.HolderClusterNotFound}
		if !v.InDoubt() { // Otherwise its cluster may just be unreadable, and the use of the release is unknown.
			record.Holds = append(record.Holds, hold)
		}
		hold.Reason, hold.Cause = KeepTargetNotReady, "its cluster does not exist, and may be being restored"
		record.Keeps = append(record.Keeps, fleet.Keep{Hold: hold, Revision: entry.Revision, Components: entry.Components})
	}
	record.Holds = distinct(record.Holds)
	return record
}
