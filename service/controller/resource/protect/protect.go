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
	"github.com/release-operator/release-operator/internal/daemon/chain"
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

// EnsureDeleted keeps the finalizer, and the record current, until the release is free to go.
func (h Handler) EnsureDeleted(ctx context.Context, release *v1alpha1.Release) error {
	free, err := h.free(ctx, release)
	if free {
		return nil
	}
	finalizerskeptcontext.SetKept(ctx)
	return errors.Join(h.write(ctx, release, release.Finalizers), err)
}

// free reports whether the cache and the API server agree that nothing holds the release.
func (h Handler) free(ctx context.Context, release *v1alpha1.Release) (bool, error) {
	if !h.mayFinalize(release) || !slices.Contains(release.Finalizers, v1alpha1.Finalizer) {
		return false, nil
	}
	if plan.Forced(release) {
		return true, nil // No holder could change the outcome.
	}
	err := h.Fresh.Confirm(ctx, func(fresh inventory.Snapshot) error { return unheld(fresh, release) })
	if errors.Is(err, inventory.ErrBusy) {
		chain.RequeueAfter(ctx, inventory.ConfirmRetry)
		return false, nil
	}
	// The cache is asked again, because a holder may have come during the read.
	return err == nil && h.mayFinalize(release), microerror.Mask(err)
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
