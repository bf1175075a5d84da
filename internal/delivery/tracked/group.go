// Package tracked is shared by the back ends that store a component as Kubernetes objects. It watches those objects,
// applies them, and reports them as observed components.
package tracked

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"k8s.io/client-go/tools/record"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Config says where a back end works.
type Config struct {
	Namespace string
	Client    *watch.Client
	Events    record.EventRecorder
}

// Group holds the kinds of one back end.
type Group struct {
	config   Config
	describe func(name string) (component.Observed, bool)
	kinds    []member

	// mu is held from reading a component to reporting it, so that an older report never follows a newer one.
	mu       sync.Mutex
	observer delivery.Observer
}

// member is a Kind without its type parameter.
type member interface {
	kind() string
	run(ctx context.Context)
	problem() error
	annotate(ctx context.Context, object component.Object, changes map[string]*string) error
}

// NewGroup returns an empty group. describe builds the observed component of a name from the kinds' watch caches.
func NewGroup(config Config, describe func(name string) (component.Observed, bool)) *Group {
	return &Group{config: config, describe: describe}
}

// Watch implements delivery.Backend.
func (g *Group) Watch(ctx context.Context, observer delivery.Observer) {
	g.mu.Lock()
	g.observer = observer
	g.mu.Unlock()

	var running sync.WaitGroup
	for _, kind := range g.kinds {
		running.Go(func() { kind.run(ctx) })
	}
	running.Wait()
}

// SetGCState implements delivery.Backend.
func (g *Group) SetGCState(ctx context.Context, observed component.Observed, gcState component.GCState) error {
	changes := observed.GCState.Changes(gcState)
	if len(changes) == 0 {
		return nil
	}
	for _, kind := range g.kinds {
		if kind.kind() == observed.Object.Kind {
			return kind.annotate(ctx, observed.Object, changes)
		}
	}
	return fmt.Errorf("a %s is not of this back end", observed.Object.Kind)
}

func (g *Group) report(name string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.observer == nil {
		return
	}
	if observed, found := g.describe(name); found {
		g.observer.PutObserved(observed)
	} else {
		g.observer.DropObserved(name)
	}
}

func (g *Group) reportHealth(error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	problems := make([]error, len(g.kinds))
	for i, kind := range g.kinds {
		problems[i] = kind.problem()
	}
	if problem, known := CombineHealth(problems); known {
		g.observer.SetDeliveryProblem(problem)
	}
}

// CombineHealth joins the errors of several watch caches. known is false while some are starting and none has failed.
func CombineHealth(healths []error) (problem error, known bool) { //nolint:revive // The problem is a value, not a failure.
	known = true
	for _, health := range healths {
		switch {
		case errors.Is(health, watch.ErrNotSynced):
			known = false
		case health == nil:
		case problem == nil:
			problem = health
		default:
			problem = fmt.Errorf("%w; %w", problem, health)
		}
	}
	return problem, known || problem != nil
}
