package helm

import (
	"context"
	"errors"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/release-operator/release-operator/internal/delivery/helm/engine"
)

const (
	maxFailureLength = 4096
	uninstallGoal    = ""

	firstRetry = 250 * time.Millisecond
	// Pulls are retried sooner: they are harmless, while a Helm action runs the chart's hooks again.
	longestPullRetry   = 30 * time.Second
	longestActionRetry = 5 * time.Minute
)

// job is the background work for one Helm release. A release has at most one at a time.
type job struct {
	// goal is the digest of the spec to deploy, or uninstallGoal.
	goal string
	// cancelPull cancels the chart's download. A Helm action that has started stops by its own checks.
	cancelPull context.CancelFunc
}

// retry is the back-off for jobs with the same goal.
type retry struct {
	goal     string
	attempts int
	at       time.Time
	// reported is true once Remove has returned the failure of the last attempt.
	reported bool
}

// Lead implements delivery.Leader. It returns once every job has ended, and calls to it must not overlap.
func (b *Backend) Lead(ctx context.Context) {
	b.updateAll(func() { b.leadership, b.leadingSince = ctx, time.Now() })
	<-ctx.Done()
	b.mu.Lock()
	b.leadership = nil
	b.mu.Unlock()
	b.jobs.Wait()
	b.updateAll(func() {
		for _, r := range b.releases {
			r.failure, r.retry = failure{}, retry{} // From now on, use what the next leader stores.
		}
	})
}

// mayStart reports whether a job with that goal may start now. If not, the release is reported again when it may. The
// caller holds mu.
func (b *Backend) mayStart(r *release, goal string) bool {
	switch {
	case r.job != nil:
		if r.job.goal != goal {
			r.job.cancelPull()
		}
		return false
	case b.leadership == nil || b.leadership.Err() != nil || b.problem() != nil:
		return false
	case r.retry.goal == goal && time.Now().Before(r.retry.at):
		b.refreshAt(r, r.retry.at)
		return false
	}
	return true
}

// start runs work in the background. work returns the reason to report if it fails. The caller holds mu.
func (b *Backend) start(r *release, next *job, work func(ctx, pull context.Context) (reason string, err error)) {
	ctx, name := b.leadership, r.component
	pull, cancelPull := context.WithCancel(ctx)
	r.job, r.uninstalling, next.cancelPull = next, next.goal == uninstallGoal, cancelPull
	b.jobs.Go(func() {
		defer cancelPull()
		reason, err := work(ctx, pull)
		var failed failure
		if err != nil && ctx.Err() == nil && !errors.Is(err, engine.ErrOutdated) {
			failed = failure{next.goal, reason, failureMessage(err)}
			logged := errors.Join(err, b.configMaps.saveFailure(ctx, name, failed))
			b.config.Logger.LogCtx(ctx, "level", "warning", "message", logged.Error(),
				"reason", reason, "helmRelease", r.helmRelease)
		}
		b.update(r.helmRelease, func(r *release) { r.finish(err == nil, failed) })
	})
}

// finish ends the job and sets the back-off. A cancelled job has not succeeded, but has no failure either.
func (r *release) finish(succeeded bool, failed failure) {
	goal := r.job.goal
	if r.uninstalling {
		r.wasDeployed, r.uninstallEnded = r.deployed() != nil, time.Now()
	}
	r.job, r.uninstalling = nil, false
	if succeeded || failed.Reason != "" {
		r.failure, r.retry.reported = failed, false
	}
	// Helm reports success even if it could not store the release.
	reached := succeeded && (goal == uninstallGoal || r.deployed() != nil)
	if reached || r.retry.goal != goal {
		r.retry = retry{goal: goal}
	}
	if !reached {
		longest := longestActionRetry
		if failed.Reason == ReasonChartPullFailed {
			longest = longestPullRetry
		}
		r.retry.at = time.Now().Add(wait.Jitter(min(firstRetry<<min(r.retry.attempts, 20), longest), 0.1))
		r.retry.attempts++
	}
}

// failureMessage returns the error's text as valid UTF-8, cut short to fit in an annotation.
func failureMessage(err error) string {
	text := err.Error()
	if len(text) > maxFailureLength {
		text = text[:maxFailureLength-len("...")] + "..."
	}
	return strings.ToValidUTF8(text, "")
}
