// Package prepare makes the Jobs of a batch's next runs, suspended.
package prepare

import (
	"context"

	"github.com/release-operator/release-operator/internal/jobs"
)

// Handler starts nothing, so a Job that the API server refuses has not run, and is tried again.
type Handler struct{}

// Name labels the handler's metrics.
func (Handler) Name() string { return "prepare" }

// EnsureCreated makes the Jobs.
func (Handler) EnsureCreated(ctx context.Context, pass *jobs.Pass) error {
	jobs.Each(ctx, pass, pass.ToPrepare(), pass.Prepare)
	return nil
}

// EnsureDeleted leaves the Jobs to the garbage collector.
func (Handler) EnsureDeleted(context.Context, *jobs.Pass) error { return nil }
