package release

import (
	"context"
	"time"

	"github.com/release-operator/release-operator/internal/daemon/chain"
)

const (
	shortestPostponement = 300 * time.Millisecond
	longestPostponement  = 30 * time.Second
)

// postpone puts off a write that only reports progress, while components change
// so fast that it would be out of date at once. In a cold start such writes
// would outnumber the useful ones, and slow them down.
func (h *Status) postpone(ctx context.Context, name string) bool {
	if !h.Busy() {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	now := h.Cache.Now()
	since, found := h.postponed[name]
	if !found {
		if h.postponed == nil {
			h.postponed = map[string]time.Time{}
		}
		since, h.postponed[name] = now, now
	}
	waited := now.Sub(since)
	if waited >= longestPostponement {
		return false
	}
	chain.RequeueAfter(ctx, max(shortestPostponement, waited/2))
	return true
}
