// Package chain runs an ordered set of operatorkit handlers as a
// controller-runtime reconciler. operatorkit's own Controller swallows errors,
// has one worker and watches one kind, so only its handler contract is used.
package chain

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/micrologger/loggermeta"
	"github.com/giantswarm/operatorkit/v7/pkg/controller/context/finalizerskeptcontext"
	"github.com/giantswarm/operatorkit/v7/pkg/controller/context/reconciliationcanceledcontext"
	"github.com/giantswarm/operatorkit/v7/pkg/resource"
	"github.com/giantswarm/operatorkit/v7/pkg/resource/wrapper/metricsresource"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Mode selects which method of the handlers runs for an object.
type Mode int

// The modes.
const (
	// Skip is for an object that is gone or paused.
	Skip Mode = iota
	// Create runs EnsureCreated.
	Create
	// Delete runs EnsureDeleted, then clears the finalizer unless a handler kept it.
	Delete
)

// Handler is an operatorkit resource that knows the type of its object. Metrics and errors call it by the name of its
// own type, in lower case.
type Handler[T any] interface {
	EnsureCreated(ctx context.Context, object T) error
	EnsureDeleted(ctx context.Context, object T) error
}

// Config describes a resource set.
type Config[T any] struct {
	// Name labels the log lines.
	Name string
	// Load reads the named object from the cache.
	Load func(name string) (T, Mode)
	// Handlers run in order. They go on after one has failed, because a refused write must not hold up the others, and
	// the last can ask Failure what went wrong. One that cancels the reconciliation ends it at once.
	Handlers []Handler[T]
	// OnRefusal is optional. It gets each error for which IsRefusal is true.
	OnRefusal func(object T, refusal error)
	// ClearFinalizer is nil for objects that have none.
	ClearFinalizer func(ctx context.Context, object T) error
}

// Chain reconciles objects by name.
type Chain[T any] struct {
	config    Config[T]
	resources []resource.Interface
	// throttles has one for each resource.
	throttles []*throttle
}

// New builds a chain, and wraps each handler in operatorkit's metrics.
func New[T any](config Config[T]) *Chain[T] {
	c := &Chain[T]{config: config}
	for _, handler := range config.Handlers {
		measured, _ := metricsresource.New(metricsresource.Config{Resource: untyped[T]{handler}}) // It only refuses nil.
		c.resources, c.throttles = append(c.resources, measured), append(c.throttles, newThrottle())
	}
	return c
}

// Reconcile runs the resource set once for the named object.
func (c *Chain[T]) Reconcile(ctx context.Context, name string) (reconcile.Result, error) {
	object, mode := c.config.Load(name)
	if mode == Skip {
		for _, t := range c.throttles {
			t.forget(name)
		}
		return reconcile.Result{}, nil
	}
	ctx, state := c.newContext(ctx, name)
	err := c.run(ctx, state, object, mode)
	if delay := quietRetry(err); delay > 0 {
		RequeueAfter(ctx, delay)
	} else if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: state.requeueAfter}, nil
}

func (c *Chain[T]) run(ctx context.Context, state *outcome, object T, mode Mode) (failed error) {
	for i, handler := range c.resources {
		state.throttle = c.throttles[i]
		state.throttle.resume(state.name)
		ensure := handler.EnsureCreated
		if mode == Delete {
			ensure = handler.EnsureDeleted
		}
		if err := ensure(ctx, object); err != nil {
			c.noteRefusal(object, err)
			state.failure = FirstError(state.failure, err)
			failed = FirstError(failed, fmt.Errorf("%s: %w", handler.Name(), err))
		}
		if reconciliationcanceledcontext.IsCanceled(ctx) {
			return failed
		}
	}
	if failed != nil || mode != Delete || c.config.ClearFinalizer == nil || finalizerskeptcontext.IsKept(ctx) {
		return failed
	}
	err := c.config.ClearFinalizer(ctx, object)
	c.noteRefusal(object, err)
	return microerror.Mask(err)
}

func (c *Chain[T]) noteRefusal(object T, err error) {
	if IsRefusal(err) && c.config.OnRefusal != nil {
		c.config.OnRefusal(object, err)
	}
}

// newContext returns the context for one reconcile. Nothing in it is reused: operatorkit's setters close their
// channels, and loggermeta has no lock.
func (c *Chain[T]) newContext(ctx context.Context, name string) (context.Context, *outcome) {
	state := &outcome{name: name}
	ctx = context.WithValue(ctx, outcomeKey{}, state)
	ctx = finalizerskeptcontext.NewContext(ctx, make(chan struct{}))
	ctx = reconciliationcanceledcontext.NewContext(ctx, make(chan struct{}))
	meta := &loggermeta.LoggerMeta{KeyVals: map[string]string{"controller": c.config.Name, "object": name}}
	return loggermeta.NewContext(ctx, meta), state
}

// untyped fits a Handler to operatorkit's interface. It only ever gets what Load has returned.
type untyped[T any] struct{ handler Handler[T] }

func (u untyped[T]) Name() string {
	return strings.ToLower(reflect.Indirect(reflect.ValueOf(u.handler)).Type().Name())
}

func (u untyped[T]) EnsureCreated(ctx context.Context, object any) error {
	return u.handler.EnsureCreated(ctx, object.(T))
}

func (u untyped[T]) EnsureDeleted(ctx context.Context, object any) error {
	return u.handler.EnsureDeleted(ctx, object.(T))
}
