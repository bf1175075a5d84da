package demo

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/giantswarm/microerror"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

// exampleCluster returns a cluster on that release, with that Kubernetes version and the image that the examples have for it.
func exampleCluster(name, release, kubernetes string) *unstructured.Unstructured {
	cluster := standin.TopologyCluster(tenantNamespace, name, release, "v"+kubernetes)
	image := map[string]any{"name": "image", "value": "node-" + kubernetes}
	_ = unstructured.SetNestedSlice(cluster.Object, []any{image}, "spec", "topology", "variables") // The topology is a map.
	return cluster
}

func (d *demo) createCluster(ctx context.Context, cluster client.Object) {
	d.check(d.tryCluster(ctx, cluster))
}

// tryCluster creates the cluster's kubeconfig too, as Cluster API would.
func (d *demo) tryCluster(ctx context.Context, cluster client.Object) error {
	if err := d.admin.Create(ctx, standin.Kubeconfig(tenantNamespace, cluster.GetName(), d.tenantKubeconfig)); err != nil {
		return microerror.Mask(err)
	}
	return microerror.Mask(d.admin.Create(ctx, cluster))
}

func isUpToDate(binding *v1alpha1.ReleaseBinding) bool {
	return meta.IsStatusConditionTrue(binding.Status.Conditions, v1alpha1.ConditionUpToDate)
}

// awaitApps waits until the cluster runs all that its release says, and returns its binding.
func (d *demo) awaitApps(ctx context.Context, cluster string) *v1alpha1.ReleaseBinding {
	var binding v1alpha1.ReleaseBinding
	d.follow(ctx, client.ObjectKey{Namespace: tenantNamespace, Name: cluster}, &binding,
		func() ([]string, bool) { return nil, isUpToDate(&binding) })
	return &binding
}

// describeRunning names the versions in the order of a hop, in which the examples have their two apps.
func describeRunning(binding *v1alpha1.ReleaseBinding) string {
	var apps []string
	for _, app := range binding.Status.Apps {
		apps = append(apps, app.Name+" "+app.Installed)
	}
	return strings.Join(apps, ", Kubernetes "+strings.Join(binding.Status.Kubernetes.Running, " and ")+", ")
}

// showHops prints each change of what a cluster runs after that state of its binding, until it is up to date on the
// release. It watches, because the steps of a hop are too short to be polled for.
func (d *demo) showHops(ctx context.Context, from *v1alpha1.ReleaseBinding, release string) error {
	changes, err := d.admin.Watch(ctx, &v1alpha1.ReleaseBindingList{}, client.InNamespace(tenantNamespace), client.MatchingFields{"metadata.name": from.Name},
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: from.ResourceVersion}})
	if err != nil {
		return microerror.Mask(err)
	}
	defer changes.Stop()
	last := ""
	for event := range changes.ResultChan() {
		binding, ok := event.Object.(*v1alpha1.ReleaseBinding)
		if !ok {
			return fmt.Errorf("the watch has failed: %v", event.Object)
		}
		if running := describeRunning(binding); running != last {
			last = running
			d.printf("%s runs %s", binding.Name, running)
		}
		if binding.Status.Release == release && isUpToDate(binding) {
			return nil
		}
	}
	return errors.New("the watch has ended before the cluster reached " + release)
}
