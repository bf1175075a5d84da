// Package history reads the Secrets in which Helm stores its releases.
package history

import (
	"cmp"
	"slices"
	"time"

	"helm.sh/helm/v4/pkg/release/common"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Labels on a Helm release of ours.
const (
	// LabelComponent holds the component's object name.
	LabelComponent = "release-operator.giantswarm.io/component"
	// LabelHome holds the operator's namespace, if the release is in another.
	LabelHome = "release-operator.giantswarm.io/operator-namespace"
)

// Annotations on the revisions that we make, for the parts of the spec that Helm does not store.
const (
	AnnotationCatalog = "release-operator.giantswarm.io/catalog"
	AnnotationVersion = "release-operator.giantswarm.io/chart-version"
	// AnnotationValues holds Spec.Values if the spec has valuesFrom, because Helm stores only the merged values.
	AnnotationValues = "release-operator.giantswarm.io/values-digest"
)

// Query selects the revisions of every Helm release in the namespace.
func Query(namespace string) watch.Query {
	return watch.Query{
		Version: "v1", Kind: "Secret", Resource: "secrets", BuiltIn: true, Namespace: namespace, Selector: "owner=helm",
	}
}

// Revision is one stored revision of a Helm release. Its metadata is the Secret's.
type Revision struct {
	metav1.ObjectMeta
	Owner  manifest.Owner
	Number int
	Status common.Status
	// Description is Helm's message about the revision's outcome.
	Description string
	// LastAction is when the last action on the revision began.
	LastAction time.Time
	// Spec has values only if we made the revision.
	Spec component.Spec
	// MergedValues is the digest of all its values if Spec has valuesFrom. It must never be stored or shown.
	MergedValues string
	// Flux is the namespace and name of the HelmRelease that made the revision, if one did.
	Flux [2]string
	// Objects are read only for a deployed revision. They are nil if somebody else made it and they cannot be parsed.
	Objects []manifest.Object
}

// Applied returns the digest of the spec from which we made the revision. It is "" for one made by hand, because Helm
// copies labels to the next revision but not annotations.
func (r *Revision) Applied() string {
	return r.Annotations[v1alpha1.AnnotationApplied]
}

// Busy reports whether an action has begun on the revision and not ended.
func (r *Revision) Busy() bool {
	return r.Status.IsPending() || r.Status == common.StatusUninstalling
}

// History is the revisions of one Helm release, the oldest first.
type History []*Revision

// Replace returns the history after a change that the watch cache reported.
func (h History) Replace(before, after *Revision) History {
	if before != nil {
		h = slices.DeleteFunc(h, func(held *Revision) bool { return held.Name == before.Name })
	}
	if after != nil {
		h = append(h, after)
		slices.SortFunc(h, func(a, b *Revision) int { return cmp.Compare(a.Number, b.Number) })
	}
	return h
}

// Last returns the newest revision, or nil if nothing is installed.
func (h History) Last() *Revision {
	if len(h) == 0 || h[len(h)-1].Status == common.StatusUninstalled {
		return nil
	}
	return h[len(h)-1]
}

// Deployed returns the last revision if we made it and Helm has finished it, and otherwise nil.
func (h History) Deployed() *Revision {
	if last := h.Last(); last != nil && last.Status == common.StatusDeployed && last.Applied() != "" {
		return last
	}
	return nil
}

// Running returns the revision that was last deployed, whoever made it, or nil. Later ones are pending or have failed.
func (h History) Running() *Revision {
	for _, revision := range slices.Backward(h) {
		if revision.Status == common.StatusDeployed {
			return revision
		} else if revision.Status != common.StatusFailed && !revision.Status.IsPending() {
			break
		}
	}
	return nil
}
