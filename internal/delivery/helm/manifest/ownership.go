package manifest

import (
	"maps"
	"strings"

	"github.com/Masterminds/semver/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Helm's marks of ownership, which its SDK does not export.
const (
	labelManagedBy             = "app.kubernetes.io/managed-by"
	managedByHelm              = "Helm"
	annotationReleaseName      = "meta.helm.sh/release-name"
	annotationReleaseNamespace = "meta.helm.sh/release-namespace"
)

// Selector selects every object that a Helm release owns.
const Selector = labelManagedBy + "=" + managedByHelm

// annotationProvider, on a shared object, is the chart, version and Helm release that last wrote it.
const annotationProvider = "release-operator.giantswarm.io/provided-by"

// Owner is one revision of a Helm release, as far as its objects must know.
type Owner struct{ Namespace, Release, Chart, Version string }

// Stamp marks an object exactly as Helm does, so that a repair writes what the install wrote.
func (o Owner) Stamp(object metav1.Object) {
	object.SetLabels(with(object.GetLabels(), map[string]string{labelManagedBy: managedByHelm}))
	object.SetAnnotations(with(object.GetAnnotations(), map[string]string{
		annotationReleaseName: o.Release, annotationReleaseNamespace: o.Namespace,
	}))
}

// StampShared leaves out Helm's marks, so that not even helm uninstall deletes the object.
func (o Owner) StampShared(object metav1.Object) {
	object.SetAnnotations(with(object.GetAnnotations(), map[string]string{annotationProvider: o.Chart + " " + o.Version + " " + o.Release}))
}

// Owns reports whether the object is marked as the Helm release's.
func (o Owner) Owns(object metav1.Object) bool {
	annotations := object.GetAnnotations()
	return annotations[annotationReleaseName] == o.Release && annotations[annotationReleaseNamespace] == o.Namespace
}

// ForeignOwner names another Helm release that owns the object, or is "".
func (o Owner) ForeignOwner(object metav1.Object) string {
	annotations := object.GetAnnotations()
	if o.Owns(object) || annotations[annotationReleaseName] == "" {
		return ""
	}
	return annotations[annotationReleaseNamespace] + "/" + annotations[annotationReleaseName]
}

// Provides reports whether the Helm release may write a shared object that
// exists. The highest version of the chart that made it does, so it never goes back.
func (o Owner) Provides(object metav1.Object) bool {
	provider := strings.Fields(object.GetAnnotations()[annotationProvider])
	if len(provider) != 3 {
		return o.Owns(object) // From before an adoption.
	}
	ours, err := semver.NewVersion(o.Version)
	theirs, theirErr := semver.NewVersion(provider[1])
	if provider[0] != o.Chart || err != nil || theirErr != nil {
		return false
	}
	return ours.GreaterThan(theirs) || ours.Equal(theirs) && provider[2] == o.Release
}

// Selected reports whether Selector selects the object.
func Selected(object metav1.Object) bool {
	return object.GetLabels()[labelManagedBy] == managedByHelm
}

func with(entries, more map[string]string) map[string]string {
	if entries == nil {
		return more
	}
	maps.Copy(entries, more)
	return entries
}
