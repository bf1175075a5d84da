package apps

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/apps"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
	planapps "github.com/release-operator/release-operator/internal/plan/apps"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/installed"
)

// These are relative to Deploy.Interval.
const (
	// retriesInInterval is how much more often a cluster is read while something in it is waited for.
	retriesInInterval = 3
	// restIntervals is how much more rarely it is read while no rollout depends on it.
	restIntervals = 20
	// mostDoublings bounds the back-off from a cluster that cannot be read.
	mostDoublings = 3
)

// Deploy visits the cluster, to install, adopt, upgrade and uninstall its apps, and to see whether they work.
type Deploy struct {
	Cache  *inventory.Cache
	Writer Writer
	// Interval is how often the health of a cluster in a rollout is read.
	Interval time.Duration
}

// EnsureCreated makes a visit if one is due, and tells the cache what that has found.
func (h Deploy) EnsureCreated(ctx context.Context, scope *Scope) error {
	changes := slices.DeleteFunc(slices.Clone(scope.Changes), func(change planapps.Change) bool { return !change.NeedsVisit() })
	now := h.Cache.Now()
	if len(changes)+len(scope.Own) == 0 && scope.Inspection.Reason == "" {
		return nil
	}
	if scope.checked.IsZero() {
		scope.checked = h.spread(scope, now)
	}
	if due := h.due(scope, changes); now.Before(due) {
		chain.RequeueAt(ctx, due, now)
		return nil
	}
	visit := h.plan(scope, changes, now)
	found, err := h.Writer.Visit(ctx, visit)
	scope.complete = err == nil && found.Reason == ""
	report := scope.note(visit, found, now)
	h.Cache.Update(func(facts *plan.Fleet) fleet.Touched { return facts.SetInspection(scope.Key, report) })
	chain.RequeueAfter(ctx, h.Interval/retriesInInterval)
	if err != nil {
		return fmt.Errorf("the apps of cluster %s: %w", scope.Key, err)
	}
	return nil
}

// EnsureDeleted is for a cluster that must not be visited.
func (Deploy) EnsureDeleted(context.Context, *Scope) error { return nil }

// spread returns a time in the past at which the cluster counts as checked, so that a start does not visit all at once.
func (h Deploy) spread(scope *Scope, now time.Time) time.Time {
	const steps = 1000
	step := crc32.ChecksumIEEE([]byte(scope.Key.String())) % steps
	return now.Add(-h.checkInterval(scope) / steps * time.Duration(step))
}

func (h Deploy) checkInterval(scope *Scope) time.Duration {
	switch {
	case hasFailure(scope.last) || hasFailure(scope.Inspection):
		return h.Interval / retriesInInterval
	case scope.InRollout:
		return h.Interval
	}
	return restIntervals * h.Interval
}

func hasFailure(inspection v1alpha1.Inspection) bool {
	return inspection.Reason != "" ||
		slices.ContainsFunc(inspection.Apps, func(app v1alpha1.AppInspection) bool { return app.Reason == v1alpha1.ReasonWorkloadFailed })
}

// due returns when the next visit is, which is at once for a change that has not been tried.
func (h Deploy) due(scope *Scope, changes []planapps.Change) time.Time {
	retry := h.Interval / retriesInInterval
	switch untried := func(change planapps.Change) bool { return !slices.ContainsFunc(scope.tried, change.Same) }; {
	case scope.failures > 0:
		return scope.visited.Add(retry << min(scope.failures-1, mostDoublings))
	case slices.ContainsFunc(changes, untried):
		return time.Time{}
	case len(changes) > 0:
		return scope.visited.Add(retry)
	case slices.ContainsFunc(scope.Inspection.Apps, func(app v1alpha1.AppInspection) bool { return app.Images != nil }):
		return fleet.Earlier(scope.checked.Add(h.checkInterval(scope)), scope.visited.Add(2*h.Interval))
	}
	return scope.checked.Add(h.checkInterval(scope))
}

func (h Deploy) plan(scope *Scope, changes []planapps.Change, now time.Time) apps.Visit {
	visit := apps.Visit{Cluster: scope.cluster(), Changes: changes, Known: scope.Inspection}
	check := len(changes) == 0 || hasFailure(scope.last) || hasFailure(scope.Inspection) || !now.Before(scope.checked.Add(h.checkInterval(scope)))
	for _, object := range scope.Own {
		if check && object.State == installed.Ready {
			visit.Check = append(visit.Check, object)
		}
		if !scope.complete || planapps.Found(scope.Inspection, object.Own.App).Images != nil {
			visit.Reread = append(visit.Reread, object)
		}
	}
	if check {
		scope.checked = now
	}
	return visit
}

// note remembers a visit, and returns what to report. One read that fails, or one moment in which pods are missing, must
// not restart a soak.
func (s *Scope) note(visit apps.Visit, found v1alpha1.Inspection, now time.Time) (report v1alpha1.Inspection) {
	before := s.last
	s.visited, s.last = now, found
	s.tried = slices.DeleteFunc(visit.Changes, func(change planapps.Change) bool { return planapps.Found(found, change.App).Reason == "" })
	if found.Reason != "" {
		if s.failures++; s.failures == 1 && len(s.Own) > 0 {
			return s.Inspection
		}
		return v1alpha1.Inspection{Reason: found.Reason, Message: found.Message, Apps: s.Inspection.Apps}
	}
	s.failures = 0
	for _, app := range found.Apps {
		known := planapps.Found(before, app.Name).Reason == app.Reason || planapps.Found(s.Inspection, app.Name).Reason == app.Reason
		if app.Reason == v1alpha1.ReasonWorkloadFailed && !known {
			app.Reason, app.Message = "", ""
		}
		if app.Reason != "" || app.Images != nil {
			report.Apps = append(report.Apps, app)
		}
	}
	return report
}
