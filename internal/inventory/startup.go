package inventory

import (
	"context"
	"time"
)

const (
	// syncTimeout is how long startup waits for a source that neither answers nor fails.
	syncTimeout = 10 * time.Second
	// longestSync is how long it waits while the pages of a long list keep arriving.
	longestSync = 2 * time.Minute
)

// awaitSync returns once each channel is closed, or a whole syncTimeout has passed in which pages did not grow.
func awaitSync(ctx context.Context, settled []<-chan struct{}, pages func() int64) {
	ctx, cancel := context.WithTimeout(ctx, longestSync)
	defer cancel()
	ticker := time.NewTicker(syncTimeout)
	defer ticker.Stop()
	for seen := pages(); len(settled) > 0; {
		select {
		case <-settled[0]:
			settled = settled[1:]
		case <-ticker.C:
			now := pages()
			if now == seen {
				return
			}
			seen = now
		case <-ctx.Done():
			return
		}
	}
}
