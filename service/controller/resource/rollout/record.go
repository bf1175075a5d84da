package rollout

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/operatorkit/v7/pkg/controller/context/reconciliationcanceledcontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/rollout"
)

// memoryLifetime is how often a rollout reads all its clusters, like the resync of an informer.
const memoryLifetime = 10 * time.Minute

// Record decides on a rollout, and stores the new record and the finalizer. The later handlers act on what it stored.
type Record struct {
	Cache      *inventory.Cache
	LiveReader *inventory.LiveReader
	Writer     Writer
	// Drivers are those that may write.
	Drivers []move.Driver
}

// EnsureCreated brings the record up to date.
func (h Record) EnsureCreated(ctx context.Context, scope *Scope) error {
	scope.stored = false
	var generation int64
	h.Cache.Read(func(view plan.View) {
		if stored := view.Rollout(scope.name); stored != nil {
			generation = stored.Generation
		}
	})
	if chain.PutOff(ctx, h.Cache.Now(), scope.interval(generation)) || !h.decide(scope) {
		reconciliationcanceledcontext.SetCanceled(ctx)
		return nil
	}
	chain.RequeueAt(ctx, scope.nextChange, scope.now)
	err := h.confirm(ctx, scope)
	if err == nil {
		err = h.write(ctx, scope)
	}
	switch {
	case apierrors.IsNotFound(err), err == nil && scope.mayGo:
		reconciliationcanceledcontext.SetCanceled(ctx)
		return nil
	case apierrors.IsConflict(err), errors.Is(err, inventory.ErrBusy):
		reconciliationcanceledcontext.SetCanceled(ctx)
	}
	scope.stored = err == nil
	return microerror.Mask(err)
}

// EnsureDeleted goes on following the clusters that are under way, and then removes the finalizer.
func (h Record) EnsureDeleted(ctx context.Context, scope *Scope) error {
	return h.EnsureCreated(ctx, scope)
}

// decide reports whether it has made a decision. It has not if the rollout is gone.
func (h Record) decide(scope *Scope) (decided bool) {
	h.Cache.Read(func(view plan.View) {
		if view.Now.Sub(scope.memorySince).Abs() > memoryLifetime {
			scope.memory, scope.memorySince = rollout.Memory{}, view.Now
		}
		step := rollout.Decide(view, scope.name, rollout.Inputs{Drivers: h.Drivers, Outcomes: scope.outcomes, Memory: &scope.memory})
		if step == nil {
			return
		}
		scope.decision = decision{
			now: view.Now, nextChange: step.NextChange, before: step.Rollout, record: step.Record,
			tasks: step.Tasks(), status: step.Status(), mayGo: step.MayGo(), visited: step.Visited,
		}
		scope.newChecks, scope.endedChecks = step.Checks()
		scope.Object, decided = step.Rollout.ReleaseRollout, true
	})
	return decided
}

// confirm returns nil unless the decision ends a wave or the rollout, and one made on a live read does not. A cluster
// that the cache has missed would make either end wrong for good.
func (h Record) confirm(ctx context.Context, scope *Scope) error {
	if !scope.record.EndsMore(scope.before.Record) {
		return nil
	}
	return h.LiveReader.Confirm(ctx, func(fleet inventory.Snapshot) error {
		if fleet.Now.Before(scope.now) {
			return inventory.ErrBusy
		}
		step := rollout.Decide(fleet.View, scope.name, rollout.Inputs{Drivers: h.Drivers, Outcomes: scope.outcomes})
		if step == nil || step.Rollout.ResourceVersion != scope.Object.ResourceVersion || scope.record.EndsMore(step.Record) {
			return inventory.ErrBusy // Clusters change all the time, so this is no failure of the rollout.
		}
		return nil
	})
}

func (h Record) write(ctx context.Context, scope *Scope) error {
	object := scope.Object
	finalizers, has := object.Finalizers, slices.Contains(object.Finalizers, v1alpha1.RolloutFinalizer)
	switch {
	case scope.mayGo:
		finalizers = slices.DeleteFunc(slices.Clone(finalizers), func(name string) bool {
			return name == v1alpha1.RolloutFinalizer
		})
	case !has && object.DeletionTimestamp == nil:
		finalizers = append(slices.Clone(finalizers), v1alpha1.RolloutFinalizer)
	}
	annotation, changed := object.Annotations[v1alpha1.AnnotationRecord], !scope.record.Equal(scope.before.Record)
	if changed {
		annotation = scope.record.Encode()
	}
	if changed || len(finalizers) != len(object.Finalizers) {
		written, err := h.Writer.WriteMetadata(ctx, object, finalizers, annotation)
		if err != nil {
			return microerror.Mask(err)
		}
		scope.Object = written
	}
	scope.forgetEnded()
	return nil
}

// forgetEnded drops what the scope remembers of clusters that are no longer under way.
func (s *Scope) forgetEnded() {
	ended := func(id record.ID) bool { return !s.record.Clusters[id].Stage.UnderWay() }
	maps.DeleteFunc(s.outcomes, func(id record.ID, _ move.Outcome) bool { return ended(id) })
	maps.DeleteFunc(s.nextRead, func(id record.ID, _ time.Time) bool { return ended(id) })
}
