package writer

import (
	"context"

	"github.com/giantswarm/microerror"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/kube/watch"
)

// Rollouts writes ReleaseRollouts. Each change has the resource version that it was decided on as a precondition.
type Rollouts struct{ Watcher *inventory.Watcher }

// WriteMetadata stores the finalizers and the record annotation in one request.
func (w Rollouts) WriteMetadata(
	ctx context.Context, rollout *v1alpha1.ReleaseRollout, finalizers []string, record string,
) (*v1alpha1.ReleaseRollout, error) {
	change := annotating(v1alpha1.AnnotationRecord, record)
	change.Finalizers = &finalizers
	return patchMetadata(ctx, w.Watcher.Rollouts, rollout, change)
}

// WriteStatus replaces the rollout's status.
func (w Rollouts) WriteStatus(
	ctx context.Context, rollout *v1alpha1.ReleaseRollout, status v1alpha1.ReleaseRolloutStatus,
) error {
	_, err := watch.PatchStatus(ctx, w.Watcher.Rollouts, rollout, status)
	return microerror.Mask(client.IgnoreNotFound(err))
}
