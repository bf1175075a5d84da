package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/giantswarm/microerror"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// deployRelease creates an example release, and prints its progress until it is ready.
func (d *demo) deployRelease(ctx context.Context, name string) error {
	// Start the watch before creating the release, so that no status is missed.
	changes, err := d.watchRelease(ctx, name)
	if err != nil {
		return microerror.Mask(err)
	}
	defer changes.Stop()
	if err := d.createExample(ctx, "releases/"+name+".yaml", &v1alpha1.Release{}); err != nil {
		return microerror.Mask(err)
	}

	printed := map[string]bool{}
	state := "it has no status"
	for change := range changes.ResultChan() {
		release, ok := change.Object.(*v1alpha1.Release)
		if !ok {
			return fmt.Errorf("watching %s, where %s: %w", name, state, apierrors.FromObject(change.Object))
		}
		for _, line := range statusLines(release) {
			if !printed[line] {
				printed[line] = true
				d.printf("%s", line)
			}
		}
		if release.Status.Ready {
			return nil
		}
		if ready := meta.FindStatusCondition(release.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
			state = ready.Message
		}
	}
	return fmt.Errorf("%s did not turn ready: %s", name, state)
}

// watchRelease watches from a list's resource version, because on etcd 3.4 a watch without one can time out.
func (d *demo) watchRelease(ctx context.Context, name string) (watch.Interface, error) {
	var releases v1alpha1.ReleaseList
	byName := client.MatchingFields{"metadata.name": name}
	if err := d.admin.List(ctx, &releases, byName); err != nil {
		return nil, microerror.Mask(err)
	}
	from := &metav1.ListOptions{ResourceVersion: releases.ResourceVersion}
	return d.admin.Watch(ctx, &releases, byName, &client.ListOptions{Raw: from})
}

// statusLines returns the parts of a release's status that the demo prints.
func statusLines(release *v1alpha1.Release) []string {
	var lines []string
	for _, c := range release.Status.Components {
		switch {
		case c.State == v1alpha1.ComponentReady && c.RunningVersion != "":
			lines = append(lines, c.Object+" is ready at "+c.RunningVersion)
		case c.State == v1alpha1.ComponentReady:
			lines = append(lines, c.Object+" is ready")
		case c.State == v1alpha1.ComponentFailed, c.Reason == v1alpha1.ReasonDependencyNotReady:
			lines = append(lines, c.Object+": "+c.Message)
		}
	}
	ready := meta.FindStatusCondition(release.Status.Conditions, v1alpha1.ConditionReady)
	switch {
	case release.Status.Ready:
		lines = append(lines, release.Name+" is ready")
	case ready != nil && (ready.Reason == v1alpha1.ReasonGatePending || ready.Reason == v1alpha1.ReasonGateFailed):
		lines = append(lines, release.Name+": "+ready.Message)
	}
	return lines
}

func (d *demo) showGates(ctx context.Context) error {
	var gates v1alpha1.ReleaseBatchList
	if err := d.admin.List(ctx, &gates, client.HasLabels{v1alpha1.LabelGate}); err != nil {
		return microerror.Mask(err)
	}
	var results []string
	for _, gate := range gates.Items {
		results = append(results, fmt.Sprintf("%s %s", gate.Spec.Job, gate.Status.Phase))
	}
	d.printf("Gates: %s", strings.Join(results, ", "))
	return nil
}

// showPods waits until exactly those Helm releases have running pods, and lists the pods.
func (d *demo) showPods(ctx context.Context, helmReleases ...string) error {
	const instanceLabel = "app.kubernetes.io/instance"
	var names []string
	err := await(ctx, func(ctx context.Context) (string, error) {
		var pods corev1.PodList
		err := d.admin.List(ctx, &pods, client.InNamespace(operatorNamespace), client.HasLabels{instanceLabel})
		var running []string
		names = nil
		for _, pod := range pods.Items {
			if pod.Status.Phase == corev1.PodRunning {
				names, running = append(names, pod.Name), append(running, pod.Labels[instanceLabel])
			}
		}
		running = slices.Compact(running)
		if !slices.Equal(running, helmReleases) {
			return fmt.Sprintf("pods run for %v, and should for %v", running, helmReleases), err
		}
		return "", err
	})
	if err == nil {
		d.printf("Pods: %s", strings.Join(names, ", "))
	}
	return microerror.Mask(err)
}
