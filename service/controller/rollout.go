package controller

import (
	"sync"

	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/service/controller/resource/rollout"
)

// Rollout builds the rollout controller, the only one that changes clusters. It reconciles a rollout when the
// rollout, a cluster, a release or one of its checks changes. Only the enabled drivers may write, and a rollout writes
// as many clusters at once as there are movers.
func (c Config) Rollout(
	writer rollout.Writer, batches rollout.Batches, driver rollout.Driver, enabled []move.Driver, movers int,
) Controller {
	var mu sync.Mutex
	scopes := map[string]*rollout.Scope{}
	return newController(fleet.KindRollout, chain.Config[*rollout.Scope]{
		Load: func(name string) (*rollout.Scope, chain.Mode) {
			var stored *fleet.Rollout
			c.Cache.Read(func(view plan.View) { stored = view.Rollout(name) })
			mu.Lock()
			defer mu.Unlock()
			if stored == nil {
				delete(scopes, name)
				return nil, chain.Skip
			}
			if scopes[name] == nil {
				scopes[name] = rollout.NewScope(name)
			}
			return scopes[name], chain.ModeOf(stored)
		},
		Handlers: []chain.Handler[*rollout.Scope]{
			rollout.Record{Cache: c.Cache, LiveReader: c.LiveReader, Writer: writer, Drivers: enabled},
			rollout.Checks{Batches: batches},
			rollout.Move{Driver: driver, Now: c.Cache.Now, Workers: movers},
			rollout.Status{Writer: writer, Events: c.Events},
		},
		OnRefusal: recordRefusals(c.Events, rollout.Reference),
	})
}
