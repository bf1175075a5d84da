// Package controller names each controller's ordered resource set, and what wakes it.
package controller

import (
	"context"
	"time"

	"github.com/giantswarm/microerror"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"
	runtimecontroller "sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/message"
)

const (
	workers      = 8
	firstRetry   = 100 * time.Millisecond
	longestRetry = 30 * time.Second
	// fairShare is how many of the objects that one change touches are queued at each priority.
	fairShare = 16
)

// Config is what the controllers share. Each has a file with the method that builds it.
type Config struct {
	Cache      *inventory.Cache
	LiveReader *inventory.LiveReader
	Events     record.EventRecorder
}

// Controller is a resource set, and the kind of object that it reconciles.
type Controller struct {
	// Kind names the controller. A change to the fleet that touches an object of this kind queues that object.
	Kind       fleet.Kind
	Reconciler reconcile.TypedReconciler[string]
	Workers    int
}

func newController[T any](kind fleet.Kind, config chain.Config[T]) Controller {
	config.Name = string(kind)
	return Controller{Kind: kind, Reconciler: chain.New(config), Workers: workers}
}

// AddTo has the manager run the controller while it leads, once settled is closed.
func (c Controller) AddTo(mgr manager.Manager, cache *inventory.Cache, settled <-chan struct{}) error {
	logger := mgr.GetLogger().WithValues("controller", string(c.Kind))
	running, err := runtimecontroller.NewTyped(string(c.Kind), mgr, runtimecontroller.TypedOptions[string]{
		Reconciler:              c.Reconciler,
		MaxConcurrentReconciles: c.Workers,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[string](firstRetry, longestRetry),
		UsePriorityQueue:        new(true),
		SkipNameValidation:      new(true), // Tests start several operators in one process.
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
	return microerror.Mask(running.Watch(source.TypedFunc[string](func(ctx context.Context,
		queue workqueue.TypedRateLimitingInterface[string]) error {
		prioritized := queue.(priorityqueue.PriorityQueue[string])
		go func() {
			select {
			case <-settled:
				cache.Subscribe(ctx, func(touched fleet.Touched) { enqueue(prioritized, touched[c.Kind]) })
			case <-ctx.Done():
			}
		}()
		return nil
	})))
}

// enqueue lowers the priority along the list, so that a change that touches
// hundreds of objects does not keep a later, smaller one waiting.
func enqueue(queue priorityqueue.PriorityQueue[string], names []string) {
	for i := 0; i < len(names); i += fairShare {
		queue.AddWithOpts(priorityqueue.AddOpts{Priority: new(-i / fairShare)}, names[i:min(i+fairShare, len(names))]...)
	}
}

// recordRefusals returns a chain's OnRefusal. It records a Warning event on the subject, which is where `why` looks.
func recordRefusals[T any](events record.EventRecorder, subject func(T) *corev1.ObjectReference) func(T, error) {
	return func(object T, refusal error) {
		text := message.Truncate(refusal.Error(), message.MaxLength)
		events.Event(subject(object), corev1.EventTypeWarning, v1alpha1.EventWriteRefused, text)
	}
}
