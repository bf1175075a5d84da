package engine

import (
	"context"
	"errors"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/kube"
)

// Uninstall returns when the Helm release and its objects are gone. It can be
// repeated after a failure at any point, because the history goes last.
func (e *Engine) Uninstall(ctx context.Context, name string) error {
	return e.inSlot(ctx, name, func(r *run) error {
		revisions, err := r.history()
		if err != nil {
			return err
		}
		if lastInstalled(revisions) != nil {
			uninstall := action.NewUninstall(r.helm)
			uninstall.KeepHistory, uninstall.WaitStrategy, uninstall.Timeout = true, kube.HookOnlyStrategy, r.config.Timeout
			if _, err := uninstall.Run(name); err != nil {
				return errors.Join(err, r.kube.refusal)
			}
		}
		// Helm goes by the last revision alone, even a failed one, and skips what it cannot read.
		made, err := r.objectsOf(revisions...)
		if err != nil {
			return err
		}
		leftovers, err := r.deleteOwned(made)
		if err != nil {
			return err
		}
		if err := r.awaitGone(leftovers); err != nil {
			return err
		}
		return r.purge(revisions...)
	})
}
