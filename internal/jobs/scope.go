package jobs

import (
	"errors"

	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/batch"
)

// Scope is one reconciliation of one batch. Its handlers share one picture of
// the runs, so that status agrees with the record however fast the runs end.
type Scope struct {
	*batch.Schedule
	// Due is true if progress is to be reported in this pass.
	Due bool
	// Expiry says when the batch is deleted.
	Expiry plan.Expiry

	tracker *Tracker
}

// Begin is nil for a batch that is gone, and until the objects have been listed once.
func (t *Tracker) Begin(name string) *Scope {
	scope := &Scope{tracker: t}
	t.cache.Read(func(view plan.View) { scope.Schedule, scope.Expiry = view.Schedule(name), view.BatchExpiry(name) })
	health := t.Health()
	if scope.Schedule == nil || errors.Is(health, watch.ErrNotSynced) {
		return nil
	}
	cause := ""
	if health != nil {
		cause = health.Error()
	}
	scope.SetObjects(t.snapshot(scope.ID()), cause)
	return scope
}

// refresh takes in what a write has changed of one run.
func (scope *Scope) refresh(index int) {
	scope.Saw(index, scope.tracker.current(scope.ID(), index))
}
