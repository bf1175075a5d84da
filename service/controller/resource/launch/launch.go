// Package launch makes a batch's Jobs do as its record says.
package launch

import (
	"context"

	"github.com/release-operator/release-operator/internal/jobs"
)

// Handler is the only place where a run starts.
type Handler struct{}

// Name labels the handler's metrics.
func (Handler) Name() string { return "launch" }

// EnsureCreated ends the Jobs of runs that are over, adopts restored ones, and fills the free places.
func (Handler) EnsureCreated(ctx context.Context, pass *jobs.Pass) error {
	jobs.Each(ctx, pass, pass.ToEnd(), pass.End)
	jobs.Each(ctx, pass, pass.ToAdopt(), pass.Adopt)
	jobs.Each(ctx, pass, pass.ToStart(), pass.Start)
	return nil
}

// EnsureDeleted leaves the Jobs to the garbage collector.
func (Handler) EnsureDeleted(context.Context, *jobs.Pass) error { return nil }
