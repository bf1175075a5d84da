package rollout

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/record"
)

// maxUnderWay bounds the clusters that one rollout has under way, and with that its record.
const maxUnderWay = 1000

// wave is one wave of the spec, with its clusters.
type wave struct {
	v1alpha1.Wave
	selector labels.Selector
	// members may include those that are done. done counts all that are, whether or not the record still has them.
	members []*member
	done    int
	// room is how many more clusters it can take.
	room  int
	state v1alpha1.WaveState
	// waitsFor is why the wave cannot go on, if it cannot.
	waitsFor message.Problem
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
// that can start choose first, so that a blocked cluster does not take the place of a canary.
func (s *Step) assign() {
	s.reopenEmptyWaves()
	for _, w := range s.waves {
		progress := s.Record.Waves[w.Name]
		w.done, w.room = progress.Done, math.MaxInt32
		if w.Limit != nil {
			w.room = int(*w.Limit) - w.done
		}
		if progress.HadClusters {
			w.state = v1alpha1.WaveOpen
		}
		if progress.Ended {
			w.state = v1alpha1.WaveEnded
		}
		if (progress.Ended || progress.Reopened) && w.Limit != nil {
			w.room = 0 // Room that is left would let a cluster get around the approval of a later wave.
		}
	}
	for _, blocked := range []bool{false, true} {
		for _, m := range s.members {
			if blocked == (m.Stage == "" && m.blocker.Exists()) {
				s.join(m)
			}
		}
	}
}

// reopenEmptyWaves takes back the end of the waves that were passed over as empty, until a later one begins. A canary
// that arrives before then, or whose selector is corrected, still goes first and soaks.
func (s *Step) reopenEmptyWaves() {
	if s.Record.Ended != 0 || s.standstill.Exists() {
		return
	}
	for _, w := range slices.Backward(s.waves) {
		progress, recorded := s.Record.Waves[w.Name]
		if progress.Done > 0 || slices.ContainsFunc(s.members, func(m *member) bool { return m.Wave == w.Name }) {
			return
		}
		if recorded {
			progress.Ended = false
			s.Record.Waves[w.Name] = progress
		}
	}
}

func (s *Step) join(m *member) {
	at := -1
	if m.Stage != "" {
		at = slices.IndexFunc(s.waves, func(w *wave) bool { return w.Name == m.Wave })
	}
	if at < 0 && m.Stage == record.Done {
		return // It is counted under the name of a wave that was taken out of the spec.
	}
	if at < 0 { // It has not had its turn, or its wave was taken out of the spec.
		at = slices.IndexFunc(s.waves, func(w *wave) bool {
			return w.room > 0 && w.selector.Matches(labels.Set(m.cluster.Labels))
		})
	}
	if at < 0 && m.Stage != "" {
		at = len(s.waves) - 1
	}
	if at < 0 {
		m.blocker = message.New(v1alpha1.ReasonNoWave, "no wave matches it and has room")
		return
	}
	w := s.waves[at]
	m.Wave, w.members = w.Name, append(w.members, m)
	if m.Stage != record.Done {
		w.room--
	}
}

func (w *wave) count(stage record.Stage) int {
	return countMembers(w.members, func(m *member) bool { return m.Stage == stage })
}

func (w *wave) total() int { return w.done + len(w.members) - w.count(record.Done) }

func (w *wave) concurrency() int { return max(1, w.scale(w.Concurrency)) }

func (w *wave) maxFailures() int { return w.scale(w.MaxFailures) }

// scale resolves a number or a percentage of the wave's clusters, rounding down.
func (w *wave) scale(value *intstr.IntOrString) int {
	scaled, _ := intstr.GetScaledValueFromIntOrPercent(value, w.total(), false) // 0 if it is not set.
	return scaled
}

func countMembers(members []*member, match func(*member) bool) (count int) {
	for _, m := range members {
		if match(m) {
			count++
		}
	}
	return count
}

func isUnderWay(m *member) bool { return m.Stage.UnderWay() }

// canStart reports whether nothing about the cluster itself keeps it from starting.
func canStart(m *member) bool { return m.waits() && !m.blocker.Exists() }

func isBlocked(m *member) bool { return m.waits() && m.blocker.Exists() }

// runWaves starts clusters in every wave up to the first that has not ended, and ends that one when it is time.
func (s *Step) runWaves() {
	open := true
	for _, w := range s.waves {
		s.goOn(w)
		if !open {
			continue
		}
		s.reopen(w)
		s.start(w)
		if !s.Record.Waves[w.Name].Ended {
			open = s.end(w)
		}
	}
}

func (s *Step) approved(w *wave) bool { return !w.Approval || slices.Contains(s.spec.Approved, w.Name) }

// mayWrite reports whether a cluster that has its slot may be written now.
func (s *Step) mayWrite(w *wave, m *member) bool {
	return !s.barrier.Exists() && s.approved(w) && m.selected && !m.blocker.Exists() &&
		m.route.From == m.From && m.route.Hops[0] == m.To && !s.notReady(m.To).Exists()
}

// goOn starts the hop of each cluster whose check has passed. If that may not start any more, the cluster gives up its
// slot, and is checked again when its turn comes.
func (s *Step) goOn(w *wave) {
	for _, m := range w.members {
		switch {
		case m.Stage == record.CheckingBefore && m.checked && s.mayWrite(w, m):
			s.startHop(m)
		case m.Stage == record.CheckingBefore && (m.checked || s.deleting()),
			m.Stage == record.AwaitingChange && !s.stillAwaits(m):
			s.enter(m, record.Joined)
		case m.Stage == record.AwaitingChange:
			// One that is blocked keeps its slot, because the change may already be on its way.
			m.note = cmp.Or(m.blocker.Message, m.Message, whoWrites(m.cluster, s.inputs.Drivers))
		}
	}
}

// stillAwaits reports whether the change that a cluster awaits is still the right one, and still somebody else's.
func (s *Step) stillAwaits(m *member) bool {
	rerouted := len(m.route.Hops) > 0 && m.route.Hops[0] != m.To
	manual := m.Reason == v1alpha1.ReasonOwnershipConflict || whoWrites(m.cluster, s.inputs.Drivers) != ""
	return !s.deleting() && !rerouted && manual && m.blocker.Reason != v1alpha1.ReasonOtherRollout
}

// start gives the wave's free slots to the clusters that wait.
func (s *Step) start(w *wave) {
	if w.state == v1alpha1.WavePending {
		w.state = v1alpha1.WaveOpen
	}
	if !slices.ContainsFunc(w.members, canStart) || s.stopped() {
		return
	}
	if !s.approved(w) {
		w.state = v1alpha1.WaveAwaitingApproval
		w.waitsFor = message.New(v1alpha1.ReasonAwaitingApproval, fmt.Sprintf(
			"wave %s needs an approval: release-operator rollout approve %s %s", w.Name, s.Rollout.Name, w.Name))
		return
	}
	free := min(w.concurrency()-countMembers(w.members, isUnderWay), maxUnderWay-countMembers(s.members, isUnderWay))
	for _, m := range w.members {
		if free <= 0 || s.barrier.Exists() {
			return
		}
		if !canStart(m) {
			continue
		}
		if waiting := s.notReady(m.route.Hops[0]); waiting.Exists() {
			w.waitsFor, m.note = waiting, waiting.Message
			continue
		}
		free--
		m.From, m.To, m.StatusBefore = m.route.From, m.route.Hops[0], record.At(s.StatusOf(m.cluster).Changed)
		if s.spec.Checks.Before != "" && !m.Hopped {
			s.enter(m, record.CheckingBefore)
		} else {
			s.startHop(m)
		}
	}
}

func (s *Step) startHop(m *member) {
	if why := whoWrites(m.cluster, s.inputs.Drivers); why != "" {
		s.enter(m, record.AwaitingChange)
		m.note = why
		return
	}
	s.enter(m, record.Starting)
}
