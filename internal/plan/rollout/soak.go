package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

// The guarantee: no cluster starts until every earlier wave has a living, healthy cluster that was upgraded to this very
// revision and has run it for the soak. judge works that out for one wave, anew in each decision.

// judge decides whether a wave has passed, and so lets later ones start.
func (s *Step) judge(w *wave) {
	progress := s.Record.Waves[w.Name]
	// The next wave may wait days for an approval or a window. Until it begins, this one soaks again if it has to.
	begun := func(later *wave) bool { return s.Record.Waves[later.Name].Begun }
	final := progress.Ended && slices.ContainsFunc(s.wavesAfter(w), begun) && !s.awaitsNewCanary(w)
	if w.open {
		w.state = v1alpha1.WaveOpen
	}
	switch {
	case len(w.members) == 0:
		progress.SoakSince, w.passed = 0, s.anySelected && (w.Optional || !s.clustersFollow(w))
		if s.anySelected && !w.passed {
			w.holdsBack = message.New(v1alpha1.ReasonNoClusters,
				"wave "+w.Name+" is empty; give it a cluster, correct its selector, or set optional: true")
		}
	case !final && (slices.ContainsFunc(w.members, isUnderWay) || slices.ContainsFunc(w.members, canStart)):
		progress.SoakSince = 0
	case !s.clustersFollow(w) && (final || w.size == 0 || w.soak() == 0 && w.count(record.Done) > 0):
		w.passed = true // There is nothing left to protect.
	default:
		w.holdsBack = s.soak(w, &progress, final)
		w.passed = !w.holdsBack.Exists()
	}
	if ended := final || w.passed && w.open; ended != progress.Ended {
		progress.Ended, progress.Reopened = ended, progress.Reopened || !ended
	}
	if progress.Ended {
		w.state = v1alpha1.WaveEnded
	}
	if progress != s.Record.Waves[w.Name] {
		s.Record.Waves[w.Name] = progress
	}
}

// awaitsNewCanary reports whether no cluster of a wave that has ended has run the release for the soak, and one is on its
// way there. The wave then opens again, or that cluster could go on to another release and still count.
func (s *Step) awaitsNewCanary(w *wave) bool {
	hasOwn := slices.ContainsFunc(w.members, s.isOwn)
	// One that has soaked counts here even while it is paused or unhealthy, since that may pass.
	soaked := func(m *member) bool {
		return m.Stage == record.Done && m.known.Stage != "" && s.endedOnTarget(m.Cluster) && !s.hasOtherApps(m) &&
			!m.leftEarly() && s.isOwn(m) == hasOwn && s.hasLasted(m.Since, w.soak())
	}
	onItsWay := func(m *member) bool { return canStart(m) || isUnderWay(m) || s.whyNoProof(w, m) == "" }
	return !slices.ContainsFunc(w.members, soaked) && slices.ContainsFunc(w.members, onItsWay)
}

// soak runs the wave's clock, and returns why none of its clusters has run the release for the soak.
func (s *Step) soak(w *wave, progress *record.Wave, final bool) message.Problem {
	if at := slices.IndexFunc(w.members, func(m *member) bool { return m.sick != "" }); at >= 0 && w.soak() > 0 && !final {
		progress.SoakSince, w.state = 0, v1alpha1.WaveSoaking
		return message.New(v1alpha1.ReasonSoaking, fmt.Sprintf("the soak of wave %s starts again once %s is healthy: %s",
			w.Name, nameOf(w.members[at].cluster), w.members[at].sick))
	}
	if unready := s.stateOf(s.spec.Release).problem; unready.Exists() && s.Record.Revisions[s.spec.Release] == "" {
		return unready // It may yet be corrected, so it is too early to pin it.
	}
	canaries := s.canaries(w)
	if len(canaries) == 0 {
		if !final {
			progress.SoakSince = 0
		}
		return s.whyNoCanary(w)
	}
	recovered := func(m *member) bool { return s.recoveredSince(m, progress.SoakSince) }
	if progress.SoakSince == 0 || !final && w.soak() > 0 && slices.ContainsFunc(canaries, recovered) {
		progress.SoakSince = s.now()
	}
	s.pin(s.spec.Release)
	slices.SortStableFunc(canaries, func(a, b *member) int { return cmp.Compare(a.Since, b.Since) })
	why := message.Problem{}
	for _, m := range canaries {
		switch since := max(m.Since, progress.SoakSince); {
		case w.soak() > 0 && !s.hasLasted(since, w.soak()):
			why = cmp.Or(why, message.New(v1alpha1.ReasonSoaking, "wave "+w.Name+" soaks until "+timeText(since.Time().Add(w.soak()))))
		case m.status.Unhealthy != "" || m.status.Short:
			why = cmp.Or(why, message.New(v1alpha1.ReasonSoaking, message.WithDetail(
				"wave "+w.Name+" waits for the new machines of "+nameOf(m.cluster), cmp.Or(m.status.Unhealthy, m.status.Busy))))
		default:
			return message.Problem{}
		}
	}
	w.state = v1alpha1.WaveSoaking
	return why
}

