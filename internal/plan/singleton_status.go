package plan

import (
	"cmp"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// singletonState returns a singleton's state for one release, where that differs from any other component's.
func (v View) singletonState(
	ref *componentRef, standing Standing,
) (_ v1alpha1.ComponentState, _ message.Problem, decided bool) {
	if v.serves(ref) && !ref.Flaw.Exists() {
		return v1alpha1.ComponentReady, v.readyNote(ref), true
	}
	if standing != Live || v.fault(ref).Exists() || v.awaitsTolerated(ref) {
		return "", message.Problem{}, false
	}
	s := v.singleton(ref.Object)
	if chosen := s.choose(); chosen != nil && ref.tolerance.holds(chosen.Component.Version) {
		return "", message.Problem{}, false
	}
	waiting := cmp.Or(v.obstacle(ref), s.objection(ref), message.New(v1alpha1.ReasonComponentPending,
		"its version only counts while clusters use the release"))
	return v1alpha1.ComponentPending, waiting, true
}

// readyNote says how a singleton that serves a release differs from what that lists. A change that keeps the version,
// such as one of the values, may fail without any release ceasing to be ready, so this is where its failure shows.
func (v View) readyNote(ref *componentRef) message.Problem {
	observed, failure := v.observed[ref.Object], v.failures[ref.Object]
	if observed.State == v1alpha1.ComponentFailed {
		failure = cmp.Or(failure, observedProblem(observed))
	}
	running := readyVersion(observed)
	note := "runs " + running
	if running != ref.Component.Version {
		note += ", which the release tolerates"
	}
	switch {
	case failure.Exists() && versionOf(observed) == running:
		return message.New(failure.Reason, note+"; a change to it has failed: "+failure.Message)
	case failure.Exists():
		return message.New(failure.Reason, note+"; "+versionOf(observed)+" has failed: "+failure.Message)
	case running == ref.Component.Version:
		return message.Problem{}
	}
	return message.Problem{Message: note}
}

// awaitsTolerated reports whether a singleton that is not ready is set to a version that the release tolerates.
func (f *facts) awaitsTolerated(ref *componentRef) bool {
	observed := f.observed[ref.Object]
	return ref.Component.Singleton && observed != nil && ref.tolerance.holds(observed.Spec.Singleton)
}

// Singleton explains the version of a singleton.
type Singleton struct {
	// Ready is the version that is ready now, Applied the one that its object asks for, and LastReady the one that it
	// does not go back from. Each may be "".
	Ready, Applied, LastReady string
	// Requests has one for each release that is not dormant, the highest version first.
	Requests []SingletonRequest
}

// SingletonRequest is what one release asks of a singleton.
type SingletonRequest struct {
	Release, Version, Tolerates string
	// Used is true if the release holds back versions that it does not tolerate.
	Used bool
	// Counts is false if the release has no say in the version, as when it is an unused preview.
	Counts bool
	// Chosen is true for the request whose version and values should run. If none is, what runs is left as it is.
	Chosen bool
	// HeldBackBy is a used release that does not tolerate this version, or "".
	HeldBackBy string
	// Problem is what keeps the singleton from moving to this version, if anything does.
	message.Problem
}

// Singleton explains the named singleton. It returns false if the object name is not a singleton's.
func (v View) Singleton(object string) (Singleton, bool) {
	observed := v.observed[object]
	if !v.isSingleton(object) && (observed == nil || observed.Spec.Singleton == "") {
		return Singleton{}, false
	}
	s := v.singleton(object)
	explained, chosen := Singleton{LastReady: s.floor}, s.choose()
	if observed != nil {
		explained.Ready, explained.Applied = readyVersion(observed), versionOf(observed)
	}
	for _, ref := range s.refs {
		if v.standing(ref.release) == Dormant {
			continue
		}
		request := SingletonRequest{
			Release: ref.Release, Version: ref.Component.Version, Tolerates: ref.tolerance.String(),
			Used: slices.Contains(s.used, ref), Counts: s.asks(ref), Chosen: ref == chosen,
		}
		if !s.isApplied(ref) {
			request.Problem = cmp.Or(v.moveConflict(ref), s.objection(ref), v.obstacle(ref))
		}
		if holder := s.heldBackBy(request.Version); holder != nil && request.Reason == v1alpha1.ReasonVersionConflict {
			request.HeldBackBy = holder.Release
		}
		explained.Requests = append(explained.Requests, request)
	}
	return explained, true
}
