// Package deploy hands a component's blueprint to the back end.
package deploy

import (
	"context"

	"github.com/giantswarm/microerror"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
)

// Handler passes a failure on to the cache, where the component's releases find it.
type Handler struct {
	Cache   *inventory.Cache
	Backend delivery.Backend
}

// Name labels the handler's metrics.
func (Handler) Name() string { return "deploy" }

// EnsureCreated applies the blueprint, if there is one.
func (h Handler) EnsureCreated(ctx context.Context, component plan.Component) error {
	var err error
	if component.Blueprint != nil {
		err = h.Backend.Ensure(ctx, *component.Blueprint)
	}
	switch {
	case err == nil:
		h.report(component.Name, plan.Problem{})
	case !apierrors.IsConflict(err) && ctx.Err() == nil:
		h.report(component.Name, plan.Problem{Reason: v1alpha1.ReasonDeliveryFailed, Message: err.Error()})
	}
	return microerror.Mask(err)
}

// EnsureDeleted forgets a failure that no longer matters.
func (h Handler) EnsureDeleted(_ context.Context, component plan.Component) error {
	h.report(component.Name, plan.Problem{})
	return nil
}

func (h Handler) report(name string, failure plan.Problem) {
	h.Cache.Update(func(fleet *plan.Fleet) plan.Touched { return fleet.SetFailure(name, failure) })
}
