package demo

import (
	"context"
	"fmt"
	"slices"

	"github.com/giantswarm/microerror"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// ownReleasesScenario runs the operator on the user's releases, with the app back end.
func (d *demo) ownReleasesScenario(releases []*v1alpha1.Release) scenario {
	last := report.ShellWord(releases[len(releases)-1].Name)
	return scenario{
		delivery: "{backend: app}",
		steps: []step{
			{"Your releases are loaded", func(ctx context.Context) { d.check(d.load(ctx, releases)) }},
			{"The operator works through them", d.awaitReconciled},
		},
		suggestions: []string{
			"kubectl get releases",
			"kubectl get apps,configs,clusters -A",
			d.program() + " status " + last,
			d.program() + " why " + last,
		},
	}
}

// load creates the releases and their clusters. Like kubectl, it continues after an object is refused.
func (d *demo) load(ctx context.Context, releases []*v1alpha1.Release) error {
	loaded, clusters := 0, 0
	for _, release := range releases {
		err := d.admin.Create(ctx, release.DeepCopy())
		if err == nil {
			loaded++
		}
		if err == nil && release.Spec.State != v1alpha1.StateDeprecated {
			err = d.tryCluster(ctx, clusterOn(release.Name))
			if err == nil {
				clusters++
			}
		}
		if apierrors.IsInvalid(err) || apierrors.IsAlreadyExists(err) {
			d.printf("Refused by the API server: %q", err)
		} else if err != nil {
			return microerror.Mask(err)
		}
	}
	if loaded == 0 {
		return fmt.Errorf("the API server refused every Release in %q", d.Releases)
	}
	d.printf("Releases: %d. Stand-in clusters: %d, one on each release that is not deprecated.", loaded, clusters)
	d.printf("Stand-ins report each Config, App and HelmRelease as done, and install nothing.")
	return nil
}

// clusterOn returns a cluster on that release, labelled as Giant Swarm would label it.
func clusterOn(release string) *unstructured.Unstructured {
	id := version.Identify(release)
	cluster := standin.Cluster(tenantNamespace, "on-"+release, id.Version)
	if id.Provider != "" {
		labels := cluster.GetLabels()
		labels["app.kubernetes.io/part-of"] = "cluster-" + id.Provider
		cluster.SetLabels(labels)
	}
	return cluster
}

func (d *demo) awaitReconciled(ctx context.Context) {
	d.check(await(ctx, func(ctx context.Context) (string, error) {
		var releases v1alpha1.ReleaseList
		err := d.admin.List(ctx, &releases)
		if i := slices.IndexFunc(releases.Items, isReconciling); i >= 0 {
			return fmt.Sprintf("%s is still at %q", releases.Items[i].Name, releases.Items[i].Status.Reason), err
		}
		return "", err
	}))
	d.showCommand(ctx, "status")
}

func isReconciling(release v1alpha1.Release) bool {
	if v1alpha1.Paused(release.Annotations) {
		return false
	}
	return release.Status.ObservedGeneration != release.Generation ||
		meta.IsStatusConditionTrue(release.Status.Conditions, v1alpha1.ConditionReconciling)
}
