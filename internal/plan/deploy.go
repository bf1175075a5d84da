package plan

import (
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// Desired returns what should be applied under an object name. False means that nothing should be applied, and never
// that something should be removed.
func (v View) Desired(object string) (component.Desired, bool) {
	spec, found := v.Winner(object)
	observed := v.observed[object]
	if !found || v.deliveryProblem != "" || !v.mayWrite(observed, spec) || v.helmReleaseConflict(object, spec).Exists() {
		return component.Desired{}, false
	}

	desired, wanted := component.Desired{Name: object, Spec: spec}, false
	for ref := range v.refs[object][spec] {
		if v.standing(ref.release) != Live {
			continue
		}
		// Dependencies and gates only delay the first install. They do not block updates to what runs.
		wanted = wanted || observed != nil ||
			v.runsComponents(ref.release) && !v.obstacle(ref).Exists() && !v.mayBePrunedSingleton(ref)
		if spec.Values != "" {
			desired.Values = ref.Component.Values.Raw
		}
		for _, dependency := range ref.needs {
			desired.DependsOn = append(desired.DependsOn, dependency.Object)
		}
	}
	if !wanted {
		return component.Desired{}, false
	}
	if observed != nil {
		desired.ReadyVersion = v.lastReadyVersion(observed)
		desired.Adopted = observed.Adopted || !observed.Ours()
		if v.oldSchema {
			desired.DependsOn = slices.Clone(observed.DependsOn)
		}
	}
	slices.Sort(desired.DependsOn)
	desired.DependsOn = slices.Compact(desired.DependsOn)
	desired.UsedBy = v.usedBy(object, v.wanted(object))
	return desired, true
}

func (v View) mayWrite(observed *component.Observed, spec component.Spec) bool {
	if observed == nil {
		return true
	}
	return !observed.Paused && !observed.Terminating && !ownershipConflict(observed, spec).Exists() &&
		!moves(observed, spec) && !v.valuesMayBeHidden(observed, spec) && !v.mayHaveMissingRelease(observed, spec)
}

// obstacle says what keeps a live release from starting a component.
func (v View) obstacle(ref *componentRef) message.Problem {
	if ref.Flaw.Exists() {
		return ref.Flaw
	}
	if gate := v.gateProblem(ref.release, v1alpha1.GatePreDeploy); gate.Exists() {
		return gate
	}
	for _, dependency := range ref.needs {
		if !v.serves(dependency) {
			return message.New(v1alpha1.ReasonDependencyNotReady, "waiting for "+dependency.Object)
		}
	}
	return message.Problem{}
}

// serves reports whether the referenced component is ready, with exactly the spec that the release asks for.
// A singleton only has to be ready at a version that the release tolerates.
func (f *facts) serves(ref *componentRef) bool {
	observed := f.observed[ref.Object]
	if observed == nil || !observed.Ours() || observed.Terminating {
		return false
	}
	if ref.Component.Singleton {
		return ref.tolerance.holds(readyVersion(observed)) && !moves(observed, ref.Spec)
	}
	return observed.State == v1alpha1.ComponentReady && f.visible(observed.Spec) == ref.Spec
}

// Waiting returns what a component that does not exist yet will run, and what it waits for: a gate's job, or a
// dependency that is not ready. The problem is zero if the component exists, or if it can never start.
func (v View) Waiting(object string) (component.Spec, message.Problem) {
	spec, wanted := v.Winner(object)
	var best *componentRef
	for ref := range v.refs[object][spec] {
		if v.runsComponents(ref.release) {
			best = v.better(best, ref)
		}
	}
	if !wanted || v.observed[object] != nil || best == nil || v.hopeless(best) {
		return spec, message.Problem{}
	}
	return spec, v.obstacle(best)
}
