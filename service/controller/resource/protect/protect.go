// Package protect keeps a Release from going while it is needed: by the
// finalizer, and by the record of its clusters that upgrade holds rest on.
package protect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/operatorkit/v7/pkg/controller/context/finalizerskeptcontext"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/chain"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
)

// Writer stores a release's finalizers and tenant record, unless the release has changed since it was read.
type Writer interface {
	WriteMetadata(ctx context.Context, release *v1alpha1.Release, finalizers []string, tenants string) error
}

// Handler writes the finalizer and the record in one request.
type Handler struct {
	Cache  *inventory.Cache
	Fresh  *inventory.Fresh
	Writer Writer
}

// Name labels the handler's metrics.
func (Handler) Name() string { return "protect" }

// EnsureCreated adds the finalizer and keeps the record current.
func (h Handler) EnsureCreated(ctx context.Context, release *v1alpha1.Release) error {
	finalizers := release.Finalizers
	if !slices.Contains(finalizers, v1alpha1.Finalizer) {
		finalizers = append(slices.Clone(finalizers), v1alpha1.Finalizer)
	}
	return h.write(ctx, release, finalizers)
}

// EnsureDeleted keeps the finalizer until the cache and the API server agree that nothing holds the release.
func (h Handler) EnsureDeleted(ctx context.Context, release *v1alpha1.Release) error {
	if !h.mayFinalize(release) || !slices.Contains(release.Finalizers, v1alpha1.Finalizer) {
		finalizerskeptcontext.SetKept(ctx)
		return h.write(ctx, release, release.Finalizers)
	}
	if plan.Forced(release) {
		return nil // No holder could change the outcome.
	}
	err := h.Fresh.Confirm(ctx, func(fresh inventory.Snapshot) error { return unheld(fresh, release) })
	if errors.Is(err, inventory.ErrBusy) {
		chain.RequeueAfter(ctx, inventory.ConfirmRetry)
	} else if err != nil {
		return microerror.Mask(err)
	}
	// The cache is asked again, because a holder may have come during the read.
	if err != nil || !h.mayFinalize(release) {
		finalizerskeptcontext.SetKept(ctx)
	}
	return nil
}

func (h Handler) mayFinalize(release *v1alpha1.Release) (may bool) {
	h.Cache.Read(func(view plan.View) { may = view.MayFinalize(release.Name) })
	return may
}

func unheld(fresh inventory.Snapshot, release *v1alpha1.Release) error {
	if stored := fresh.Release(release.Name); stored != nil && stored.UID == release.UID && fresh.MayFinalize(release.Name) {
		return nil
	}
	if doubt := fresh.Doubt(); doubt != "" {
		return fmt.Errorf("keeping the release: %s", doubt)
	}
	return errors.New("keeping the release: the API server has a holder or a change that the cache has not seen yet")
}

func (h Handler) write(ctx context.Context, release *v1alpha1.Release, finalizers []string) error {
	var tenants string
	h.Cache.Read(func(view plan.View) { tenants = view.TenantRecord(release.Name) })
	if tenants == release.Annotations[v1alpha1.AnnotationTenants] && slices.Equal(finalizers, release.Finalizers) {
		return nil
	}
	return microerror.Mask(h.Writer.WriteMetadata(ctx, release, finalizers, tenants))
}
