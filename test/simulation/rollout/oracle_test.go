package rollout_test

import (
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/seeded"
	"github.com/release-operator/release-operator/internal/plan/fleet"
)

// ledger is what the oracle knows of one rollout. It is kept from what the server has seen and what the operator was
// told, and never from the rollout's record or status.
type ledger struct {
	name   string
	target version
	// waves are as in the spec, but named after their stages. Edits only raise their numbers.
	waves  []v1alpha1.Wave
	checks v1alpha1.RolloutChecks
	// moves are by cluster.
	moves map[string]*progress
	// retry is the value of the retry annotation that the operator has acted on.
	retry string
	// The failures that the driver has reported, by cluster: in this reconcile, before it, and before the last record.
	fresh, unstored, stored map[string]failure
	// passedChecks has job/cluster for each check that has passed.
	passedChecks map[string]bool
	// excused are the clusters that the rollout may have given up on. tried are the waves that it has worked on, and
	// passed those that it may have left behind.
	excused, tried, passed map[string]bool
	// edited is true once a soak has changed, or if it was applied anew.
	edited, restored bool
}

type failure int

const (
	refused failure = iota
	reverted
)

// progress is what one rollout has done to one cluster.
type progress struct {
	*cluster
	source, to version
	at         time.Duration
	// written has the ledger's retry at the time of each write.
	written map[version]string
}

func newLedger(r *v1alpha1.ReleaseRollout) *ledger {
	l := &ledger{
		name: r.Name, target: versionOf(r.Spec.Release), checks: r.Spec.Checks, moves: map[string]*progress{},
		fresh: map[string]failure{}, unstored: map[string]failure{}, stored: map[string]failure{},
		passedChecks: map[string]bool{}, excused: map[string]bool{}, tried: map[string]bool{}, passed: map[string]bool{},
	}
	l.setWaves(r.Spec.Waves)
	return l
}

func (l *ledger) setWaves(waves []v1alpha1.Wave) {
	l.waves = slices.Clone(waves)
	for i := range l.waves {
		l.waves[i].Name = stages[i]
	}
}

func (l *ledger) beginReconcile() {
	maps.Copy(l.unstored, l.fresh)
	clear(l.fresh)
}

func (l *ledger) noteFailure(c *cluster, why failure) {
	l.fresh[c.name], l.excused[c.name], l.tried[c.stage] = why, true, true
}

// toldOf returns the rollout as the operator knows it. It cannot be blamed for an edit that is still on its way.
func (h *history) toldOf(l *ledger) *v1alpha1.ReleaseRollout {
	return h.operator.told[fleet.SourceRollouts+"/"+l.name].rollout
}

// noteRead is called when the driver reads a cluster, which shows the operator a revert.
func (h *history) noteRead(l *ledger, c *cluster) {
	if asked := h.toldOf(l).Annotations[v1alpha1.AnnotationRetry]; asked != l.retry {
		l.retry = asked
		clear(l.unstored)
		clear(l.stored)
	}
	if m := l.moves[c.name]; m != nil && c.label < m.to && strings.HasPrefix(c.marker, l.name) && m.written[m.to] == l.retry {
		l.noteFailure(c, reverted)
	}
}

// noteProgress is called when the operator stores a record, which is when it can give up on a cluster or end a wave.
func (h *history) noteProgress(l *ledger) {
	maps.Copy(l.stored, l.unstored)
	for name, m := range l.moves {
		told := h.operator.told[sourceClusters+"/"+name].cluster
		late := told == nil || told.label < m.to || !told.looksDone() || !m.Changed.After(start) || l.checks.After != ""
		l.excused[name] = l.excused[name] || h.overdue(m) && late
	}
	for _, wave := range l.waves {
		l.passed[wave.Name] = l.passed[wave.Name] || h.mayEnd(l, wave)
	}
}

func (h *history) overdue(m *progress) bool { return h.elapsed-m.at >= timeout }

func (h *history) exists(c *cluster) bool { return h.clusters[c.name] != nil }

// unsettled reports whether the cluster is still busy with the last hop that it was given.
func (h *history) unsettled(m *progress) bool {
	return h.exists(m.cluster) && m.label == m.to && (m.running != m.to || h.elapsed-m.finishedAt < settle)
}

// mayEnd reports whether a wave has moved all that it can, and has seen those stay healthy.
func (h *history) mayEnd(l *ledger, wave v1alpha1.Wave) bool {
	soak := wave.Soak.Duration
	for _, c := range h.clusters {
		m := l.moves[c.name]
		if c.stage != wave.Name || l.excused[c.name] || wave.Selector.MatchLabels["stage"] != c.stage {
			continue
		}
		checkTimedOut := m == nil && l.checks.Before != "" && h.elapsed >= timeout
		leftOut := c.label < l.target && (c.original || m != nil) && !c.troubled && !checkTimedOut
		if leftOut || m != nil && (h.unsettled(m) || soak > 0 && (c.Unhealthy != "" || h.elapsed-c.healthyAt < soak)) {
			return false
		}
	}
	return true
}

// checkWrite judges a write of the operator's.
func (h *history) checkWrite(l *ledger, c *cluster, to version) {
	var written map[version]string
	if m := l.moves[c.name]; m != nil {
		written = m.written
	}
	switch retry, again := written[to]; {
	case again && retry == l.retry:
		h.Violate("%s is written a second time", c.name)
	case c.Owner != "":
		h.Violate("%s is written although %s owns it", c.name, c.Owner)
	case len(h.operator.doubts) > 0:
		h.Violate("%s starts while a source is unreadable", c.name)
	}
	h.checkBudget(l, c)
	h.checkStart(l, h.toldOf(l), c, to)
	h.checkGuarantee(l, h.toldOf(l), c, func(name string) *cluster { return h.operator.told[sourceClusters+"/"+name].cluster })
	l.moves[c.name].written[to] = l.retry
}

