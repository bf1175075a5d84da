// Package batch holds the handlers of the batch controller, one in each file.
package batch

import (
	"context"

	"github.com/giantswarm/microerror"
	corev1 "k8s.io/api/core/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/jobs"
)

// Writer changes a ReleaseBatch. Each call fails with a Conflict if the batch has changed since it was read.
type Writer interface {
	// Annotate sets an annotation, or removes it if the value is "".
	Annotate(ctx context.Context, batch *v1alpha1.ReleaseBatch, key, value string) (*v1alpha1.ReleaseBatch, error)
	WriteStatus(ctx context.Context, batch *v1alpha1.ReleaseBatch, status v1alpha1.ReleaseBatchStatus) error
	Delete(ctx context.Context, batch *v1alpha1.ReleaseBatch) error
}

// noCleanup is embedded by every handler. Kubernetes' garbage collector removes a deleted batch's Jobs and Services.
type noCleanup struct{}

// EnsureDeleted does nothing.
func (noCleanup) EnsureDeleted(context.Context, *jobs.Scope) error { return nil }

// each makes one request for each run. It stops at the first error, because the rest would fail in the same way.
func each[T any](ctx context.Context, runs []T, request func(context.Context, T) error) error {
	for _, run := range runs {
		if err := request(ctx, run); err != nil {
			return microerror.Mask(err)
		}
	}
	return nil
}

// Reference returns the subject of an event about the batch.
func Reference(scope *jobs.Scope) *corev1.ObjectReference {
	return &corev1.ObjectReference{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: "ReleaseBatch", Name: scope.Batch().Name, UID: scope.Batch().UID,
	}
}
