package service

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/giantswarm/microerror"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/mirror"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/syncer"
)

// batchWriter writes batches and the records of what has run. Each change
// names the resource version that it was decided on.
type batchWriter struct {
	watcher *inventory.Watcher
	client  *syncer.Client
}

func (w batchWriter) syncer() syncer.Syncer[v1alpha1.ReleaseBatch] {
	return syncer.Syncer[v1alpha1.ReleaseBatch]{Client: w.client, Resource: v1alpha1.GroupVersion.WithResource("releasebatches")}
}

func (w batchWriter) Create(ctx context.Context, batch *v1alpha1.ReleaseBatch) error {
	result, err := w.syncer().Apply(ctx, syncer.Blueprint{Object: batch}, nil)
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
	return annotate(ctx, w.watcher.Batches, batch, key, value)
}

func (w batchWriter) WriteStatus(ctx context.Context, batch *v1alpha1.ReleaseBatch, status v1alpha1.ReleaseBatchStatus) error {
	_, err := mirror.PatchStatus(ctx, w.watcher.Batches, batch, status)
	return microerror.Mask(client.IgnoreNotFound(err))
}

func (w batchWriter) WriteGates(ctx context.Context, release *v1alpha1.Release, record string) error {
	_, err := annotate(ctx, w.watcher.Releases, release, v1alpha1.AnnotationGates, record)
	return microerror.Mask(client.IgnoreNotFound(err))
}

// annotate removes the annotation if the value is "".
func annotate[T mirror.Object](ctx context.Context, m *mirror.Mirror[T], object T, key, value string) (written T, _ error) {
	type metadata struct {
		ResourceVersion string             `json:"resourceVersion"`
		Annotations     map[string]*string `json:"annotations"`
	}
	change := metadata{object.GetResourceVersion(), map[string]*string{key: nil}}
	if value != "" {
		change.Annotations[key] = &value
	}
	patch, err := json.Marshal(map[string]metadata{"metadata": change})
	if err == nil {
		written, err = m.Patch(ctx, object, types.MergePatchType, patch)
	}
	return written, microerror.Mask(err)
}
