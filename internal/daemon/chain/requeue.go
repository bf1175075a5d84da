package chain

import (
	"context"
	"time"
)

const conflictDelay = 200 * time.Millisecond

type requeueKey struct{}

type requeue struct{ after time.Duration }

// RequeueAfter asks for another reconciliation. The earliest request wins.
func RequeueAfter(ctx context.Context, delay time.Duration) {
	again, ok := ctx.Value(requeueKey{}).(*requeue)
	if delay = max(delay, time.Millisecond); ok && (again.after == 0 || delay < again.after) {
		again.after = delay
	}
}

// RequeueAt is RequeueAfter for a point in time. The zero time asks for nothing.
func RequeueAt(ctx context.Context, at, now time.Time) {
	if !at.IsZero() {
		RequeueAfter(ctx, at.Sub(now))
	}
}
