package deploy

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
	"github.com/release-operator/release-operator/internal/plan/use"
)

// Winner returns the spec that should run under an object name, or false if no release asks for one. What runs keeps
// running while a release that is not dormant asks for it. Otherwise the best live release decides.
func (v View) Winner(object string) (component.Spec, bool) {
	if v.IsSingleton(object) {
		if chosen := v.singleton(object).choose(); chosen != nil {
			return chosen.Spec, true
		}
		return component.Spec{}, false
	}
	if spec, found := v.runningSpec(object); found {
		return spec, true
	}
	var best *contents.ComponentRef
	for spec := range v.SpecsOf(object) {
		for ref := range v.RefsAsking(object, spec) {
			if v.StandingOf(ref.Owner) != use.Live || v.givesWay(ref) {
				continue
			}
			if !v.Disputed(object) {
				return spec, true
			}
			best = v.better(best, ref)
		}
	}
	if best == nil {
		return component.Spec{}, false
	}
	return best.Spec, true
}

// runningSpec returns the spec that runs, and whether a release still asks for it. It prefers what we applied to what
// the object says, so that an edit by hand counts as drift even if some release wants the same.
func (v View) runningSpec(object string) (component.Spec, bool) {
	observed := v.Existing(object)
	if observed == nil || observed.Terminating {
		return component.Spec{}, false
	}
	running := v.Visible(observed.Spec)
	if v.Disputed(object) && observed.Applied != "" {
		for spec := range v.SpecsOf(object) {
			if spec.Digest() == observed.Applied && v.askedFor(object, spec) {
				return spec, true
			}
		}
	}
	return running, v.askedFor(object, running)
}

func (v View) askedFor(object string, spec component.Spec) bool {
	for ref := range v.RefsAsking(object, spec) {
		if v.StandingOf(ref.Owner) != use.Dormant && !v.givesWay(ref) {
			return true
		}
	}
	return false
}

// givesWay reports whether a reference loses its claim to a release that its clusters may have moved to. Otherwise
// the two would wait for each other: the new release to get the component, and the old for the new to be ready.
func (v View) givesWay(ref *contents.ComponentRef) bool {
	if !v.Disputed(ref.Object) {
		return false
	}
	return v.WaitsForTargets(ref.Owner) && slices.ContainsFunc(v.RefsTo(ref.Object), func(other *contents.ComponentRef) bool {
		return other.Spec != ref.Spec && v.StandingOf(other.Owner) == use.Live &&
			slices.ContainsFunc(v.RecordedHolds(other.Release), func(hold *fleet.Hold) bool { return hold.Reason == v1alpha1.HolderReleaseLabel })
	})
}

// better returns the reference that wins a conflict: that of a release with clusters, of a used one, of the newer one.
// A reference that could not start the component anyway loses, so that it holds up no other release.
func (v View) better(a, b *contents.ComponentRef) *contents.ComponentRef {
	if a == nil {
		return b
	}
	order := cmp.Or(
		index.CompareBools(!v.cannotStart(a), !v.cannotStart(b)),
		index.CompareBools(v.HasClusters(a.Owner), v.HasClusters(b.Owner)),
		index.CompareBools(v.UseOf(a.Owner) == use.Used, v.UseOf(b.Owner) == use.Used),
		contents.CompareAge(a.Owner, b.Owner),
		cmp.Compare(a.Spec.Digest(), b.Spec.Digest()), // A stored v4 release may list a component twice.
	)
	if order >= 0 {
		return a
	}
	return b
}

// cannotStart reports whether the release must be changed before it can start the component.
func (v View) cannotStart(ref *contents.ComponentRef) bool {
	return ref.Flaw.Exists() || v.preDeployProblem(ref).Reason == v1alpha1.ReasonGateFailed
}

// fault returns why a release cannot get this component, however long it waits.
func (v View) fault(ref *contents.ComponentRef) message.Problem {
	observed := v.Existing(ref.Object)
	return cmp.Or(ref.Flaw, ownershipConflict(observed, ref.Spec), v.MoveConflict(ref),
		v.helmReleaseConflict(ref.Object, ref.Spec),
		v.missingReleaseConflict(observed, ref.Spec), v.conflict(ref))
}

