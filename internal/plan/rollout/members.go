package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// member is a cluster that the rollout moves, with its progress. Its Stage is "" until it has had its turn.
type member struct {
	record.Cluster
	id      record.ID
	cluster *plan.Cluster
	// selected is false once the spec no longer asks for the cluster. One that is under way is followed all the same.
	selected bool
	route    upgrade.Route
	// blocker is why a cluster that waits cannot start, and note what one that is under way waits for.
	blocker message.Problem
	note    string
	// checked is true if its check before the first hop has passed.
	checked bool
}

func (m *member) waits() bool { return m.Stage == "" || m.Stage == record.Joined }

// selection says which clusters one rollout asks for.
type selection struct {
	rollout  *plan.Rollout
	selector labels.Selector
	skip     sets.Set[string]
	planner  *upgrade.Planner
	// order remembers how the release of each sort of cluster compares with the target.
	order map[[2]string]position
}

// position is where a cluster stands in relation to a rollout's release.
type position int

const (
	elsewhere position = iota
	below
	onTarget
)

func (s *Step) selectionOf(rollout *plan.Rollout) (selection, error) {
	selector, err := metav1.LabelSelectorAsSelector(&rollout.Spec.Clusters)
	return selection{rollout, selector, sets.New(rollout.Spec.Skip...), s.planner, map[[2]string]position{}}, err
}

// position returns elsewhere for a cluster that is not selected, is of another provider or has passed the release.
func (x selection) position(cluster *plan.Cluster) position {
	if !x.selector.Matches(labels.Set(cluster.Labels)) {
		return elsewhere
	}
	sort := [2]string{cluster.Release, strings.Join(cluster.Providers, " ")}
	found, known := x.order[sort]
	if known {
		return found
	}
	target := version.Identify(x.rollout.Spec.Release).Version
	switch {
	case !x.planner.Fits(cluster, x.rollout.Spec.Release):
	case cluster.On().Version == target:
		found = onTarget
	case version.IsHigher(target, cluster.On().Version):
		found = below
	}
	x.order[sort] = found
	return found
}

func (x selection) skips(cluster *plan.Cluster) bool {
	return len(x.skip) > 0 && x.skip.Has(nameOf(cluster))
}

func nameOf(cluster *plan.Cluster) string { return cluster.Namespace + "/" + cluster.Name }

// gather finds the waves and the members: the clusters that the rollout asks for, and those in its record.
func (s *Step) gather() message.Problem {
	chosen, err := s.selectionOf(s.Rollout)
	if err != nil {
		return message.New(v1alpha1.ReasonInvalidSelector, "clusters: "+err.Error())
	}
	if problem := s.readWaves(); problem.Exists() {
		return problem
	}
	for _, cluster := range s.DistinctClusters() {
		at, id := chosen.position(cluster), record.IDOf(cluster.Namespace, cluster.Name)
		progress, recorded := s.Record.Clusters[id]
		s.anySelected = s.anySelected || at != elsewhere
		skipped := chosen.skips(cluster) && (recorded || at == below)
		if skipped && !progress.Stage.UnderWay() && progress.Stage != record.Done {
			s.skipped = append(s.skipped, cluster)
		} else if recorded || at == below && !s.Record.Complete {
			selected := !skipped && chosen.selector.Matches(labels.Set(cluster.Labels))
			s.members = append(s.members, &member{Cluster: progress, id: id, cluster: cluster, selected: selected})
		}
	}
	// A cluster that has had its turn goes first, so that it is not left between two hops.
	slices.SortFunc(s.members, func(a, b *member) int {
		if (a.Stage == "") != (b.Stage == "") {
			return cmp.Compare(b.Stage, a.Stage)
		}
		return compareClusters(a.cluster, b.cluster)
	})
	if s.Release(s.spec.Release) == nil && s.Doubt() == "" && len(s.members) == 0 && s.Record.Ended == 0 {
		return s.releaseNotFound()
	}
	return message.Problem{}
}

func (s *Step) releaseNotFound() message.Problem {
	return message.New(v1alpha1.ReasonReleaseNotFound, fmt.Sprintf("release %s does not exist", s.spec.Release))
}

func compareClusters(a, b *plan.Cluster) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// storeMembers puts the members' progress into the record. That forgets the clusters that were deleted or skipped.
func (s *Step) storeMembers() {
	holds, left := sets.New[string](), false
	clear(s.Record.Clusters)
	explained := 0
	for _, m := range s.members {
		if m.Stage == record.Done && !s.soaks(m.Wave) {
			continue
		}
		if m.Stage == record.Failed {
			explained++
			if explained > v1alpha1.MaxListedClusters {
				m.Message = "" // Status has no room for it, and ten thousand of them would not fit the record.
			}
		}
		if m.Stage != "" {
			s.Record.Clusters[m.id] = m.Cluster
		}
		if m.Stage != "" && m.Stage != record.Done {
			holds.Insert(m.From, m.To)
			left = true
		}
		if s.Record.Ended == 0 && !s.deleting() {
			holds.Insert(m.route.Hops...)
		}
	}
	// A release that clusters have left stays in use until no cluster is between its first hop and its last.
	if left {
		holds.Insert(s.Record.Holds...)
	}
	if s.Record.Ended == 0 && !s.deleting() {
		holds.Insert(s.spec.Release)
	}
	s.Record.Holds = slices.Sorted(maps.Keys(holds.Delete("")))
}
