package rollout

import (
	"cmp"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

// maxMessageBytes bounds what the record keeps of one cluster's message.
const maxMessageBytes = 400

// followAll brings each member up to date, unless the rollout has ended.
func (s *Step) followAll() {
	if s.Record.Ended != 0 {
		return
	}
	for _, m := range s.members {
		s.follow(m)
		m.sick = s.sickness(m)
		s.noticeTakeover(m)
	}
}

// follow moves a cluster that has had its turn on to its next stage, as far as the facts allow.
func (s *Step) follow(m *member) {
	if !m.skipped {
		s.noticeRetry(m)
		s.noticeRevert(m)
		s.noticeArrival(m)
	}
	s.noticeEarlyLeave(m)
	if m.Stage == "" || m.Stage == record.Done || m.Stage == record.Failed {
		return
	}
	s.applyOutcome(m)
	s.noticeMove(m)
	switch m.Stage {
	case record.CheckingBefore, record.CheckingAfter:
		s.followCheck(m)
	case record.UpgradingApps:
		s.followApps(m)
	case record.Upgrading:
		s.followUpgrade(m)
	default:
	}
	s.noticeFailedApp(m)
	if m.canTimeOut() && s.hasLasted(m.Since, s.timeout()) {
		s.fail(m, v1alpha1.ReasonTimedOut, s.timedOut(m))
	}
}

// canTimeOut reports whether the cluster is known to be stuck on something. Nobody is late while the change is somebody
// else's to make. A start only times out in its task, once that has read that no write has landed.
func (m *member) canTimeOut() bool {
	return m.Stage.UnderWay() && m.Stage != record.AwaitingChange && m.Stage != record.Starting &&
		m.LooksDoneSince == 0 && m.note != ""
}

func (s *Step) timedOut(m *member) string {
	return message.WithDetail("not done after "+message.Duration(s.timeout()), m.note)
}

func (s *Step) isBelowTarget(m *member) bool { return s.relate(m, s.spec.Release).below }

// hasMoved reports whether the change of a hop from that release has been made.
func (s *Step) hasMoved(m *member, from string) bool {
	target := s.relate(m, s.spec.Release)
	return s.relate(m, from).above || target.above || target.on && !m.behind
}

// sickness returns why a cluster that has reached the release, or waits between two hops or steps, counts as unhealthy, or "".
func (s *Step) sickness(m *member) string {
	m.halfway = s.brokeHalfway(m)
	if m.status.Terminating || m.Stage != record.Done && (m.Stage != record.Joined || !m.Hopped) && !m.halfway {
		return ""
	}
	s.wakeAt(m.status.ExcusedUntil)
	return cmp.Or(m.status.Sick(s.Now), m.mislabelled, m.appFailure())
}

// noticeRetry takes up a cluster that failed before the last retry.
func (s *Step) noticeRetry(m *member) {
	if m.Stage != record.Failed || m.Retries >= s.Record.Retries {
		return
	}
	m.Retried = true
	if s.onlySharesWaveName(m) {
		m.Wave = ""
	}
	s.enter(m, record.Joined)
	if s.relate(m, m.From).below {
		m.From = s.releaseOf(m.cluster) // It was reverted by more than one hop, and goes on from there.
	}
}

// noticeArrival follows a cluster that somebody else is upgrading to the release.
func (s *Step) noticeArrival(m *member) {
	if m.arriving && m.Stage == record.Done && m.AlreadyThere && m.known.Stage == "" && !s.deleting() {
		other, _ := upgrade.InRollout(s.View, m.cluster)
		m.To, m.Revision, m.StatusBefore = s.spec.Release, m.tenant.Record.Spec.Revision, record.At(other.StatusBefore.Time)
		s.enter(m, record.Upgrading)
	}
}

// noticeRevert takes a cluster back into its last hop if it is on a lower release than it had reached. A task then
// finds out who reverted it.
func (s *Step) noticeRevert(m *member) {
	switch {
	case m.Stage == record.Done && s.isBelowTarget(m):
		m.To = s.spec.Release
	case m.Stage == record.CheckingAfter && s.isBelowTarget(m):
	case m.Hopped && (m.Stage == record.Joined || m.Stage == record.AwaitingChange) && s.relate(m, m.From).below:
		m.To = m.From
	default:
		return
	}
	m.From = s.releaseOf(m.cluster)
	s.enter(m, record.Upgrading)
}

// releaseOf returns the release that a cluster is on, or its label if that does not match exactly one.
func (s *Step) releaseOf(cluster *fleet.Cluster) string {
	if releases := s.ReleasesOf(cluster); len(releases) == 1 {
		return releases[0]
	}
	return cluster.Release
}

func (s *Step) timeout() time.Duration { return durationOr(s.spec.Timeout, defaultTimeout) }

// applyOutcome takes in what the last task found or did.
func (s *Step) applyOutcome(m *member) {
	outcome, found := s.inputs.Outcomes[m.tenant.ID]
	if !found || outcome.Since != m.Since || !m.Stage.UnderWay() {
		return
	}
	switch outcome.Result {
	case move.Written:
		if m.Stage != record.Upgrading {
			s.enter(m, record.Upgrading)
		}
	case move.NotOurs:
		if m.Stage == record.Starting {
			s.enter(m, record.AwaitingChange)
			m.Reason, m.Message = v1alpha1.ReasonOwnershipConflict, message.Truncate(outcome.Message, maxMessageBytes)
		}
	case move.NotWritten:
		s.enter(m, record.Joined)
	case move.Busy:
		s.enter(m, record.Joined)
		m.Reason, m.Message = v1alpha1.ReasonClusterBusy, message.Truncate(outcome.Message, maxMessageBytes)
	case move.Failed:
		s.fail(m, outcome.Reason, outcome.Message)
	case move.TryAgain:
		m.note = outcome.Message
	}
}

// noticeMove follows a cluster whose label has gone up, whoever wrote that and whether or not it was seen in progress.
func (s *Step) noticeMove(m *member) {
	switch {
	case m.Stage == record.Failed || m.Stage == record.CheckingAfter:
	case m.Stage == record.Upgrading && !s.relate(m, m.To).above && s.hasMoved(m, m.From):
	case s.hasMoved(m, m.From):
		// One that is retried keeps the apps that another rollout has mended it with.
		mended := m.Stage == record.Joined && m.deploysApps && m.given != nil && m.given.Name == m.To
		if m.Stage == record.UpgradingApps && m.From == m.To && !s.relate(m, m.To).above {
			m.StatusBefore = 0 // The cluster itself is not changed, so its status need not be.
		}
		s.enter(m, record.Upgrading)
		if reached := s.releaseOf(m.cluster); reached != m.To || mended {
			m.To, m.Revision = reached, m.tenant.Record.Spec.Revision
		}
	case m.From != m.To:
		// Status from before the label moved is no evidence.
		m.StatusBefore = max(m.StatusBefore, record.At(m.status.Changed))
	}
}

// followUpgrade ends a hop once the cluster has looked done for the settle time.
func (s *Step) followUpgrade(m *member) {
	m.note = s.notDone(m)
	switch {
	case m.note != "":
		m.LooksDoneSince = 0
		return
	case m.LooksDoneSince == 0 || s.recoveredSince(m, m.LooksDoneSince):
		m.LooksDoneSince = s.now()
	}
	settle := durationOr(s.spec.Settle, defaultSettle)
	if !s.hasLasted(m.LooksDoneSince, settle) {
		m.note = "it looks done, and settles until " + timeText(m.LooksDoneSince.Time().Add(settle))
		return
	}
	m.Hopped, m.Retried = true, false
	switch {
	case s.isBelowTarget(m) || s.relate(m, s.spec.Release).on && m.behind:
		s.enter(m, record.Joined)
		m.From, m.To, m.StatusBefore = m.To, "", record.At(m.status.Changed)
	case s.spec.Checks.After != "" && !s.deleting():
		s.enter(m, record.CheckingAfter)
	default:
		s.complete(m)
	}
}

func (s *Step) notDone(m *member) string {
	if !s.relate(m, m.To).on {
		return "its release label does not name " + m.To + " yet"
	}
	if m.From == "" && m.StatusBefore == 0 { // Nobody saw its status before the change, so the upgrade hold must do.
		s.wakeAt(m.tenant.Record.NextChange)
		if why := upgrade.UnderWay(s.View, m.cluster); why != "" {
			return why
		}
	}
	given := cmp.Or(s.ContentOf(m.Revision), s.Pinned(m.To))
	if m.changesApps(given) {
		return "its apps have yet to follow revision " + given.Revision
	}
	return upgrade.NotDone(s.View, m.cluster, given, m.StatusBefore.Time())
}

// recoveredSince reports whether the cluster has become healthy again since then, which shows a loss of health that
// was too short to be seen, or came while the operator was down. A time in the future is from a wrong clock.
func (s *Step) recoveredSince(m *member, since record.Time) bool {
	recovered := record.At(m.status.Recovered)
	return recovered > since && recovered <= s.now()
}

func (s *Step) enter(m *member, stage record.Stage) {
	// Since tells one attempt from the next, so it must differ even on a clock that has not moved on.
	m.Stage, m.Since, m.LooksDoneSince = stage, max(s.now(), m.Since+1), 0
	m.Reason, m.Message, m.note = "", "", ""
}

func (s *Step) fail(m *member, reason, text string) {
	s.enter(m, record.Failed)
	m.Reason, m.Message, m.Retries = reason, message.Truncate(text, maxMessageBytes), s.Record.Retries
}

func (s *Step) complete(m *member) {
	s.enter(m, record.Done)
	m.To, m.StatusBefore = "", 0
}
