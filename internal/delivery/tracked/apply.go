package tracked

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// PauseHint ends each event about an edit that was undone.
const PauseHint = "; to stop that, annotate it " + v1alpha1.AnnotationPaused + "=true"

// Content is what a back end wants in an object, besides what every component's object has.
type Content struct {
	Labels map[string]string `json:"-"`
	// Spec is written as JSON.
	Spec any               `json:"spec,omitempty"`
	Data map[string]string `json:"data,omitempty"`
}

type manifest struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Content           `json:",inline"`
}

// Apply makes the component's object match, and tells of drift and adoption in
// events. live is the object that the content was made for, or nil. The result
// is nil if the object cannot be written now; its next change is reported as usual.
func (k *Kind[T]) Apply(ctx context.Context, desired component.Desired, content Content, live *apply.Object[T]) (*apply.Object[T], error) {
	wanted := k.desired(desired, content)
	result, err := k.applier.Apply(ctx, wanted, live)
	if err == nil && result.Outcome == apply.Found && k.query.Selector != "" {
		result, err = k.reclaim(ctx, wanted, result.Object)
	}
	if err != nil || result.Outcome == apply.Found || result.Outcome == apply.Paused || result.Outcome == apply.Terminating {
		return nil, err
	}

	_, wasKept := k.kept.Swap(desired.Name, true)
	switch {
	case result.Outcome == apply.Created && wasKept:
		k.event(result.Object, corev1.EventTypeWarning, v1alpha1.EventDriftCorrected, "it was deleted, and has been put back")
	case live != nil && apply.ManagerOf(live) == "":
		k.event(result.Object, corev1.EventTypeNormal, v1alpha1.EventAdopted, "it had no manager, and is now managed by "+v1alpha1.Manager)
	case result.Drifted:
		k.reportEdit(result.Object)
	}
	return k.dropStaleAnnotations(ctx, desired, result.Object)
}

// Overwrite gives a field, named by a JSON pointer, exactly that value, and reports it as drift.
func (k *Kind[T]) Overwrite(ctx context.Context, object *apply.Object[T], path string, value json.RawMessage) error {
	written, err := k.applier.Overwrite(ctx, object, path, value)
	if err == nil && written.ResourceVersion != object.ResourceVersion {
		k.reportEdit(written)
	}
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil // The change is on its way, and brings the component back.
	}
	return err
}

func (k *Kind[T]) reportEdit(object *apply.Object[T]) {
	k.event(object, corev1.EventTypeWarning, v1alpha1.EventDriftCorrected, "it was edited, and has been put right"+PauseHint)
}

func (k *Kind[T]) desired(desired component.Desired, content Content) apply.Desired {
	labels := map[string]string{v1alpha1.LabelManagedBy: v1alpha1.Manager}
	maps.Copy(labels, content.Labels)
	annotations := desired.Annotations()
	maps.DeleteFunc(annotations, func(_, value string) bool { return value == "" })

	// SetGCState keeps this one current.
	carried := map[string]string{}
	if usedBy, found := annotations[v1alpha1.AnnotationUsedBy]; found {
		carried[v1alpha1.AnnotationUsedBy] = usedBy
		delete(annotations, v1alpha1.AnnotationUsedBy)
	}
	meta := metav1.ObjectMeta{Namespace: k.query.Namespace, Name: desired.Name + k.suffix, Labels: labels, Annotations: annotations}
	// To delete one of these objects is to uninstall its chart.
	return apply.Desired{Object: &manifest{k.typeMeta(), meta, content}, Carried: carried, NoRecreate: true}
}

// reclaim deals with an object that the mirror's selector hides: ours with its label taken off, or a stranger's.
func (k *Kind[T]) reclaim(ctx context.Context, wanted apply.Desired, found *apply.Object[T]) (apply.Result[T], error) {
	if manager := apply.ManagerOf(found); manager != v1alpha1.Manager && (manager != "" || !found.Synced()) {
		return apply.Result[T]{}, fmt.Errorf("%s %s exists and is not ours", k.query.Kind, found.Name)
	}
	return k.applier.Apply(ctx, wanted, found)
}

// dropStaleAnnotations removes those that an apply leaves, because a restore has made them somebody else's.
func (k *Kind[T]) dropStaleAnnotations(ctx context.Context, desired component.Desired, object *apply.Object[T]) (*apply.Object[T], error) {
	if len(desired.DependsOn) > 0 || object.Annotations[v1alpha1.AnnotationDependsOn] == "" {
		return object, nil
	}
	return k.applier.Annotate(ctx, object, map[string]*string{v1alpha1.AnnotationDependsOn: nil})
}
