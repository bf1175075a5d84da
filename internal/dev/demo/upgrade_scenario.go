package demo

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/examples"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const helmDelivery = "{backend: helm, catalogs: {examples: " + chartsPlaceholder + "}}"

// upgradeScenario takes the examples through the life of a release, with the helm back end.
func (d *demo) upgradeScenario() scenario {
	return scenario{
		delivery: helmDelivery,
		steps: []step{
			{"A release turns ready, in dependency order", d.firstRelease},
			{"A new release passes its gates, and runs beside the old one", d.secondRelease},
			{"A singleton is upgraded in place, as far as the releases in use tolerate", d.upgradeSingleton},
			{"A job checks each cluster that is still on the old release", d.checkClusters},
			{"A rollout is rehearsed", d.rehearse},
			{"It upgrades a canary: its cni, then Kubernetes, and then its dns", d.startRollout},
			{"After an approval, the rest follow", d.finishRollout},
			{"A slow upgrade keeps its old component", d.upgradeSlowly},
			{"When it ends, what no cluster needs is collected", d.collect},
			{"A label that disagrees with its cluster needs attention", d.mislabel},
		},
		suggestions: []string{
			"kubectl get releases",
			"kubectl get releasebindings -A",
			"kubectl get helmreleases -A",
			"helm list -n " + operatorNamespace,
			d.program() + " why store",
			d.program() + " diff v1.0.0 v2.1.0",
			"kubectl -n " + operatorNamespace + " delete deployment api-2-0-0   # it is put back",
			"kubectl -n " + tenantNamespace + " label --overwrite cluster production " +
				standin.ReleaseLabel + "=1.0.0   # api-1.0.0 returns",
		},
	}
}

func (d *demo) firstRelease(ctx context.Context) {
	d.printf("The cluster \"production\" is on v1.0.0, which has two components: api depends on store.")
	d.createCluster(ctx, oldCluster("production"))
	d.deployRelease(ctx, "v1.0.0")
	binding := d.awaitApps(ctx, "production")
	d.printf("Those run in the management cluster. The release's apps go into the cluster itself: %s.", describeRunning(binding))
}

func (d *demo) secondRelease(ctx context.Context) {
	d.printf("v2.0.0 shares the store. It runs a migration before its new api starts, and a smoke test after.")
	d.deployRelease(ctx, "v2.0.0")
	d.showGates(ctx)
	d.showPods(ctx, "api-1-0-0", "api-2-0-0", "store")
}

func (d *demo) upgradeSingleton(ctx context.Context) {
	d.printf("The store runs only once. v2.1.0 asks for 1.1.0, which the other releases tolerate.")
	d.deployRelease(ctx, "v2.1.0")
	d.createCluster(ctx, exampleCluster("staging", "2.1.0", "1.34.3"))
	d.printf("\"staging\" starts on v2.1.0. A release that asks for store 2.0.0 would now have to wait:")
	d.showCommand(ctx, "plan", "-f", "examples/next-release.yaml")
}

func (d *demo) checkClusters(ctx context.Context) {
	var batch v1alpha1.ReleaseBatch
	d.createExample(ctx, "upgrade-check.yaml", &batch)
	d.follow(ctx, client.ObjectKeyFromObject(&batch), &batch, func() ([]string, bool) {
		return nil, batch.Status.Phase == v1alpha1.PhaseSucceeded
	})
	for _, run := range batch.Status.Runs {
		d.printf("ReleaseBatch %s, run %s: %s", batch.Name, run.Name, run.Phase)
	}
	d.printf("v1.0.0 is deprecated, but its api keeps running while a cluster needs it:")
	d.showCommand(ctx, "why", "api-1.0.0")
}

func (d *demo) collect(ctx context.Context) {
	d.printf("The machines of %q reach the new version.", slowCluster)
	d.endSlowUpgrade(ctx)
	d.print("\n")
	d.printf("It holds the release that it has left a little longer: %s here, 10m by default.", shortWait)
	var release v1alpha1.Release
	unused := func() ([]string, bool) { return nil, !release.Status.InUse }
	d.follow(ctx, client.ObjectKey{Name: "v1.0.0"}, &release, unused)
	d.printf("v1.0.0 is no longer in use")
	d.printf("api-1.0.0 is uninstalled after its grace: %s here, 10m by default. The store stays.", shortWait)
	d.showPods(ctx, "api-2-0-0", "store")
}

// createExample reads one of the embedded examples into object, and creates it.
func (d *demo) createExample(ctx context.Context, path string, object client.Object) {
	content, err := examples.Files.ReadFile(path)
	d.check(errors.Join(err, yaml.UnmarshalStrict(content, object)))
	d.check(d.admin.Create(ctx, object))
}
