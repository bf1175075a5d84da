// Package contract is the test that every back end passes, on a real API server.
package contract

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/plan"
)

// Name is the object name of the component that the contract deploys.
const Name = "web-1.0.0"

// quiet is how long the contract watches for something that must not happen.
const quiet = 300 * time.Millisecond

// Subject is a back end, and what the contract cannot know of it. Whatever
// makes its instances ready must be running, for all namespaces.
type Subject struct {
	// Config has no namespace: each case gets its own.
	Config backends.Config
	// Source installs, and takes the value replicaCount. So does the same chart at UpgradeVersion.
	Source         plan.Source
	UpgradeVersion string
	// Broken fails, with FailureText in the message.
	Broken      plan.Source
	FailureText string

	// Guarded names an object of the deployed Name that the back end keeps from drifting.
	Guarded func(r *Rig) *unstructured.Unstructured
	// GuardedField is a string in it that the back end claims, and Tampered another valid value.
	GuardedField []string
	Tampered     string

	// Plant makes Name run Source without us: unmanaged, or else of another manager.
	Plant func(t *testing.T, r *Rig, foreign bool)
}

// Run runs every case.
func Run(t *testing.T, env *clustertest.Env, subject Subject) {
	for name, run := range map[string]func(Subject, *testing.T, *Rig){
		"deploys":                      Subject.deploys,
		"rests, also after a restart":  Subject.rests,
		"updates in place":             Subject.updates,
		"reports a failure":            Subject.fails,
		"keeps marks":                  Subject.keepsMarks,
		"corrects drift":               Subject.correctsDrift,
		"leaves a paused object alone": Subject.pauses,
		"adopts":                       Subject.adopts,
		"leaves a stranger alone":      Subject.leavesStranger,
		"removes under guard":          Subject.removes,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(subject, t, Start(t, env, subject.Config))
		})
	}
}

// WithValues gives the blueprint those values, which are JSON.
func WithValues(blueprint plan.Blueprint, values string) plan.Blueprint {
	blueprint.Values, blueprint.Source.Values = []byte(values), plan.ValuesDigest([]byte(values))
	return blueprint
}

func (s Subject) blueprint() plan.Blueprint {
	return plan.Blueprint{Name: Name, Source: s.Source, DependsOn: []string{"db-1.0.0"}, UsedBy: []string{"v1.0.0"}}
}

func (s Subject) deploys(t *testing.T, r *Rig) {
	instance := r.Deploy(s.blueprint())
	if instance.HelmRelease == "" || instance.Adopted || !slices.Equal(instance.Marks.UsedBy, []string{"v1.0.0"}) {
		t.Errorf("deployed as %+v", instance)
	}
	if events := r.Events(); len(events) > 0 {
		t.Errorf("a plain creation made events: %v", events)
	}

	reader, err := backends.NewReader(r.Config, r.User.Config())
	clustertest.Must(t, err)
	clustertest.Eventually(t, func() error {
		listed, err := reader.List(t.Context())
		watched, _ := r.Instance(Name)
		if err == nil && (len(listed) != 1 || listed[0].Object != watched.Object || listed[0].Source != watched.Source) {
			err = fmt.Errorf("listed %+v, but watched %+v", listed, watched)
		}
		return err
	})
}

func (s Subject) rests(t *testing.T, r *Rig) {
	blueprint := WithValues(s.blueprint(), `{"replicaCount":2}`)
	r.Deploy(blueprint)
	r.Forget(Name)
	clustertest.Eventually(t, func() error {
		requests := r.RecordRequests(t, r.User)
		clustertest.Must(t, r.Backend.Ensure(t.Context(), blueprint))
		return none(requests().BeyondUpkeep())
	})

	requests := r.RecordRequests(t, r.User)
	r.Restart()
	r.Deploy(blueprint)
	clustertest.Consistently(t, quiet, func() error { return none(requests().Writes()) })
}

