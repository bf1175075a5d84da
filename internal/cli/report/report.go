// Package report turns plan's verdicts into the answers of the commands and the
// page. It does no I/O. The JSON names are public; lists are never null, and a
// time that is not known is left out.
package report

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/internal/plan"
)

// Basis says what an answer rests on.
type Basis struct {
	// Doubts say what could not be read. With any, the answer may be incomplete.
	Doubts []string `json:"doubts"`
}

// Doubted reports whether the answer may be incomplete.
func (b Basis) Doubted() bool { return len(b.Doubts) > 0 }

// usageBasis is for an answer about releases and their holders.
func usageBasis(v plan.View) Basis {
	basis := Basis{Doubts: []string{}}
	for _, source := range v.UnreadableSources() {
		basis.Doubts = append(basis.Doubts, "cannot read "+source+": "+v.Unreadable(source))
	}
	return basis
}

// fullBasis is for an answer that also depends on what runs. A fleet whose releases deploy nothing needs no back end.
func fullBasis(v plan.View) Basis {
	if len(v.Components()) == 0 {
		return usageBasis(v)
	}
	return removalBasis(v)
}

// removalBasis is for an answer about what would go, which may be something that no release lists.
func removalBasis(v plan.View) Basis {
	basis := usageBasis(v)
	if problem := v.DeliveryProblem(); problem != "" {
		basis.Doubts = append(basis.Doubts, "cannot read components: "+problem)
	}
	return basis
}

// Cluster is a tenant cluster.
type Cluster struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Release is a release's name, or the cluster's label where no release answers to it.
	Release string `json:"release"`
}

// Path is namespace/name.
func (c Cluster) Path() string { return path(c.Namespace, c.Name) }

func clusterOf(ref plan.Ref, release string) Cluster {
	return Cluster{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, Release: release}
}

// Holder is an object that needs a release.
type Holder struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Reason    string `json:"reason"`
	// Until is when an upgrade hold runs out.
	Until time.Time `json:"until,omitzero"`
}

// Path is namespace/name.
func (h Holder) Path() string { return path(h.Namespace, h.Name) }

func holderOf(hold plan.Hold) Holder {
	return Holder{Kind: hold.Kind, Namespace: hold.Namespace, Name: hold.Name, Reason: hold.Reason, Until: hold.Until.UTC()}
}

func path(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "/" + name
}

// each is never nil, so that JSON has [] for none.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func timeOf(stamp *metav1.Time) time.Time {
	if stamp == nil {
		return time.Time{}
	}
	return stamp.UTC()
}

// Count spells a number of things: 1 cluster, 2 clusters.
func Count(number int, thing string) string {
	if number != 1 {
		thing += "s"
	}
	return fmt.Sprintf("%d %s", number, thing)
}
