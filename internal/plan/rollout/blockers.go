package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/window"
)

// busyRetry is how long a cluster waits after its webhook has said that an upgrade is still running.
const busyRetry = time.Minute

// findBarrier returns why no hop may start now, the most pressing reason first.
func (s *Step) findBarrier() message.Problem {
	if s.deleting() {
		return message.New(v1alpha1.ReasonDeleting, "it is being deleted, and goes once no cluster is under way")
	}
	opens, err := window.NextOpening(s.spec, s.Now)
	if err != nil {
		return message.New(v1alpha1.ReasonInvalidTimeZone, err.Error())
	}
	var paused message.Problem
	if s.spec.Paused {
		paused = message.New(v1alpha1.ReasonPaused, "spec.paused is set")
	}
	return cmp.Or(s.halt(), paused, s.targetProblem(), s.awaitBindings(), s.closedUntil(opens))
}

// closedUntil returns a problem unless the next opening is now.
func (s *Step) closedUntil(opens time.Time) message.Problem {
	if opens.Equal(s.Now) {
		return message.Problem{}
	}
	s.wakeAt(opens)
	if window.Thaw(s.spec.Freezes, s.Now).After(s.Now) {
		return message.New(v1alpha1.ReasonFrozen, "a freeze lets no hop start until "+timeText(opens))
	}
	return message.New(v1alpha1.ReasonOutsideWindow, "the next window opens at "+timeText(opens))
}

// stopped reports whether the barrier is more than the time of day, which limits starts and nothing else.
func (s *Step) stopped() bool {
	return s.barrier.Exists() && s.barrier.Reason != v1alpha1.ReasonOutsideWindow && s.barrier.Reason != v1alpha1.ReasonFrozen
}

// halt returns why nothing more starts until someone acts, or clusters recover.
func (s *Step) halt() message.Problem {
	const advice = "; retry or skip the clusters that failed"
	for _, m := range s.members {
		if m.Stage == record.Failed && m.Reason == v1alpha1.ReasonReverted {
			return message.New(v1alpha1.ReasonReverted, message.WithDetail(nameOf(m.cluster), m.Message)+advice)
		}
	}
	for _, w := range s.waves {
		switch failed := countMembers(w.members, (*member).failed); {
		case failed <= w.maxFailures():
		case w.state == v1alpha1.WaveSoaking && w.count(record.Failed) <= w.maxFailures():
			return w.holdsBack // That is what a soak is for.
		default:
			first := w.members[slices.IndexFunc(w.members, (*member).failed)]
			return message.New(v1alpha1.ReasonTooManyFailures, message.WithDetail(fmt.Sprintf(
				"%d failed in wave %s, which allows %d%s, such as %s", failed, w.Name, w.maxFailures(), advice, nameOf(first.cluster)),
				cmp.Or(first.sick, first.Message)))
		}
	}
	return message.Problem{}
}

// awaitBindings returns a problem while the record is full, and works out how much room it has.
func (s *Step) awaitBindings() message.Problem {
	recorded := countMembers(s.members, (*member).needsRecording)
	s.room = min(maxUnderWay-countMembers(s.members, isUnderWay), maxRecorded-recorded)
	if recorded < maxRecorded {
		return message.Problem{}
	}
	return message.New(v1alpha1.ReasonRequestFailed, message.WithDetail(
		"it waits until its clusters' progress has been written to their bindings", s.CRDMissing(fleet.SourceBindings)))
}

