package access

import (
	"context"
	"time"

	"github.com/giantswarm/micrologger"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
)

const retryInterval = 15 * time.Second

// LogMissing logs each missing permission once, as soon as the API server
// answers. It stops nothing: the operator does what it may, and holds the rest.
func LogMissing(ctx context.Context, logger micrologger.Logger, reviews Reviews, needed Rules) {
	_ = wait.PollUntilContextCancel(ctx, retryInterval, true, func(ctx context.Context) (bool, error) {
		missing, err := Missing(ctx, reviews, needed)
		if apierrors.IsForbidden(err) {
			logger.LogCtx(ctx, "level", "warning", "message", "cannot check the operator's permissions: "+err.Error())
			return true, nil
		}
		for _, permission := range missing {
			logger.LogCtx(ctx, "level", "warning", "message", "missing permission: "+permission)
		}
		return err == nil, nil
	})
}
