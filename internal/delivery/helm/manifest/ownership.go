package manifest

import (
	"bytes"
	"strings"

	"github.com/Masterminds/semver/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-operator/release-operator/internal/plan/component"
)

// Helm's ownership label and annotations, which its SDK does not export.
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

// Owner identifies the Helm release and chart version that objects belong to.
type Owner struct {
	Namespace, Release, Chart, Version string
	// Home is the namespace of the operator that manages the release, if one does.
	Home string
}

// key tells the release from the operator's others, which may have the same name in another namespace.
func (o Owner) key() string { return component.HelmKey(o.Home, o.Namespace, o.Release) }

// Stamp sets the ownership metadata exactly as Helm does, so that a repair writes what the install wrote.
func (o Owner) Stamp(object metav1.Object) {
	object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{labelManagedBy: managedByHelm}))
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{
		annotationReleaseName: o.Release, annotationReleaseNamespace: o.Namespace,
	}))
}

// Stamped reports whether the field manager has set Helm's ownership annotation.
func Stamped(entry metav1.ManagedFieldsEntry) bool {
	return entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:`+annotationReleaseName+`"`))
}

// StampShared sets annotationProvider in place of Helm's metadata, so that even helm uninstall keeps the object.
func (o Owner) StampShared(object metav1.Object) {
	provider := o.Chart + " " + o.Version + " " + o.key()
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{annotationProvider: provider}))
}

// Owns reports whether the object's annotations name this Helm release.
func (o Owner) Owns(object metav1.Object) bool {
	annotations := object.GetAnnotations()
	return annotations[annotationReleaseName] == o.Release && annotations[annotationReleaseNamespace] == o.Namespace
}

// ForeignOwner returns the name of another Helm release that owns the object, or "".
func (o Owner) ForeignOwner(object metav1.Object) string {
	annotations := object.GetAnnotations()
	if o.Owns(object) || annotations[annotationReleaseName] == "" {
		return ""
	}
	return annotations[annotationReleaseNamespace] + "/" + annotations[annotationReleaseName]
}

// ConflictAdvice says what to do when another Helm release owns an object of a component with those options.
func ConflictAdvice(options component.Options) string {
	if options.Singleton == "" {
		return "if the chart can run only once in a cluster, set `singleton: true`"
	}
	return "a singleton adopts only the Helm release that its `namespace` and `releaseName` name"
}

// MayWriteShared reports whether the Helm release may update a shared object. Only the highest version of the chart
// that created it may, so that it is never downgraded.
func (o Owner) MayWriteShared(object metav1.Object) bool {
	provider := strings.Fields(object.GetAnnotations()[annotationProvider])
	if len(provider) != 3 {
		return o.Owns(object) // It was written before the release was adopted.
	}
	ours, err := semver.NewVersion(o.Version)
	theirs, theirErr := semver.NewVersion(provider[1])
	if provider[0] != o.Chart || err != nil || theirErr != nil {
		return false
	}
	return ours.GreaterThan(theirs) || ours.Equal(theirs) && provider[2] == o.key()
}

// Selected reports whether Selector selects the object.
func Selected(object metav1.Object) bool {
	return object.GetLabels()[labelManagedBy] == managedByHelm
}
