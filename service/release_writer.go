package service

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/giantswarm/microerror"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/mirror"
)

var errStatusPruned = errors.New("the API server pruned the status, so the Release CRD is being replaced")

// releaseWriter patches Releases, so that a spec is never written back. Each
// patch names the resource version that it was decided on.
type releaseWriter struct{ watcher *inventory.Watcher }

func (w releaseWriter) WriteMetadata(ctx context.Context, release *v1alpha1.Release, finalizers []string, tenants string) error {
	type metadata struct {
		ResourceVersion string             `json:"resourceVersion"`
		Finalizers      []string           `json:"finalizers"`
		Annotations     map[string]*string `json:"annotations"`
	}
	change := metadata{release.ResourceVersion, finalizers, map[string]*string{v1alpha1.AnnotationTenants: nil}}
	if tenants != "" {
		change.Annotations[v1alpha1.AnnotationTenants] = &tenants
	}
	patch, err := json.Marshal(map[string]metadata{"metadata": change})
	if err != nil {
		return microerror.Mask(err)
	}
	_, err = w.watcher.Releases.Patch(ctx, release, types.MergePatchType, patch)
	return microerror.Mask(client.IgnoreNotFound(err))
}

func (w releaseWriter) WriteStatus(ctx context.Context, release *v1alpha1.Release, status v1alpha1.ReleaseStatus) error {
	written, err := mirror.PatchStatus(ctx, w.watcher.Releases, release, status)
	if err != nil {
		return microerror.Mask(client.IgnoreNotFound(err))
	}
	if len(status.Conditions) > 0 && len(written.Status.Conditions) == 0 && !w.watcher.StatusWasPruned() {
		return errStatusPruned
	}
	return nil
}
