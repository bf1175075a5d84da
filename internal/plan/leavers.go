package plan

import (
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// leaverHold returns the hold of a cluster that has left the release, and whether it still has one. It holds for the
// upgrade hold, then for as long as it says that it is upgrading, and then until its new release is ready.
func (v View) leaverHold(r *release, id tenantID, left time.Time) (Hold, bool) {
	objects := v.clustersByTenant[id]
	isOn := func(c *Cluster) bool { return c.Matches(c.on, r.id) }
	if len(objects) == 0 || slices.ContainsFunc(objects, isOn) || isDetached(objects) {
		return Hold{}, false
	}
	hold := Hold{Ref: firstOf(objects).Ref, Reason: v1alpha1.HolderUpgradeHold}
	switch until := left.Add(v.policy.UpgradeHold); {
	case left.IsZero():
	case v.Now.Before(until):
		hold.Until = until
	case slices.ContainsFunc(objects, func(c *Cluster) bool { return c.Upgrading }):
		hold.Reason = v1alpha1.HolderUpgrading
	default:
		hold.Reason, hold.Cause = v1alpha1.HolderTargetNotReady, v.targetProblem(objects)
		return hold, hold.Cause != ""
	}
	return hold, true
}

// unscheduledHold returns the hold of a cluster whose scheduled upgrade to the release is no longer announced, and
// whether it still has one. The scheduler removes its annotation some time before the cluster's label moves.
func (v View) unscheduledHold(r *release, id tenantID, left time.Time) (Hold, bool) {
	objects := v.clustersByTenant[id]
	if len(objects) == 0 || slices.ContainsFunc(objects, func(c *Cluster) bool {
		return c.Matches(c.target, r.id) || c.Matches(c.on, r.id) || c.hasPassed(r.id)
	}) {
		return Hold{}, false
	}
	hold := Hold{Ref: firstOf(objects).Ref, Reason: v1alpha1.HolderScheduledUpgrade}
	if !left.IsZero() {
		hold.Until = left.Add(v.policy.UpgradeHold)
	}
	return hold, left.IsZero() || v.Now.Before(hold.Until)
}

// nextHoldEnd returns when the next of a release's timed holds ends, or the zero time.
func (v View) nextHoldEnd(r *release) time.Time {
	for _, left := range r.departures {
		if until := left.Add(v.policy.UpgradeHold); until.After(v.Now) {
			return until
		}
	}
	return time.Time{}
}

// targetProblem returns why a cluster, given by its objects, has no ready release to run on, or "".
func (v View) targetProblem(objects []*Cluster) string {
	if !slices.ContainsFunc(objects, isLabelled) {
		return "it has no release label; give it one, or annotate it " + v1alpha1.AnnotationDetached + "=true"
	}
	for _, cluster := range sortClusters(slices.Clone(objects)) {
		if !isLabelled(cluster) {
			continue
		}
		targets := v.ReleasesOf(cluster)
		if len(targets) == 0 {
			return "it names release " + cluster.Release + ", which does not exist"
		}
		for _, target := range targets {
			if !v.isUp(v.releases[target]) {
				return "it names release " + target + ", which is not ready"
			}
		}
	}
	return ""
}

// isUp reports whether all of a release's components are ready and its gates have passed. Unlike readiness, it does
// not depend on any release's use, so the rules of use can call it.
func (v View) isUp(r *release) bool {
	unready := func(ref *componentRef) bool { return v.deliveryProblem != "" || !v.serves(ref) }
	return !r.forced() && !slices.ContainsFunc(r.refs, unready) &&
		!v.gateProblem(r, v1alpha1.GatePreDeploy).Exists() && !v.gateProblem(r, v1alpha1.GatePostDeploy).Exists()
}

// waitsForTargets returns one of a release's holds if the release would be dormant but for clusters that have left
// it for a release that is not ready. Such a release keeps and repairs what runs, and installs nothing.
func (v View) waitsForTargets(r *release) (first Hold, waits bool) {
	if len(r.departures) == 0 || Offered(r.Release) || r.paused() || r.forced() {
		return Hold{}, false
	}
	for hold := range v.holds(r) {
		if hold.Reason != v1alpha1.HolderTargetNotReady {
			return Hold{}, false
		}
		if !waits || compareRefs(hold.Ref, first.Ref) < 0 {
			first, waits = hold, true
		}
	}
	return first, waits
}

// runsComponents reports whether the release has its components installed, and not only kept.
func (v View) runsComponents(r *release) bool {
	_, waits := v.waitsForTargets(r)
	return !waits && v.standing(r) == Live
}

func isLabelled(c *Cluster) bool { return c.Release != "" }

func isDetached(objects []*Cluster) bool {
	return slices.ContainsFunc(objects, func(c *Cluster) bool { return c.Detached }) &&
		!slices.ContainsFunc(objects, isLabelled)
}

// firstOf returns the object that stands for a cluster.
func firstOf(objects []*Cluster) *Cluster {
	return slices.MinFunc(objects, func(a, b *Cluster) int { return compareRefs(a.Ref, b.Ref) })
}