func (s Subject) updates(t *testing.T, r *Rig) {
	before := r.Deploy(s.blueprint())
	next := s.blueprint()
	next.Source.Version, next.DependsOn = s.UpgradeVersion, nil
	for _, blueprint := range []plan.Blueprint{next, WithValues(next, `{"replicaCount":2}`), WithValues(next, `{"replicaCount":3}`), next} {
		if after := r.Deploy(blueprint); after.Object.UID != before.Object.UID {
			t.Fatalf("the %s was replaced", after.Object.Kind)
		}
	}
	if events := r.Events(); len(events) > 0 {
		t.Errorf("a change of blueprint is no drift: %v", events)
	}
}

func (s Subject) fails(t *testing.T, r *Rig) {
	r.Want(plan.Blueprint{Name: Name, Source: s.Broken})
	clustertest.Eventually(t, func() error {
		instance, _ := r.Instance(Name)
		failure := r.Failure(Name)
		if instance.State == v1alpha1.ComponentFailed && strings.Contains(instance.Message, s.FailureText) ||
			failure != nil && strings.Contains(failure.Error(), s.FailureText) {
			return nil
		}
		return fmt.Errorf("no word of %q in %+v", s.FailureText, instance)
	})
	r.Deploy(s.blueprint())
}

func (s Subject) keepsMarks(t *testing.T, r *Rig) {
	instance := r.Deploy(s.blueprint())
	r.Forget(Name)

	// An approval that the marker has not seen yet must survive.
	clustertest.Must(t, backends.Approve(t.Context(), r.Env.Config(), instance))
	marks := plan.Marks{UnneededSince: time.Now().Truncate(time.Millisecond), AwaitingApproval: true, UsedBy: []string{"v2.0.0"}}
	clustertest.Must(t, r.Backend.Mark(t.Context(), instance, marks))
	marks.Approved = true
	r.Restart()
	instance = r.Await(Name, "marked", func(i plan.Instance) bool { return i.Marks.Equal(marks) })

	clustertest.Must(t, r.Backend.Mark(t.Context(), instance, plan.Marks{}))
	blueprint := s.blueprint()
	blueprint.UsedBy = nil
	r.Deploy(blueprint)
	r.Await(Name, "unmarked", func(i plan.Instance) bool { return i.Marks.Equal(plan.Marks{}) })
	clustertest.Consistently(t, quiet, func() error { return none(r.Events()) })
}

func (s Subject) correctsDrift(t *testing.T, r *Rig) {
	r.Deploy(s.blueprint())
	_, right := s.guarded(r)
	r.Edit(s.Guarded(r), `{"metadata":{"labels":{"team":"blue"}}}`)
	s.tamper(r)
	s.awaitCorrection(t, r, right, 1)
	object, _ := s.guarded(r)
	if object.GetLabels()["team"] != "blue" {
		t.Errorf("another's label is gone: %v", object.GetLabels())
	}

	clustertest.Must(t, r.Client.Delete(t.Context(), object))
	s.awaitCorrection(t, r, right, 2)
}

func (s Subject) pauses(t *testing.T, r *Rig) {
	r.Deploy(s.blueprint())
	_, right := s.guarded(r)
	r.Edit(s.Guarded(r), `{"metadata":{"annotations":{"`+v1alpha1.AnnotationPaused+`":"true"}}}`)
	s.tamper(r)
	clustertest.Consistently(t, quiet, func() error {
		if _, value := s.guarded(r); value != s.Tampered {
			return fmt.Errorf("the emergency fix was undone: %s", value)
		}
		return nil
	})
	r.Edit(s.Guarded(r), `{"metadata":{"annotations":{"`+v1alpha1.AnnotationPaused+`":null}}}`)
	s.awaitCorrection(t, r, right, 1)
}

