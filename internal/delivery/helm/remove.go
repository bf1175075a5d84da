package helm

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/engine"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Remove implements delivery.Backend. It stores the order on the record, which
// goes last, so that the instance stays until its objects are gone and a crash forgets nothing.
func (b *Backend) Remove(ctx context.Context, observed component.Observed) error {
	current, exists := b.identify(observed.Name)
	changed := apierrors.NewConflict(corev1.Resource(recordQuery.Resource), observed.Name, errors.New("it has changed"))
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
	if err := b.records.orderUninstall(ctx, observed.Object); apierrors.IsNotFound(err) {
		return changed // The Helm release may be there still.
	} else if err != nil {
		return err
	}
	b.update(current.HelmRelease, func(r *release) {
		r.removing = r.removing || r.record != nil && r.record.Object.UID == observed.Object.UID
	})
	return nil
}

// resumeUninstall starts the uninstall that a record orders. The caller holds the lock.
func (b *Backend) resumeUninstall(r *release) {
	if r.record == nil || r.record.Paused || !r.uninstalling() || !b.mayStart(r, "") {
		return
	}
	// What somebody else has taken over in the meantime stays, and only the record goes.
	ours, record := r.identity().Ours(), r.record.Object
	b.start(r, &job{uninstalls: true}, func(term, _ context.Context) (string, error) {
		var err error
		if ours {
			err = b.uninstall(term, r)
		}
		if err == nil {
			err = b.deleteRecord(term, record)
		}
		if err != nil && term.Err() == nil && !errors.Is(err, engine.ErrOutdated) {
			b.event(record, corev1.EventTypeWarning, v1alpha1.EventCollectFailed, err.Error())
		}
		return ReasonUninstallFailed, err
	})
}

func (b *Backend) uninstall(ctx context.Context, r *release) error {
	r.repairs.mu.Lock()
	defer r.repairs.mu.Unlock()
	return b.engine.Uninstall(ctx, r.helmRelease)
}

func (b *Backend) deleteRecord(ctx context.Context, record component.Object) error {
	latest := b.records.Get(record.Name)
	if latest == nil || latest.UID != record.UID {
		return nil
	}
	record.ResourceVersion = latest.ResourceVersion
	err := b.records.Delete(ctx, record.Name, record)
	if apierrors.IsConflict(err) || err == nil && b.records.Get(record.Name) != nil {
		return engine.ErrOutdated // It has changed, or a finalizer keeps it: look again later.
	}
	return err
}
