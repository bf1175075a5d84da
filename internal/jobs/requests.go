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
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

func (t *Tracker) jobSyncer() apply.Syncer[jobBody] {
	return apply.Syncer[jobBody]{Client: t.writer, Resource: batchv1.SchemeGroupVersion.WithResource("jobs"), Observe: t.jobs.Observe}
}

func (t *Tracker) serviceSyncer() apply.Syncer[struct{}] {
	return apply.Syncer[struct{}]{Client: t.writer, Resource: corev1.SchemeGroupVersion.WithResource("services"), Observe: t.services.Observe}
}

// apply refuses an object that has the run's name and is not the run's.
func applyRunObject[T any](ctx context.Context, p *Pass, index int, s apply.Syncer[T], object metav1.Object, live *apply.Object[T]) error {
	result, err := s.Apply(ctx, apply.Blueprint{Object: object, Owner: ownerReference(p.Batch())}, live)
	if err != nil {
		return microerror.Mask(err)
	}
	if found := result.Object; result.Outcome == apply.Found {
		if keyOf(found, found.Name) != keyOf(object, object.GetName()) {
			return fmt.Errorf("the %s %s exists, and is not labelled as this run's", found.Kind, found.Name)
		}
		s.Observe(found)
	}
	p.refresh(index)
	return nil
}

// Prepare makes a run's Job, suspended.
func (p *Pass) Prepare(ctx context.Context, run plan.RunBlueprint) error {
	held, err := heldJob(p.tracker.namespace, run)
	if err != nil {
		return err
	}
	return applyRunObject(ctx, p, run.Index, p.tracker.jobSyncer(), held, nil)
}

// Confirm reads a run's Job and pods past the cache.
func (p *Pass) Confirm(ctx context.Context, index int) error {
	t, run, objects := p.tracker, p.Identity(index), *p.Objects(index)
	stored, err := t.jobSyncer().Get(ctx, t.namespace, run.Name)
	if err != nil {
		return microerror.Mask(err)
	}
	query := t.query("", "Pod", "pods")
	query.Selector = labels.FormatLabels(run.Selector)
	pods, err := watch.List(ctx, t.reader, query, decodePod)
	if err != nil {
		return microerror.Mask(err)
	}

	if stored == nil {
		// A Job that ended and went during this pass has left its outcome behind.
		if objects.Job = t.current(p.ID(), index).Job; objects.Job != nil && !objects.Job.Phase.Finished() {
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
	p.Saw(index, objects)
	return nil
}

// decidedOn gives a run's Job, or nil if it is no longer as the pass saw it. That change brings another pass.
func (p *Pass) decidedOn(index int) *job {
	stored, _ := p.tracker.jobs.Get(p.tracker.namespace, p.ObjectName(index))
	if seen := p.Objects(index).Job; stored == nil || stored.UID != seen.UID || jobFacts(stored).Phase != seen.Phase {
		return nil
	}
	return stored
}

// Start resumes a run's Job. The UID is a precondition, so no other Job of that name can be started.
func (p *Pass) Start(ctx context.Context, index int) error {
	held := p.decidedOn(index)
	if held == nil {
		return nil
	}
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"annotations":{%q:null}},"spec":{"suspend":false}}`, held.UID, v1alpha1.AnnotationHeld)
	return p.patchJob(ctx, index, held, patch)
}

// Adopt makes the batch the owner of a run's Job.
func (p *Pass) Adopt(ctx context.Context, index int) error {
	orphan := p.decidedOn(index)
	if orphan == nil {
		return nil
	}
	patch, err := json.Marshal(map[string]metav1.ObjectMeta{
		"metadata": {UID: orphan.UID, OwnerReferences: []metav1.OwnerReference{*ownerReference(p.Batch())}},
	})
	if err != nil {
		return microerror.Mask(err)
	}
	return p.patchJob(ctx, index, orphan, patch)
}

func (p *Pass) patchJob(ctx context.Context, index int, stored *job, patch []byte) error {
	if _, err := p.tracker.jobs.Patch(ctx, stored, types.MergePatchType, patch); err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("patching Job %s: %w", stored.Name, err)
	}
	p.refresh(index)
	return nil
}

// End deletes a run's Job, with its pods.
func (p *Pass) End(ctx context.Context, index int) error {
	if unfinished := p.decidedOn(index); unfinished != nil {
		return microerror.Mask(p.tracker.jobSyncer().Delete(ctx, unfinished))
	}
	return nil
}

// Serve makes a run's Service, or puts it right.
func (p *Pass) Serve(ctx context.Context, index int) error {
	t, run, served := p.tracker, p.Identity(index), p.decidedOn(index)
	if served == nil {
		return nil
	}
	live, _ := t.services.Get(t.namespace, run.Name)
	return applyRunObject(ctx, p, index, t.serviceSyncer(), serviceOf(t.namespace, run, served.Body.ports()), live)
}

// Unserve deletes a run's Service.
func (p *Pass) Unserve(ctx context.Context, index int) error {
	if live, found := p.tracker.services.Get(p.tracker.namespace, p.ObjectName(index)); found {
		return microerror.Mask(p.tracker.serviceSyncer().Delete(ctx, live))
	}
	return nil
}
