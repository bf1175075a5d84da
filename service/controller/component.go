package controller

import (
	"time"

	"github.com/giantswarm/micrologger"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/utils/clock"

	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/collect"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/service/controller/resource/component"
)

// cacheClock tells the time by the clock that every decision is made on.
type cacheClock struct {
	clock.RealClock
	cache *inventory.Cache
}

func (c cacheClock) Now() time.Time { return c.cache.Now() }

// Component builds the component controller, the only writer of what the back end runs. Its key is the
// component's object name, so releases that share a component cannot race. It reconciles a component when its
// objects change, or a dependency, a release that lists it, or a holder of such a release.
func (c Config) Component(backend delivery.Backend, logger micrologger.Logger) Controller {
	failed := flowcontrol.NewBackOff(2*firstRetry, longestRetry)
	failed.Clock = cacheClock{cache: c.Cache}
	return newController(fleet.KindComponent, chain.Config[collect.Component]{
		Load: func(name string) (decided collect.Component, _ chain.Mode) {
			c.Cache.Read(func(view plan.View) { decided = view.Component(name, c.Cache.GCCounts(view)) })
			if decided.Collection.Unneeded() {
				return decided, chain.Delete
			}
			return decided, chain.Create
		},
		Handlers: []chain.Handler[collect.Component]{
			component.GCState{Cache: c.Cache, Backend: backend, Events: c.Events},
			component.Deploy{Cache: c.Cache, LiveReader: c.LiveReader, Backend: backend, Events: c.Events},
			component.Collect{
				Cache: c.Cache, LiveReader: c.LiveReader,
				Backend: backend, Events: c.Events, Logger: logger, Removed: cache.NewExpiring(),
				Failed: failed,
			},
		},
		OnRefusal: recordRefusals(c.Events, component.Reference),
	})
}
