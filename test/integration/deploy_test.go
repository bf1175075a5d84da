package integration

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	applicationv1alpha1 "github.com/giantswarm/apiextensions-application/api/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

func (w *world) app(name string) (*applicationv1alpha1.App, error) {
	app := &applicationv1alpha1.App{}
	return app, w.Client.Get(w.t.Context(), client.ObjectKey{Namespace: w.namespace, Name: name}, app)
}

func (w *world) runsChart(name, version string) check {
	return func() error {
		app, err := w.app(name)
		if err == nil && app.Spec.Version != version {
			return fmt.Errorf("App %s is at %s, want %s", name, app.Spec.Version, version)
		}
		return err
	}
}

func (w *world) componentIs(release string, state v1alpha1.ComponentState, phrases ...string) check {
	return w.statusOf(release, func(status v1alpha1.ReleaseStatus) bool {
		return len(status.Components) > 0 && status.Components[0].State == state &&
			containsAll(status.Components[0].Message, phrases)
	})
}

func TestComponentsAreSharedSideBySideAndCollected(t *testing.T) {
	w := newWorld(t).withStandIns()
	listedOnly := v1alpha1.ReleaseSpecComponent{Name: "kubernetes", Version: "1.30.0"}
	first := active("v1.0.0", "api@1.0.0", "db@1.0.0")
	first.Spec.Components = append(first.Spec.Components, listedOnly)
	w.create(first, active("v2.0.0", "api@2.0.0", "db@1.0.0"), deprecated("v0.9.0", "api@0.9.0"))
	o := w.startOperator()
	w.eventually(w.ready("v1.0.0"), w.ready("v2.0.0"), w.apps("api-1.0.0", "api-2.0.0", "db-1.0.0"),
		w.event("v1.0.0", corev1.EventTypeNormal, v1alpha1.EventReady), o.answers("/readyz", http.StatusOK),
		o.metrics(`release_operator_release_status{inUse="false",name="v1.0.0",ready="true",state="active"} 1`))

	// A dormant release has no Ready condition, because GitOps would wait for ever on a false one.
	w.eventually(w.statusOf("v0.9.0", func(status v1alpha1.ReleaseStatus) bool {
		return status.Reason == v1alpha1.ReasonDormant &&
			meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady) == nil
	}))

	w.deprecate("v1.0.0")
	w.eventually(w.apps("api-2.0.0", "db-1.0.0"), w.exactly(configKind, "api-2.0.0", "db-1.0.0"))
	w.annotate(releaseKind, "v0.9.0", v1alpha1.AnnotationReconcileDeprecated, "true")
	w.eventually(w.ready("v0.9.0"))
}

func TestReadinessFollowsTheApp(t *testing.T) {
	w := newWorld(t)
	w.create(active("v1.0.0", "api@1.0.0"))
	w.startOperator()
	w.eventually(w.componentIs("v1.0.0", v1alpha1.ComponentPending), w.exactly(configKind, "api-1.0.0"), w.apps())

	w.RunStandIns(t, standin.ConfigController)
	w.eventually(w.apps("api-1.0.0"))
	w.patchStatus(appKind, "api-1.0.0",
		`{"version":"1.0.0","release":{"status":"chart-pull-failed","reason":"no such chart"}}`)
	w.eventually(w.componentIs("v1.0.0", v1alpha1.ComponentFailed, "no such chart"),
		w.condition("v1.0.0", v1alpha1.ConditionStalled, metav1.ConditionTrue,
			v1alpha1.ReasonComponentFailed, "api-1.0.0"),
		w.event("v1.0.0", corev1.EventTypeWarning, v1alpha1.ReasonComponentFailed, "no such chart"))

	w.patchStatus(appKind, "api-1.0.0", `{"release":{"status":"deployed","reason":null}}`)
	w.eventually(w.ready("v1.0.0"))

	// The App goes on reporting the old chart as deployed for a while.
	kept := w.sameApps()
	w.patch(releaseKind, "v1.0.0", `{"spec":{"components":[
		{"name":"api","version":"1.0.0","reference":"1.0.0-fix","releaseOperatorDeploy":true}]}}`)
	w.eventually(w.runsChart("api-1.0.0", "1.0.0-fix"), w.notReady("v1.0.0", v1alpha1.ReasonComponentProgressing))
	w.patchStatus(appKind, "api-1.0.0", `{"version":"1.0.0-fix"}`)
	w.eventually(w.ready("v1.0.0"), kept)
}

