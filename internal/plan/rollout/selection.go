package rollout

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/record"
)

// selection says which clusters one rollout asks for.
type selection struct {
	rollout  *fleet.Rollout
	selector labels.Selector
	skip     sets.Set[string]
	memory   *Memory
}

// position is where a cluster stands in relation to a rollout's release.
type position int

const (
	elsewhere position = iota
	below
	// behind has the target's label, and has yet to get its Kubernetes version, topology or apps.
	behind
	onTarget
)

func (s *Step) selectionOf(rollout *fleet.Rollout) (selection, error) {
	selector, err := metav1.LabelSelectorAsSelector(&rollout.Spec.Clusters)
	return selection{rollout, selector, sets.New(rollout.Spec.Skip...), s.memory}, err
}

// position returns elsewhere for a cluster that is not selected, is of another provider or has passed the release.
func (x selection) position(cluster *fleet.Cluster) position {
	switch label := x.memory.relate(cluster, x.rollout.Spec.Release); {
	case !x.selector.Matches(labels.Set(cluster.Labels)) || !x.memory.planner.Fits(cluster, x.rollout.Spec.Release):
	case label.on:
		return onTarget
	case label.below:
		return below
	}
	return elsewhere
}

// stillMatches reports whether a selector matches a cluster that has had its turn. What it asks of the release label
// no longer counts, because the rollout itself changes that.
func stillMatches(selector labels.Selector, cluster *fleet.Cluster) bool {
	requirements, _ := selector.Requirements()
	return !slices.ContainsFunc(requirements, func(r labels.Requirement) bool {
		return !r.Matches(labels.Set(cluster.Labels)) && cluster.Labels[r.Key()] != cluster.Release
	})
}

func (x selection) skips(cluster *fleet.Cluster) bool {
	return len(x.skip) > 0 && x.skip.Has(nameOf(cluster))
}

func nameOf(cluster *fleet.Cluster) string { return cluster.Namespace + "/" + cluster.Name }

// otherRollout is a rollout that may have a claim on the same clusters.
type otherRollout struct {
	selection
	// first is true if it is older than this one, and has not ended.
	first bool
}

func (s *Step) otherRollouts() (others []otherRollout) {
	older := true
	for _, rollout := range s.Rollouts() {
		older = older && rollout.Name != s.Rollout.Name
		if rollout.Name == s.Rollout.Name || rollout.Record.Complete {
			continue
		}
		if rollout.Record.ID == "" { // Its record may have been removed, while bindings still show its clusters.
			rollout = new(*rollout)
			rollout.Record.ID = firstID(rollout)
		}
		chosen, err := s.selectionOf(rollout)
		first := older && err == nil && rollout.Record.Ended == 0 && rollout.DeletionTimestamp == nil
		others = append(others, otherRollout{chosen, first})
	}
	return others
}

// claimOn returns a problem if another rollout has a claim on the cluster. A hop that mends the cluster takes it over
// from one that has got it into trouble, and keeps it once it has recovered.
func claimOn(m *member, others []otherRollout, mends bool) message.Problem {
	for _, other := range others {
		stage := other.rollout.Record.In(m.tenant.Record.Spec).Stage
		takesOver := mends && stage != "" && !stage.UnderWay() || stage == record.Failed && m.hasAppsOf(m.Cluster)
		if other.claims(m) && !takesOver {
			return message.New(v1alpha1.ReasonOtherRollout, "rollout "+other.rollout.Name+" has it first")
		}
	}
	return message.Problem{}
}

// claims reports whether the other rollout has the cluster under way or soaking, or is first and has yet to move it.
func (o otherRollout) claims(m *member) bool {
	switch theirs := o.rollout.Record.In(m.tenant.Record.Spec); {
	case theirs.Stage == record.Done:
		return !o.skips(m.cluster) && soaks(o.rollout.Spec, o.rollout.Record, theirs.Wave)
	case theirs.Stage == record.Starting && m.Stage == record.Starting:
		// Both have recorded a start. The write's precondition settles what is left of the race.
		return o.first && !o.skips(m.cluster)
	case theirs.Stage.UnderWay():
		return true
	default:
		return o.first && !o.skips(m.cluster) &&
			(theirs.Stage == record.Failed || theirs.Stage != "" && stillMatches(o.selector, m.cluster) || o.position(m.cluster) == below)
	}
}
