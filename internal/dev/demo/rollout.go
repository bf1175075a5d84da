package demo

import (
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

const (
	rolloutName = "to-2.1"
	// moreClusters join "production" on the old release, which makes a dozen.
	moreClusters = 11
	// upgradeTime is how long a stand-in cluster takes for one hop.
	upgradeTime = 500 * time.Millisecond
)

// oldCluster returns a cluster on v1.0.0, with that release's Kubernetes version.
func oldCluster(name string) client.Object {
	return exampleCluster(name, "1.0.0", "1.33.6")
}

// edgeCluster names one of them. The first is the canary, since the wave goes by name.
func edgeCluster(i int) string { return fmt.Sprintf("edge-%02d", i+1) }

func (d *demo) createEdgeClusters(ctx context.Context) {
	for i := range moreClusters {
		d.createCluster(ctx, oldCluster(edgeCluster(i)))
	}
}

func (d *demo) rehearse(ctx context.Context) {
	d.createEdgeClusters(ctx)
	d.createSlowCluster(ctx)
	for i := range moreClusters {
		d.awaitApps(ctx, edgeCluster(i))
	}
	d.printf("A dozen clusters are on v1.0.0. v2.1.0 accepts them only from 2.0.0 or later, so each needs two hops.")
	d.printf("\"staging\" is there already, so only its health counts.")
	d.printf("--render tries each cluster's apps on each Kubernetes version that they would meet.")
	d.showCommand(ctx, "rollout", "plan", "-f", "examples/rollout.yaml", "--render", "--catalogs", "examples=examples/charts")
}

func (d *demo) startRollout(ctx context.Context) {
	canary := d.awaitApps(ctx, edgeCluster(0))
	var rollout v1alpha1.ReleaseRollout
	d.createExample(ctx, "rollout.yaml", &rollout)
	d.printf("Watch it at %s/#/rollout?name=%s", d.pageURL, rolloutName)
	d.printf("The old cni does not run on Kubernetes 1.34, and the new dns needs that. So a hop has three steps:")
	d.check(d.showHops(ctx, canary, rollout.Spec.Release))
	awaitsApproval := func() ([]string, bool) { return nil, rollout.Status.Reason == v1alpha1.ReasonAwaitingApproval }
	d.follow(ctx, client.ObjectKey{Name: rolloutName}, &rollout, awaitsApproval)
	d.showCommand(ctx, "rollout", "status", rolloutName)
}

func (d *demo) finishRollout(ctx context.Context) {
	d.showCommand(ctx, "rollout", "approve", rolloutName, "rest")
	d.followRollout(ctx, v1alpha1.ReasonClustersDone)
	d.showCommand(ctx, "rollout", "status", rolloutName)
}

// followRollout prints the canary's hops until the rollout's status has that reason.
func (d *demo) followRollout(ctx context.Context, reason string) {
	var rollout v1alpha1.ReleaseRollout
	d.follow(ctx, client.ObjectKey{Name: rolloutName}, &rollout, func() (lines []string, done bool) {
		for _, cluster := range rollout.Status.Clusters {
			if cluster.Wave == "canary" && cluster.State == v1alpha1.ClusterUpgrading {
				lines = append(lines, fmt.Sprintf("%s moves from %s to %s", cluster.Name, cluster.From, cluster.To))
			}
		}
		return lines, rollout.Status.Reason == reason
	})
}