// targetProblem returns why the rollout's release cannot take clusters.
func (s *Step) targetProblem() message.Problem {
	target := s.Release(s.spec.Release)
	switch {
	case target == nil:
		return message.New(v1alpha1.ReasonReleaseNotFound, "release "+s.spec.Release+" does not exist")
	case target.DeletionTimestamp != nil:
		return message.New(v1alpha1.ReasonReleaseNotReady, "release "+target.Name+" is being deleted")
	}
	for _, job := range []string{s.spec.Checks.Before, s.spec.Checks.After} {
		if job != "" && !slices.ContainsFunc(target.Spec.Jobs, func(j v1alpha1.ReleaseJob) bool { return j.Name == job }) {
			return message.New(v1alpha1.ReasonJobNotFound, fmt.Sprintf("release %s has no job %q", target.Name, job))
		}
		if job != "" && s.CRDMissing(fleet.SourceBatches) != "" {
			return message.New(v1alpha1.ReasonJobNotFound, "checks need the ReleaseBatch CRD, which is not installed")
		}
	}
	return s.stateOf(target.Name).problem
}

// findBlockers works out what keeps each cluster that is yet to be written from starting.
func (s *Step) findBlockers() {
	for _, m := range s.members {
		if m.unwritten() {
			m.blocker = s.blockerOf(m)
		}
	}
}

func (s *Step) blockerOf(m *member) message.Problem {
	mends := s.mends(m)
	return cmp.Or(claimOn(m, s.others, mends), s.clusterProblem(m, mends), m.route.Problem)
}

// clusterProblem returns why the cluster itself is in no state to be upgraded.
func (s *Step) clusterProblem(m *member, mends bool) message.Problem {
	s.wakeAt(m.status.ExcusedUntil)
	s.wakeAt(m.tenant.Record.NextChange) // Such as the end of its upgrade hold.
	switch sick := cmp.Or(m.status.Sick(s.Now), s.failingApp(m)); {
	case m.status.Terminating:
		return message.New(v1alpha1.ReasonClusterTerminating, "it is being deleted")
	case m.status.Paused:
		return message.New(v1alpha1.ReasonClusterPaused, "it is paused")
	case mends:
	case sick != "":
		return message.New(v1alpha1.ReasonClusterUnhealthy, sick)
	case m.status.Upgrading(), m.status.Unhealthy != "":
		return message.New(v1alpha1.ReasonClusterBusy, cmp.Or(m.status.Busy, "it waits for new machines: "+m.status.Unhealthy))
	case m.underWay != "" && !m.Hopped && !m.hasAppsOf(m.Cluster): // Otherwise the rollout has seen the last upgrade end.
		return message.New(v1alpha1.ReasonClusterBusy, m.underWay)
	case m.cluster.HasSchedule():
		return message.New(v1alpha1.ReasonClusterBusy, "an upgrade to "+m.cluster.Scheduled+" is scheduled")
	case m.Reason == v1alpha1.ReasonClusterBusy && !s.hasLasted(m.Since, busyRetry):
		return message.New(m.Reason, cmp.Or(m.Message, "it refused the change because an upgrade is still running"))
	}
	return message.Problem{}
}

// endsByItself reports whether a blocker is of a kind that goes without anyone's help.
func endsByItself(blocker message.Problem) bool {
	return blocker.Reason == v1alpha1.ReasonClusterBusy || blocker.Reason == v1alpha1.ReasonOtherRollout ||
		blocker.Reason == v1alpha1.ReasonClusterTerminating
}

// blockedClusters names the first of the members that are blocked or unhealthy, or is zero if none is.
func blockedClusters(intro string, members []*member) message.Problem {
	blocked := slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return !isBlocked(m) && m.sick == "" })
	if len(blocked) == 0 {
		return message.Problem{}
	}
	return message.New(v1alpha1.ReasonClustersBlocked, intro+": "+firstFew(blocked, func(m *member) string {
		return cmp.Or(m.blocker.Message, m.sick)
	}))
}

// firstFew names the first members, each with what there is to say about it, and counts the rest.
func firstFew(members []*member, about func(*member) string) string {
	total := countMembers(members, func(*member) bool { return true })
	return message.FirstFewOf(total, members, "; ", func(m *member) string { return nameOf(m.cluster) + ": " + about(m) })
}
