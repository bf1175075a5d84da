package integration

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
)

// quietPeriod is several times the grace that the operator runs with here.
const quietPeriod = 1500 * time.Millisecond

// check returns nil when the cluster is as expected, and otherwise an error that says what it found.
type check = func() error

func all(checks []check) check {
	return func() error {
		var failures []error
		for _, c := range checks {
			failures = append(failures, c())
		}
		return errors.Join(failures...)
	}
}

func (w *world) eventually(checks ...check) {
	w.t.Helper()
	clustertest.Eventually(w.t, all(checks))
}

// consistently requires the checks to pass for a whole quiet period, to show that something does not happen.
func (w *world) consistently(checks ...check) {
	w.t.Helper()
	clustertest.Consistently(w.t, quietPeriod, all(checks))
}

// statusOf checks a release's status, and fails while that describes an older generation.
func (w *world) statusOf(name string, expected func(v1alpha1.ReleaseStatus) bool) check {
	return func() error {
		var release v1alpha1.Release
		if err := w.Client.Get(w.t.Context(), client.ObjectKey{Name: name}, &release); err != nil {
			return err
		}
		observed := release.Status.ObservedGeneration
		if observed != 0 && observed != release.Generation || !expected(release.Status) {
			return fmt.Errorf("release %s, at generation %d, has status %+v with usage %+v",
				name, release.Generation, release.Status, release.Status.Usage)
		}
		return nil
	}
}

func (w *world) ready(name string) check {
	return w.statusOf(name, func(status v1alpha1.ReleaseStatus) bool { return status.Ready })
}

func (w *world) inUse(name string) check {
	return w.statusOf(name, func(status v1alpha1.ReleaseStatus) bool {
		return status.InUse && meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionInUse)
	})
}

func (w *world) unused(name string) check {
	return w.statusOf(name, func(status v1alpha1.ReleaseStatus) bool {
		return !status.InUse && meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionInUse)
	})
}

// condition checks a condition's status and reason, and that its message has each phrase.
func (w *world) condition(name, kind string, status metav1.ConditionStatus, reason string, phrases ...string) check {
	return w.statusOf(name, func(actual v1alpha1.ReleaseStatus) bool {
		found := meta.FindStatusCondition(actual.Conditions, kind)
		return found != nil && found.Status == status && found.Reason == reason && containsAll(found.Message, phrases)
	})
}

func (w *world) notReady(name, reason string, phrases ...string) check {
	return w.condition(name, v1alpha1.ConditionReady, metav1.ConditionFalse, reason, phrases...)
}

// heldBy checks the holders, each written as name:reason.
func (w *world) heldBy(name string, holders ...string) check {
	return w.statusOf(name, func(status v1alpha1.ReleaseStatus) bool {
		return status.InUse && status.Usage != nil &&
			slices.EqualFunc(status.Usage.Holders, holders, func(h v1alpha1.Holder, want string) bool {
				return h.Name+":"+h.Reason == want
			})
	})
}

func containsAll(text string, phrases []string) bool {
	return !slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(text, phrase) })
}

func (w *world) list(kind schema.GroupVersionKind) ([]metav1.PartialObjectMetadata, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kind)
	err := w.Client.List(w.t.Context(), list, client.InNamespace(w.namespace))
	return list.Items, err
}

// exactly checks the names of all objects of a kind in the namespace.
func (w *world) exactly(kind schema.GroupVersionKind, names ...string) check {
	return func() error {
		objects, err := w.list(kind)
		var found []string
		for _, object := range objects {
			found = append(found, object.Name)
		}
		slices.Sort(found)
		if err == nil && !slices.Equal(found, slices.Sorted(slices.Values(names))) {
			return fmt.Errorf("the %ss are %v, want %v", kind.Kind, found, names)
		}
		return err
	}
}

func (w *world) apps(names ...string) check {
	return w.exactly(appKind, names...)
}

// sameApps checks that the Apps that exist now are neither removed nor made again.
func (w *world) sameApps() check {
	w.t.Helper()
	before, err := w.list(appKind)
	w.must(err)
	if len(before) == 0 {
		w.t.Fatal("there is no App to keep")
	}
	return func() error {
		now, err := w.list(appKind)
		for _, app := range before {
			same := func(a metav1.PartialObjectMetadata) bool { return a.UID == app.UID && a.DeletionTimestamp == nil }
			if err == nil && !slices.ContainsFunc(now, same) {
				return fmt.Errorf("App %s was removed", app.Name)
			}
		}
		return err
	}
}

func (w *world) gone(kind schema.GroupVersionKind, name string) check {
	return func() error {
		object, err := w.get(kind, name)
		if err == nil {
			return fmt.Errorf("%s %s is still there, with finalizers %v", kind.Kind, name, object.GetFinalizers())
		}
		if apierrors.IsNotFound(err) {
			return nil
		}
		return err
	}
}

// annotated checks whether an App has an annotation.
func (w *world) annotated(app, key string, want bool) check {
	return func() error {
		object, err := w.get(appKind, app)
		if err == nil && (object.GetAnnotations()[key] != "") != want {
			return fmt.Errorf("App %s has annotations %v; want %s to be set: %t", app, object.GetAnnotations(), key, want)
		}
		return err
	}
}

// event checks for an event about the named object.
func (w *world) event(object, kind, reason string, phrases ...string) check {
	return func() error {
		var events corev1.EventList
		selector := client.MatchingFields{"involvedObject.name": object, "reason": reason}
		if err := w.Client.List(w.t.Context(), &events, selector); err != nil {
			return err
		}
		matches := func(e corev1.Event) bool { return e.Type == kind && containsAll(e.Message, phrases) }
		if !slices.ContainsFunc(events.Items, matches) {
			return fmt.Errorf("no %s event %s with %q for %s among %d", kind, reason, phrases, object, len(events.Items))
		}
		return nil
	}
}

func (w *world) noWrites(requests func() localcluster.Requests) check {
	return func() error {
		writes := requests().Writes().Where(func(r localcluster.Request) bool { return !r.IsReview() })
		return errorUnless(len(writes) == 0, "wrote: %s", writes)
	}
}

func errorUnless(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// storedBefore compares two resource versions of one kind.
func storedBefore(t *testing.T, a, b string) bool {
	t.Helper()
	order, err := resourceversion.CompareResourceVersion(a, b)
	clustertest.Must(t, err)
	return order < 0
}
