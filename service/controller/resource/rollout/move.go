package rollout

import (
	"context"
	"errors"
	"time"

	"github.com/giantswarm/microerror"
	"k8s.io/client-go/util/workqueue"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/plan/move"
)

const (
	// decisionLifetime is how long after a decision its tasks may be taken up, and taskTime for how long they then
	// begin. Later ones wait for the next decision, which sees a pause, a closed window or an unreadable source.
	decisionLifetime = 5 * time.Second
	taskTime         = time.Second
	// readInterval is how often the target of a cluster that is under way is read, where a watch cannot show it.
	readInterval = 10 * time.Second
)

// Driver does tasks. It is safe for concurrent use.
type Driver interface {
	// Do reads the task's target, and writes the change once if Task.Judge says so. An error is one that may pass, and
	// leaves it open whether the change was written.
	Do(ctx context.Context, task move.Task) (move.Outcome, error)
}

// Move writes the changes whose intent the record has. It keeps the outcomes for the next decision.
type Move struct {
	Driver Driver
	Now    func() time.Time
	// Workers is how many tasks run at once.
	Workers int
}

// EnsureCreated does the tasks that are due.
func (h Move) EnsureCreated(ctx context.Context, scope *Scope) error {
	if !scope.stored {
		return nil
	}
	if h.Now().Sub(scope.now) > decisionLifetime {
		chain.RequeueAfter(ctx, 0)
		return nil
	}
	tasks, deadline := h.due(ctx, scope), h.Now().Add(taskTime)
	outcomes, failures := make([]*move.Outcome, len(tasks)), make([]error, len(tasks))
	workqueue.ParallelizeUntil(ctx, h.Workers, len(tasks), func(i int) {
		if h.Now().After(deadline) {
			return
		}
		outcome, err := h.Driver.Do(ctx, *tasks[i])
		if err != nil {
			// Not wrapped: the chain would take a Conflict for one on the rollout, and a refusal for ours.
			outcome, failures[i] = tasks[i].Outcome(move.TryAgain, "", err.Error()), errors.New(err.Error())
		}
		outcomes[i] = &outcome
	})
	for i, task := range tasks {
		if outcomes[i] != nil {
			scope.outcomes[task.ID] = *outcomes[i]
		}
		if outcomes[i] != nil && !task.Starts() {
			scope.nextRead[task.ID] = scope.now.Add(readInterval)
		}
	}
	if len(tasks) > 0 {
		chain.RequeueAfter(ctx, 0)
	}
	return chain.FirstError(failures...)
}

// EnsureDeleted does the same. The tasks of a deleted rollout only find out what was written before.
func (h Move) EnsureDeleted(ctx context.Context, scope *Scope) error {
	return h.EnsureCreated(ctx, scope)
}

// due returns the tasks to do now, with the starts first.
func (Move) due(ctx context.Context, scope *Scope) (tasks []*move.Task) {
	var reads []*move.Task
	for i := range scope.tasks {
		task := &scope.tasks[i]
		switch next := scope.nextRead[task.ID]; {
		case task.Starts():
			tasks = append(tasks, task)
		case next.After(scope.now):
			chain.RequeueAt(ctx, next, scope.now)
		default:
			reads = append(reads, task)
		}
	}
	return append(tasks, reads...)
}

// Batches creates and deletes ReleaseBatches.
type Batches interface {
	// CreateCheck creates the batch unless it exists.
	CreateCheck(ctx context.Context, batch *v1alpha1.ReleaseBatch) error
	Delete(ctx context.Context, batch *v1alpha1.ReleaseBatch) error
}

// Checks creates a batch for each check that the record says is due, and deletes those that have served their purpose.
type Checks struct{ Batches Batches }

// EnsureCreated stops at the first error, because the rest would fail in the same way.
func (h Checks) EnsureCreated(ctx context.Context, scope *Scope) error {
	if !scope.stored {
		return nil
	}
	for _, batch := range scope.newChecks {
		if err := h.Batches.CreateCheck(ctx, batch); err != nil {
			return microerror.Mask(err)
		}
	}
	for _, batch := range scope.endedChecks {
		if err := h.Batches.Delete(ctx, batch); err != nil {
			return microerror.Mask(err)
		}
	}
	return nil
}

// EnsureDeleted does the same, which stops the checks of a deleted rollout.
func (h Checks) EnsureDeleted(ctx context.Context, scope *Scope) error {
	return h.EnsureCreated(ctx, scope)
}