func TestKubectlWaitsAndPrints(t *testing.T) {
	kubectl := clustertest.Tool(t, "kubectl")
	w := newWorld(t).withStandIns()
	w.create(active("v1.0.0", "kubernetes@1.30.0"), w.cluster("prod", "1.0.0"))
	w.startOperator()
	run := func(args ...string) string {
		output, err := exec.Command(kubectl,
			append(args, "--kubeconfig", w.Admin().Kubeconfig, "--cache-dir", t.TempDir())...).CombinedOutput()
		if err != nil {
			t.Fatalf("kubectl %v: %v\n%s", args, err, output)
		}
		return strings.Join(strings.Fields(string(output)), " ")
	}
	run("wait", "--for=condition=Ready", "--timeout=90s", "release/v1.0.0")
	want := []string{
		"NAME KUBERNETES VERSION STATE AGE READY INUSE COMPONENTS CLUSTERS REASON v1.0.0 1.30.0 active",
		"true true 1/1 1 ComponentsReady",
	}
	if table := run("get", "releases"); !containsAll(table, want) {
		t.Errorf("got %q, want %q", table, want)
	}
}

func TestWhatRunsWinsAConflict(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.create(active("v1.0.0", "api@1.0.0=1.0.0-a"),
		active("v2.0.0", "api@1.0.0=1.0.0-b", "db@1.0.0"), w.cluster("prod", "1.0.0"))
	w.startOperator()
	w.eventually(w.ready("v1.0.0"), w.apps("api-1.0.0", "db-1.0.0"),
		w.notReady("v2.0.0", v1alpha1.ReasonReferenceConflict, "wants api 1.0.0-b",
			"release v1.0.0 holds it at api 1.0.0-a"))

	kept := w.sameApps()
	w.moveCluster("prod", "2.0.0")
	w.eventually(w.heldBy("v1.0.0", "prod:TargetNotReady"), w.inUse("v2.0.0"))
	w.consistently(w.runsChart("api-1.0.0", "1.0.0-a"))

	w.deprecate("v1.0.0")
	w.eventually(w.ready("v2.0.0"), w.runsChart("api-1.0.0", "1.0.0-b"), w.unused("v1.0.0"), kept)
}

func TestAnAppInAnotherNamespaceIsIgnored(t *testing.T) {
	w := newWorld(t).withStandIns()
	elsewhere := *w
	elsewhere.namespace = w.Namespace(t)
	for _, name := range []string{"api-1.0.0", "old-1.0.0"} {
		elsewhere.create(elsewhere.v4App(name))
	}
	kept := elsewhere.sameApps()
	w.create(active("v1.0.0", "api@1.0.0"))
	w.startOperator()
	w.eventually(w.ready("v1.0.0"), w.apps("api-1.0.0"))
	w.consistently(kept)
}

func TestMissingCRDsAreNamedAndAwaited(t *testing.T) {
	w := newWorldWith(t)
	o := w.startOperator()
	w.eventually(o.answers("/readyz", http.StatusServiceUnavailable, "Release.release.giantswarm.io is not installed"))

	w.must(w.InstallCRDs(t.Context(), crds.All()))
	w.create(active("v1.0.0", "api@1.0.0"), deprecated("v0.9.0", "api@0.9.0"))
	unreadable := func(kind string) check {
		return w.condition("v1.0.0", v1alpha1.ConditionReady, metav1.ConditionUnknown,
			v1alpha1.ReasonComponentsUnreadable, kind)
	}
	w.eventually(unreadable("application.giantswarm.io"),
		w.componentIs("v1.0.0", v1alpha1.ComponentUnknown), w.unused("v0.9.0"))
	w.must(w.InstallCRDs(t.Context(), standin.AppCRD))
	w.eventually(unreadable("core.giantswarm.io"))

	w.must(w.InstallCRDs(t.Context(), standin.ConfigCRD, standin.ClusterCRD))
	w.withStandIns().create(w.cluster("prod", "0.9.0"))
	w.eventually(w.ready("v1.0.0"), w.ready("v0.9.0"), w.inUse("v0.9.0"))

	w.must(w.RemoveCRD(t.Context(), "clusters.cluster.x-k8s.io"))
	w.eventually(w.unused("v0.9.0"), w.apps("api-1.0.0"))
}

