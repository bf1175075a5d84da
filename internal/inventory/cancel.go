package inventory

import (
	"context"
	"time"

	"github.com/release-operator/release-operator/internal/plan"
)

// cancelPoll is how often CancelWhen looks at the cache. Only the few removals that are under way use it.
const cancelPoll = 10 * time.Millisecond

// CancelWhen returns a context that is cancelled as soon as the cache shows a reason to stop, which becomes its cause.
// The API server drops a cancelled request that still waits in its queues.
func (c *Cache) CancelWhen(ctx context.Context, reason func(plan.View) error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		ticker := time.NewTicker(cancelPoll)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			c.Read(func(view plan.View) {
				if err := reason(view); err != nil {
					cancel(err)
				}
			})
		}
	}()
	return ctx, func() { cancel(nil) }
}
