// Package record keeps a batch's record: which runs it has, which Job each may start, and how each ended.
package record

import (
	"context"
	"errors"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/operatorkit/v7/pkg/controller/context/reconciliationcanceledcontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/jobs"
)

var errTooOld = errors.New("the snapshot is older than the pass")

// Writer sets an annotation, or with "" removes it, unless the batch has changed since it was read.
type Writer interface {
	Annotate(ctx context.Context, batch *v1alpha1.ReleaseBatch, key, value string) (*v1alpha1.ReleaseBatch, error)
}

// Handler writes the record, on which the handlers after it act.
type Handler struct {
	Fresh  *inventory.Fresh
	Writer Writer
}

// Name labels the handler's metrics.
func (Handler) Name() string { return "record" }

// EnsureCreated brings the record up to date.
func (h Handler) EnsureCreated(ctx context.Context, pass *jobs.Pass) error {
	if pass.NeedsClusters() && !h.fixClusters(ctx, pass) {
		chain.RequeueAfter(ctx, inventory.ConfirmRetry)
		reconciliationcanceledcontext.SetCanceled(ctx)
		return nil
	}
	jobs.Each(ctx, pass, pass.Unconfirmed(), pass.Confirm)

	if next := pass.NextRecord(pass.Due); next != "" {
		switch written, err := h.Writer.Annotate(ctx, pass.Batch(), v1alpha1.AnnotationRecord, next); {
		case apierrors.IsNotFound(err):
			reconciliationcanceledcontext.SetCanceled(ctx)
		case apierrors.IsConflict(err):
			return microerror.Mask(err)
		case err != nil:
			pass.Failure = err
		default:
			pass.Wrote(written)
		}
	}
	chain.RequeueAt(ctx, pass.NextChange(), pass.Now)
	return nil
}

// fixClusters reads past the cache, which may not have a cluster that was applied just before the batch.
func (h Handler) fixClusters(ctx context.Context, pass *jobs.Pass) (read bool) {
	return h.Fresh.Confirm(ctx, func(fresh inventory.Snapshot) error {
		if fresh.Now.Before(pass.Now) {
			return errTooOld
		}
		if pass.FixClusters(fresh.View); fresh.Doubt() != "" {
			pass.Failure = errors.New(fresh.Doubt()) // The cache has no such doubt, so nothing else would wake the batch.
		}
		return nil
	}) == nil
}

// EnsureDeleted records nothing more.
func (Handler) EnsureDeleted(context.Context, *jobs.Pass) error { return nil }
