package demo

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const (
	// brokenCanary is the first cluster by name, so the canary wave takes it.
	brokenCanary = "canary"
	// hopTimeout is short enough to wait for, and several times what a stand-in cluster needs.
	hopTimeout = 8 * time.Second
)

// failingRolloutScenario leaves a halted rollout, so that the user can try the ways on.
func (d *demo) failingRolloutScenario() scenario {
	return scenario{
		delivery: helmDelivery,
		steps: []step{
			{"A fleet and its releases", d.createFailingFleet},
			{"The canary breaks during its upgrade, and the rollout halts", d.haltRollout},
		},
		suggestions: []string{
			d.program() + " rollout status " + rolloutName + " --watch",
			"kubectl -n " + tenantNamespace + " annotate cluster " + brokenCanary + " " + standin.AnnotationUpgrade + "-   # mends the canary",
			d.program() + " rollout retry " + rolloutName,
			d.program() + " rollout skip " + rolloutName + " " + brokenCanary + "   # or let another cluster be the canary",
		},
	}
}

func (d *demo) createFailingFleet(ctx context.Context) {
	d.printf("A dozen clusters are on v1.0.0. The stand-in for Cluster API is told to fail the upgrade of %q.", brokenCanary)
	canary := oldCluster(brokenCanary)
	canary.SetAnnotations(map[string]string{standin.AnnotationUpgrade: standin.UpgradeFails})
	d.createCluster(ctx, canary)
	d.createEdgeClusters(ctx)
	for _, release := range []string{"v1.0.0", "v2.0.0", "v2.1.0"} {
		d.deployRelease(ctx, release)
	}
	d.awaitApps(ctx, brokenCanary)
}

func (d *demo) haltRollout(ctx context.Context) {
	d.printf("A hop may take %s here, 3h by default.", hopTimeout)
	// The example sets no timeout, so this one stays.
	rollout := v1alpha1.ReleaseRollout{Spec: v1alpha1.ReleaseRolloutSpec{Timeout: &metav1.Duration{Duration: hopTimeout}}}
	d.createExample(ctx, "rollout.yaml", &rollout)
	d.printf("Watch it at %s/#/rollout?name=%s", d.pageURL, rolloutName)
	d.followRollout(ctx, v1alpha1.ReasonTooManyFailures)
	d.showCommand(ctx, "status")
	d.showCommand(ctx, "rollout", "status", rolloutName)
}
