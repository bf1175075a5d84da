package apply

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// toolKeys are the labels and annotations by which deployment tools recognize their objects.
var toolKeys = []struct{ key, tool string }{
	{"kustomize.toolkit.fluxcd.io/name", "Flux"},
	{"helm.toolkit.fluxcd.io/name", "Flux"},
	{"argocd.argoproj.io/tracking-id", "Argo CD"},
	{"argocd.argoproj.io/instance", "Argo CD"},
	{"meta.helm.sh/release-name", "Helm"},
}

// ManagerOf returns who manages an object according to its metadata: v1alpha1.Manager for us, or "" for nobody.
func ManagerOf(object metav1.Object) string {
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	if manager := labels[v1alpha1.LabelManagedBy]; manager != "" {
		return manager
	}
	for _, known := range toolKeys {
		if cmp.Or(labels[known.key], annotations[known.key]) != "" {
			return known.tool
		}
	}
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		return owner.Kind + " " + owner.Name
	}
	if manager := labels["app.kubernetes.io/managed-by"]; manager != "" {
		return manager
	}
	if trackedByLabel(object) {
		return "Argo CD"
	}
	return ""
}

// trackedByLabel reports whether the object has the label that is Argo CD 2.x's only mark. Charts set that label too,
// so it counts last. It does not count on an object that we have applied, or on Helm's record of a release, which Argo
// CD never writes.
func trackedByLabel(object metav1.Object) bool {
	labels := object.GetLabels()
	return labels["app.kubernetes.io/instance"] != "" && labels["owner"] != "helm" &&
		object.GetAnnotations()[AnnotationDigest] == ""
}
