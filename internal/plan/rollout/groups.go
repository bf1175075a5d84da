package rollout

import (
	"cmp"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
)

// Most clusters of a large fleet wait for their turn, or are done and well. A decision treats those of one group alike,
// so it visits only the first of them, and counts the rest. Its cost then follows the clusters that have changed or are
// under way, and not the size of the fleet.

// firstDepth is how many members of a group a decision can start, or give a place in a wave with a limit. One that needs
// more is made again with a greater depth.
const firstDepth = 64

// group has all that a decision asks of a member that it does not start, name or change.
type group struct {
	stage    record.Stage
	position position
	waves    uint64
	// These are for members that wait.
	blocker, hops string
	driver        move.Driver
	hasTimer      bool
	// These are for members that are done.
	wave    string
	hadTurn bool
	retries int
}

// groupOf returns the zero group for a member that each decision has to visit, as it does one that time alone changes.
func (s *Step) groupOf(m *member) group {
	g := group{stage: m.Stage, position: m.position, waves: m.waves}
	switch {
	case s.inputs.Memory == nil || m.skipped:
		return group{}
	case m.Stage == "" && !m.status.ExcusedUntil.After(s.Now):
		g.hasTimer = !m.tenant.Record.NextChange.IsZero()
		g.blocker, g.hops, g.driver = s.blockerOf(m).Reason, strings.Join(m.route.Hops, " "), move.DriverOf(m.cluster)
	case m.Stage == record.Done && s.isAtRest(m):
		g.wave, g.hadTurn, g.retries = m.Wave, m.known.Stage != "", m.Retries
	default:
		return group{}
	}
	return g
}

// isAtRest reports whether a member that is done is well, has its progress stored, and does not hold up a soak.
func (s *Step) isAtRest(m *member) bool {
	hasWave := s.indexOfWave(m.Wave) >= 0 && s.wasUpgraded(m.Cluster) || m.known.Stage == "" && !m.takesRoom()
	changes := m.needsRecording() || m.arriving || m.position == behind || s.isBelowTarget(m) || m.leftEarly() || s.leavesEarly(m)
	if !hasWave || changes || m.status.Unhealthy != "" || m.status.Short || s.sickness(m) != "" {
		return false
	}
	w := s.likelyWave(m)
	return s.whyNoProof(w, m) == "" && record.At(m.status.Recovered) <= cmp.Or(s.Record.Waves[w.Name].SoakSince, s.now())
}

// compareInGroup puts first the member that starts first, or whose soak ends first.
func compareInGroup(a, b *facts) int {
	return cmp.Or(cmp.Compare(max(a.known.Since, a.assumed.Since), max(b.known.Since, b.assumed.Since)), compareNames(a, b))
}

func compareNames(a, b *facts) int {
	return cmp.Or(cmp.Compare(a.cluster.Namespace, b.cluster.Namespace), cmp.Compare(a.cluster.Name, b.cluster.Name))
}

// firstOf returns the members that stand for a group: those that a decision may take, and then as many as status can list.
func (s *Step) firstOf(all []*facts) (members []*member) {
	visited := min(len(all), s.depth+v1alpha1.MaxListedClusters+1)
	for i, f := range all[:visited] {
		members = append(members, s.newMember(f))
		members[i].spare = i >= s.depth && visited < len(all)
	}
	if all[0].group.hasTimer && visited < len(all) {
		s.wakeAt(s.NextRecordChange())
	}
	members[visited-1].count += len(all) - visited
	return members
}

// take notes that a member no longer fares like the rest of its group.
func (s *Step) take(m *member) { s.tooShallow = s.tooShallow || m.spare }
