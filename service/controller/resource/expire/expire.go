// Package expire deletes a batch whose TTL has passed, and a gate's batch that nothing needs.
package expire

import (
	"context"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/operatorkit/v7/pkg/controller/context/reconciliationcanceledcontext"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/jobs"
)

// Writer changes a batch, unless it has changed since it was read.
type Writer interface {
	Annotate(ctx context.Context, batch *v1alpha1.ReleaseBatch, key, value string) (*v1alpha1.ReleaseBatch, error)
	Delete(ctx context.Context, batch *v1alpha1.ReleaseBatch) error
}

// Handler ends the pass whenever it writes.
type Handler struct{ Writer Writer }

// Name labels the handler's metrics.
func (Handler) Name() string { return "expire" }

// EnsureCreated keeps the batch's clock, and deletes the batch when its time has come.
func (h Handler) EnsureCreated(ctx context.Context, pass *jobs.Pass) error {
	switch batch, verdict := pass.Batch(), pass.Retirement(); {
	case !verdict.At.IsZero() && !pass.Now.Before(verdict.At):
		reconciliationcanceledcontext.SetCanceled(ctx)
		return microerror.Mask(h.Writer.Delete(ctx, batch))
	case verdict.UnneededSince != batch.Annotations[v1alpha1.AnnotationUnneededSince]:
		reconciliationcanceledcontext.SetCanceled(ctx)
		_, err := h.Writer.Annotate(ctx, batch, v1alpha1.AnnotationUnneededSince, verdict.UnneededSince)
		return microerror.Mask(client.IgnoreNotFound(err))
	default:
		chain.RequeueAt(ctx, verdict.At, pass.Now)
		return nil
	}
}

// EnsureDeleted has nothing left to do.
func (Handler) EnsureDeleted(context.Context, *jobs.Pass) error { return nil }
