package helm

import (
	"cmp"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

const managerFlux = "Flux"

// rival is an App or a HelmRelease, left by another back end or made by
// somebody else. While it exists, its controller runs the component and we do not.
type foreignOwner struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ReleaseName      string `json:"releaseName"`
		TargetNamespace  string `json:"targetNamespace"`
		StorageNamespace string `json:"storageNamespace"`
		// KubeConfig is set on a HelmRelease for another cluster.
		KubeConfig *struct{} `json:"kubeConfig"`
	} `json:"spec"`

	kind foreignKind
}

type foreignKind struct {
	query   watch.Query
	manager string
}

func foreignKinds(namespace string) []foreignKind {
	return []foreignKind{
		{watch.Query{Group: "application.giantswarm.io", Kind: "App", Resource: "apps", Namespace: namespace, MetadataOnly: true}, "app-operator"},
		// A HelmRelease in any namespace can keep its release in ours.
		{watch.Query{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease", Resource: "helmreleases"}, managerFlux},
	}
}

func (k foreignKind) decode(raw []byte) (*foreignOwner, error) {
	object, err := watch.JSON[foreignOwner](raw)
	if err == nil {
		object.kind, object.Labels, object.Annotations = k, nil, nil
	}
	return object, err
}

// withoutAbsence is for a rival kind, which need not be installed.
func withoutAbsence(health error) error {
	if errors.Is(health, watch.ErrNotInstalled) {
		return nil
	}
	return health
}

// claims names the Helm releases in the namespace that the rival runs, or runs the like of.
func (r *foreignOwner) claims(namespace string) []string {
	if r == nil || r.Spec.KubeConfig != nil {
		return nil
	}
	var names []string
	if r.Namespace == namespace {
		names = append(names, component.HelmReleaseName(r.Name))
	}
	if r.kind.manager == managerFlux && cmp.Or(r.Spec.StorageNamespace, r.Namespace) == namespace {
		byDefault := r.Name
		if r.Spec.TargetNamespace != "" {
			byDefault = r.Spec.TargetNamespace + "-" + r.Name
		}
		names = append(names, cmp.Or(r.Spec.ReleaseName, byDefault))
	}
	return names
}

func (r *foreignOwner) object() component.Object {
	return component.Object{Kind: r.kind.query.Kind, Namespace: r.Namespace, Name: r.Name, UID: r.UID, Created: r.CreationTimestamp.Time}
}
