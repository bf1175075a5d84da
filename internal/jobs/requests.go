package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/giantswarm/microerror"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/batch"
)

func (t *Tracker) jobApplier() apply.Applier[jobBody] {
	return apply.Applier[jobBody]{Client: t.client.Kube, Resource: batchv1.SchemeGroupVersion.WithResource("jobs"), Observe: t.jobs.Observe}
}

func (t *Tracker) serviceApplier() apply.Applier[struct{}] {
	return apply.Applier[struct{}]{Client: t.client.Kube, Resource: corev1.SchemeGroupVersion.WithResource("services"), Observe: t.services.Observe}
}

// apply refuses an object that has the run's name and is not the run's.
func applyRunObject[T any](ctx context.Context, scope *Scope, index int, s apply.Applier[T], object metav1.Object, live *apply.Object[T]) error {
	result, err := s.Apply(ctx, apply.Desired{Object: object, Owner: ownerReference(scope.Batch())}, live)
	if err != nil {
		return microerror.Mask(err)
	}
	if found := result.Object; result.Outcome == apply.Found {
		if keyOf(found, found.Name) != keyOf(object, object.GetName()) {
			return fmt.Errorf("the %s %s exists, and is not labelled as this run's", found.Kind, found.Name)
		}
		s.Observe(found)
	}
	scope.refresh(index)
	return nil
}

// Prepare makes a run's Job, suspended.
func (scope *Scope) Prepare(ctx context.Context, run batch.DesiredRun) error {
	held, err := heldJob(scope.tracker.namespace, run)
	if err != nil {
		return err
	}
	return applyRunObject(ctx, scope, run.Index, scope.tracker.jobApplier(), held, nil)
}

// Confirm reads a run's Job and pods past the cache.
func (scope *Scope) Confirm(ctx context.Context, index int) error {
	t, run, objects := scope.tracker, scope.Identity(index), *scope.Objects(index)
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
		// A Job that ended and went during this pass has left its outcome behind.
		if objects.Job = t.current(scope.ID(), index).Job; objects.Job != nil && !objects.Job.Phase.Finished() {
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
	scope.Saw(index, objects)
	return nil
}

// decidedOn gives a run's Job, or nil if it is no longer as the pass saw it. That change brings another pass.
func (scope *Scope) decidedOn(index int) *job {
	stored, _ := scope.tracker.jobs.Get(scope.tracker.namespace, scope.ObjectName(index))
	if seen := scope.Objects(index).Job; stored == nil || stored.UID != seen.UID || jobFacts(stored).Phase != seen.Phase {
		return nil
	}
	return stored
}

// Start resumes a run's Job. The UID is a precondition, so no other Job of that name can be started.
func (scope *Scope) Start(ctx context.Context, index int) error {
	held := scope.decidedOn(index)
	if held == nil {
		return nil
	}
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"annotations":{%q:null}},"spec":{"suspend":false}}`, held.UID, v1alpha1.AnnotationHeld)
	return scope.patchJob(ctx, index, held, patch)
}

// Adopt makes the batch the owner of a run's Job.
func (scope *Scope) Adopt(ctx context.Context, index int) error {
	orphan := scope.decidedOn(index)
	if orphan == nil {
		return nil
	}
	patch, err := json.Marshal(map[string]metav1.ObjectMeta{
		"metadata": {UID: orphan.UID, OwnerReferences: []metav1.OwnerReference{*ownerReference(scope.Batch())}},
	})
	if err != nil {
		return microerror.Mask(err)
	}
	return scope.patchJob(ctx, index, orphan, patch)
}

func (scope *Scope) patchJob(ctx context.Context, index int, stored *job, patch []byte) error {
	if _, err := scope.tracker.jobs.Patch(ctx, stored, types.MergePatchType, patch); err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("patching Job %s: %w", stored.Name, err)
	}
	scope.refresh(index)
	return nil
}

// End deletes a run's Job, with its pods.
func (scope *Scope) End(ctx context.Context, index int) error {
	if unfinished := scope.decidedOn(index); unfinished != nil {
		return microerror.Mask(scope.tracker.jobApplier().Delete(ctx, unfinished))
	}
	return nil
}

// Serve makes a run's Service, or puts it right.
func (scope *Scope) Serve(ctx context.Context, index int) error {
	t, run, served := scope.tracker, scope.Identity(index), scope.decidedOn(index)
	if served == nil {
		return nil
	}
	live, _ := t.services.Get(t.namespace, run.Name)
	return applyRunObject(ctx, scope, index, t.serviceApplier(), serviceOf(t.namespace, run, served.Body.ports()), live)
}

// Unserve deletes a run's Service.
func (scope *Scope) Unserve(ctx context.Context, index int) error {
	if live, found := scope.tracker.services.Get(scope.tracker.namespace, scope.ObjectName(index)); found {
		return microerror.Mask(scope.tracker.serviceApplier().Delete(ctx, live))
	}
	return nil
}
