package helm

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/helm/engine"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Remove implements delivery.Backend. It starts one attempt in the background, and the component is terminating until
// that ends. No order to uninstall is stored, so nothing resumes one without a new decision. If the attempt fails, the
// next call returns the cause, and so does every call until the back-off has passed.
func (b *Backend) Remove(ctx context.Context, observed component.Observed, recheck delivery.Recheck) error {
	current, exists := b.identify(observed.Name)
	switch {
	case !exists:
		return nil
	case !current.Ours() || current.Object.UID == "" || current.Object.UID != observed.Object.UID:
		return conflict(observed.Name, "it has changed")
	case current.Terminating:
		return nil
	case observed.Paused:
		return fmt.Errorf("removing %s: %w", observed.Name, apply.ErrPaused)
	}
	if err := b.configMaps.expectUnchanged(ctx, observed.Object); err != nil {
		return err
	}
	var err error
	b.update(current.HelmRelease, func(r *release) { err = b.startUninstall(r, observed.Object, recheck) })
	return err
}

func conflict(name, why string) error {
	return apierrors.NewConflict(corev1.Resource(configMapQuery.Resource), name, errors.New(why))
}

// startUninstall starts the job, or returns why it cannot. The caller holds mu.
func (b *Backend) startUninstall(r *release, configMap component.Object, recheck delivery.Recheck) error {
	mayStart := b.mayStart(r, uninstallGoal)
	if r.failure.Reason == ReasonUninstallFailed && (!r.retry.reported || time.Now().Before(r.retry.at)) {
		r.retry.reported = true
		return fmt.Errorf("uninstalling Helm release %s: %s", r.helmRelease, r.failure.Message)
	}
	if !mayStart {
		return conflict(configMap.Name, "the uninstall cannot start yet")
	}
	removal := engine.Removal{Release: r.helmRelease, Last: r.history.Last(), Recheck: func(ctx context.Context) error {
		return b.recheckUninstall(ctx, configMap.Name, recheck)
	}}
	b.start(r, &job{goal: uninstallGoal}, func(ctx, _ context.Context) (string, error) {
		r.repairs.mu.Lock()
		defer r.repairs.mu.Unlock()
		if err := b.engine.Uninstall(ctx, removal); err != nil {
			return ReasonUninstallFailed, err
		}
		return ReasonUninstallFailed, b.deleteConfigMap(ctx, configMap, removal.Recheck)
	})
	return nil
}

// recheckUninstall returns ErrOutdated if the component is needed again, paused or taken over.
func (b *Backend) recheckUninstall(ctx context.Context, name string, recheck delivery.Recheck) error {
	err := recheck(ctx)
	if current, exists := b.identify(name); err == nil && exists && (current.Paused || !current.Ours()) {
		err = errors.New("the removal was called off: it has been paused or taken over")
	}
	if err != nil {
		b.config.Logger.LogCtx(ctx, "level", "info", "message", err.Error(), "component", name)
		return engine.ErrOutdated
	}
	return nil
}

// deleteConfigMap is the last step, so that the component is reported until its objects are gone.
func (b *Backend) deleteConfigMap(ctx context.Context, configMap component.Object, recheck delivery.Recheck) error {
	latest := b.configMaps.Get(configMap.Name)
	if latest == nil || latest.UID != configMap.UID {
		return nil
	}
	if err := recheck(ctx); err != nil {
		return err
	}
	configMap.ResourceVersion = latest.ResourceVersion
	err := b.configMaps.Delete(ctx, configMap.Name, configMap)
	if apierrors.IsConflict(err) {
		return engine.ErrOutdated
	}
	return err
}

// forgetUninstall drops what an unfinished uninstall has left on record, because the component is needed again.
func (b *Backend) forgetUninstall(ctx context.Context, name string) error {
	b.mu.Lock()
	if r := b.releases[component.HelmReleaseName(name)]; r != nil && r.failure.Reason == ReasonUninstallFailed {
		r.failure, r.retry = failure{}, retry{}
		b.report(r)
	}
	b.mu.Unlock()
	return b.configMaps.clearUninstall(ctx, name)
}
