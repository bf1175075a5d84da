// Package controller names each controller's ordered resource set, and what wakes it.
package controller

import (
	"context"
	"time"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/micrologger"
	"github.com/go-logr/logr"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"
	runtimecontroller "sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/jobs"
)

const (
	workers      = 8
	firstRetry   = 100 * time.Millisecond
	longestRetry = 30 * time.Second
	// fairShare is how many objects of one change go ahead of the next change's first.
	fairShare = 16
)

// Dependencies are what the handlers read and write through.
type Dependencies struct {
	Logger   micrologger.Logger
	Events   record.EventRecorder
	Cache    *inventory.Cache
	Fresh    *inventory.Fresh
	Releases ReleaseWriter
	Batches  BatchWriter
	Runs     *jobs.Tracker
	Backend  delivery.Backend
	// Busy reports whether many components are changing at once.
	Busy func() bool
}

// Controller is a resource set and what wakes it.
type Controller struct {
	Name       string
	Reconciler reconcile.TypedReconciler[string]
	// Wakes picks this controller's objects from those that a change touched.
	Wakes func(plan.Touched) []string
}

// AddTo has the manager run the controller while it leads, once settled is closed.
func (c Controller) AddTo(mgr manager.Manager, cache *inventory.Cache, settled <-chan struct{}) error {
	logger := mgr.GetLogger().WithValues("controller", c.Name)
	running, err := runtimecontroller.NewTyped(c.Name, mgr, runtimecontroller.TypedOptions[string]{
		Reconciler:              c.Reconciler,
		MaxConcurrentReconciles: workers,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[string](firstRetry, longestRetry),
		SkipNameValidation:      new(true), // Each term as leader has a manager of its own.
		LogConstructor: func(name *string) logr.Logger {
			if name == nil {
				return logger
			}
			return logger.WithValues("object", *name)
		},
	})
	if err != nil {
		return microerror.Mask(err)
	}
	return microerror.Mask(running.Watch(source.TypedFunc[string](func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[string]) error {
		go func() {
			select {
			case <-settled:
				cache.Subscribe(ctx, func(touched plan.Touched) { enqueue(queue, c.Wakes(touched)) })
			case <-ctx.Done():
			}
		}()
		return nil
	})))
}

// enqueue lowers the priority along the list, so that a change that touches
// hundreds of objects does not keep a later, smaller one waiting.
func enqueue(queue workqueue.TypedRateLimitingInterface[string], names []string) {
	prioritized, ok := queue.(priorityqueue.PriorityQueue[string])
	for i, name := range names {
		if ok {
			prioritized.AddWithOpts(priorityqueue.AddOpts{Priority: new(-i / fairShare)}, name)
		} else {
			queue.Add(name)
		}
	}
}
