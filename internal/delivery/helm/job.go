package helm

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/release-operator/release-operator/internal/delivery/helm/engine"
	"github.com/release-operator/release-operator/internal/plan/message"
)

const (
	maxFailureLength = 4096

	firstRetry = 250 * time.Millisecond
	// A pull harms nothing, while an action runs the chart's hooks again.
	longestPullRetry   = 30 * time.Second
	longestActionRetry = 5 * time.Minute
)

// job is the work in the background for one Helm release. There is one at a time.
type job struct {
	// goal is the digest of the source to deploy, or "" for an uninstall.
	goal       string
	uninstalls bool
	// abandon ends a pull. Once Helm acts, it is left to finish.
	abandon context.CancelFunc
}

// retry is the back-off of the jobs with one goal.
type retry struct {
	goal     string
	attempts int
	at       time.Time
}

// Lead implements delivery.Leader. Jobs run only while it does.
func (b *Backend) Lead(ctx context.Context) {
	b.tellOfAll(func() { b.term, b.leadingSince = ctx, time.Now() })
	<-ctx.Done()
	b.mu.Lock()
	if b.term == ctx { // A lost lease is not waited for, so the next term may have begun.
		b.term = nil
	}
	b.mu.Unlock()
	b.jobs.Wait()
	b.tellOfAll(func() {
		for _, r := range b.releases {
			r.failure, r.retry = failure{}, retry{} // The next leader's word counts.
		}
	})
}

// mayStart reports whether a job with that goal may start now. If not, the
// release is told of again when it may. The caller holds the lock.
func (b *Backend) mayStart(r *release, goal string) bool {
	switch {
	case r.job != nil:
		if r.job.goal != goal {
			r.job.abandon()
		}
		return false
	case b.term == nil || b.term.Err() != nil || b.problem() != nil:
		return false
	case r.retry.goal == goal && time.Now().Before(r.retry.at):
		b.wakeAt(r, r.retry.at)
		return false
	}
	return true
}

// start runs work in the background. It gives the reason to report should it fail. The caller holds the lock.
func (b *Backend) start(r *release, next *job, work func(term, pull context.Context) (reason string, err error)) {
	term, component := b.term, r.component
	pull, abandon := context.WithCancel(term)
	r.job, next.abandon = next, abandon
	b.jobs.Go(func() {
		defer abandon()
		reason, err := work(term, pull)
		var failed failure
		if err != nil && term.Err() == nil && !errors.Is(err, engine.ErrOutdated) {
			failed = failure{next.goal, reason, message.Truncate(err.Error(), maxFailureLength)}
			logged := errors.Join(err, b.records.noteFailure(term, component, failed))
			b.config.Logger.LogCtx(term, "level", "warning", "message", logged.Error(), "reason", reason, "helmRelease", r.helmRelease)
		}
		b.update(r.helmRelease, func(r *release) { r.finish(err == nil, failed) })
	})
}

// finish ends the job. One that was cut short has neither succeeded nor a failure.
func (r *release) finish(succeeded bool, failed failure) {
	goal := r.job.goal
	r.ran = r.ran && !r.job.uninstalls
	r.job, r.removing = nil, r.removing && r.record != nil
	if succeeded || failed.Reason != "" {
		r.failure = failed
	}
	// Helm reports success even if it could not store the release.
	reached := succeeded && (goal == "" || r.deployed() != nil)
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
