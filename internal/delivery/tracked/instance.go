package tracked

import (
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

// Describe gives what the metadata of a component's object says of its instance.
func Describe[T any](component string, object *apply.Object[T]) plan.Instance {
	instance := plan.Instance{
		Name:        component,
		Object:      Identify(object),
		Manager:     apply.ManagerOf(object),
		Terminating: object.DeletionTimestamp != nil,
	}
	instance.ReadAnnotations(object.Annotations)
	return instance
}

// Identify names this version of the object.
func Identify[T any](object *apply.Object[T]) plan.Object {
	return plan.Object{
		APIVersion: object.APIVersion, Kind: object.Kind, Namespace: object.Namespace, Name: object.Name,
		UID: object.UID, ResourceVersion: object.ResourceVersion, Created: object.CreationTimestamp.Time,
	}
}

// MayWrite repeats plan's checks of an instance, which may have changed since plan made the blueprint.
func MayWrite(instance plan.Instance, blueprint plan.Blueprint) bool {
	adoptable := instance.Manager == "" && blueprint.Adopted && instance.Source.Chart == blueprint.Source.Chart
	return !instance.Paused && !instance.Terminating && (instance.Ours() || adoptable)
}
