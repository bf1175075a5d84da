package helm

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/catalog"
	"github.com/release-operator/release-operator/internal/delivery/helm/engine"
	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// deploy starts an install or an upgrade, if one is needed and may start. It reports whether none is needed.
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
		b.start(r, &job{goal: goal}, func(term, pull context.Context) (string, error) { return b.runDeploy(term, pull, r, desired) })
	}
	return false
}

// mayDeploy is asked again after the pull, which may take long. The caller holds the lock.
func (b *Backend) mayDeploy(r *release, desired component.Desired) bool {
	if r.record == nil || !r.exists() {
		return false
	}
	if observed := r.identity(); !observed.Ours() || observed.Paused || observed.Terminating || observed.Spec != desired.Spec {
		return false
	}
	if last := r.history.Last(); last != nil && last.Busy() {
		if deadline := b.presumedDead(last); time.Now().Before(deadline) {
			b.wakeAt(r, deadline)
			return false
		}
	}
	return true
}

// presumedDead is when the action on a busy revision, for which no job runs, is taken to have died.
func (b *Backend) presumedDead(busy *history.Revision) time.Time {
	ourRelease := busy.Labels[v1alpha1.LabelManagedBy] == v1alpha1.Manager
	if busy.Applied() != "" || ourRelease && busy.Touched.Before(b.leadingSince) {
		return time.Time{}
	}
	return busy.Touched.Add(b.config.Settings.Timeout) // Somebody may be running helm right now.
}

func (b *Backend) runDeploy(term, pull context.Context, r *release, desired component.Desired) (reason string, err error) {
	source := desired.Spec
	pulled, err := b.catalogs.Pull(pull, catalog.Reference{Catalog: source.Catalog, Chart: source.Chart, Version: source.Version})
	if pull.Err() != nil {
		return "", engine.ErrOutdated
	} else if err != nil {
		return ReasonChartPullFailed, err
	}

	r.repairs.mu.Lock()
	defer r.repairs.mu.Unlock()
	var record component.Object
	var changedByHand bool
	err = b.engine.Deploy(term, engine.Deployment{Desired: desired, Chart: pulled, Begin: func() (*history.Revision, bool) {
		b.mu.Lock()
		defer b.mu.Unlock()
		if !b.mayDeploy(r, desired) {
			return nil, false
		}
		last := r.history.Last()
		reason, record, changedByHand = r.failedAction(), r.record.Object, r.changedByHand()
		return last, true
	}})
	switch {
	case engine.IsUnloadable(err):
		return ReasonChartPullFailed, err
	case err != nil:
		return reason, err
	case changedByHand:
		b.event(record, corev1.EventTypeWarning, v1alpha1.EventDriftCorrected,
			"Helm release "+r.helmRelease+" was changed by hand, and this record has put it right"+tracked.PauseHint)
	}
	b.config.Logger.LogCtx(term, "level", "info", "message", "deployed "+source.String(), "helmRelease", r.helmRelease)
	return "", nil
}