func TestARefusedComponentHoldsUpNoOther(t *testing.T) {
	w := newWorld(t).withStandIns()
	p := w.startProxy()
	p.setIntercept(refuse("", "/apps", "bad-1.0.0"))
	w.create(active("v1.0.0", "bad@1.0.0", "api@1.0.0"), active("v2.0.0", "api@1.0.0"))
	w.startOperator(p.flag)
	w.eventually(w.ready("v2.0.0"), w.notReady("v1.0.0", v1alpha1.ReasonDeliveryFailed, "bad-1.0.0", refusal))
	p.setIntercept(nil)
	w.eventually(w.ready("v1.0.0"))
}

func TestTheLargestReleaseKeepsNoSmallOneWaiting(t *testing.T) {
	w := newWorld(t)
	var components []string
	for i := range 200 {
		components = append(components, fmt.Sprintf("component-%03d@1.0.0", i))
	}
	w.create(active("v1.0.0", components...), active("v2.0.0", "small@1.0.0"))
	requests := w.RecordRequests(t, w.user)
	w.startOperator()
	w.eventually(func() error {
		return errorUnless(requests().Writes().Count("", "configs") > 200, "Configs are missing")
	})

	configs, err := w.list(configKind)
	w.must(err)
	small, earlier := w.mustGet(configKind, "small-1.0.0"), 0
	for _, config := range configs {
		if storedBefore(t, config.ResourceVersion, small.GetResourceVersion()) {
			earlier++
		}
	}
	if earlier > 100 {
		t.Errorf("%d components of the large release went before the small one's", earlier)
	}
}

func TestAtRestAndOnRestartNothingIsWritten(t *testing.T) {
	w := newWorld(t).withStandIns()
	var converged []check
	for i := range 50 {
		name := fmt.Sprintf("v1.%d.0", i)
		w.create(active(name, "db@1.0.0", fmt.Sprintf("api@1.%d.0", i%5)), w.cluster(fmt.Sprintf("c%d", i), name))
		converged = append(converged, w.ready(name), w.event(name, corev1.EventTypeNormal, v1alpha1.EventReady))
	}
	o := w.startOperator(withElection)
	for _, c := range converged {
		w.eventually(c)
	}

	since, made, last := w.RecordRequests(t, w.user), 0, time.Now()
	w.eventually(func() error {
		if now := len(since().BeyondUpkeep()); now != made {
			made, last = now, time.Now()
		}
		return errorUnless(time.Since(last) > 2*time.Second, "it has not come to rest: %s", since())
	})
	requests := w.RecordRequests(t, w.user)
	w.consistently(o.metrics("release_operator_release_status"), func() error {
		// One list of the workloads follows the last deploy, and the slower the API server is, the later it comes.
		made, late := requests().BeyondUpkeep(), 0
		for _, workloads := range []string{"deployments", "statefulsets", "daemonsets"} {
			late += min(1, made.Count("list", workloads))
		}
		return errorUnless(len(made) == late, "at rest: %s", made)
	})

	o.stop()
	w.eventually(w.startOperator(withElection).leads())
	w.consistently(w.noWrites(requests))
}

func TestAPausedReleaseIsLeftAlone(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.create(active("v1.0.0", "api@1.0.0"))
	w.startOperator()
	w.eventually(w.ready("v1.0.0"))

	w.annotate(releaseKind, "v1.0.0", v1alpha1.AnnotationClusterAPIPaused, "true")
	w.delete(releaseKind, "v1.0.0")
	paused := active("v2.0.0", "api@2.0.0")
	paused.Annotations = map[string]string{v1alpha1.AnnotationPaused: "true"}
	w.create(paused)
	w.consistently(w.apps("api-1.0.0"), func() error {
		stored := w.mustGet(releaseKind, "v2.0.0")
		return errorUnless(stored.GetResourceVersion() == paused.ResourceVersion, "it was written")
	})

	w.annotate(releaseKind, "v1.0.0", v1alpha1.AnnotationClusterAPIPaused, "false")
	w.annotate(releaseKind, "v2.0.0", v1alpha1.AnnotationPaused, "false")
	w.eventually(w.gone(releaseKind, "v1.0.0"), w.apps("api-2.0.0"))
}
