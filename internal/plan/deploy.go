package plan

import (
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// Blueprint gives what should be applied under an object name. It is false
// when nothing should be, which never means that something is to be removed.
func (v View) Blueprint(object string) (Blueprint, bool) {
	source, found := v.Winner(object)
	instance := v.instances[object]
	if !found || v.deliveryProblem != "" || !v.mayWrite(instance, source) {
		return Blueprint{}, false
	}

	blueprint, wanted := Blueprint{Name: object, Source: source}, false
	for l := range v.listings[object][source] {
		if v.standing(l.release) != Live {
			continue
		}
		// Order and gates govern the start. They stop nothing that runs.
		wanted = wanted || instance != nil || !v.obstacle(l).Exists()
		if source.Values != "" {
			blueprint.Values = l.Component.Values.Raw
		}
		for _, dependency := range l.needs {
			blueprint.DependsOn = append(blueprint.DependsOn, dependency.Object)
		}
	}
	if !wanted {
		return Blueprint{}, false
	}
	if instance != nil {
		blueprint.Adopted = instance.Adopted || !instance.Ours()
		if v.oldSchema {
			blueprint.DependsOn = slices.Clone(instance.DependsOn)
		}
	}
	slices.Sort(blueprint.DependsOn)
	blueprint.DependsOn = slices.Compact(blueprint.DependsOn)
	blueprint.UsedBy = v.usedBy(object, true)
	return blueprint, true
}

func (v View) mayWrite(instance *Instance, source Source) bool {
	if instance == nil {
		return true
	}
	return !instance.Paused && !instance.Terminating && !ownershipConflict(instance, source).Exists() &&
		!v.valuesMayBeHidden(instance, source) && !v.unseenClaim(instance, source)
}

// obstacle says what keeps a live release from starting a component.
func (v View) obstacle(l *listing) Problem {
	if l.Flaw.Exists() {
		return l.Flaw
	}
	if gate := v.gateProblem(l.release, v1alpha1.GatePreDeploy); gate.Exists() {
		return gate
	}
	for _, dependency := range l.needs {
		if !v.serves(dependency) {
			return Problem{v1alpha1.ReasonDependencyNotReady, "waiting for " + dependency.Object}
		}
	}
	return Problem{}
}

// serves reports whether exactly what the listing asks for is up.
func (f *Fleet) serves(l *listing) bool {
	instance := f.instances[l.Object]
	return instance != nil && instance.Ours() && !instance.Terminating &&
		instance.State == v1alpha1.ComponentReady && f.visible(instance.Source) == l.Source
}
