package service

import (
	"context"
	"errors"

	"github.com/giantswarm/microerror"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/kube/watch"
)

var errStatusPruned = errors.New("the API server pruned the status, so the Release CRD is being replaced")

// releaseWriter patches Releases, so that a spec is never written back. Each
// patch names the resource version that it was decided on.
type releaseWriter struct{ watcher *inventory.Watcher }

func (w releaseWriter) WriteMetadata(ctx context.Context, release *v1alpha1.Release, finalizers []string, tenants string) error {
	change := annotating(v1alpha1.AnnotationTenants, tenants)
	change.Finalizers = &finalizers
	_, err := patchMetadata(ctx, w.watcher.Releases, release, change)
	return microerror.Mask(client.IgnoreNotFound(err))
}

func (w releaseWriter) WriteStatus(ctx context.Context, release *v1alpha1.Release, status v1alpha1.ReleaseStatus) error {
	written, err := watch.PatchStatus(ctx, w.watcher.Releases, release, status)
	if err != nil {
		return microerror.Mask(client.IgnoreNotFound(err))
	}
	if len(status.Conditions) > 0 && len(written.Status.Conditions) == 0 && !w.watcher.StatusWasPruned() {
		return errStatusPruned
	}
	return nil
}
