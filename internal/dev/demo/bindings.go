package demo

import (
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cli-runtime/pkg/printers"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const (
	// slowCluster is upgraded by hand. It has the label by which examples/rollout.yaml leaves a cluster out.
	slowCluster, labelByHand = "slow", "example.com/upgraded-by-hand"
	mislabelledCluster       = "mislabelled"

	// slowUpgradeTime is longer than the upgrade hold and the grace together.
	slowUpgradeTime = 3 * shortWait
)

func (d *demo) createSlowCluster(ctx context.Context) {
	cluster := oldCluster(slowCluster)
	labels := cluster.GetLabels()
	labels[labelByHand] = "true"
	cluster.SetLabels(labels)
	cluster.SetAnnotations(map[string]string{standin.AnnotationUpgrade: standin.UpgradeHangs})
	d.createCluster(ctx, cluster)
}

func (d *demo) upgradeSlowly(ctx context.Context) {
	d.printf("%q is the last cluster on v1.0.0. It gets the label and the Kubernetes version of v2.0.0 by hand,", slowCluster)
	d.printf("and its machines take their time.")
	upgraded := exampleCluster(slowCluster, "2.0.0", "1.34.1")
	d.check(d.admin.Patch(ctx, upgraded, client.Merge))
	d.showBinding(ctx, slowCluster, v1alpha1.ReasonUpgrading)
	select {
	case <-ctx.Done():
	case <-time.After(slowUpgradeTime):
	}
	d.print("\n")
	d.printf("%s have passed, more than the upgrade hold and the grace together. api-1.0.0 still runs:", slowUpgradeTime)
	d.showPods(ctx, "api-1-0-0", "api-2-0-0", "store")
	d.showCommand(ctx, "why", "api-1.0.0")
}

// endSlowUpgrade lets the stand-in for Cluster API go on.
func (d *demo) endSlowUpgrade(ctx context.Context) {
	goOn := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:null}}}`, standin.AnnotationUpgrade)
	d.check(d.admin.Patch(ctx, oldCluster(slowCluster), client.RawPatch(types.MergePatchType, goOn)))
	d.showBinding(ctx, slowCluster, v1alpha1.ReasonUpToDate)
}

func (d *demo) mislabel(ctx context.Context) {
	d.printf("A new cluster is labelled 2.1.0, which has Kubernetes 1.34.3, but it runs 1.33.6.")
	d.createCluster(ctx, exampleCluster(mislabelledCluster, "2.1.0", "1.33.6"))
	d.showBinding(ctx, mislabelledCluster, v1alpha1.ReasonVersionMismatch)
	d.showCommand(ctx, "status")
}

// showBinding waits until the cluster's binding gives that reason. It then prints the table that the API server makes
// of it for kubectl, which the user may not have.
func (d *demo) showBinding(ctx context.Context, cluster, reason string) {
	var binding v1alpha1.ReleaseBinding
	d.follow(ctx, client.ObjectKey{Namespace: tenantNamespace, Name: cluster}, &binding, func() ([]string, bool) {
		upToDate := meta.FindStatusCondition(binding.Status.Conditions, v1alpha1.ConditionUpToDate)
		return nil, upToDate != nil && upToDate.Reason == reason
	})
	server := discovery.NewDiscoveryClientForConfigOrDie(d.cluster.Config()) // The admin's client has the same config.
	var table metav1.Table
	d.check(server.RESTClient().Get().
		AbsPath("/apis", v1alpha1.GroupVersion.String(), "namespaces", tenantNamespace, "releasebindings", cluster).
		SetHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io").Do(ctx).Into(&table))
	var text strings.Builder
	d.check(printers.NewTablePrinter(printers.PrintOptions{}).PrintObj(&table, &text))
	d.printAnswer(fmt.Sprintf("kubectl -n %s get releasebindings %s", tenantNamespace, cluster), text.String())
}
