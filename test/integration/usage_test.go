package integration

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

// looseCRD defines a kind that accepts anything.
func looseCRD(kind schema.GroupVersionKind, plural string) []byte {
	return fmt.Appendf(nil, `{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition",
		"metadata":{"name":"%[4]s.%[1]s"},
		"spec":{"group":%[1]q,"scope":"Namespaced","names":{"kind":%[3]q,"plural":%[4]q},
		"versions":[{"name":%[2]q,"served":true,"storage":true,
		"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}}]}}`,
		kind.Group, kind.Version, kind.Kind, plural)
}

func (w *world) createLabelled(kind schema.GroupVersionKind, name string, labels map[string]string) {
	w.t.Helper()
	object := w.object(kind, name)
	object.SetLabels(labels)
	w.create(object)
}

func TestEveryKindOfHolder(t *testing.T) {
	awsCluster := schema.GroupVersionKind{Group: "infrastructure.giantswarm.io", Version: "v1alpha3", Kind: "AWSCluster"}
	kvmConfig := schema.GroupVersionKind{Group: "provider.giantswarm.io", Version: "v1alpha1", Kind: "KVMConfig"}
	shoot := schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Shoot"}
	w := newWorldWith(t, append(clustertest.DefaultCRDs(),
		looseCRD(awsCluster, "awsclusters"), looseCRD(kvmConfig, "kvmconfigs"))...)
	w.create(deprecated("v1.0.0", "api@1.0.0"), deprecated("v2.0.0", "aws-operator@2.0.0"),
		deprecated("v3.0.0", "azure-operator@3.0.0"), deprecated("v4.0.0", "kvm-operator@4.0.0"),
		deprecated("v5.0.0", "api@5.0.0"), deprecated("v6.0.0", "aws-operator@6.0.0"))

	w.create(w.cluster("both", "v1.0.0"))
	w.createLabelled(awsCluster, "both",
		map[string]string{standin.ReleaseLabel: "1.0.0", "aws-operator.giantswarm.io/version": "2.0.0"})
	w.createLabelled(kvmConfig, "kvm", map[string]string{standin.ReleaseLabel: "1.0.0"})
	w.createLabelled(clusterKind, "azure", map[string]string{"azure-operator.giantswarm.io/version": "3.0.0"})
	w.create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "default"}}, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: w.namespace, Name: "node",
			Labels:      map[string]string{"kvm-operator.giantswarm.io/pod-watcher": "kvm-operator"},
			Annotations: map[string]string{"kvm-operator.giantswarm.io/version-bundle": "4.0.0"},
		},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "vm", Image: "example/vm"}}},
	})

	dir := t.TempDir()
	config := "service:\n  usage:\n    sources:\n    - {group: example.com, kind: Shoot, label: example.com/platform}\n"
	w.must(os.WriteFile(filepath.Join(dir, "config.yml"), []byte(config), 0o600))
	w.startOperator("--config.dirs="+dir, "--config.files=config")
	w.eventually(w.statusOf("v5.0.0", func(status v1alpha1.ReleaseStatus) bool {
		return status.InUse && strings.Contains(fmt.Sprint(status.Conditions), "Shoot.example.com is not installed")
	}))
	w.must(w.InstallCRDs(t.Context(), looseCRD(shoot, "shoots")))
	w.eventually(
		w.heldBy("v1.0.0", "both:ReleaseLabel", "both:ReleaseLabel", "kvm:ReleaseLabel"),
		w.statusOf("v1.0.0", func(status v1alpha1.ReleaseStatus) bool {
			return status.Usage != nil && status.Usage.Clusters == 2
		}),
		w.heldBy("v2.0.0", "both:OperatorVersion"), w.heldBy("v3.0.0", "azure:OperatorVersion"),
		w.heldBy("v4.0.0", "node:DrainingPod"),
		w.unused("v5.0.0"), w.unused("v6.0.0"))

	w.createLabelled(shoot, "garden", map[string]string{"example.com/platform": "5.0.0"})
	w.delete(corev1.SchemeGroupVersion.WithKind("Pod"), "node")
	w.eventually(w.heldBy("v5.0.0", "garden:ReleaseLabel"), w.unused("v4.0.0"))
}

