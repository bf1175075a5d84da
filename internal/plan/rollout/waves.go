package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
)

const (
	// maxUnderWay bounds the clusters that one rollout has under way, and with that its record.
	maxUnderWay = 1000
	// maxStarting bounds those that wait for the operator to write their change. More would not start sooner, and each
	// decision would store them again.
	maxStarting = 200
)

// wave is one wave of the spec, with its clusters.
type wave struct {
	v1alpha1.Wave
	selector labels.Selector
	members  []*member
	// size counts the members that it upgrades or has upgraded, and room how many more it can take.
	size, room int
	state      v1alpha1.WaveState
	// open is true if every earlier wave has passed.
	open, passed bool
	// waitsFor is why it starts no cluster, and holdsBack why it has not passed. Each is zero if that needs no words.
	waitsFor, holdsBack message.Problem
}

func (s *Step) readWaves() message.Problem {
	given := s.spec.Waves
	if len(given) == 0 {
		given = []v1alpha1.Wave{{Name: "all"}}
	}
	for _, spec := range given {
		selector, err := metav1.LabelSelectorAsSelector(cmp.Or(spec.Selector, &metav1.LabelSelector{}))
		if err != nil {
			s.waves = nil
			return message.New(v1alpha1.ReasonInvalidSelector, fmt.Sprintf("wave %s: %s", spec.Name, err))
		}
		s.waves = append(s.waves, &wave{Wave: spec, selector: selector, state: v1alpha1.WavePending})
	}
	return message.Problem{}
}

// assign puts each cluster into its wave. Only a cluster that has had its turn is bound to one. Of the others, those
// that can start from a lower release choose first and the blocked ones last, so that none takes the place of a canary.
func (s *Step) assign() {
	for _, w := range s.waves {
		w.room = math.MaxInt32
		if w.Limit != nil {
			w.room = int(*w.Limit)
		}
	}
	for _, m := range s.members {
		if at := s.indexOfWave(m.Wave); at >= 0 {
			s.waves[at].add(m)
		}
	}
	for _, w := range s.waves {
		if s.isFull(w) {
			w.room = 0
		}
	}
	for _, chooses := range []func(*member) bool{
		func(m *member) bool { return m.Stage != "" || m.position == below && canStart(m) }, canStart, (*member).waits,
	} {
		for _, m := range s.members {
			if m.wave == nil && chooses(m) {
				s.join(m)
			}
		}
	}
	s.members = slices.DeleteFunc(s.members, func(m *member) bool { return m.wave == nil && !m.takesRoom() })
}

func (s *Step) indexOfWave(name string) int {
	return slices.IndexFunc(s.waves, func(w *wave) bool { return w.Name == name })
}

// likelyWave returns the wave that assign gives a member, unless that has a limit and no room for it.
func (s *Step) likelyWave(m *member) *wave {
	if at := s.indexOfWave(m.Wave); at >= 0 {
		return s.waves[at]
	}
	return s.waves[min(bits.TrailingZeros64(m.waves), len(s.waves)-1)]
}

// onlySharesWaveName reports whether another rollout has moved the cluster in a wave whose namesake here does not select it.
func (s *Step) onlySharesWaveName(m *member) bool {
	if m.known.Stage != "" || m.assumed.Wave == "" {
		return false
	}
	at := s.indexOfWave(m.Wave)
	return at >= 0 && m.waves&(1<<at) == 0 && !stillMatches(s.waves[at].selector, m.cluster)
}

// isFull reports whether a wave with a limit has ended, and still has a canary. Room that is left would let a cluster get
// around the approval of a later wave.
func (s *Step) isFull(w *wave) bool {
	progress := s.Record.Waves[w.Name]
	return (progress.Ended || progress.Reopened) && w.Limit != nil && slices.ContainsFunc(w.members, func(m *member) bool {
		return m.takesRoom() && (m.sick != "" || s.whyNoProof(w, m) == "")
	})
}

// join finds the wave of a cluster that has not had its turn, or whose wave was taken out of the spec.
func (s *Step) join(m *member) {
	for i, w := range s.waves {
		if m.waves&(1<<i) != 0 && (w.room > 0 || !m.takesRoom()) {
			if w.Limit != nil && m.takesRoom() {
				s.take(m)
			}
			w.add(m)
			return
		}
	}
	if m.Stage == "" {
		m.blocker = message.New(v1alpha1.ReasonNoWave, "no wave matches it and has room")
	} else if m.takesRoom() || m.known.Stage != "" {
		s.waves[len(s.waves)-1].add(m)
	}
}

func (w *wave) add(m *member) {
	m.wave, w.members = w, append(w.members, m)
	if m.takesRoom() {
		w.size, w.room = w.size+m.count, w.room-m.count
	}
}

// takesRoom is false for a cluster that has reached the release without a rollout's change.
func (m *member) takesRoom() bool { return !m.AlreadyThere || m.From != "" }

func (w *wave) count(stage record.Stage) int {
	return countMembers(w.members, func(m *member) bool { return m.Stage == stage })
}

func (w *wave) concurrency() int { return max(1, w.scale(w.Concurrency)) }

func (w *wave) maxFailures() int { return w.scale(w.MaxFailures) }

// scale resolves a number or a percentage of the wave's size, rounding down.
func (w *wave) scale(value *intstr.IntOrString) int {
	scaled, _ := intstr.GetScaledValueFromIntOrPercent(value, w.size, false) // 0 if it is not set.
	return scaled
}

