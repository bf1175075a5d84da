package integration

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

func TestSIGKILLInMidWork(t *testing.T) {
	w := newWorld(t).withStandIns()
	kept := w.runUsedDeprecatedRelease()
	apps, ready := []string{"api-1.0.0"}, []check{kept}
	for i := range 30 {
		version := fmt.Sprintf("2.%d.0", i)
		w.create(active("v"+version, "api@"+version), w.v4App("stray-"+version))
		apps, ready = append(apps, "api-"+version), append(ready, w.ready("v"+version))
	}

	// The proxy stops the operator at a chosen write, so that each kill interrupts unfinished work.
	p := w.startProxy()
	for _, allowed := range []int{1, 7, 20, 45} {
		writes, reached := make(chan struct{}, allowed), make(chan struct{}, 1)
		p.setIntercept(func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodGet || trySend(writes) {
				return false
			}
			trySend(reached)
			drain(r)
			return true
		})
		o := w.startOperator(p.flag, noBudget)
		w.eventually(func() error { return errorUnless(len(reached) > 0, "fewer than %d writes so far", allowed) })
		o.Kill()
		w.must(kept())
	}
	w.startOperator(noBudget)
	w.eventually(w.apps(apps...), w.exactly(configKind, apps...), all(ready))
}

func trySend(channel chan<- struct{}) bool {
	select {
	case channel <- struct{}{}:
		return true
	default:
		return false
	}
}

func TestAnAPIServerOutageLongerThanTheLease(t *testing.T) {
	w := newWorld(t).withStandIns()
	kept := w.runUsedDeprecatedRelease()
	o := w.startOperator(withElection)
	w.eventually(o.leads())

	w.StopAPIServer()
	w.eventually(func() error { return errorUnless(o.Exited() != nil, "the replica goes on without the Lease") })
	w.must(o.logged("leader election lost")())
	if strings.Contains(o.Exited().Error(), "exit status 0") {
		t.Error("losing the Lease counts as a clean stop")
	}

	// The kubelet starts it again, and it waits for the API server.
	o = w.startOperator(withElection)
	w.eventually(o.answers("/readyz", http.StatusServiceUnavailable), o.metrics("release_operator_ready 0"))
	w.must(w.StartAPIServer(t.Context()))

	w.create(active("v2.0.0", "api@2.0.0"))
	w.eventually(w.ready("v2.0.0"), w.inUse("v1.0.0"), o.answers("/readyz", http.StatusOK), kept)
}

func (w *world) leaseHolder() string {
	w.t.Helper()
	var lease coordinationv1.Lease
	w.must(w.Client.Get(w.t.Context(), client.ObjectKey{Namespace: w.namespace, Name: "release-operator"}, &lease))
	if lease.Spec.HolderIdentity == nil {
		return ""
	}
	return *lease.Spec.HolderIdentity
}

func TestTwoReplicasFailOver(t *testing.T) {
	w := newWorld(t).withStandIns()
	kept := w.runUsedDeprecatedRelease()
	first := w.startOperator(withElection)
	w.eventually(first.leads())
	firstHolder := w.leaseHolder()

	var err error
	w.user, err = w.User("standby-"+w.namespace, "system:masters")
	w.must(err)
	standbyRequests := w.RecordRequests(t, w.user)
	second := w.startOperator(withElection)
	w.create(active("v2.0.0", "api@2.0.0"))
	w.eventually(w.ready("v2.0.0"), second.answers("/readyz", http.StatusOK))
	w.must(w.noWrites(standbyRequests)())

	first.stop()
	if w.leaseHolder() == firstHolder {
		t.Error("the lease was not given up on SIGTERM")
	}
	if first.logged(`"level":"error"`, "leader election lost")() == nil {
		t.Error("a clean stop was logged as an error")
	}
	w.create(active("v3.0.0", "api@3.0.0"))
	w.eventually(second.leads(), w.ready("v3.0.0"))

	// A killed leader does not release its Lease, so that has to expire.
	third := w.startOperator(withElection)
	second.Kill()
	w.deprecate("v2.0.0")
	w.eventually(third.leads(), w.apps("api-1.0.0", "api-3.0.0"), kept)
}

// backUp copies objects as Velero restores them: without status, identity or owners.
func (w *world) backUp(kind schema.GroupVersionKind, name string) *unstructured.Unstructured {
	w.t.Helper()
	stored := w.mustGet(kind, name)
	restored := w.object(kind, name)
	restored.SetLabels(stored.GetLabels())
	restored.SetAnnotations(stored.GetAnnotations())
	restored.Object["spec"] = stored.Object["spec"]
	return restored
}

func TestARestoreInTheWrongOrder(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.runUsedDeprecatedRelease()
	release, cluster := w.backUp(releaseKind, "v1.0.0"), w.backUp(clusterKind, "prod")
	app, config := w.backUp(appKind, "api-1.0.0"), w.backUp(configKind, "api-1.0.0")
	w.wipe(releaseKind, clusterKind, bindingKind, appKind, configKind)

	// The App is restored first, with a grace that had already run out. The grace must start again.
	annotations := app.GetAnnotations()
	annotations[v1alpha1.AnnotationUnneededSince] = "2020-01-01T00:00:00Z"
	app.SetAnnotations(annotations)
	w.create(app)
	kept := w.sameApps()
	o := w.startOperator(longGrace)
	w.eventually(w.event("api-1.0.0", corev1.EventTypeNormal, v1alpha1.EventUnneeded))
	w.consistently(kept)

	// Once the cluster is restored, the App must stay however long its Release takes.
	w.create(cluster)
	o.Kill()
	w.startOperator()
	w.eventually(w.event("api-1.0.0", corev1.EventTypeWarning, v1alpha1.EventReleaseMissing, "release 1.0.0"))
	w.consistently(kept)

	w.must(client.IgnoreAlreadyExists(w.Client.Create(t.Context(), config))) // A kept App is repaired.
	w.create(release)
	w.eventually(w.ready("v1.0.0"), w.inUse("v1.0.0"), kept)
}

func TestARestoredClusterWaitsForItsOwnBinding(t *testing.T) {
	w := newWorld(t).withStandIns()
	o, kept := w.leaveForABrokenRelease()
	w.eventually(w.bound(w.prod(), v1alpha1.ReasonTargetNotReady, "v1.0.0", "v2.0.0"))
	o.stop()
	left, target := w.backUp(releaseKind, "v1.0.0"), w.backUp(releaseKind, "v2.0.0")
	cluster, binding := w.backUp(clusterKind, "prod"), w.backUp(bindingKind, "prod")
	w.wipe(releaseKind, clusterKind, bindingKind)

	w.startOperator(longGrace)
	w.create(cluster, left, target)
	w.eventually(w.inUse("v2.0.0"))
	w.consistently(w.gone(bindingKind, "prod"))
	w.create(binding)
	w.eventually(w.heldBy("v1.0.0", "prod:TargetNotReady"), kept)
}
