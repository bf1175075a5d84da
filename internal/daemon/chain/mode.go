package chain

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// ModeOf returns the mode for a stored object. As in v4, a pause also holds up deletion.
func ModeOf(object metav1.Object) Mode {
	switch {
	case v1alpha1.Paused(object.GetAnnotations()):
		return Skip
	case object.GetDeletionTimestamp() != nil:
		return Delete
	}
	return Create
}
