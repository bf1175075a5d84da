package integration

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

// bound checks a binding's UpToDate reason, and the releases that its record holds.
func (w *world) bound(key client.ObjectKey, reason string, releases ...string) check {
	return func() error {
		var binding v1alpha1.ReleaseBinding
		if err := w.Client.Get(w.t.Context(), key, &binding); err != nil {
			return err
		}
		named := func(hold v1alpha1.RevisionHold, release string) bool { return hold.Release == release }
		condition := meta.FindStatusCondition(binding.Status.Conditions, v1alpha1.ConditionUpToDate)
		return errorUnless(condition != nil && condition.Reason == reason && slices.EqualFunc(binding.Spec.Holds, releases, named),
			"binding %s has %+v and %+v", key, binding.Spec, binding.Status)
	}
}

func (w *world) prod() client.ObjectKey {
	return client.ObjectKey{Namespace: w.namespace, Name: "prod"}
}

func (w *world) revisions(want int) check {
	return func() error {
		var stored appsv1.ControllerRevisionList
		err := w.Client.List(w.t.Context(), &stored, client.InNamespace(w.namespace))
		return errors.Join(err, errorUnless(len(stored.Items) == want, "there are %d revisions", len(stored.Items)))
	}
}

// leaveForABrokenRelease has prod hold v1.0.0, which it has left for the failing v2.0.0.
func (w *world) leaveForABrokenRelease() (o *operator, kept check) {
	w.create(deprecated("v1.0.0", "api@1.0.0"), active("v2.0.0", "api@2.0.0="+broken), w.cluster("prod", "1.0.0"))
	o = w.startOperator()
	w.eventually(w.ready("v1.0.0"), w.apps("api-1.0.0", "api-2.0.0"))
	w.moveCluster("prod", "2.0.0")
	w.eventually(w.heldBy("v1.0.0", "prod:TargetNotReady"), w.keeps("v1.0.0", "api-1.0.0:TargetNotReady"))
	return o, w.sameApps()
}

func TestABindingAndItsRevisionsComeAndGoWithTheirCluster(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.leaveForABrokenRelease()
	w.eventually(w.bound(w.prod(), v1alpha1.ReasonTargetNotReady, "v1.0.0", "v2.0.0"), w.revisions(2))
	w.setComponent("v2.0.0", "api", "2.0.0", "2.0.0")
	w.eventually(w.apps("api-2.0.0"), w.bound(w.prod(), v1alpha1.ReasonVersionUnknown, "v2.0.0"))
	w.delete(clusterKind, "prod")
	w.eventually(w.gone(bindingKind, "prod"), w.revisions(0))
}

func TestReplacingWhatUsersOwnLosesNoHold(t *testing.T) {
	w := newWorld(t).withStandIns()
	o, kept := w.leaveForABrokenRelease()
	w.eventually(w.bound(w.prod(), v1alpha1.ReasonTargetNotReady, "v1.0.0", "v2.0.0"))
	o.stop()
	for kind, name := range map[schema.GroupVersionKind]string{releaseKind: "v1.0.0", clusterKind: "prod", appKind: "api-1.0.0"} {
		replacement := w.backUp(kind, name)
		replacement.SetAnnotations(nil)
		replacement.SetResourceVersion(w.mustGet(kind, name).GetResourceVersion())
		w.must(w.Client.Update(t.Context(), replacement))
	}
	w.startOperator()
	w.eventually(w.annotated("api-1.0.0", v1alpha1.AnnotationKept, true))
	w.consistently(kept, w.heldBy("v1.0.0", "prod:TargetNotReady"))
}

func TestAHoldComesBackIfTheNewReleaseFailsDuringTheGrace(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.create(deprecated("v1.0.0", "api@1.0.0"), active("v2.0.0", "api@2.0.0"), w.cluster("prod", "1.0.0"))
	w.startOperator(longGrace)
	w.eventually(w.ready("v1.0.0"), w.ready("v2.0.0"))
	w.moveCluster("prod", "2.0.0")
	w.eventually(w.unused("v1.0.0"), w.annotated("api-1.0.0", v1alpha1.AnnotationUnneededSince, true))
	w.setComponent("v2.0.0", "api", "2.0.0", broken)
	w.eventually(w.heldBy("v1.0.0", "prod:TargetNotReady"), w.annotated("api-1.0.0", v1alpha1.AnnotationUnneededSince, false))
}

func TestAnOldVersionStaysWhileThePodsOfItsSuccessorDoNotStart(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.create(active("v1.0.0", "api@1.0.0"), w.cluster("prod", "1.0.0"))
	w.startOperator()
	w.eventually(w.ready("v1.0.0"))
	kept, pods := w.sameApps(), map[string]string{"app": "api"}
	workload := &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: w.namespace, Name: "api", Labels: map[string]string{"app.kubernetes.io/managed-by": "Helm"},
			Annotations: map[string]string{"meta.helm.sh/release-name": "api-2.0.0", "meta.helm.sh/release-namespace": w.namespace},
		},
		Spec: appsv1.StatefulSetSpec{Selector: &metav1.LabelSelector{MatchLabels: pods}, Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: pods},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "api", Image: "api"}}},
		}},
	}
	w.create(workload)
	w.setComponent("v1.0.0", "api", "2.0.0", "2.0.0")
	w.eventually(w.ready("v1.0.0"), w.keeps("v1.0.0", "api-1.0.0:AwaitingSuccessor"))
	w.consistently(kept)

	workload.Status = appsv1.StatefulSetStatus{
		ObservedGeneration: 1, Replicas: 1, ReadyReplicas: 1, AvailableReplicas: 1, CurrentReplicas: 1, UpdatedReplicas: 1,
	}
	w.must(w.Client.Status().Update(t.Context(), workload))
	w.eventually(w.apps("api-2.0.0"))
}

