package controller

import (
	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/service/controller/resource/release"
)

// Release builds the release controller, which writes Releases and never a component. It reconciles a
// release when the release, one of its holders or one of its components changes.
func (c Config) Release(writer release.Writer, batches release.BatchCreator) Controller {
	finalizer := release.Finalizer{Cache: c.Cache, LiveReader: c.LiveReader, Writer: writer}
	status := &release.Status{Cache: c.Cache, Writer: writer, Events: c.Events}
	return newController(fleet.KindRelease, chain.Config[*v1alpha1.Release]{
		Load: func(name string) (stored *v1alpha1.Release, _ chain.Mode) {
			c.Cache.Read(func(view plan.View) { stored = view.Release(name) })
			if stored == nil {
				status.Forget(name)
				return nil, chain.Skip
			}
			return stored, chain.ModeOf(stored)
		},
		Handlers: []chain.Handler[*v1alpha1.Release]{
			finalizer,
			release.Gates{Cache: c.Cache, Writer: writer, Batches: batches},
			status,
		},
		OnRefusal:      recordRefusals(c.Events, release.Reference),
		ClearFinalizer: finalizer.Clear,
	})
}
