package controller

import (
	"github.com/giantswarm/microerror"

	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/jobs"
	"github.com/release-operator/release-operator/service/controller/resource/expire"
	"github.com/release-operator/release-operator/service/controller/resource/gates"
	"github.com/release-operator/release-operator/service/controller/resource/launch"
	"github.com/release-operator/release-operator/service/controller/resource/prepare"
	"github.com/release-operator/release-operator/service/controller/resource/progress"
	"github.com/release-operator/release-operator/service/controller/resource/record"
	"github.com/release-operator/release-operator/service/controller/resource/services"
)

// BatchWriter makes every write to a ReleaseBatch, and to a Release's record of its gates.
type BatchWriter interface {
	expire.Writer
	record.Writer
	progress.Writer
	gates.Writer
}

// NewBatch is the only writer of Jobs and Services. A change to a batch, to
// its release, or to the Job, pod or Service of one of its runs wakes it.
func NewBatch(deps Dependencies) (Controller, error) {
	report := &progress.Handler{Writer: deps.Batches, Events: deps.Events}
	reconciler, err := chain.New(chain.Config[*jobs.Pass]{
		Name: "batch",
		Load: func(name string) (*jobs.Pass, chain.Mode) {
			pass := deps.Runs.Begin(name)
			if pass == nil {
				report.Forget(name)
				return nil, chain.Skip
			}
			pass.Due = report.Due(pass)
			return pass, chain.ModeOf(pass.Batch())
		},
		Handlers: []chain.Handler[*jobs.Pass]{
			expire.Handler{Writer: deps.Batches},
			prepare.Handler{},
			record.Handler{Fresh: deps.Fresh, Writer: deps.Batches},
			services.Handler{},
			launch.Handler{},
			report,
		},
	})
	wakes := func(touched plan.Touched) []string { return touched.Batches }
	return Controller{Name: "batch", Reconciler: reconciler, Wakes: wakes}, microerror.Mask(err)
}
