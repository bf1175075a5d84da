package use

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/contents"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/index"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// A component stays while a live release lists it, or a revision that some binding holds. Wanted is the first half of
// that rule. Keeps is the second, with the holders that are facts of their own.

// The reasons why a component that no release asks for is kept.
const (
	KeepTargetNotReady    = v1alpha1.HolderTargetNotReady
	KeepMoveRefused       = v1alpha1.ReasonMoveRefused
	KeepOperatorInUse     = "OperatorInUse"
	KeepClassInUse        = v1alpha1.ReasonClusterClassInUse
	KeepAwaitingSuccessor = "AwaitingSuccessor"
	KeepDropped           = "ComponentDropped"
	KeepReleaseMissing    = "ReleaseMissing"
)

// KeepReasons lists them in the order in which they are reported.
var KeepReasons = []string{
	KeepTargetNotReady, KeepMoveRefused, KeepOperatorInUse, KeepClassInUse, KeepAwaitingSuccessor, KeepDropped,
	KeepReleaseMissing,
}

// Wanted reports whether a paused release, or one that runs its components, lists the object where it runs.
// A release that only waits for long moves gives way to an approval.
func (v View) Wanted(object string) bool {
	observed := v.Existing(object)
	return v.wanted(object, observed != nil && !observed.Terminating && !observed.GCState.Approved)
}

// WantedDespiteApproval reports whether the object would still be Wanted if its removal were approved.
func (v View) WantedDespiteApproval(object string) bool { return v.wanted(object, false) }

func (v View) wanted(object string, longMovesCount bool) bool {
	for spec := range v.SpecsOf(object) {
		for ref := range v.RefsAsking(object, spec) {
			if ref.Owner.Paused() || v.RunsComponents(ref.Owner) && !v.WantsElsewhere(ref) && (longMovesCount || !v.WaitsForLongMoves(ref.Owner)) {
				return true
			}
		}
	}
	return false
}

// Keeps returns what keeps a component whether or not it is Wanted, sorted by reason and holder. Each hold's Reason is
// one of the KeepReasons.
func (v View) Keeps(observed *component.Observed) []fleet.Hold {
	keeps := append(v.keepsOfRecords(observed.Name), v.ClassHolds(observed)...)
	for _, ref := range v.RefsTo(observed.Name) {
		if move := v.MoveConflict(ref); move.Exists() && v.RunsComponents(ref.Owner) {
			keeps = append(keeps, keptBy(ref.Release, KeepMoveRefused, move.Message))
		}
	}
	keeps = append(keeps, v.keepsOfGates(observed.Name)...)
	for _, hold := range append(v.OperatorHolds(observed.Name), v.awaitingOperator(observed)...) {
		hold.Reason = KeepOperatorInUse
		if cluster := v.Cluster(hold.Ref); cluster != nil {
			hold.Release = cmp.Or(v.ReleasesOf(cluster)...)
		}
		keeps = append(keeps, hold)
	}
	if slices.ContainsFunc(keeps, func(keep fleet.Hold) bool { return keep.Reason == KeepDropped }) {
		// It has no successor to wait for.
		keeps = slices.DeleteFunc(keeps, func(keep fleet.Hold) bool { return keep.Reason == KeepAwaitingSuccessor && keep.Cause == "" })
	}
	slices.SortFunc(keeps, func(a, b fleet.Hold) int {
		return cmp.Or(cmp.Compare(slices.Index(KeepReasons, a.Reason), slices.Index(KeepReasons, b.Reason)),
			index.CompareBools(a.Cause == "", b.Cause == ""), fleet.CompareHolds(a, b), cmp.Compare(a.Release, b.Release))
	})
	return keeps
}

// keptBy returns a release's own hold on a component.
func keptBy(release, reason, cause string) fleet.Hold {
	ref := fleet.Ref{Source: fleet.SourceReleases, Kind: "Release", Name: release}
	return fleet.Hold{Ref: ref, Release: release, Reason: reason, Cause: cause}
}

