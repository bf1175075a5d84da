package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// Winner returns the spec that should run under an object name, or false if no release asks for one. What runs keeps
// running while a release that is not dormant asks for it. Otherwise the best live release decides.
func (v View) Winner(object string) (component.Spec, bool) {
	if v.isSingleton(object) {
		if chosen := v.chooseSingleton(object); chosen != nil {
			return chosen.Spec, true
		}
		return component.Spec{}, false
	}
	specs := v.refs[object]
	if spec, found := v.runningSpec(object); found {
		return spec, true
	}
	var best *componentRef
	for spec, refs := range specs {
		for ref := range refs {
			if v.standing(ref.release) != Live || v.givesWay(ref) {
				continue
			}
			if len(specs) == 1 {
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
	observed := v.observed[object]
	if observed == nil || observed.Terminating {
		return component.Spec{}, false
	}
	running := v.visible(observed.Spec)
	if specs := v.refs[object]; len(specs) > 1 && observed.Applied != "" {
		for spec := range specs {
			if spec.Digest() == observed.Applied && v.askedFor(object, spec) {
				return spec, true
			}
		}
	}
	return running, v.askedFor(object, running)
}

// visible returns the part of a running spec that can be compared with a release's. An old CRD prunes values and
// options.
func (f *facts) visible(spec component.Spec) component.Spec {
	if f.oldSchema {
		spec.Values, spec.Options = "", component.Options{}
	}
	return spec
}

func (v View) askedFor(object string, spec component.Spec) bool {
	for ref := range v.refs[object][spec] {
		if v.standing(ref.release) != Dormant && !v.givesWay(ref) {
			return true
		}
	}
	return false
}

// givesWay reports whether a reference loses its claim to a release that its clusters may have moved to. Otherwise
// the two would wait for each other: the new release to get the component, and the old for the new to be ready.
func (v View) givesWay(ref *componentRef) bool {
	if len(v.refs[ref.Object]) == 1 {
		return false
	}
	_, waits := v.waitsForTargets(ref.release)
	return waits && slices.ContainsFunc(v.refsTo(ref.Object), func(other *componentRef) bool {
		return other.Spec != ref.Spec && nonEmpty(v.clustersOn(other.release.id)) && v.standing(other.release) == Live
	})
}

// better returns the reference that wins a conflict: that of a used release, then that of the newer one. A reference
// that could not start the component anyway loses, so that it holds up no other release.
func (v View) better(a, b *componentRef) *componentRef {
	if a == nil {
		return b
	}
	order := cmp.Or(
		compareBools(!v.hopeless(a), !v.hopeless(b)),
		compareBools(v.use(a.release) == Used, v.use(b.release) == Used),
		compareAge(a.release, b.release),
		cmp.Compare(a.Spec.Digest(), b.Spec.Digest()), // A stored v4 release may list a component twice.
	)
	if order >= 0 {
		return a
	}
	return b
}

func (v View) hopeless(ref *componentRef) bool {
	return ref.Flaw.Exists() || v.gateProblem(ref.release, v1alpha1.GatePreDeploy).Reason == v1alpha1.ReasonGateFailed
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// fault returns why a release cannot get this component, however long it waits.
func (v View) fault(ref *componentRef) message.Problem {
	observed := v.observed[ref.Object]
	return cmp.Or(ref.Flaw, ownershipConflict(observed, ref.Spec), v.moveConflict(ref),
		v.helmReleaseConflict(ref.Object, ref.Spec),
		v.missingReleaseConflict(observed, ref.Spec), v.conflict(ref))
}

// conflict returns a ReferenceConflict if another release's spec runs under this reference's object name.
func (v View) conflict(ref *componentRef) message.Problem {
	if ref.Component.Singleton {
		return v.versionConflict(ref)
	}
	if len(v.refs[ref.Object]) == 1 {
		return message.Problem{}
	}
	winner, found := v.Winner(ref.Object)
	if !found || winner == ref.Spec {
		return message.Problem{}
	}
	var holder *componentRef
	for other := range v.refs[ref.Object][winner] {
		if v.standing(other.release) != Dormant {
			holder = v.better(holder, other)
		}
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
		r := v.releases[object.Name]
		if v.standing(r) == Dormant {
			continue
		}
		for _, ref := range r.refs {
			if problem := v.fault(ref); problem.Exists() {
				faults = append(faults, Fault{Release: r.Name, Object: ref.Object, Problem: problem})
			}
		}
	}
	return faults
}
