package controller

import (
	"sync"
	"time"

	"github.com/giantswarm/microerror"

	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/service/controller/resource/collect"
	"github.com/release-operator/release-operator/service/controller/resource/deploy"
	"github.com/release-operator/release-operator/service/controller/resource/marks"
)

// NewComponent is the only writer of what the back end runs. Its key is the
// component's object name, so releases that share one cannot race. A change to
// the instance, to a dependency, to a release that lists it or to a holder wakes it.
func NewComponent(deps Dependencies) (Controller, error) {
	var census sharedCensus
	decide := func(name string) (component plan.Component) {
		deps.Cache.Read(func(view plan.View) {
			component = view.Component(name, func() plan.Census { return census.of(view) })
		})
		return component
	}
	reconciler, err := chain.New(chain.Config[plan.Component]{
		Name: "component",
		Load: func(name string) (plan.Component, chain.Mode) {
			component := decide(name)
			if component.Collection.Unneeded() {
				return component, chain.Delete
			}
			return component, chain.Create
		},
		Handlers: []chain.Handler[plan.Component]{
			marks.Handler{Backend: deps.Backend, Events: deps.Events},
			deploy.Handler{Cache: deps.Cache, Backend: deps.Backend},
			collect.Handler{Cache: deps.Cache, Decide: decide, Fresh: deps.Fresh, Backend: deps.Backend, Events: deps.Events, Logger: deps.Logger},
		},
	})
	wakes := func(touched plan.Touched) []string { return touched.Components }
	return Controller{Name: "component", Reconciler: reconciler, Wakes: wakes}, microerror.Mask(err)
}

// sharedCensus keeps a mass removal from counting the fleet once for each component.
// It is taken again each second, because marks and the clock do not show in the revision.
type sharedCensus struct {
	mu       sync.Mutex
	revision uint64
	taken    time.Time
	census   plan.Census
}

func (s *sharedCensus) of(view plan.View) plan.Census {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.revision != view.Revision() || view.Now.Sub(s.taken) >= time.Second {
		s.revision, s.taken, s.census = view.Revision(), view.Now, view.Census()
	}
	return s.census
}
