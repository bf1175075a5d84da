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
	defer func() {
		if progress != s.Record.Waves[w.Name] {
			s.Record.Waves[w.Name] = progress
		}
	}()
	switch {
	case slices.ContainsFunc(w.members, isUnderWay) || slices.ContainsFunc(w.members, canStart):
		progress.SoakSince = 0
		return false
	case w.done == 0 && w.total() > 0:
		w.waitsFor = blockedClusters("wave "+w.Name+" has moved no cluster yet", w.members)
		return false
	case w.done > 0 && !s.soak(w, &progress), s.barrier.Exists() && !isWindow(s.barrier), !s.anySelected && w.done == 0:
		return false
	}
	progress.Ended, progress.SoakSince, w.state = true, 0, v1alpha1.WaveEnded
	return true
}

// soak reports whether the wave's moved clusters have stayed healthy for its soak time, on our own clock.
func (s *Step) soak(w *wave, progress *record.Wave) bool {
	duration := durationOr(w.Soak, 0)
	if duration == 0 {
		return true
	}
	w.state = v1alpha1.WaveSoaking
	for _, m := range w.members {
		if m.Stage != record.Done {
			continue
		}
		if status := s.StatusOf(m.cluster); status.Unhealthy != "" && !status.Terminating {
			progress.SoakSince = 0
			w.waitsFor = message.New(v1alpha1.ReasonSoaking, fmt.Sprintf(
				"the soak of wave %s starts again once %s is healthy: %s", w.Name, nameOf(m.cluster), status.Unhealthy))
			return false
		}
		if s.recoveredSince(m, progress.SoakSince) {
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

// soaks reports whether the named wave still has to watch the clusters that it has moved.
func (s *Step) soaks(name string) bool {
	return !s.Record.Waves[name].Ended && s.Record.Ended == 0 &&
		slices.ContainsFunc(s.waves, func(w *wave) bool { return w.Name == name && durationOr(w.Soak, 0) > 0 })
}

// finish ends the rollout when nothing is left that it could do. It gives clusters that are only busy its timeout to
// become free.
func (s *Step) finish() {
	if !s.exhausted() || s.barrier.Exists() && !isWindow(s.barrier) {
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