func (s Subject) adopts(t *testing.T, r *Rig) {
	s.Plant(t, r, false)
	r.Await(Name, "unmanaged", func(i plan.Instance) bool { return i.Manager == "" && i.Source.Chart == s.Source.Chart })
	before, _ := s.guarded(r)
	instance := r.Deploy(s.blueprint())
	if after, _ := s.guarded(r); !instance.Adopted || after.GetUID() != before.GetUID() {
		t.Errorf("not adopted in place: %+v", instance)
	}
	awaitEvents(t, r, v1alpha1.EventAdopted, 1)
}

func (s Subject) leavesStranger(t *testing.T, r *Rig) {
	s.Plant(t, r, true)
	r.Await(Name, "foreign", func(i plan.Instance) bool { return i.Manager != "" && !i.Ours() })
	before, _ := s.guarded(r)

	// The stranger may have come after plan had decided, so the back end must look for itself.
	_ = r.Backend.Ensure(t.Context(), s.blueprint())
	clustertest.Consistently(t, quiet, func() error {
		after, _ := s.guarded(r)
		if instance, _ := r.Instance(Name); instance.Ours() || !reflect.DeepEqual(after.GetAnnotations(), before.GetAnnotations()) {
			return fmt.Errorf("taken over: %+v", instance)
		}
		return nil
	})
}

func (s Subject) removes(t *testing.T, r *Rig) {
	stale := r.Deploy(WithValues(s.blueprint(), `{"replicaCount":2}`))
	r.Forget(Name)
	clustertest.Must(t, backends.Approve(t.Context(), r.Env.Config(), stale))
	if err := r.Backend.Remove(t.Context(), stale); !apierrors.IsConflict(err) {
		t.Fatalf("removing an instance that has changed gave %v", err)
	}
	if object, _ := s.guarded(r); object == nil {
		t.Fatal("a refused removal removed something")
	}

	current := r.Await(Name, "approved", func(i plan.Instance) bool { return i.Marks.Approved })
	clustertest.Must(t, r.Backend.Remove(t.Context(), current))
	clustertest.Eventually(t, func() error {
		listed, err := r.Backend.List(t.Context())
		clustertest.Must(t, err)
		object, _ := s.guarded(r)
		if _, watched := r.Instance(Name); watched || object != nil {
			return fmt.Errorf("%s is still there", Name)
		}
		return none(listed)
	})
	clustertest.Must(t, r.Backend.Remove(t.Context(), current))

	r.Deploy(s.blueprint())
	clustertest.Must(t, none(r.Events()))
}

func (s Subject) guarded(r *Rig) (object *unstructured.Unstructured, value string) {
	stub := s.Guarded(r)
	if object = r.Object(stub.GetAPIVersion(), stub.GetKind(), stub.GetName()); object != nil {
		value, _, _ = unstructured.NestedString(object.Object, s.GuardedField...)
	}
	return object, value
}

func (s Subject) tamper(r *Rig) {
	patch := fmt.Sprintf("%q", s.Tampered)
	for _, field := range slices.Backward(s.GuardedField) {
		patch = fmt.Sprintf("{%q:%s}", field, patch)
	}
	r.Edit(s.Guarded(r), patch)
}

func (s Subject) awaitCorrection(t *testing.T, r *Rig, right string, events int) {
	t.Helper()
	clustertest.Eventually(t, func() error {
		if _, value := s.guarded(r); value != right {
			return fmt.Errorf("%s is %q, not %q", strings.Join(s.GuardedField, "."), value, right)
		}
		return nil
	})
	awaitEvents(t, r, v1alpha1.EventDriftCorrected, events)
}

func awaitEvents(t *testing.T, r *Rig, reason string, count int) {
	t.Helper()
	clustertest.Eventually(t, func() error {
		events := slices.DeleteFunc(r.Events(), func(event string) bool { return !strings.HasPrefix(event, reason+" ") })
		if len(events) != count {
			return fmt.Errorf("want %d %s, got %v", count, reason, r.Events())
		}
		return nil
	})
}

func none[T any](unwanted []T) error {
	if len(unwanted) > 0 {
		return fmt.Errorf("want none, got %+v", unwanted)
	}
	return nil
}
