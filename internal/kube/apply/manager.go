package apply

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// toolMarks are the labels and annotations by which deployment tools know their objects.
var toolMarks = []struct{ key, tool string }{
	{"kustomize.toolkit.fluxcd.io/name", "Flux"},
	{"helm.toolkit.fluxcd.io/name", "Flux"},
	{"argocd.argoproj.io/tracking-id", "Argo CD"},
	{"argocd.argoproj.io/instance", "Argo CD"},
	{"meta.helm.sh/release-name", "Helm"},
}

// ManagerOf names whoever an object says it is managed by: v1alpha1.Manager for us, or "" for nobody.
func ManagerOf(object metav1.Object) string {
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	if manager := labels[v1alpha1.LabelManagedBy]; manager != "" {
		return manager
	}
	for _, mark := range toolMarks {
		if cmp.Or(labels[mark.key], annotations[mark.key]) != "" {
			return mark.tool
		}
	}
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		return owner.Kind + " " + owner.Name
	}
	return labels["app.kubernetes.io/managed-by"]
}
