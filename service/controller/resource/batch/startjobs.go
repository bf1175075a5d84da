package batch

import (
	"context"

	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/jobs"
)

// StartJobs is the only place where a run starts.
type StartJobs struct{ noCleanup }

// Name labels the handler's metrics.
func (StartJobs) Name() string { return "launch" }

// EnsureCreated ends the Jobs of runs that are over, adopts restored ones, and fills the free places.
func (StartJobs) EnsureCreated(ctx context.Context, scope *jobs.Scope) error {
	return chain.FirstError(
		each(ctx, scope.ToEnd(), scope.End),
		each(ctx, scope.ToAdopt(), scope.Adopt),
		each(ctx, scope.ToStart(), scope.Start),
	)
}