// conflict returns a ReferenceConflict if another release's spec runs under this reference's object name, and
// otherwise why what runs there cannot be upgraded.
func (v View) conflict(ref *contents.ComponentRef) message.Problem {
	if ref.Component.Singleton {
		return v.versionConflict(ref)
	}
	winner, found := ref.Spec, true
	if v.Disputed(ref.Object) {
		winner, found = v.Winner(ref.Object)
	}
	if !found || winner == ref.Spec {
		observed := v.Existing(ref.Object)
		return cmp.Or(v.setAside(observed, ref.Spec), v.classConflict(observed, ref.Spec))
	}
	var holder *contents.ComponentRef
	for _, other := range v.notDormant(ref.Object, winner) {
		holder = v.better(holder, other)
	}
	text := fmt.Sprintf("wants %s, but release %s holds it", ref.Spec, holder.Release)
	if winner.String() != ref.Spec.String() || winner.Values == ref.Spec.Values {
		text += " at " + winner.String()
	}
	if keys := component.DifferingKeys(component.ValuesOf(ref.Component), component.ValuesOf(holder.Component)); keys != nil {
		text += " with other values for " + component.NameKeys(keys)
	}
	return message.New(v1alpha1.ReasonReferenceConflict, text)
}

// ownershipConflict says why an existing object may be neither changed nor adopted.
func ownershipConflict(observed *component.Observed, wanted component.Spec) message.Problem {
	switch {
	case observed == nil || observed.Terminating || observed.Ours():
		return message.Problem{}
	case observed.Manager != "":
		text := fmt.Sprintf("%s %s is managed by %s", observed.Object.Kind, observed.Object.Name, observed.Manager)
		return message.New(v1alpha1.ReasonOwnershipConflict, text)
	case observed.Spec.Chart != wanted.Chart:
		text := fmt.Sprintf("%s %s is not ours and runs another chart, %s", observed.Object.Kind,
			observed.Object.Name, observed.Spec.Chart)
		return message.New(v1alpha1.ReasonOwnershipConflict, text)
	}
	return message.Problem{}
}

// Fault is a component that a release which is not dormant cannot get.
type Fault struct {
	Release, Object string
	message.Problem
	// New is false if the fault is there without the edit too.
	New bool
}

// Faults returns every component that a release which is not dormant cannot get, however long it waits.
func (v View) Faults() []Fault {
	var faults []Fault
	for _, object := range v.Releases() {
		r := v.Parsed(object.Name)
		if v.StandingOf(r) == use.Dormant {
			continue
		}
		for _, ref := range r.Refs {
			if problem := v.fault(ref); problem.Exists() {
				faults = append(faults, Fault{Release: r.Name, Object: ref.Object, Problem: problem})
			}
		}
	}
	return faults
}

// These guards block updates to a running component when a Release that lists it may be missing, as during a restore.

// mayHaveMissingRelease reports whether a Release that the fleet lacks may ask for the spec that runs. An update would
// then be permanent, because what runs wins the conflict when that Release comes back.
func (v View) mayHaveMissingRelease(observed *component.Observed, wanted component.Spec) bool {
	unreadable := cmp.Or(v.Unreadable(fleet.SourceReleases), v.Unreadable(fleet.SourceBindings), v.Unreadable(fleet.SourceRevisions))
	return unreadable != "" && v.Replaces(observed, wanted) || v.missingReleaseConflict(observed, wanted).Exists()
}

// missingReleaseConflict returns a conflict if a cluster names a missing release, and may need the component as it is.
func (v View) missingReleaseConflict(observed *component.Observed, wanted component.Spec) message.Problem {
	if observed == nil || observed.Paused || observed.Terminating || !v.Replaces(observed, wanted) {
		return message.Problem{}
	}
	keep, found := v.MissingReleaseOf(observed)
	if !found {
		return message.Problem{}
	}
	running := observed.Spec.String()
	if v.Visible(observed.Spec).Values != wanted.Values {
		running += " with other values" // Only their digest is known.
	}
	return message.New(v1alpha1.ReasonReferenceConflict, fmt.Sprintf(
		"wants %s, but release %s, which does not exist, holds it at %s; restore that release, or give %s another one",
		wanted, keep.Release, running, keep))
}
