package delivery

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/release-operator/release-operator/internal/plan/component"
)

// Reference is the subject of an event about an instance's object.
func Reference(object component.Object) *corev1.ObjectReference {
	return &corev1.ObjectReference{
		APIVersion: object.APIVersion, Kind: object.Kind, Namespace: object.Namespace, Name: object.Name, UID: object.UID,
	}
}
