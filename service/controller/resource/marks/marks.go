// Package marks keeps the state of collection on a component's object: its
// grace clock, its wait for approval, and the releases that use it.
package marks

import (
	"context"

	"github.com/giantswarm/microerror"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/record"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/plan"
)

// Handler writes the marks that plan has worked out.
type Handler struct {
	Backend delivery.Backend
	Events  record.EventRecorder
}

// Name labels the handler's metrics.
func (Handler) Name() string { return "marks" }

// EnsureCreated resets the clock of a component that must stay.
func (h Handler) EnsureCreated(ctx context.Context, component plan.Component) error {
	if verdict := component.Collection; verdict.State == plan.ReleaseMissing {
		h.Events.Event(delivery.Reference(component.Instance.Object), corev1.EventTypeWarning, v1alpha1.EventReleaseMissing, verdict.Message)
	}
	return h.write(ctx, component)
}

// EnsureDeleted starts the clock, and says what the component now waits for.
func (h Handler) EnsureDeleted(ctx context.Context, component plan.Component) error {
	if err := h.write(ctx, component); err != nil {
		return err
	}
	before, verdict := component.Instance.Marks, component.Collection
	object := delivery.Reference(component.Instance.Object)
	switch {
	case verdict.Marks.AwaitingApproval && !before.AwaitingApproval:
		h.Events.Event(object, corev1.EventTypeWarning, v1alpha1.EventAwaitingApproval, verdict.Message)
	case !verdict.Marks.UnneededSince.Equal(before.UnneededSince):
		h.Events.Event(object, corev1.EventTypeNormal, v1alpha1.EventUnneeded, verdict.Message)
	}
	return nil
}

func (h Handler) write(ctx context.Context, component plan.Component) error {
	if !component.Instance.Ours() || component.Instance.Marks.Equal(component.Collection.Marks) {
		return nil
	}
	return microerror.Mask(h.Backend.Mark(ctx, component.Instance, component.Collection.Marks))
}
