// Package progress writes a batch's status, at the batch's pace, and an event when its reason changes.
package progress

import (
	"context"
	"sync"
	"time"

	"github.com/giantswarm/microerror"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/tools/record"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/jobs"
)

// Writer stores a batch's status, unless the batch has changed since it was read.
type Writer interface {
	WriteStatus(ctx context.Context, batch *v1alpha1.ReleaseBatch, status v1alpha1.ReleaseBatchStatus) error
}

// Handler writes only what differs.
type Handler struct {
	Writer Writer
	Events record.EventRecorder

	mu sync.Mutex
	// next says when each unfinished batch may next be reported on.
	next map[string]time.Time
}

// Name labels the handler's metrics.
func (*Handler) Name() string { return "progress" }

// Due reports whether the pass is to report progress.
func (h *Handler) Due(pass *jobs.Pass) bool {
	return pass.Unreported() || !pass.Now.Before(h.nextOf(pass.Batch().Name))
}

// EnsureCreated brings the status up to date, and then gives the pass's failure, so that it is tried again.
func (h *Handler) EnsureCreated(ctx context.Context, pass *jobs.Pass) error {
	switch name := pass.Batch().Name; {
	case pass.Reported():
		h.Forget(name)
	case !pass.Due && !pass.Unreported():
		chain.RequeueAt(ctx, h.nextOf(name), pass.Now)
	default:
		if err := h.write(ctx, pass); err != nil {
			return microerror.Mask(err)
		}
		h.setNext(name, pass.Now.Add(pass.Pace()))
	}
	return microerror.Mask(pass.Failure)
}

func (h *Handler) write(ctx context.Context, pass *jobs.Pass) error {
	failure := ""
	if pass.Failure != nil {
		failure = pass.Failure.Error()
	}
	batch, status := pass.Batch(), pass.Status(failure)
	if equality.Semantic.DeepEqual(batch.Status, status) {
		return nil
	}
	if err := h.Writer.WriteStatus(ctx, batch, status); err != nil {
		return microerror.Mask(err)
	}
	if event, happened := plan.BatchTransition(batch.Status, status); happened {
		reference := &corev1.ObjectReference{APIVersion: v1alpha1.GroupVersion.String(), Kind: "ReleaseBatch", Name: batch.Name, UID: batch.UID}
		kind := corev1.EventTypeNormal
		if event.Warning {
			kind = corev1.EventTypeWarning
		}
		h.Events.Event(reference, kind, event.Reason, event.Message)
	}
	return nil
}

// EnsureDeleted reports nothing more.
func (*Handler) EnsureDeleted(context.Context, *jobs.Pass) error { return nil }

// Forget drops what the handler remembers of a batch.
func (h *Handler) Forget(name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.next, name)
}

func (h *Handler) nextOf(name string) time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.next[name]
}

func (h *Handler) setNext(name string, next time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.next == nil {
		h.next = map[string]time.Time{}
	}
	h.next[name] = next
}
