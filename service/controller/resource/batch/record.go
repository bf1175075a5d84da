package batch

import (
	"context"
	"errors"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/operatorkit/v7/pkg/controller/context/reconciliationcanceledcontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/jobs"
)

var errTooOld = errors.New("the live read is older than this reconcile")

// Record writes a batch's record annotation: which runs it has, which Job each may start, and how each ended. The later
// handlers act on it.
type Record struct {
	noCleanup
	LiveReader *inventory.LiveReader
	Writer     Writer
}

// Name labels the handler's metrics.
func (Record) Name() string { return "record" }

// EnsureCreated brings the record up to date.
func (h Record) EnsureCreated(ctx context.Context, scope *jobs.Scope) error {
	var unreadable error
	if scope.NeedsClusters() {
		unreadable = h.chooseClusters(ctx, scope)
	}
	if reconciliationcanceledcontext.IsCanceled(ctx) {
		return nil
	}
	if scope.Due && scope.NeedsEvents() {
		scope.ReadEvents(ctx)
	}
	err := chain.FirstError(unreadable, each(ctx, scope.Unconfirmed(), scope.Confirm), h.write(ctx, scope))
	chain.RequeueAt(ctx, scope.NextChange(), scope.Now)
	return err
}

// write stores the next record. It cancels the reconcile if the batch has changed or gone, because the later
// handlers would act on a record that is out of date.
func (h Record) write(ctx context.Context, scope *jobs.Scope) error {
	next := scope.NextRecord(scope.Due)
	if next == "" {
		return nil
	}
	written, err := h.Writer.Annotate(ctx, scope.Batch(), v1alpha1.AnnotationRecord, next)
	if err == nil {
		scope.Wrote(written)
	}
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		reconciliationcanceledcontext.SetCanceled(ctx)
	}
	return microerror.Mask(client.IgnoreNotFound(err))
}

// chooseClusters picks the clusters of a forEachCluster batch from a live read, because the cache may lack a cluster
// that was applied just before the batch. It cancels the reconcile if it has to wait for that read.
func (h Record) chooseClusters(ctx context.Context, scope *jobs.Scope) (unreadable error) {
	err := h.LiveReader.Confirm(ctx, func(live inventory.Snapshot) error {
		if live.Now.Before(scope.Now) {
			return errTooOld
		}
		scope.SetClusters(live.BatchClusters(scope.Batch().Spec))
		if live.Doubt() != "" {
			unreadable = errors.New(live.Doubt()) // The cache has no such doubt, so only an error brings a retry.
		}
		return nil
	})
	if err != nil {
		chain.RequeueAfter(ctx, inventory.ConfirmRetry)
		reconciliationcanceledcontext.SetCanceled(ctx)
	}
	return unreadable
}
