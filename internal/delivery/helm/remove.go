package helm

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/helm/engine"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Remove implements delivery.Backend. It only stores the request on the state ConfigMap, which is deleted last. So the
// component is reported until its objects are gone, and the uninstall resumes after a crash.
func (b *Backend) Remove(ctx context.Context, observed component.Observed, _ delivery.Recheck) error {
	current, exists := b.identify(observed.Name)
	changed := apierrors.NewConflict(corev1.Resource(configMapQuery.Resource), observed.Name, errors.New("it has changed"))
	switch {
	case !exists:
		return nil
	case !current.Ours() || current.Object.UID == "" || current.Object.UID != observed.Object.UID:
		return changed
	case current.Terminating:
		return nil
	case observed.Paused:
		return fmt.Errorf("removing %s: %w", observed.Name, apply.ErrPaused)
	}
	if err := b.configMaps.requestUninstall(ctx, observed.Object); apierrors.IsNotFound(err) {
		return changed // The Helm release may be there still.
	} else if err != nil {
		return err
	}
	b.update(current.HelmRelease, func(r *release) {
		r.removing = r.removing || r.configMap != nil && r.configMap.Object.UID == observed.Object.UID
	})
	return nil
}

// resumeUninstall starts the uninstall that the state ConfigMap requests, if any. The caller holds mu.
func (b *Backend) resumeUninstall(r *release) {
	if r.configMap == nil || r.configMap.Paused || !r.uninstalling() || !b.mayStart(r, "") {
		return
	}
	// If somebody else has taken the release over since, it stays and only the ConfigMap is deleted.
	ours, configMap := r.identity().Ours(), r.configMap.Object
	b.start(r, &job{uninstalls: true}, func(ctx, _ context.Context) (string, error) {
		var err error
		if ours {
			r.repairs.mu.Lock()
			err = b.engine.Uninstall(ctx, r.helmRelease)
			r.repairs.mu.Unlock()
		}
		if err == nil {
			err = b.deleteConfigMap(ctx, configMap)
		}
		if err != nil && ctx.Err() == nil && !errors.Is(err, engine.ErrOutdated) {
			subject := delivery.Reference(configMap)
			b.config.Events.Event(subject, corev1.EventTypeWarning, v1alpha1.EventCollectFailed, err.Error())
		}
		return ReasonUninstallFailed, err
	})
}

func (b *Backend) deleteConfigMap(ctx context.Context, configMap component.Object) error {
	latest := b.configMaps.Get(configMap.Name)
	if latest == nil || latest.UID != configMap.UID {
		return nil
	}
	configMap.ResourceVersion = latest.ResourceVersion
	err := b.configMaps.Delete(ctx, configMap.Name, configMap)
	if apierrors.IsConflict(err) || err == nil && b.configMaps.Get(configMap.Name) != nil {
		return engine.ErrOutdated // It has changed, or a finalizer keeps it. Retry later.
	}
	return err
}
