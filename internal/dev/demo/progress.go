package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// deployRelease creates an example release, and prints its progress until it is ready.
func (d *demo) deployRelease(ctx context.Context, name string) {
	var release v1alpha1.Release
	d.createExample(ctx, "releases/"+name+".yaml", &release)
	d.follow(ctx, client.ObjectKeyFromObject(&release), &release, func() ([]string, bool) {
		return statusLines(&release), release.Status.Ready
	})
}

// follow reads an object again and again until it is done, and prints each line of its progress once.
func (d *demo) follow(
	ctx context.Context, key client.ObjectKey, object client.Object, progress func() (lines []string, done bool),
) {
	printed := map[string]bool{}
	d.check(await(ctx, func(ctx context.Context) (string, error) {
		if err := d.admin.Get(ctx, key, object); err != nil {
			return key.Name + " does not exist", client.IgnoreNotFound(err)
		}
		lines, done := progress()
		for _, line := range lines {
			if !printed[line] {
				printed[line] = true
				d.printf("%s", line)
			}
		}
		if !done {
			return "still waiting for " + key.Name, nil
		}
		return "", nil
	}))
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

func (d *demo) showGates(ctx context.Context) {
	var gates v1alpha1.ReleaseBatchList
	d.check(d.admin.List(ctx, &gates, client.HasLabels{v1alpha1.LabelGate}))
	var results []string
	for _, gate := range gates.Items {
		results = append(results, fmt.Sprintf("%s %s", gate.Spec.Job, gate.Status.Phase))
	}
	d.printf("Gates: %s", strings.Join(results, ", "))
}

// showPods waits until exactly those Helm releases have running pods, and lists the pods.
func (d *demo) showPods(ctx context.Context, helmReleases ...string) {
	const instanceLabel = "app.kubernetes.io/instance"
	var names []string
	d.check(await(ctx, func(ctx context.Context) (string, error) {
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
	}))
	d.printf("Pods: %s", strings.Join(names, ", "))
}
