package controller

import (
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/jobs"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/service/controller/resource/batch"
)

// Batch builds the batch controller, the only writer of Jobs and Services. It reconciles a batch when the
// batch or its release changes, or the Job, pod or Service of one of its runs.
func (c Config) Batch(tracker *jobs.Tracker, writer batch.Writer) Controller {
	recorder := &batch.Record{LiveReader: c.LiveReader, Writer: writer}
	return newController(fleet.KindBatch, chain.Config[*jobs.Scope]{
		Load: func(name string) (*jobs.Scope, chain.Mode) {
			scope := tracker.Begin(name)
			if scope == nil {
				recorder.Forget(name)
				return nil, chain.Skip
			}
			return scope, chain.ModeOf(scope.Batch())
		},
		Handlers: []chain.Handler[*jobs.Scope]{
			batch.Expire{Writer: writer},
			batch.CreateJobs{},
			recorder,
			batch.Services{},
			batch.StartJobs{},
			batch.Status{Writer: writer, Events: c.Events},
		},
		OnRefusal: recordRefusals(c.Events, batch.Reference),
	})
}
