// Package component holds the handlers of the component controller, one in each file.
package component

import (
	"context"

	"github.com/giantswarm/microerror"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/record"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/plan"
)

// GCState stores a component's GC state: its grace clock, its wait for approval, and the releases that use it.
type GCState struct {
	Backend delivery.Backend
	Events  record.EventRecorder
}

// Name labels the handler's metrics.
func (GCState) Name() string { return "marks" }

// EnsureCreated resets the clock of a component that must stay.
func (h GCState) EnsureCreated(ctx context.Context, decided plan.Component) error {
	if verdict := decided.Collection; verdict.State == plan.ReleaseMissing {
		h.Events.Event(delivery.Reference(decided.Observed.Object), corev1.EventTypeWarning,
			v1alpha1.EventReleaseMissing, verdict.Message)
	}
	return h.write(ctx, decided)
}

// EnsureDeleted starts the clock, and says what the component now waits for.
func (h GCState) EnsureDeleted(ctx context.Context, decided plan.Component) error {
	if err := h.write(ctx, decided); err != nil {
		return err
	}
	before, verdict := decided.Observed.GCState, decided.Collection
	object := delivery.Reference(decided.Observed.Object)
	switch {
	case verdict.GCState.AwaitingApproval && !before.AwaitingApproval:
		h.Events.Event(object, corev1.EventTypeWarning, v1alpha1.EventAwaitingApproval, verdict.Message)
	case !verdict.GCState.UnneededSince.Equal(before.UnneededSince):
		h.Events.Event(object, corev1.EventTypeNormal, v1alpha1.EventUnneeded, verdict.Message)
	}
	return nil
}

func (h GCState) write(ctx context.Context, decided plan.Component) error {
	if !decided.Observed.Ours() || decided.Observed.GCState.Equal(decided.Collection.GCState) {
		return nil
	}
	return microerror.Mask(h.Backend.SetGCState(ctx, decided.Observed, decided.Collection.GCState))
}
