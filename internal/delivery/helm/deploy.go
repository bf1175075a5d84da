package helm

import (
	"context"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/catalog"
	"github.com/release-operator/release-operator/internal/delivery/helm/engine"
	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// deploy starts an install or upgrade if one is needed and allowed. It reports whether the spec is already deployed.
func (b *Backend) deploy(desired component.Desired) (done bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	r, goal := b.releases[component.HelmReleaseName(desired.Name)], desired.Spec.Digest()
	switch {
	case r == nil:
	case r.job == nil && r.runs(desired.Spec):
		r.failure, r.retry = failure{}, retry{}
		return true
	case b.mayStart(r, goal) && b.mayDeploy(r, desired):
		b.start(r, &job{goal: goal}, func(ctx, pull context.Context) (string, error) {
			return b.runDeploy(ctx, pull, r, desired)
		})
	}
	return false
}

// mayDeploy reports whether Helm may act. It is checked again after the pull, which can be slow. The caller holds mu.
func (b *Backend) mayDeploy(r *release, desired component.Desired) bool {
	if r.configMap == nil || !r.exists() || !wants(r.identity(), desired.Spec) {
		return false
	}
	if last := r.history.Last(); last != nil && last.Busy() {
		if deadline := b.staleAfter(r, last); time.Now().Before(deadline) {
			b.refreshAt(r, deadline)
			return false
		}
	}
	return true
}

// wants reports whether the component may be written, and should run that spec.
func wants(observed component.Observed, spec component.Spec) bool {
	return observed.Ours() && !observed.Paused && !observed.Terminating && observed.Spec == spec
}

// recheckDeploy returns ErrOutdated if the component has been changed, paused or taken over during a Helm action.
func (b *Backend) recheckDeploy(r *release, spec component.Spec) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r.configMap != nil && !wants(r.identity(), spec) {
		return engine.ErrOutdated
	}
	return nil
}

// staleAfter returns when a busy revision, for which no job of ours runs, counts as interrupted.
func (b *Backend) staleAfter(r *release, busy *history.Revision) time.Time {
	ourRelease := busy.Labels[v1alpha1.LabelManagedBy] == v1alpha1.Manager
	if busy.Applied() != "" || busy.LastAction.Before(r.uninstallEnded) ||
		ourRelease && busy.LastAction.Before(b.leadingSince) {
		return time.Time{}
	}
	return busy.LastAction.Add(b.config.Settings.Timeout) // Somebody may be running helm right now.
}

func (b *Backend) runDeploy(ctx, pull context.Context, r *release, desired component.Desired) (string, error) {
	spec := desired.Spec
	pulled, err := b.catalogs.Pull(pull, catalog.Reference{Catalog: spec.Catalog, Chart: spec.Chart, Version: spec.Version})
	if pull.Err() != nil {
		return "", engine.ErrOutdated
	} else if err != nil {
		return ReasonChartPullFailed, err
	}

	r.repairs.mu.Lock()
	defer r.repairs.mu.Unlock()
	var reason string
	var configMap component.Object
	var changedByHand bool
	begin := func() (*history.Revision, bool) {
		b.mu.Lock()
		defer b.mu.Unlock()
		if !b.mayDeploy(r, desired) {
			return nil, false
		}
		last := r.history.Last()
		reason, configMap, changedByHand = r.failureReason(), r.configMap.Object, r.changedByHand()
		return last, true
	}
	recheck := func(context.Context) error { return b.recheckDeploy(r, spec) }
	err = b.engine.Deploy(ctx, engine.Deployment{Desired: desired, Chart: pulled, Begin: begin, Recheck: recheck})
	switch {
	case engine.IsUnloadable(err):
		return ReasonChartPullFailed, err
	case err != nil:
		return reason, err
	case changedByHand:
		message := "Helm release " + r.helmRelease + " was changed by hand, and this record has put it right"
		b.config.DriftEvent(configMap, message+tracked.PauseHint)
	}
	b.config.Logger.LogCtx(ctx, "level", "info", "message", "deployed "+spec.String(), "helmRelease", r.helmRelease)
	return "", nil
}
