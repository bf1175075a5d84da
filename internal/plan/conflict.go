package plan

import (
	"cmp"
	"fmt"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// Winner gives the source that should run under an object name. What runs
// keeps running while a release that is not dormant asks for it. Otherwise the
// best live release decides. It is false if no release asks for anything.
func (v View) Winner(object string) (Source, bool) {
	sources := v.listings[object]
	if source, found := v.runningSource(object); found {
		return source, true
	}
	var best *listing
	for source, listings := range sources {
		for l := range listings {
			if v.standing(l.release) != Live {
				continue
			}
			if len(sources) == 1 {
				return source, true
			}
			best = v.better(best, l)
		}
	}
	if best == nil {
		return Source{}, false
	}
	return best.Source, true
}

// runningSource prefers what we applied to what the object says, so that an
// edit by hand is drift even if some release happens to want the same.
func (v View) runningSource(object string) (Source, bool) {
	instance := v.instances[object]
	if instance == nil || instance.Terminating {
		return Source{}, false
	}
	running := v.visible(instance.Source)
	if sources := v.listings[object]; len(sources) > 1 && instance.Applied != "" {
		for source := range sources {
			if source.Digest() == instance.Applied && v.askedFor(object, source) {
				return source, true
			}
		}
	}
	return running, v.askedFor(object, running)
}

// visible is the part of a running source that can be compared with a release's: an old CRD hides values.
func (f *Fleet) visible(source Source) Source {
	if f.oldSchema {
		source.Values = ""
	}
	return source
}

func (v View) askedFor(object string, source Source) bool {
	for l := range v.listings[object][source] {
		if v.standing(l.release) != Dormant {
			return true
		}
	}
	return false
}

// better picks the listing with the stronger claim. One that could not start
// the component anyway comes last, so that it holds up no other release.
func (v View) better(a, b *listing) *listing {
	if a == nil {
		return b
	}
	order := cmp.Or(
		compareBools(!v.hopeless(a), !v.hopeless(b)),
		compareBools(v.use(a.release) == Used, v.use(b.release) == Used),
		compareAge(a.release, b.release),
		cmp.Compare(a.Source.Digest(), b.Source.Digest()), // A stored v4 release may list a component twice.
	)
	if order >= 0 {
		return a
	}
	return b
}

func (v View) hopeless(l *listing) bool {
	return l.Flaw.Exists() || v.gateProblem(l.release, v1alpha1.GatePreDeploy).Reason == v1alpha1.ReasonGateFailed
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

// fault says why a listing cannot have its component, however long it waits.
func (v View) fault(l *listing) Problem {
	instance := v.instances[l.Object]
	return cmp.Or(l.Flaw, ownershipConflict(instance, l.Source), v.lostClaim(instance, l.Source), v.conflict(l))
}

// conflict says what a listing wants and who holds the component, if that is somebody else.
func (v View) conflict(l *listing) Problem {
	if len(v.listings[l.Object]) == 1 {
		return Problem{}
	}
	winner, found := v.Winner(l.Object)
	if !found || winner == l.Source {
		return Problem{}
	}
	var holder *listing
	for other := range v.listings[l.Object][winner] {
		if v.standing(other.release) != Dormant {
			holder = v.better(holder, other)
		}
	}
	message := fmt.Sprintf("wants %s, but release %s holds it at %s", l.Source, holder.Release, winner)
	return Problem{v1alpha1.ReasonReferenceConflict, message}
}

// ownershipConflict says why an existing object may be neither changed nor adopted.
func ownershipConflict(instance *Instance, wanted Source) Problem {
	switch {
	case instance == nil || instance.Terminating || instance.Ours():
		return Problem{}
	case instance.Manager != "":
		message := fmt.Sprintf("%s %s is managed by %s", instance.Object.Kind, instance.Object.Name, instance.Manager)
		return Problem{v1alpha1.ReasonOwnershipConflict, message}
	case instance.Source.Chart != wanted.Chart:
		message := fmt.Sprintf("%s %s is not ours and runs another chart, %s", instance.Object.Kind, instance.Object.Name, instance.Source.Chart)
		return Problem{v1alpha1.ReasonOwnershipConflict, message}
	}
	return Problem{}
}