// canaries returns the wave's living, healthy clusters that were upgraded to the pinned revision. If it has none to
// upgrade, those that are on the release stand in.
func (s *Step) canaries(w *wave) []*member {
	hasOwn := slices.ContainsFunc(w.members, s.isOwn)
	var found []*member
	var candidate *member
	for _, m := range w.members {
		switch {
		case s.whyNoProof(w, m) != "" || s.isOwn(m) != hasOwn:
		case hasOwn, m.known.Stage != "":
			found = append(found, m)
		case candidate == nil:
			candidate = m
		}
	}
	if found != nil || candidate == nil {
		return found
	}
	// Nobody knows since when it has run the release, so its time begins now.
	candidate.Wave = w.Name
	s.enter(candidate, record.Done)
	return []*member{candidate}
}

// isOwn reports whether a member is one that its wave upgrades, or has upgraded, and so needs none to stand in.
func (s *Step) isOwn(m *member) bool {
	return m.position != behind && !m.AlreadyThere && (m.Stage != record.Done || s.wasUpgraded(m.Cluster) && !s.onlySharesWaveName(m))
}

// whyNoProof returns why a cluster does not show that the pinned revision works, or "". One that has soaked may go on to
// a higher release. One that leaves earlier, as for a fix, has shown the opposite.
func (s *Step) whyNoProof(w *wave, m *member) string {
	switch {
	case m.Stage != record.Done:
		return cmp.Or(m.blocker.Message, m.Message, "it is not done")
	case m.sick != "":
		return m.sick
	case m.status.Terminating:
		return "it is being deleted"
	case m.status.Paused:
		return "it is paused"
	case s.hasOtherApps(m):
		return "it was given revision " + m.given.Revision + ", which has other apps"
	case s.onlySharesWaveName(m):
		return "another rollout has upgraded it, and this wave does not select it"
	case s.Record.Waves[w.Name].Ended && m.known.Stage != "" && s.endedOnTarget(m.Cluster) && !m.leftEarly():
	case !s.relate(m, s.spec.Release).on || !upgrade.Runs(m.status, upgrade.KubernetesIn(s.target)):
		return "it runs another release or Kubernetes version"
	case m.apps.Pending != "":
		return m.apps.Pending
	}
	return ""
}

// noticeEarlyLeave marks a canary that goes on to a higher release before it has soaked. Once another has ended the wave,
// nothing else would tell it from one that had. If it comes back, its time begins again.
func (s *Step) noticeEarlyLeave(m *member) {
	if m.leftEarly() && s.relate(m, s.spec.Release).on {
		s.enter(m, record.Done)
	} else if s.leavesEarly(m) {
		s.enter(m, record.Done)
		m.Reason, m.Message = v1alpha1.ReasonLeftEarly, "it went on to another release before it had soaked"
	}
}

func (s *Step) leavesEarly(m *member) bool {
	if m.Stage != record.Done || m.known.Stage == "" || m.leftEarly() || !s.relate(m, s.spec.Release).above {
		return false
	}
	w := s.likelyWave(m)
	progress := s.Record.Waves[w.Name]
	return w.soak() > 0 && (!progress.Ended && !progress.Reopened || s.Now.Before(m.Since.Time().Add(w.soak())))
}

func (m *member) leftEarly() bool { return m.Reason == v1alpha1.ReasonLeftEarly }

// hasOtherApps reports whether a cluster has another revision of the target, with other apps. Those that somebody else
// deploys may have followed an edit, so they go by what is installed if that can be seen.
func (s *Step) hasOtherApps(m *member) bool {
	if m.given == nil || s.target == nil || m.given.Name != s.target.Name || m.given.Revision == s.target.Revision {
		return false
	}
	return m.changesApps(s.target) || len(m.tenant.Record.Status.Apps) == 0 && !equality.Semantic.DeepEqual(m.given.Spec.Apps, s.target.Spec.Apps)
}

func (s *Step) whyNoCanary(w *wave) message.Problem {
	if blocked := blockedClusters("wave "+w.Name+" has moved no cluster yet", w.members); w.count(record.Done) == 0 && blocked.Exists() {
		return blocked
	}
	return message.New(v1alpha1.ReasonNoHealthyCluster, "wave "+w.Name+" has no healthy cluster that was upgraded to the release: "+
		firstFew(w.members, func(m *member) string { return cmp.Or(s.whyNoProof(w, m), "it was on the release already") }))
}

func (w *wave) soak() time.Duration { return durationOr(w.Soak, 0) }

func (s *Step) wavesAfter(w *wave) []*wave { return s.waves[slices.Index(s.waves, w)+1:] }

// clustersFollow reports whether a later wave has a cluster with a hop to start.
func (s *Step) clustersFollow(w *wave) bool {
	return slices.ContainsFunc(s.wavesAfter(w), func(later *wave) bool {
		return slices.ContainsFunc(later.members, func(m *member) bool {
			return m.unwritten() || m.Stage.UnderWay() && m.To != s.spec.Release
		})
	})
}

// soaks reports whether the named wave still has to watch the clusters that it has moved.
func soaks(spec v1alpha1.ReleaseRolloutSpec, progress record.Record, name string) bool {
	return !progress.Waves[name].Ended && progress.Ended == 0 &&
		slices.ContainsFunc(spec.Waves, func(w v1alpha1.Wave) bool { return w.Name == name && durationOr(w.Soak, 0) > 0 })
}
