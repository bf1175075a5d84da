package jobs

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
)

const conflictDelay = 200 * time.Millisecond

// Pass is one reconciliation of one batch. Its handlers share one picture of
// the runs, so that status agrees with the record however fast the runs end.
type Pass struct {
	*plan.Schedule
	// Due is true if progress is to be reported in this pass.
	Due bool
	// Failure is that of the first request for a run that failed. Status is still written, and names it.
	Failure error

	tracker *Tracker
}

// Begin is nil for a batch that is gone, and until the objects have been listed once.
func (t *Tracker) Begin(batch string) *Pass {
	var schedule *plan.Schedule
	t.cache.Read(func(view plan.View) { schedule = view.Schedule(batch) })
	health := t.Health()
	if schedule == nil || errors.Is(health, watch.ErrNotSynced) {
		return nil
	}
	cause := ""
	if health != nil {
		cause = health.Error()
	}
	schedule.SetObjects(t.snapshot(schedule.ID()), cause)
	return &Pass{Schedule: schedule, tracker: t}
}

// Each makes a request for each run, and stops at the first that fails: the others would fare alike.
func Each[T any](ctx context.Context, pass *Pass, runs []T, request func(context.Context, T) error) {
	for _, run := range runs {
		switch err := request(ctx, run); {
		case apierrors.IsConflict(err):
			chain.RequeueAfter(ctx, conflictDelay) // The cache was behind.
			return
		case err != nil:
			if pass.Failure == nil {
				pass.Failure = err
			}
			return
		}
	}
}

// refresh takes in what a write has changed of one run.
func (p *Pass) refresh(index int) {
	p.Saw(index, p.tracker.current(p.ID(), index))
}
