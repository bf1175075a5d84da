package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/giantswarm/microerror"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/kube"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/batch"
	"github.com/release-operator/release-operator/internal/plan/gate"
)

// Scope holds the state of one reconcile of one batch. Its handlers share one snapshot of the runs, so that the status
// agrees with the record however fast the runs end.
type Scope struct {
	*batch.Schedule
	// Due is true if this reconcile should report progress.
	Due bool
	// Expiry says when the batch is deleted.
	Expiry gate.Expiry

	tracker *Tracker
}

// Begin starts a reconcile. It returns nil if the batch is gone, or the tracker has not synced yet.
func (t *Tracker) Begin(name string) *Scope {
	s := &Scope{tracker: t}
	t.cache.Read(func(view plan.View) { s.Schedule, s.Expiry = view.Schedule(name), view.BatchExpiry(name) })
	health := t.Health()
	if s.Schedule == nil || errors.Is(health, watch.ErrNotSynced) {
		return nil
	}
	cause := ""
	if health != nil {
		cause = health.Error()
	}
	s.SetObjects(t.snapshot(s.ID()), cause)
	return s
}

// refresh updates the schedule with one run's objects after a write.
func (s *Scope) refresh(index int) {
	s.Saw(index, s.tracker.current(s.ID(), index))
}

func (t *Tracker) jobApplier() apply.Applier[jobBody] {
	resource := batchv1.SchemeGroupVersion.WithResource("jobs")
	return apply.Applier[jobBody]{Client: t.client.Kube, Resource: resource, Observe: t.jobs.Observe}
}

func (t *Tracker) serviceApplier() apply.Applier[struct{}] {
	resource := corev1.SchemeGroupVersion.WithResource("services")
	return apply.Applier[struct{}]{Client: t.client.Kube, Resource: resource, Observe: t.services.Observe}
}

// applyRunObject applies a run's Job or Service. It fails if the name is taken by an object that is not the run's.
func applyRunObject[T any](
	ctx context.Context, s *Scope, index int, applier apply.Applier[T], object metav1.Object, live *apply.Object[T],
) error {
	object.SetOwnerReferences(ownedBy(s.Batch()))
	result, err := applier.Apply(ctx, apply.Desired{Object: object}, live)
	if err != nil {
		return microerror.Mask(err)
	}
	if found := result.Object; result.Outcome == apply.Found {
		if keyOf(found, found.Name) != keyOf(object, object.GetName()) {
			return fmt.Errorf("the %s %s exists, and is not labelled as this run's", found.Kind, found.Name)
		}
		applier.Observe(found)
	}
	s.refresh(index)
	return nil
}

// Prepare creates a run's Job, suspended.
func (s *Scope) Prepare(ctx context.Context, run batch.DesiredRun) error {
	suspended, err := suspendedJob(s.tracker.namespace, run)
	if err != nil {
		return err
	}
	return applyRunObject(ctx, s, run.Index, s.tracker.jobApplier(), suspended, nil)
}

// Confirm does a live read of a run's Job and pods, and updates the schedule.
func (s *Scope) Confirm(ctx context.Context, index int) error {
	t, run, objects := s.tracker, s.Identity(index), *s.Objects(index)
	stored, err := t.jobApplier().Get(ctx, t.namespace, run.Name)
	if err != nil {
		return microerror.Mask(err)
	}
	query := t.query("", "Pod", "pods")
	query.Selector = labels.FormatLabels(run.Selector)
	pods, err := watch.List(ctx, t.client, query, decodePod)
	if err != nil {
		return microerror.Mask(err)
	}

	if stored == nil {
		// If the Job finished and was deleted during this reconcile, the tracker still has its outcome.
		objects.Job = t.current(s.ID(), index).Job
		if objects.Job != nil && !objects.Job.Phase.Finished() {
			return nil // Its last events are on their way.
		}
	} else {
		objects.Job = jobFacts(stored)
	}
	objects.Pods, objects.Confirmed = nil, true
	for _, found := range pods {
		objects.Pods = append(objects.Pods, found.facts)
	}
	slices.SortFunc(objects.Pods, comparePods)
	s.Saw(index, objects)
	return nil
}

// unchangedJob returns a run's Job, or nil if its UID or phase differs from what the schedule saw. Such a change
// triggers another reconcile.
func (s *Scope) unchangedJob(index int) *job {
	stored, _ := s.tracker.jobs.Get(s.tracker.namespace, s.ObjectName(index))
	seen := s.Objects(index).Job
	if stored == nil || stored.UID != seen.UID || jobFacts(stored).Phase != seen.Phase {
		return nil
	}
	return stored
}

// Start resumes a run's Job. The UID is a precondition, so no other Job of that name can be started.
func (s *Scope) Start(ctx context.Context, index int) error {
	suspended := s.unchangedJob(index)
	if suspended == nil {
		return nil
	}
	const resume = `{"metadata":{"uid":%q,"annotations":{%q:null}},"spec":{"suspend":false}}`
	return s.patchJob(ctx, index, suspended, fmt.Appendf(nil, resume, suspended.UID, v1alpha1.AnnotationHeld))
}

// Adopt makes the batch the owner of a run's Job.
func (s *Scope) Adopt(ctx context.Context, index int) error {
	orphan := s.unchangedJob(index)
	if orphan == nil {
		return nil
	}
	owned := metav1.ObjectMeta{UID: orphan.UID, OwnerReferences: ownedBy(s.Batch())}
	patch, _ := json.Marshal(map[string]metav1.ObjectMeta{"metadata": owned}) // Strings always encode.
	return s.patchJob(ctx, index, orphan, patch)
}

func (s *Scope) patchJob(ctx context.Context, index int, stored *job, patch []byte) error {
	_, err := s.tracker.jobs.Patch(ctx, stored, types.MergePatchType, patch)
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("patching Job %s: %w", stored.Name, err)
	}
	s.refresh(index)
	return nil
}

// End deletes a run's Job, with its pods.
func (s *Scope) End(ctx context.Context, index int) error {
	if unfinished := s.unchangedJob(index); unfinished != nil {
		return microerror.Mask(s.tracker.jobApplier().Delete(ctx, unfinished))
	}
	return nil
}

// Serve creates or updates a run's Service.
func (s *Scope) Serve(ctx context.Context, index int) error {
	t, run, served := s.tracker, s.Identity(index), s.unchangedJob(index)
	if served == nil {
		return nil
	}
	live, _ := t.services.Get(t.namespace, run.Name)
	return applyRunObject(ctx, s, index, t.serviceApplier(), serviceOf(t.namespace, run, served.Body.ports()), live)
}

// Unserve deletes a run's Service.
func (s *Scope) Unserve(ctx context.Context, index int) error {
	if live, found := s.tracker.services.Get(s.tracker.namespace, s.ObjectName(index)); found {
		return microerror.Mask(s.tracker.serviceApplier().Delete(ctx, live))
	}
	return nil
}

// ReadEvents gives the schedule the API server's answers to the Jobs whose pods it has refused. A Job's status has no
// trace of them. Events are listed on demand, not watched, so that they cost nothing while every Job has its pod.
func (s *Scope) ReadEvents(ctx context.Context) {
	t := s.tracker
	request := t.client.Kube.Request(http.MethodGet, corev1.SchemeGroupVersion.WithResource("events"), t.namespace)
	request.Param("fieldSelector", "involvedObject.kind=Job,reason=FailedCreate")
	events, err := kube.Read[corev1.EventList](ctx, request)
	s.SetEvents(batch.JobEvents{Refusals: lastRefusals(events.Items), Err: err})
}
