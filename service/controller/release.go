package controller

import (
	"context"
	"slices"

	"github.com/giantswarm/microerror"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/service/controller/resource/gates"
	"github.com/release-operator/release-operator/service/controller/resource/protect"
	"github.com/release-operator/release-operator/service/controller/resource/status"
)

// ReleaseWriter makes every write to a Release.
type ReleaseWriter interface {
	protect.Writer
	status.Writer
}

// NewRelease is the controller that writes Releases, and never a component.
// A change to a release, to a holder of it or to one of its components wakes it.
func NewRelease(deps Dependencies) (Controller, error) {
	report := &status.Handler{Cache: deps.Cache, Writer: deps.Releases, Events: deps.Events, Busy: deps.Busy}
	reconciler, err := chain.New(chain.Config[*v1alpha1.Release]{
		Name: "release",
		Load: func(name string) (release *v1alpha1.Release, _ chain.Mode) {
			deps.Cache.Read(func(view plan.View) { release = view.Release(name) })
			if release == nil {
				report.Forget(name)
				return nil, chain.Skip
			}
			return release, chain.ModeOf(release)
		},
		Handlers: []chain.Handler[*v1alpha1.Release]{
			protect.Handler{Cache: deps.Cache, Fresh: deps.Fresh, Writer: deps.Releases},
			gates.Handler{Cache: deps.Cache, Writer: deps.Batches},
			report,
		},
		ClearFinalizer: func(ctx context.Context, release *v1alpha1.Release) error {
			others := slices.DeleteFunc(slices.Clone(release.Finalizers), func(name string) bool { return name == v1alpha1.Finalizer })
			return deps.Releases.WriteMetadata(ctx, release, others, "")
		},
	})
	wakes := func(touched plan.Touched) []string { return touched.Releases }
	return Controller{Name: "release", Reconciler: reconciler, Wakes: wakes}, microerror.Mask(err)
}
