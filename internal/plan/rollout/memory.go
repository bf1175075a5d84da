package rollout

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/index"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// Memory keeps what decisions have worked out about each cluster, so that the next only reads those that have changed.
// A decision that is given one is only valid until the next.
type Memory struct {
	// All is forgotten when one of these changes.
	rollouts       []rolloutState
	revisions      map[string]string
	releaseChanges uint64
	// It is also forgotten outside these times. until is the next end of life, which changes paths, or zero.
	since, until time.Time

	planner   *upgrade.Planner
	relations map[[2]string]relation
	// updates counts those of the fleet that the rest has taken in.
	updates int
	// selected are the clusters that the rollout selects, and clusters those that are its members.
	selected index.Set[*fleet.Tenant]
	clusters map[*fleet.Tenant]*facts
	// Each member is either single, or in a group, in the order of compareInGroup.
	single index.Set[*facts]
	groups map[group][]*facts
}

// rolloutState is what the facts and groups depend on, of this rollout or another.
type rolloutState struct {
	spec            v1alpha1.ReleaseRolloutSpec
	id              string
	waves           map[string]record.Wave
	ended           record.Time
	complete, first bool
}

func (s *Step) rolloutStates() []rolloutState {
	stateOf := func(spec v1alpha1.ReleaseRolloutSpec, r record.Record, first bool) rolloutState {
		return rolloutState{spec, r.ID, maps.Clone(r.Waves), r.Ended, r.Complete, first}
	}
	states := []rolloutState{stateOf(s.spec, s.Record, false)}
	for _, other := range s.others {
		states = append(states, stateOf(other.rollout.Spec, other.rollout.Record, other.first))
	}
	return states
}

// outdated returns the clusters that have to be read, which is all of them if it has had to clear the memory.
func (s *Step) outdated() (tenants index.Set[*fleet.Tenant]) {
	m, rollouts := s.memory, s.rolloutStates()
	expired := s.Now.Before(m.since) || !m.until.IsZero() && !s.Now.Before(m.until)
	updated, complete := s.Updates().Since(m.updates)
	if !complete || m.releaseChanges != s.ReleaseChanges() || expired ||
		!maps.Equal(m.revisions, s.Record.Revisions) || !reflect.DeepEqual(m.rollouts, rollouts) {
		*m = Memory{
			rollouts: rollouts, revisions: maps.Clone(s.Record.Revisions), releaseChanges: s.ReleaseChanges(),
			since: s.Now, until: s.nextEndOfLife(),
			planner:   upgrade.NewPinnedPlanner(s.View, s.Record.Revisions),
			relations: map[[2]string]relation{}, clusters: map[*fleet.Tenant]*facts{}, groups: map[group][]*facts{},
		}
		updated = slices.Collect(s.Tenants())
	}
	m.updates = s.Updates().Count()
	for _, tenant := range updated {
		tenants.Link(tenant, true)
	}
	return tenants
}

func (s *Step) nextEndOfLife() (next time.Time) {
	for _, release := range s.Releases() {
		if end := release.Spec.EndOfLifeDate; end != nil && end.After(s.Now) {
			next = fleet.Earlier(next, end.Time)
		}
	}
	return next
}

// refreshMemory reads the clusters that have changed since the last decision.
func (s *Step) refreshMemory(chosen selection) {
	m, outdated := s.memory, s.outdated()
	s.Visited += len(outdated)
	for tenant := range outdated { // All go first, because a new cluster may have the name of one that is gone.
		m.selected.Link(tenant, false)
		if f := m.clusters[tenant]; f != nil {
			m.link(f, false)
			delete(m.clusters, tenant)
		}
	}
	for tenant := range outdated {
		if len(tenant.Objects) == 0 {
			continue
		}
		f := s.factsOf(tenant, chosen)
		m.selected.Link(tenant, f.position != elsewhere)
		if s.isMember(f) {
			f.group, m.clusters[tenant] = s.groupOf(s.newMember(f)), f
			m.link(f, true)
		}
	}
}

func (m *Memory) link(f *facts, linked bool) {
	if f.group == (group{}) {
		m.single.Link(f, linked)
	} else if m.groups[f.group] = index.LinkSorted(m.groups[f.group], f, compareInGroup, linked); len(m.groups[f.group]) == 0 {
		delete(m.groups, f.group)
	}
}

// relation says how a cluster's label compares with a release. All is false if either is no version.
type relation struct{ below, on, above bool }

// relate parses each pair only once.
func (m *Memory) relate(cluster *fleet.Cluster, release string) relation {
	on := cluster.On().Version
	return index.Remember(m.relations, [2]string{on, release}, func() relation {
		other := version.Identify(release).Version
		return relation{below: version.IsHigher(other, on), on: on == other, above: version.IsHigher(on, other)}
	})
}

func (s *Step) relate(m *member, release string) relation { return s.memory.relate(m.cluster, release) }
