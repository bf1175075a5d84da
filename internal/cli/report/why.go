package report

import (
	"slices"
	"strings"
	"sync"

	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// shownOfMany is how many holders or releases a branch spells out.
const shownOfMany = 10

// Tone says how a line of an explanation is to be taken.
type Tone string

// The tones.
const (
	ToneInfo    Tone = "info"
	ToneGood    Tone = "good"
	ToneWaiting Tone = "waiting"
	ToneBad     Tone = "bad"
	ToneUnknown Tone = "unknown"
)

// Node is a statement, and below it the reasons for it.
type Node struct {
	// Kind and Name are those of the thing that the statement is about, if any.
	Kind    string `json:"kind,omitempty"`
	Name    string `json:"name,omitempty"`
	Tone    Tone   `json:"tone"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message"`
	Because []Node `json:"because,omitempty"`
}

// Explanation has a tree for everything that goes by the name asked for.
type Explanation struct {
	Subjects []Node `json:"subjects"`
	Basis
}

// Troubled reports whether any subject has failed or is waiting.
func (e Explanation) Troubled() bool {
	return slices.ContainsFunc(e.Subjects, func(subject Node) bool { return subject.Tone == ToneBad || subject.Tone == ToneWaiting })
}

type explainer struct {
	plan.View
	counts func() plan.GCCounts
}

// Why answers `why`. A component goes by its object's name, by name@version, or by its bare name for all its versions.
func Why(v plan.View, name string) Explanation {
	e := explainer{View: v, counts: sync.OnceValue(v.GCCounts)}
	subjects := slices.Concat(
		each(v.ReleasesCalled(name), e.release),
		each(e.componentsCalled(name), e.component),
		each(v.ClustersCalled(name), e.cluster),
	)
	if len(subjects) == 0 {
		subjects = e.absent(name)
	}
	return Explanation{Subjects: subjects, Basis: fullBasis(v)}
}

func (e explainer) componentsCalled(name string) []string {
	if chart, version, found := strings.Cut(name, "@"); found {
		name = component.ObjectName(chart, version)
	}
	objects := e.Components()
	if slices.Contains(objects, name) {
		return []string{name}
	}
	var present, dormant []string
	for _, object := range objects {
		observed, exists := e.Observed(object)
		listings := e.ListedBy(object)
		switch _, wanted := e.Winner(object); {
		case observed.Spec.Chart != name && (len(listings) == 0 || listings[0].Component.Name != name):
		case exists || wanted:
			present = append(present, object)
		default:
			dormant = append(dormant, object)
		}
	}
	if len(present) == 0 {
		present = dormant
	}
	slices.SortStableFunc(present, func(a, b string) int {
		return version.Compare(version.Identify(a).Version, version.Identify(b).Version)
	})
	return present
}

// absent explains a name that is in use although the operator has no object for it.
func (e explainer) absent(name string) []Node {
	if clusters := plan.Distinct(e.ClustersOn(name)); len(clusters) > 0 {
		return []Node{{
			Kind: KindRelease, Name: name, Tone: ToneBad, Message: "does not exist, and is named by " + Count(len(clusters), "cluster"),
			Because: some(clusters, func(cluster *plan.Cluster) Node {
				return Node{Kind: cluster.Kind, Name: path(cluster.Namespace, cluster.Name), Tone: ToneInfo, Message: "its label names " + cluster.Release}
			}),
		}}
	}
	if matches := Find(e.View, name, version.Range{}).Matches; len(matches) > 0 {
		message := "listed by " + Count(len(matches), "release") + ", but not for this operator to deploy; `find " + name + "` says who runs it"
		return []Node{{Kind: KindComponent, Name: name, Tone: ToneInfo, Message: message}}
	}
	return []Node{}
}

func some[T any](items []T, explain func(T) Node) []Node {
	nodes := each(items[:min(len(items), shownOfMany)], explain)
	if more := len(items) - len(nodes); more > 0 {
		nodes = append(nodes, Node{Tone: ToneInfo, Message: "and " + Count(more, "other")})
	}
	return nodes
}
