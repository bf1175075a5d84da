// Package collect removes a component that nobody needs. It is the only place that does.
package collect

import (
	"context"
	"errors"
	"fmt"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/micrologger"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/record"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
)

// Handler removes what the cache and the API server both find due.
type Handler struct {
	Cache *inventory.Cache
	// Decide gives the cache's present verdict.
	Decide  func(name string) plan.Component
	Fresh   *inventory.Fresh
	Backend delivery.Backend
	Events  record.EventRecorder
	Logger  micrologger.Logger
}

// Name labels the handler's metrics.
func (Handler) Name() string { return "collect" }

// EnsureCreated has nothing to do for a component that stays.
func (Handler) EnsureCreated(context.Context, plan.Component) error { return nil }

// EnsureDeleted waits out the grace, asks the API server, and removes.
func (h Handler) EnsureDeleted(ctx context.Context, component plan.Component) error {
	if component.Collection.WaitsForBudget {
		h.Cache.Update((*plan.Fleet).WithinBudget)
	}
	if component.Collection.State == plan.InGrace {
		chain.RequeueAt(ctx, component.Collection.DueAt, h.Cache.Now())
	}
	if component.Collection.State != plan.Due {
		return nil
	}
	err := h.Fresh.Confirm(ctx, func(fresh inventory.Snapshot) error { return due(fresh, component.Instance) })
	switch {
	case errors.Is(err, inventory.ErrBusy):
		chain.RequeueAfter(ctx, inventory.ConfirmRetry)
		return nil
	case err != nil:
		return microerror.Mask(err)
	case h.Decide(component.Name).Collection.State != plan.Due:
		// A need that came during the read is in the cache only.
		chain.RequeueAfter(ctx, inventory.ConfirmRetry)
		return nil
	}
	return h.remove(ctx, component.Instance)
}

func due(fresh inventory.Snapshot, instance plan.Instance) error {
	if verdict := fresh.Collection(instance.Name, fresh.Census); verdict.State != plan.Due {
		return fmt.Errorf("not removed, after reading past the cache: %s", verdict.Message)
	}
	stored, _ := fresh.Instance(instance.Name)
	if stored.Object.UID != instance.Object.UID || stored.Object.ResourceVersion != instance.Object.ResourceVersion {
		return fmt.Errorf("not removed: the %s has just changed", instance.Object.Kind)
	}
	return nil
}

func (h Handler) remove(ctx context.Context, instance plan.Instance) error {
	err := h.Backend.Remove(ctx, instance)
	switch object := delivery.Reference(instance.Object); {
	case err == nil:
		h.Events.Event(object, corev1.EventTypeNormal, v1alpha1.EventCollected, "removed: no release needs it")
		h.Logger.LogCtx(ctx, "level", "info", "message", "collected "+instance.Name)
	case !apierrors.IsConflict(err):
		h.Events.Event(object, corev1.EventTypeWarning, v1alpha1.EventCollectFailed, err.Error())
	}
	return microerror.Mask(err)
}
