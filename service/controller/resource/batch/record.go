package batch

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/operatorkit/v7/pkg/controller/context/reconciliationcanceledcontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/jobs"
)

var errTooOld = errors.New("the live read began before the batch asked for its clusters")

// Record writes a batch's record annotation: which runs it has, which Job each may start, and how each ended. The later
// handlers act on it.
type Record struct {
	noCleanup
	LiveReader *inventory.LiveReader
	Writer     Writer

	mu sync.Mutex
	// asked says since when each batch has waited for its clusters. Any read that began later serves it.
	asked map[string]request
}

type request struct {
	uid types.UID
	at  time.Time
}

// Name labels the handler's metrics.
func (*Record) Name() string { return "record" }

// EnsureCreated brings the record up to date.
func (h *Record) EnsureCreated(ctx context.Context, scope *jobs.Scope) error {
	var unreadable error
	if scope.NeedsClusters() {
		unreadable = h.chooseClusters(ctx, scope)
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
func (h *Record) write(ctx context.Context, scope *jobs.Scope) error {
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
// that was applied just before the batch. Batches that are applied together share a read.
func (h *Record) chooseClusters(ctx context.Context, scope *jobs.Scope) (unreadable error) {
	asked := h.askedAt(scope)
	err := h.LiveReader.Confirm(ctx, func(live inventory.Snapshot) error {
		if live.Now.Before(asked) {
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
		return nil
	}
	h.Forget(scope.Batch().Name)
	return unreadable
}

func (h *Record) askedAt(scope *jobs.Scope) time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	batch := scope.Batch()
	if earlier, found := h.asked[batch.Name]; found && earlier.uid == batch.UID && !earlier.at.After(scope.Now) {
		return earlier.at
	}
	if h.asked == nil {
		h.asked = map[string]request{}
	}
	h.asked[batch.Name] = request{batch.UID, scope.Now}
	return scope.Now
}

// Forget drops what the handler remembers of a batch.
func (h *Record) Forget(name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.asked, name)
}
