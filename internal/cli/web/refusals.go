package web

import (
	"context"
	"sync"
	"time"

	"github.com/release-operator/release-operator/internal/cli/report"
)

// refusalsMaxAge limits how often events are listed, since the page asks again after every change in the fleet.
const refusalsMaxAge = 5 * time.Second

// ReadRefusals reads the events about refused writes.
type ReadRefusals func(context.Context) report.Refusals

// throttled returns a reader that shares one result for refusalsMaxAge.
func (read ReadRefusals) throttled() ReadRefusals {
	var mu sync.Mutex
	var last report.Refusals
	var readAt time.Time
	return func(ctx context.Context) report.Refusals {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(readAt) > refusalsMaxAge {
			last = read(context.WithoutCancel(ctx)) // Other requests share the result.
			readAt = time.Now()
		}
		return last
	}
}
