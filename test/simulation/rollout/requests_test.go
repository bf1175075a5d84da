package rollout_test

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/move"
)

var (
	errTimeout  = errors.New("the request timed out")
	errConflict = apierrors.NewConflict(schema.GroupResource{}, "", errors.New("the object has changed"))
)

// requests are all that the operator can ask of the API server.
type requests struct{ *history }

// send may lose a request, lose its reply, or have the operator die once it has landed.
func (h requests) send(land func() error) error {
	if h.operator.dead || h.Fault(4) {
		return errTimeout
	}
	if err := land(); err != nil {
		return err
	}
	h.operator.dead = h.Fault(4)
	if h.operator.dead || h.Fault(4) {
		return errTimeout
	}
	return nil
}

func (h requests) patch(read *v1alpha1.ReleaseRollout, edit func(*v1alpha1.ReleaseRollout)) (reply event, err error) {
	err = h.send(func() error {
		switch stored := h.rollouts[read.Name]; {
		case stored == nil:
			return apierrors.NewNotFound(schema.GroupResource{}, read.Name)
		case stored.ResourceVersion != read.ResourceVersion:
			return errConflict
		}
		reply = h.editRollout(read.Name, edit)
		return nil
	})
	if err == nil {
		h.operator.observe(reply)
	}
	return reply, err
}

func (h requests) WriteMetadata(
	_ context.Context, read *v1alpha1.ReleaseRollout, finalizers []string, record string,
) (*v1alpha1.ReleaseRollout, error) {
	reply, err := h.patch(read, func(r *v1alpha1.ReleaseRollout) {
		r.Finalizers, r.Annotations[v1alpha1.AnnotationRecord] = finalizers, record
		h.noteProgress(h.ledgers[r.Name])
	})
	// A new record has no holds yet during a doubt, when nothing is removed, or while it waits one grace after a restore.
	stored := h.fleet.Rollout(read.Name)
	if reply.rollout != nil && len(h.operator.doubts) == 0 && (stored == nil || stored.Record.Restored == 0) {
		h.checkHolds(read.Name)
	}
	return reply.rollout, err
}

func (h requests) WriteStatus(_ context.Context, read *v1alpha1.ReleaseRollout, status v1alpha1.ReleaseRolloutStatus) error {
	_, err := h.patch(read, func(r *v1alpha1.ReleaseRollout) {
		if r.Status.Reason != status.Reason {
			h.Note("%s is %s: %s", r.Name, status.Phase, status.Message)
		}
		r.Status = status
	})
	return err
}

func (h requests) CreateCheck(_ context.Context, batch *v1alpha1.ReleaseBatch) error {
	return h.send(func() error {
		if h.batches[batch.Name] == nil {
			h.storeBatch(batch)
		}
		return nil
	})
}

func (h requests) Delete(_ context.Context, batch *v1alpha1.ReleaseBatch) error {
	return h.send(func() error { h.dropBatch(batch.Name); return nil })
}

// Do is a driver that writes the release label.
func (h requests) Do(_ context.Context, task move.Task) (move.Outcome, error) {
	c, l := h.clusters[task.Cluster.Name], h.ledgers[h.operator.reconciling]
	if h.operator.dead || c == nil || h.Fault(4) {
		return move.Outcome{}, errTimeout
	}
	h.noteRead(l, c)
	write, outcome := task.Judge(move.Target{
		Object: c.name, Version: c.label.String(), Marker: c.marker, Owner: c.Owner, ClusterVersion: strconv.Itoa(c.revision),
	})
	switch {
	case !write:
		return outcome, nil
	case c.refuses:
		h.Note("%s refuses %s", c.name, l.name)
		l.noteFailure(c, refused)
		return task.Outcome(move.Failed, v1alpha1.ReasonChangeRefused, "denied"), nil
	case h.Fault(3):
		c.troubled = true
		return task.Outcome(move.Busy, "", "version cannot be changed"), nil
	}
	return task.Outcome(move.Written, "", ""), h.send(func() error {
		h.Note("%s moves %s from %s to %s", l.name, c.name, c.label, task.Label)
		h.checkWrite(l, c, versionOf(task.Label))
		c.marker = task.Marker
		h.relabel(c, versionOf(task.Label))
		return nil
	})
}

// bindingRequests are those of the binding controller.
type bindingRequests struct{ requests }

func (h bindingRequests) Write(_ context.Context, binding *v1alpha1.ReleaseBinding) error {
	next := binding.DeepCopy()
	next.ResourceVersion = strconv.Itoa(h.revision)
	return h.replace(binding, next)
}

func (h bindingRequests) Delete(_ context.Context, binding *v1alpha1.ReleaseBinding) error {
	return h.replace(binding, nil)
}

func (h bindingRequests) replace(read, next *v1alpha1.ReleaseBinding) error {
	var reply event
	err := h.send(func() error {
		if stored := cmp.Or(h.bindings[read.Name], &v1alpha1.ReleaseBinding{}); stored.ResourceVersion != read.ResourceVersion {
			return errConflict
		}
		reply = h.storeBinding(read.Name, next)
		return nil
	})
	if err == nil {
		h.operator.observe(reply)
	}
	return err
}