func (h *history) checkBudget(l *ledger, starting *cluster) {
	failures := maps.Clone(l.stored)
	maps.Copy(failures, l.unstored)
	for _, wave := range l.waves {
		failed, open := 0, 0
		for _, c := range seeded.Values(h.clusters) {
			switch why, hasFailed := failures[c.name]; {
			case c.stage != wave.Name || c.everSkipped:
			case hasFailed && why == reverted:
				h.Violate("%s starts although %s was reverted", starting.name, c.name)
			case hasFailed:
				failed++
			case l.moves[c.name] != nil && h.unsettled(l.moves[c.name]):
				open++ // It either has a slot or has timed out.
			}
		}
		budget := wave.MaxFailures.IntValue()
		if failed > budget || wave.Name == starting.stage && failed+open >= budget+h.concurrency(wave) {
			h.Violate("%s starts although %d have failed in wave %s, and %d are not done",
				starting.name, failed, wave.Name, open)
		}
	}
}

func (h *history) concurrency(wave v1alpha1.Wave) int {
	if wave.Concurrency.Type == intstr.String { // 50%
		return max(1, h.created[wave.Name]/2)
	}
	return wave.Concurrency.IntValue()
}

// checkStart judges the start of a hop, whoever writes it, and enters it in the ledger.
func (h *history) checkStart(l *ledger, r *v1alpha1.ReleaseRollout, c *cluster, to version) {
	position := slices.Index(stages, c.stage)
	wave, from := l.waves[position], c.label
	switch {
	case to <= from || to > l.target || to/10 > from/10+1 || to == 30 && from < 21:
		h.Violate("%s to %s is no hop on the way to %s", from, to, l.target)
	case r.Spec.Paused || r.DeletionTimestamp != nil || slices.Contains(r.Spec.Skip, "org/"+c.name):
		h.Violate("%s starts although it is skipped, or %s is paused or deleted", c.name, l.name)
	case wave.Approval && !slices.Contains(r.Spec.Approved, r.Spec.Waves[position].Name):
		h.Violate("%s starts without an approval", c.name)
	case !isOpen(r.Spec, h.Now):
		h.Violate("%s starts outside the window, or in a freeze", c.name)
	case c.Paused || c.Unhealthy != "" || c.Busy != "":
		h.Violate("%s starts although it is paused, unhealthy or busy", c.name)
	case l.checks.Before != "" && len(h.ledgers) == 1 && !l.passedChecks[before+"/"+c.name]:
		h.Violate("%s starts without its check", c.name)
	}
	h.checkSlot(l, wave, c)
	h.checkOrder(l, l.waves[:position], c)
	if l.moves[c.name] == nil {
		l.moves[c.name] = &progress{cluster: c, source: from, written: map[version]string{}}
	}
	l.moves[c.name].to, l.moves[c.name].at, l.tried[c.stage] = to, h.elapsed, true
	h.seen["hops"]++
}

func (h *history) checkSlot(l *ledger, wave v1alpha1.Wave, c *cluster) {
	underWay := func(m *progress) bool { return m != nil && h.unsettled(m) && !h.overdue(m) && !m.everReverted }
	taken := 0
	for _, m := range l.moves {
		if m.stage == wave.Name && underWay(m) {
			taken++
		}
	}
	if taken >= h.concurrency(wave) {
		h.Violate("%s starts while %d are under way in wave %s", c.name, taken, wave.Name)
	}
	for _, other := range seeded.Values(h.ledgers) {
		if underWay(other.moves[c.name]) {
			h.Violate("%s starts while %s has it under way", c.name, other.name)
		}
	}
}

// checkOrder only judges a rollout that is alone. With two, the ledger cannot tell which has done a wave's work.
func (h *history) checkOrder(l *ledger, earlier []v1alpha1.Wave, c *cluster) {
	for _, wave := range earlier {
		if len(h.ledgers) == 1 && !l.edited && !l.passed[wave.Name] {
			h.Violate("%s starts before wave %s is done and has soaked", c.name, wave.Name)
		}
		if len(h.ledgers) == 1 && l.tried[wave.Name] && wave.Soak.Duration > 0 {
			h.seen["hops behind a soak"]++
		}
	}
}

// isOpen knows the one window in UTC. It opens at 01:00 in Berlin for two hours.
func isOpen(spec v1alpha1.ReleaseRolloutSpec, now time.Time) bool {
	hours := []int{23, 0}
	if now.Before(start.Add(12 * time.Hour)) {
		hours = []int{0, 1} // It is still winter.
	}
	frozen := func(f v1alpha1.Freeze) bool { return !now.Before(f.From.Time) && now.Before(f.Until.Time) }
	return (len(spec.Windows) == 0 || slices.Contains(hours, now.Hour())) && !slices.ContainsFunc(spec.Freezes, frozen)
}

// checkHolds requires that the rollout keeps what each cluster needs from its first hop until it is done.
func (h *history) checkHolds(name string) {
	l, r := h.ledgers[name], h.rollouts[name]
	for _, m := range seeded.Values(l.moves) {
		goesOn := r != nil && r.DeletionTimestamp == nil && h.exists(m.cluster) && m.label < l.target
		if l.excused[m.name] || !h.unsettled(m) && !goesOn {
			continue
		}
		for _, needed := range []version{m.source, m.to, l.target} {
			holders := h.fleet.At(h.Now).Holders(needed.release())
			if !slices.ContainsFunc(holders, func(hold fleet.Hold) bool { return hold.Name == name }) {
				h.Violate("%s does not keep %s in use for %s", name, needed, m.name)
			}
		}
	}
}
