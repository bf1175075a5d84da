package tracked

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// DriftEvent emits the warning that drift was corrected.
func (c Config) DriftEvent(object component.Object, message string) {
	c.Events.Event(delivery.Reference(object), corev1.EventTypeWarning, v1alpha1.EventDriftCorrected, message)
}

// AdoptedEvent emits the event that the subject was adopted.
func (c Config) AdoptedEvent(object component.Object, subject string) {
	message := subject + " had no manager, and is now managed by " + v1alpha1.Manager
	c.Events.Event(delivery.Reference(object), corev1.EventTypeNormal, v1alpha1.EventAdopted, message)
}
