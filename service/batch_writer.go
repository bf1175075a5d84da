package service

import (
	"context"
	"fmt"

	"github.com/giantswarm/microerror"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

// batchWriter writes batches and the records of what has run. Each change
// names the resource version that it was decided on.
type batchWriter struct {
	watcher *inventory.Watcher
	client  *apply.Client
}

func (w batchWriter) syncer() apply.Syncer[v1alpha1.ReleaseBatch] {
	return apply.Syncer[v1alpha1.ReleaseBatch]{Client: w.client, Resource: v1alpha1.GroupVersion.WithResource("releasebatches")}
}

func (w batchWriter) Create(ctx context.Context, batch *v1alpha1.ReleaseBatch) error {
	result, err := w.syncer().Apply(ctx, apply.Blueprint{Object: batch}, nil)
	if err != nil {
		return microerror.Mask(err)
	}
	if !plan.IsGate(&result.Object.Body) {
		return fmt.Errorf("the ReleaseBatch %s exists, and is not the gate's; delete it", batch.Name)
	}
	w.watcher.Batches.Observe(&result.Object.Body)
	return nil
}

func (w batchWriter) Delete(ctx context.Context, batch *v1alpha1.ReleaseBatch) error {
	return microerror.Mask(w.syncer().Delete(ctx, batch))
}

func (w batchWriter) Annotate(ctx context.Context, batch *v1alpha1.ReleaseBatch, key, value string) (*v1alpha1.ReleaseBatch, error) {
	return patchMetadata(ctx, w.watcher.Batches, batch, annotating(key, value))
}

func (w batchWriter) WriteStatus(ctx context.Context, batch *v1alpha1.ReleaseBatch, status v1alpha1.ReleaseBatchStatus) error {
	_, err := watch.PatchStatus(ctx, w.watcher.Batches, batch, status)
	return microerror.Mask(client.IgnoreNotFound(err))
}

func (w batchWriter) WriteGates(ctx context.Context, release *v1alpha1.Release, record string) error {
	_, err := patchMetadata(ctx, w.watcher.Releases, release, annotating(v1alpha1.AnnotationGates, record))
	return microerror.Mask(client.IgnoreNotFound(err))
}
