package engine

import (
	"context"
	"errors"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/kube"
)

// Uninstall deletes the Helm release and waits until its objects are gone. It can be repeated after a failure at any
// point, because the history is deleted last.
func (e *Engine) Uninstall(ctx context.Context, name string) error {
	return e.withSlot(ctx, name, func(r *run) error {
		revisions, err := r.history()
		if err != nil {
			return err
		}
		if lastInstalled(revisions) != nil {
			uninstall := action.NewUninstall(r.helm)
			uninstall.KeepHistory, uninstall.WaitStrategy, uninstall.Timeout = true, kube.HookOnlyStrategy, r.config.Timeout
			if _, err := uninstall.Run(name); err != nil {
				return errors.Join(err, r.kube.deleteErr)
			}
		}
		// Helm deletes only the objects of the last revision, even a failed one, and skips those that it cannot read.
		created, err := r.objectsOf(revisions...)
		if err != nil {
			return err
		}
		leftovers, err := r.deleteOwned(created)
		if err != nil {
			return err
		}
		if err := r.awaitGone(leftovers); err != nil {
			return err
		}
		return r.purge(revisions...)
	})
}
