package controller

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/record"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// recordRefusals returns a chain's OnRefusal. It records a Warning event on the subject, which is where `why` looks.
func recordRefusals[T any](events record.EventRecorder, subject func(T) *corev1.ObjectReference) func(T, error) {
	return func(object T, refusal error) {
		text := message.Truncate(refusal.Error(), message.MaxLength)
		events.Event(subject(object), corev1.EventTypeWarning, v1alpha1.EventWriteRefused, text)
	}
}
