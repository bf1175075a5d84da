package rollout

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/index"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/record"
)

const (
	// maxRecorded bounds the clusters in the record, and maxExplained those with a message. Both keep it well within
	// the 256 KiB of annotations.
	maxRecorded, maxExplained = 2 * maxUnderWay, 200
)

// member is a cluster of the rollout, with its progress. Its Stage is "" until it has had its turn.
type member struct {
	record.Cluster
	*facts
	// count is 1, unless it also stands for the rest of its group. A spare one is only there to be counted and listed.
	count int
	spare bool
	// wave is the one that it counts in, or nil.
	wave *wave
	// checked is true if its check before the first hop has passed.
	checked bool
	// blocker is why its next hop cannot start, and note what else it waits for.
	blocker message.Problem
	note    string
	// sick is why a cluster that has reached the release or a hop is unhealthy now. halfway is true if it has only got a hop's
	// first apps.
	sick    string
	halfway bool
}

// selected is false once the spec no longer asks for the cluster.
func (m *member) selected() bool { return !m.skipped && (m.position != elsewhere || m.matches) }

// failed reports whether the cluster counts against its wave's maxFailures.
func (m *member) failed() bool {
	return m.Stage == record.Failed || m.sick != "" && (m.Stage == record.Done || m.halfway)
}

func (m *member) waits() bool { return m.Stage == "" || m.Stage == record.Joined }

// unwritten reports whether the change of the cluster's next hop is not known to have been made.
func (m *member) unwritten() bool {
	return m.waits() || m.Stage.UnderWay() && m.Stage != record.Upgrading && m.Stage != record.CheckingAfter
}

// gather finds the waves and the members: the clusters that the rollout asks for, and those that have had their turn.
// Those go first, so that none is left between two hops.
func (s *Step) gather() message.Problem {
	chosen, err := s.selectionOf(s.Rollout)
	if err != nil {
		return message.New(v1alpha1.ReasonInvalidSelector, "clusters: "+err.Error())
	}
	if problem := s.readWaves(); problem.Exists() {
		return problem
	}
	s.others = s.otherRollouts()
	s.refreshMemory(chosen)
	s.anySelected = len(s.Record.Waves) > 0 || len(s.memory.selected) > 0
	for f := range s.memory.single {
		s.found = append(s.found, s.newMember(f))
	}
	for _, all := range s.memory.groups {
		s.found = append(s.found, s.firstOf(all)...)
	}
	s.Visited += len(s.found)
	slices.SortFunc(s.found, func(a, b *member) int {
		return cmp.Or(index.CompareBools(a.Stage == "", b.Stage == ""), compareNames(a.facts, b.facts))
	})
	s.members = slices.Clone(s.found)
	return message.Problem{}
}

func (s *Step) isMember(f *facts) bool {
	return f.known.Stage != "" || f.position == onTarget || f.position != elsewhere && (f.skipped || !s.Record.Complete)
}

func (s *Step) newMember(f *facts) *member {
	m := &member{Cluster: cmp.Or(f.known, f.assumed), facts: f, count: 1}
	if f.known.Stage.UnderWay() {
		m.LooksDoneSince = s.Record.Clusters[f.tenant.ID].LooksDoneSince
	}
	return m
}

// assume returns the progress of a cluster that has not had its turn. How another rollout to the release has left it
// counts, so that a rollout which is applied anew does not pass over the canary that broke.
func (s *Step) assume(m *member) (progress record.Cluster) {
	for _, other := range m.tenant.Record.Spec.Rollouts {
		if other.Release == s.spec.Release && record.At(other.Since.Time) >= progress.Since {
			progress = record.FromBinding(other)
		}
	}
	switch halfway := m.hasAppsOf(progress) && s.revisionOf(progress.To) == progress.Revision; {
	case m.position == behind && m.changesApps(s.target): // The release has been edited, perhaps to mend it.
		return record.Cluster{}
	case progress.Stage == record.Failed && (progress.Hopped || halfway || s.hasMoved(m, progress.From)):
		progress.Retries = 0
		return progress
	case m.position != onTarget:
		return record.Cluster{}
	case progress.Stage == record.Done && s.wasUpgraded(progress):
		return progress
	}
	return record.Cluster{Stage: record.Done, AlreadyThere: true}
}

// wasUpgraded reports whether a cluster that is done has come from a lower release to the pinned revision.
func (s *Step) wasUpgraded(progress record.Cluster) bool {
	return !progress.AlreadyThere && s.endedOnTarget(progress)
}

// endedOnTarget is false for a cluster whose last hop gave it another revision, as when somebody took it further.
func (s *Step) endedOnTarget(progress record.Cluster) bool {
	return progress.Revision == "" || s.target != nil && progress.Revision == s.target.Revision
}

// dismiss takes out the members that the spec no longer asks for. One whose change may have been written is followed
// all the same, and how that has ended only stops counting when the cluster is skipped.
func (s *Step) dismiss() {
	s.members = slices.DeleteFunc(s.members, func(m *member) bool {
		if !m.selected() && (m.Stage == record.CheckingBefore || m.Stage == record.AwaitingChange) {
			s.enter(m, record.Joined)
		}
		leaves := m.waits() && !m.selected() || m.skipped && !m.Stage.UnderWay()
		if leaves && m.skipped {
			s.skipped = append(s.skipped, m.cluster)
		}
		return leaves
	})
}

// needsRecording reports whether the member belongs in the record.
func (m *member) needsRecording() bool {
	return m.Stage.UnderWay() || m.Cluster != m.assumed && m.Cluster != m.stored
}

// storeMembers puts the members' progress into the record. What does not fit, as after a retry of thousands, is worked
// out again once bindings have taken over some of the rest.
func (s *Step) storeMembers() {
	clear(s.Record.Clusters)
	var newcomers []*member
	explained := 0
	store := func(m *member) {
		if m.Message != "" && m.Cluster != m.known {
			if explained++; explained > maxExplained {
				m.Message = ""
			}
		}
		s.Record.Clusters[m.tenant.ID] = m.Cluster
	}
	for _, progress := range s.Rollout.Record.Clusters {
		if progress.Message != "" {
			explained++
		}
	}
	for _, m := range s.found {
		if !m.needsRecording() {
			continue
		} else if _, recorded := s.Rollout.Record.Clusters[m.tenant.ID]; recorded {
			store(m)
		} else {
			newcomers = append(newcomers, m)
		}
	}
	for _, m := range newcomers[:max(0, min(len(newcomers), maxRecorded-len(s.Record.Clusters)))] {
		store(m)
	}
}

// isRecorded reports whether the controller may act on the member's stage once the record is stored.
func (s *Step) isRecorded(m *member) bool {
	return m.Stage.UnderWay() && s.Record.Clusters[m.tenant.ID].Stage == m.Stage
}

// holds returns the releases to keep in use: those that clusters are to go through, and those of the hops that have
// begun. A release that clusters have left stays until none is between its first hop and its last.
func (s *Step) holds() []string {
	holds, halfway, running := sets.New[string](), false, s.Record.Ended == 0 && !s.deleting()
	var hops []string
	for _, m := range s.members {
		if m.Stage != "" && m.Stage != record.Done {
			holds.Insert(m.From, m.To)
			halfway = true
		}
		if running && m.unwritten() && !slices.Equal(hops, m.route.Hops) {
			hops = m.route.Hops
			holds.Insert(hops...)
		}
	}
	if halfway {
		holds.Insert(s.Record.Holds...)
	}
	if running || halfway {
		holds.Insert(s.spec.Release)
	}
	return sets.List(holds.Delete(""))
}