// keepsOfGates returns the holds of releases that listed the object before an edit, and have not been ready since. A
// release with gates needs no cluster for that.
func (v View) keepsOfGates(object string) (holds []fleet.Hold) {
	for r := range v.ReleasesAdmitting(object) {
		if r.RefTo(object) != nil || len(v.KnownGates(r)) == 0 || v.StandingOf(r) == Dormant {
			continue
		}
		if why := v.NotReady(r.Name); why != "" {
			holds = append(holds, keptBy(r.Name, KeepAwaitingSuccessor, why))
		}
	}
	return holds
}

// recordedKeeps returns the keeps of the clusters' records that name the object, or that are on a revision which lists it.
// A revision that is missing may list any.
func (v View) recordedKeeps(object string) []*fleet.Keep {
	keeps := slices.Collect(v.KeepsNaming(object))
	for id := range v.KeptRevisions() {
		if content := v.ContentOf(id); content == nil || content.RefTo(object) != nil {
			keeps = slices.AppendSeq(keeps, v.KeepsOn(id))
		}
	}
	return keeps
}

// keepsOfRecords returns the holds on older revisions that may list the object. Where a cluster has only ever named a
// release that does not exist, that is taken to list what no other release does.
func (v View) keepsOfRecords(object string) (holds []fleet.Hold) {
	listed := len(v.RefsTo(object)) > 0
	for _, keep := range v.recordedKeeps(object) {
		hold := keep.Hold
		if len(keep.Components) == 0 && keep.Revision != "" && v.ContentOf(keep.Revision) == nil {
			hold.Reason, hold.Cause = KeepReleaseMissing, "its revision "+keep.Revision+" is missing"
		}
		if !listed || !keep.NeverSeen() {
			holds = append(holds, hold)
		}
	}
	return holds
}

// MissingReleaseOf returns a cluster that names a release which does not exist, and that lists the component. Where
// nothing shows what the release lists, it counts if the cluster and the component came together, as in a restore.
func (v View) MissingReleaseOf(observed *component.Observed) (first fleet.Hold, found bool) {
	for _, keep := range v.recordedKeeps(observed.Name) {
		if v.Parsed(keep.Release) != nil || found && fleet.CompareHolds(first, keep.Hold) < 0 {
			continue
		}
		needs := !keep.NeverSeen() // A binding without its cluster may be the first to come back.
		if cluster := v.Cluster(keep.Ref); cluster != nil {
			tenant, together := v.TenantOf(cluster), cluster.Created.Sub(observed.Object.Created).Abs() <= v.Policy().Grace
			needs = (needs || together) && (tenant.IsOn(keep.Release) || tenant.IsScheduledFor(keep.Release))
		}
		if needs {
			first, found = keep.Hold, true
		}
	}
	return first, found
}

// Listing returns a reference that asks for the component with the spec of that digest: the newest release's, or else
// that of a revision. It returns nil if there is none.
func (v View) Listing(observed *component.Observed, digest string) (found *contents.ComponentRef) {
	for spec := range v.SpecsOf(observed.Name) {
		if spec.Digest() == digest {
			return slices.MaxFunc(slices.Collect(v.RefsAsking(observed.Name, spec)), func(a, b *contents.ComponentRef) int {
				return contents.CompareAge(a.Owner, b.Owner)
			})
		}
	}
	for revision := range v.Revisions() {
		if revision.Content == nil {
			continue
		}
		switch ref := revision.Content.RefTo(observed.Name); {
		case ref == nil || ref.Spec.Digest() != digest:
		case slices.Contains(observed.GCState.Revisions, revision.ID):
			return ref
		case found == nil || revision.ID < found.Owner.Revision:
			found = ref
		}
	}
	return found
}

// MoveConflict returns a problem if the reference asks to move a component that runs. Every back end would uninstall it
// first, so that is never done in place.
func (v View) MoveConflict(ref *contents.ComponentRef) message.Problem {
	observed := v.Existing(ref.Object)
	if !v.WantsElsewhere(ref) || observed.Terminating {
		return message.Problem{}
	}
	return message.New(v1alpha1.ReasonMoveRefused, fmt.Sprintf(
		"it runs as Helm release %s in namespace %s, and moving it would uninstall it first; "+
			"list it under a new name with `chart: %s` to start the new one before the old one goes",
		observed.HelmRelease, cmp.Or(observed.HelmNamespace, observed.Object.Namespace), ref.Spec.Chart))
}
