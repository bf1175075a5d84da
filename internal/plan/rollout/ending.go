package rollout

import (
	"fmt"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/record"
)

// end ends a wave once it has moved what it can and has soaked. It reports whether it has.
func (s *Step) end(w *wave) bool {
	progress := s.Record.Waves[w.Name]
	progress.HadClusters = progress.HadClusters || w.total() > 0
	switch {
	case slices.ContainsFunc(w.members, isUnderWay) || slices.ContainsFunc(w.members, canStart):
		progress.SoakSince = 0
	case w.done > 0:
		progress.Ended = s.soak(w, &progress) && !s.stopped()
	case w.total() > 0:
		w.waitsFor = blockedClusters("wave "+w.Name+" has moved no cluster yet", w.members)
	case progress.HadClusters && s.clustersFollow(w):
		w.waitsFor = message.New(v1alpha1.ReasonNoClusters,
			"wave "+w.Name+" has moved no cluster, and has none left; give it one, or take it out of spec.waves")
	default:
		progress.Ended = s.anySelected
	}
	if progress.Ended {
		progress.SoakSince, w.state = 0, v1alpha1.WaveEnded
	}
	if progress != s.Record.Waves[w.Name] {
		s.Record.Waves[w.Name] = progress
	}
	return progress.Ended
}

// reopen takes back a wave's end if that no longer holds, and no later wave has begun. The next may wait days for an
// approval or a window, and must not begin on the health that this one had before.
func (s *Step) reopen(w *wave) {
	progress := s.Record.Waves[w.Name]
	unsettled := func(m *member) bool {
		return isUnderWay(m) || canStart(m) || durationOr(w.Soak, 0) > 0 && s.lostHealth(m) != ""
	}
	begun := func(later *wave) bool {
		return later.done > 0 || slices.ContainsFunc(later.members, func(m *member) bool { return m.Stage != "" })
	}
	if progress.Ended && !slices.ContainsFunc(s.wavesAfter(w), begun) && s.clustersFollow(w) &&
		slices.ContainsFunc(w.members, unsettled) {
		progress.Ended, progress.Reopened, w.state = false, true, v1alpha1.WaveOpen
		s.Record.Waves[w.Name] = progress
	}
}

func (s *Step) wavesAfter(w *wave) []*wave { return s.waves[slices.Index(s.waves, w)+1:] }

// clustersFollow reports whether a later wave has a cluster that waits.
func (s *Step) clustersFollow(w *wave) bool {
	return slices.ContainsFunc(s.wavesAfter(w), func(later *wave) bool {
		return slices.ContainsFunc(later.members, (*member).waits)
	})
}

// soak reports whether the wave's moved clusters have stayed healthy for its soak time, on our own clock.
func (s *Step) soak(w *wave, progress *record.Wave) bool {
	duration := durationOr(w.Soak, 0)
	if duration == 0 {
		return true
	}
	w.state = v1alpha1.WaveSoaking
	for _, m := range w.members {
		if why := s.lostHealth(m); why != "" {
			progress.SoakSince = 0
			w.waitsFor = message.New(v1alpha1.ReasonSoaking, fmt.Sprintf(
				"the soak of wave %s starts again once %s is healthy: %s", w.Name, nameOf(m.cluster), why))
			return false
		}
		if m.watched() && s.recoveredSince(m, progress.SoakSince) {
			progress.SoakSince = 0
		}
	}
	if progress.SoakSince == 0 {
		progress.SoakSince = s.now()
	}
	if s.hasLasted(progress.SoakSince, duration) {
		return true
	}
	w.waitsFor = message.New(v1alpha1.ReasonSoaking,
		fmt.Sprintf("wave %s soaks until %s", w.Name, timeText(progress.SoakSince.Time().Add(duration))))
	return false
}

// watched reports whether the cluster's health counts for its wave's soak.
func (m *member) watched() bool {
	return !m.skipped && (m.Stage == record.Done || m.Stage == record.Joined && m.Hopped)
}

// lostHealth returns why a cluster that a soak watches is unhealthy, or "".
func (s *Step) lostHealth(m *member) string {
	if status := s.StatusOf(m.cluster); m.watched() && !status.Terminating {
		return status.Unhealthy
	}
	return ""
}

// soaks reports whether the named wave still has to watch the clusters that it has moved.
func soaks(spec v1alpha1.ReleaseRolloutSpec, progress record.Record, name string) bool {
	return !progress.Waves[name].Ended && progress.Ended == 0 &&
		slices.ContainsFunc(spec.Waves, func(w v1alpha1.Wave) bool { return w.Name == name && durationOr(w.Soak, 0) > 0 })
}

// finish ends the rollout when nothing is left that it could do. It gives clusters that are only busy its timeout to
// become free.
func (s *Step) finish() {
	if !s.exhausted() || s.stopped() {
		s.Record.IdleSince = 0
		return
	}
	if s.Record.IdleSince == 0 {
		s.Record.IdleSince = s.now()
	}
	busy := slices.ContainsFunc(s.members, func(m *member) bool { return isBlocked(m) && endsByItself(m.blocker) })
	if busy && !s.hasLasted(s.Record.IdleSince, s.timeout()) {
		return
	}
	s.Record.Ended, s.Record.IdleSince = s.now(), 0
	s.Record.Complete = !slices.ContainsFunc(s.members, func(m *member) bool { return m.Stage != record.Done })
}

// exhausted reports whether no wave has anything to start or to wait for. A wave whose clusters have all failed opens
// no further one, so the rollout ends there.
func (s *Step) exhausted() bool {
	if slices.ContainsFunc(s.members, isUnderWay) {
		return false
	}
	for _, w := range s.waves {
		if slices.ContainsFunc(w.members, canStart) {
			return false
		}
		if !s.Record.Waves[w.Name].Ended {
			return w.total() > 0 && w.count(record.Failed) == w.total()
		}
	}
	return true
}

// blockedClusters names the first of the members that are blocked, or is zero if none is.
func blockedClusters(intro string, members []*member) message.Problem {
	blocked := slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return !isBlocked(m) })
	if len(blocked) == 0 {
		return message.Problem{}
	}
	return message.New(v1alpha1.ReasonClustersBlocked, intro+": "+message.FirstFew(blocked, "; ", func(m *member) string {
		return nameOf(m.cluster) + ": " + m.blocker.Message
	}))
}