func TestEndOfLifeWarnsAndRemovesNothing(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.create(deprecated("v1.0.0", "api@1.0.0"), w.cluster("prod", "1.0.0"))
	w.startOperator()
	w.eventually(w.ready("v1.0.0"), w.condition("v1.0.0", v1alpha1.ConditionSupported,
		metav1.ConditionTrue, v1alpha1.ReasonSupported))
	kept := w.sameApps()

	w.patch(releaseKind, "v1.0.0", `{"spec":{"endOfLifeDate":"`+time.Now().Add(2*time.Second).Format(time.RFC3339)+`"}}`)
	w.eventually(w.condition("v1.0.0", v1alpha1.ConditionSupported, metav1.ConditionFalse, v1alpha1.ReasonEndOfLife),
		w.event("v1.0.0", corev1.EventTypeWarning, v1alpha1.ReasonEndOfLife, "clusters remain: 1"))
	w.consistently(kept, w.ready("v1.0.0"))
}

func TestAnUpgradeHoldsBothReleases(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.create(deprecated("v1.0.0", "api@1.0.0"), deprecated("v2.0.0", "api@2.0.0"), w.cluster("prod", "1.0.0"))
	w.startOperator("--service.usage.upgradehold=2s")
	w.annotate(clusterKind, "prod", "alpha.giantswarm.io/update-schedule-target-release", "2.0.0")
	w.eventually(w.ready("v1.0.0"), w.ready("v2.0.0"), w.heldBy("v2.0.0", "prod:ScheduledUpgrade"))
	kept := w.sameApps()

	w.patch(clusterKind, "prod", `{"metadata":{"labels":{"`+standin.ReleaseLabel+`":"2.0.0"},
		"annotations":{"giantswarm.io/cluster-upgrading":"true"}}}`)
	w.eventually(w.heldBy("v1.0.0", "prod:Upgrading"), w.heldBy("v2.0.0", "prod:ReleaseLabel"))
	w.consistently(kept)

	w.annotate(clusterKind, "prod", "giantswarm.io/cluster-upgrading", "false")
	w.eventually(w.unused("v1.0.0"), w.apps("api-2.0.0"))
}

func TestAThousandClustersMoveAcrossARestart(t *testing.T) {
	const clusters, hold = 1000, "--service.usage.upgradehold=1h"
	w := newWorld(t).withStandIns()
	w.create(deprecated("v1.0.0", "api@1.0.0"), active("v2.0.0", "api@2.0.0"))
	name := func(i int) string { return fmt.Sprintf("c%04d", i) }
	w.inParallel(clusters, func(i int) error { return w.Client.Create(t.Context(), w.cluster(name(i), "1.0.0")) })
	counts := func(release, reason string, want int32) check {
		return w.statusOf(release, func(status v1alpha1.ReleaseStatus) bool {
			return status.Usage != nil && status.Usage.Clusters == want &&
				len(status.Usage.Holders) == 20 && status.Usage.Holders[0].Reason == reason
		})
	}
	o := w.startOperator(hold)
	w.eventually(w.ready("v1.0.0"), w.ready("v2.0.0"), counts("v1.0.0", v1alpha1.HolderReleaseLabel, clusters))
	w.eventually(func() error {
		bindings, err := w.list(bindingKind)
		return errors.Join(err, errorUnless(len(bindings) == clusters, "there are %d bindings", len(bindings)))
	})
	kept := w.sameApps()

	// Half move while the operator runs, and half while it is dead.
	move := func(i int) error {
		return w.Client.Patch(t.Context(), w.object(clusterKind, name(i)), movePatch("2.0.0"))
	}
	w.inParallel(clusters/2, move)
	o.Kill()
	w.inParallel(clusters/2, func(i int) error { return move(clusters/2 + i) })
	o = w.startOperator(hold)
	w.eventually(counts("v2.0.0", v1alpha1.HolderReleaseLabel, clusters),
		counts("v1.0.0", v1alpha1.HolderUpgradeHold, clusters))
	w.consistently(kept)

	// After the hold, one cluster that is still upgrading keeps the release in use, though status never named it.
	w.annotate(clusterKind, name(777), "giantswarm.io/cluster-upgrading", "true")
	o.Kill()
	w.startOperator()
	w.eventually(w.heldBy("v1.0.0", name(777)+":Upgrading"), kept)
	w.delete(clusterKind, name(777))
	w.eventually(w.apps("api-2.0.0"))
}