func TestADroppedComponentWaitsForApprovalByName(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.create(active("v1.0.0", "api@1.0.0", "db@1.0.0", "web@1.0.0"), w.cluster("prod", "1.0.0"))
	w.startOperator()
	w.eventually(w.ready("v1.0.0"))
	w.patch(releaseKind, "v1.0.0", `{"spec":{"components":[`+
		`{"name":"api","version":"2.0.0","releaseOperatorDeploy":true},{"name":"db","version":"1.0.0"}]}}`)
	stay := w.apps("api-2.0.0", "db-1.0.0", "web-1.0.0")
	w.eventually(stay, w.keeps("v1.0.0", "db-1.0.0:ComponentDropped", "web-1.0.0:ComponentDropped"))
	w.consistently(stay)
	w.annotate(appKind, "db-1.0.0", v1alpha1.AnnotationCollect, v1alpha1.CollectApproved)
	w.eventually(w.apps("api-2.0.0", "web-1.0.0"))
}

func TestWithoutTheBindingCRDNothingIsCollected(t *testing.T) {
	w := newWorldWith(t, crds.Release(), standin.AppCRD, standin.ConfigCRD, standin.ClusterCRD).withStandIns()
	w.create(deprecated("v1.0.0", "api@1.0.0"), active("v2.0.0", "api@2.0.0"), w.cluster("prod", "1.0.0"))
	o := w.startOperator()
	w.eventually(w.ready("v1.0.0"), w.ready("v2.0.0"), w.unused("v2.0.0"),
		o.logged("nothing is collected", "release-operator crds | kubectl apply"))
	kept := w.sameApps()
	w.moveCluster("prod", "2.0.0")
	w.eventually(w.unused("v1.0.0"), w.inUse("v2.0.0"))
	w.consistently(kept)
	w.must(w.InstallCRDs(t.Context(), crds.All()))
	w.eventually(w.apps("api-2.0.0"), w.bound(w.prod(), v1alpha1.ReasonVersionUnknown, "v2.0.0"))
}

func TestAClusterWhoseBindingIsRefusedHoldsFromMemory(t *testing.T) {
	w := newWorld(t).withStandIns()
	p := w.startProxy()
	p.setIntercept(refuse("POST", "/releasebindings"))
	w.create(deprecated("v1.0.0", "api@1.0.0"), active("v2.0.0", "db@2.0.0"), w.cluster("prod", "1.0.0"))
	w.startOperator(p.flag)
	w.eventually(w.ready("v1.0.0"), w.ready("v2.0.0"),
		w.event("v1.0.0", corev1.EventTypeWarning, v1alpha1.EventWriteRefused, "/prod", "only in memory", refusal))
	w.moveCluster("prod", "9.0.0")
	w.deprecate("v2.0.0")
	w.eventually(w.heldBy("v1.0.0", "prod:TargetNotReady"), w.apps("api-1.0.0"))
	w.consistently(w.apps("api-1.0.0"))
	p.setIntercept(nil)
	w.eventually(w.bound(w.prod(), v1alpha1.ReasonReleaseNotFound, "v1.0.0"))
}

func TestADeletedBindingStaysAsLongAsItsCluster(t *testing.T) {
	w := newWorld(t).withStandIns()
	o, kept := w.leaveForABrokenRelease()
	held := w.bound(w.prod(), v1alpha1.ReasonTargetNotReady, "v1.0.0", "v2.0.0")
	w.eventually(held)
	w.delete(bindingKind, "prod") // As the deletion of its namespace does.
	o.stop()
	o = w.startOperator()
	w.consistently(held, kept)
	o.stop()
	w.delete(clusterKind, "prod")
	w.startOperator(longGrace)
	w.eventually(w.gone(bindingKind, "prod"))
}

func TestAClusterWithoutANamespaceHasItsBindingInOurs(t *testing.T) {
	garden := schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Garden"}
	definition := bytes.Replace(looseCRD(garden, "gardens"), []byte("Namespaced"), []byte("Cluster"), 1)
	w := newWorldWith(t, append(clustertest.DefaultCRDs(), definition)...)
	w.create(active("v1.0.0", "api@1.0.0"))
	w.createLabelled(garden, "prod", map[string]string{standin.ReleaseLabel: "1.0.0"})
	w.startOperator("--service.usage.sources=Garden.example.com")
	w.eventually(w.bound(w.prod(), v1alpha1.ReasonVersionUnknown, "v1.0.0"), w.heldBy("v1.0.0", "prod:ReleaseLabel"))
}