func countMembers(members []*member, match func(*member) bool) (count int) {
	for _, m := range members {
		if match(m) {
			count += m.count
		}
	}
	return count
}

func isUnderWay(m *member) bool { return m.Stage.UnderWay() }

// canStart reports whether nothing about the cluster itself keeps it from starting.
func canStart(m *member) bool { return m.waits() && !m.blocker.Exists() }

func isBlocked(m *member) bool { return m.waits() && m.blocker.Exists() }

// runWaves starts clusters in every wave whose earlier ones have all passed.
func (s *Step) runWaves() {
	maps.DeleteFunc(s.Record.Waves, func(name string, _ record.Wave) bool { return s.indexOfWave(name) < 0 })
	open := true
	for _, w := range s.waves {
		w.open = open
		s.judge(w)
		open = open && w.passed
	}
	s.barrier = s.findBarrier()
	s.starting = countMembers(s.members, func(m *member) bool { return m.Stage == record.Starting })
	for _, w := range s.waves {
		s.goOn(w)
		if w.open {
			s.start(w)
		}
	}
}

func (s *Step) approved(w *wave) bool { return !w.Approval || slices.Contains(s.spec.Approved, w.Name) }

// mayWrite reports whether a cluster that has its slot may be written now.
func (s *Step) mayWrite(w *wave, m *member) bool {
	return w.open && !s.barrier.Exists() && s.approved(w) && m.selected() && !m.blocker.Exists() &&
		m.route.From == m.From && m.route.Hops[0] == m.To && !s.hopProblem(m, m.To).Exists() &&
		(m.Stage == record.CheckingBefore || s.awaitedApps(m) == "")
}

// goOn takes each cluster on whose check has passed, or whose first apps are ready. If it may not start any more, the
// cluster gives up its slot, and is checked again when its turn comes.
func (s *Step) goOn(w *wave) {
	for _, m := range w.members {
		ready := m.Stage == record.CheckingBefore && m.checked || m.Stage == record.UpgradingApps && m.note == ""
		switch goes := ready && s.mayWrite(w, m); {
		case goes && s.starting >= maxStarting: // It keeps its slot.
		case goes && m.Stage == record.CheckingBefore:
			s.startHop(m)
		case goes:
			s.startChange(m)
		case ready, m.Stage == record.CheckingBefore && s.deleting(),
			m.Stage == record.AwaitingChange && !s.stillAwaits(m):
			s.enter(m, record.Joined)
		case m.Stage == record.AwaitingChange:
			// One that is blocked keeps its slot, because the change may already be on its way.
			m.note = cmp.Or(m.blocker.Message, s.awaitedApps(m), m.Message, move.WhoWrites(m.cluster, s.inputs.Drivers))
		}
	}
}

// stillAwaits reports whether the change that a cluster awaits is still the right one, and still somebody else's.
func (s *Step) stillAwaits(m *member) bool {
	rerouted := len(m.route.Hops) > 0 && m.route.Hops[0] != m.To || s.beginsWithApps(m) && !m.hasAppsOf(m.Cluster)
	manual := m.Reason == v1alpha1.ReasonOwnershipConflict || move.WhoWrites(m.cluster, s.inputs.Drivers) != ""
	return !s.deleting() && !rerouted && manual && m.blocker.Reason != v1alpha1.ReasonOtherRollout
}

// start gives the wave's free slots to the clusters that wait.
func (s *Step) start(w *wave) {
	if !slices.ContainsFunc(w.members, canStart) || s.stopped() {
		return
	}
	if !s.approved(w) {
		w.state = v1alpha1.WaveAwaitingApproval
		w.waitsFor = message.New(v1alpha1.ReasonAwaitingApproval, fmt.Sprintf(
			"wave %s needs an approval: release-operator rollout approve %s %s", w.Name, s.Rollout.Name, w.Name))
		return
	}
	free := min(w.concurrency()-countMembers(w.members, isUnderWay), s.room)
	for _, m := range w.members {
		if free <= 0 || s.barrier.Exists() || s.starting >= maxStarting {
			return
		}
		if !canStart(m) {
			continue
		}
		if waiting := s.hopProblem(m, m.route.Hops[0]); waiting.Exists() {
			w.waitsFor, m.note = cmp.Or(w.waitsFor, waiting), waiting.Message
			continue
		}
		free--
		s.admit(w, m)
	}
}

// admit gives a cluster a slot for its next hop.
func (s *Step) admit(w *wave, m *member) {
	progress := s.Record.Waves[w.Name]
	progress.Begun = true
	s.Record.Waves[w.Name] = progress
	s.room--
	s.take(m)
	s.pin(s.spec.Release)
	m.Wave, m.From, m.To, m.StatusBefore = w.Name, m.route.From, m.route.Hops[0], record.At(m.status.Changed)
	m.Revision, m.AlreadyThere = s.pin(m.To), m.AlreadyThere || m.Stage == "" && m.position == behind
	if s.spec.Checks.Before != "" && !m.Hopped {
		s.enter(m, record.CheckingBefore)
	} else {
		s.startHop(m)
	}
}

func (s *Step) startHop(m *member) {
	if s.beginsWithApps(m) {
		s.enter(m, record.UpgradingApps)
		m.note = "its apps are about to be upgraded"
	} else {
		s.startChange(m)
	}
}

// startChange has the cluster itself changed.
func (s *Step) startChange(m *member) {
	if why := move.WhoWrites(m.cluster, s.inputs.Drivers); why != "" {
		s.enter(m, record.AwaitingChange)
		m.note = why
		return
	}
	s.starting++
	s.enter(m, record.Starting)
}
