package integration

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// numbered makes releases v1.0.0, v1.1.0 and so on, each with a component of its own, and waits for them.
func (w *world) numbered(count int) (releases, apps []string) {
	w.t.Helper()
	for i := range count {
		version := fmt.Sprintf("1.%d.0", i)
		releases, apps = append(releases, "v"+version), append(apps, "api-"+version)
		w.create(active("v"+version, "api@"+version))
	}
	for _, release := range releases {
		w.eventually(w.ready(release))
	}
	return releases, apps
}

func TestTheGraceClockSurvivesARestartAndResets(t *testing.T) {
	w := newWorld(t).withStandIns()
	o := w.startOperator(longGrace)
	w.numbered(1)
	clock := func() string {
		return w.mustGet(appKind, "api-1.0.0").GetAnnotations()[v1alpha1.AnnotationUnneededSince]
	}

	w.deprecate("v1.0.0")
	w.eventually(w.annotated("api-1.0.0", v1alpha1.AnnotationUnneededSince, true),
		w.event("api-1.0.0", corev1.EventTypeNormal, v1alpha1.EventUnneeded))
	started := clock()
	o.Kill()
	o = w.startOperator(longGrace)
	w.eventually(o.answers("/readyz", http.StatusOK))
	w.consistently(func() error {
		return errorUnless(clock() == started, "the clock went from %s to %s", started, clock())
	})

	w.create(w.cluster("prod", "1.0.0"))
	w.eventually(w.annotated("api-1.0.0", v1alpha1.AnnotationUnneededSince, false))
	w.delete(clusterKind, "prod")
	w.eventually(w.annotated("api-1.0.0", v1alpha1.AnnotationUnneededSince, true))
	if clock() == started {
		t.Error("the clock did not start again")
	}
}

func TestDeletingNineReleasesInTenWaitsForApproval(t *testing.T) {
	w := newWorld(t).withStandIns()
	o := w.startOperator(longGrace)
	releases, apps := w.numbered(10)
	for _, release := range releases[1:] {
		w.delete(releaseKind, release)
	}
	for _, app := range apps[1:] {
		w.eventually(w.event(app, corev1.EventTypeWarning, v1alpha1.EventAwaitingApproval, "kubectl annotate", app))
	}
	o.Kill()
	w.startOperator()
	w.consistently(w.apps(apps...))

	// The three that remain would be within the budget by themselves.
	for _, app := range apps[4:] {
		w.annotate(appKind, app, v1alpha1.AnnotationCollect, v1alpha1.CollectApproved)
	}
	w.eventually(w.apps(apps[:4]...))
	w.consistently(w.apps(apps[:4]...))
}

func TestDeletionsShareOneRead(t *testing.T) {
	const count = 40
	w := newWorld(t).withStandIns()
	name := func(i int) string { return fmt.Sprintf("api-1.%d.0", i) }
	for i := range count {
		w.create(w.v4App(name(i)))
	}
	since := time.Now().UTC().Format(time.RFC3339)
	for i := range count {
		w.annotate(appKind, name(i), v1alpha1.AnnotationUnneededSince, since)
	}
	requests := w.RecordRequests(t, w.user)
	w.startOperator(noBudget)
	w.eventually(w.apps())
	if lists := requests().Count("list", "clusters"); lists < 2 || lists > count/2 {
		t.Errorf("%d deletions listed the clusters %d times", count, lists)
	}
}

func TestARefusedDeleteIsReportedAndRetried(t *testing.T) {
	w := newWorld(t).withStandIns()
	role := w.useRole()
	role.deny(appKind.Group, "delete")
	w.startOperator()
	w.numbered(1)
	w.deprecate("v1.0.0")
	w.eventually(w.event("api-1.0.0", corev1.EventTypeWarning, v1alpha1.EventCollectFailed, "forbidden"),
		w.exactly(configKind, "api-1.0.0"))
	role.allowAll()
	w.eventually(w.apps(), w.exactly(configKind))
}

func TestADeletedReleaseStaysForItsTerminatingCluster(t *testing.T) {
	w := newWorld(t).withStandIns()
	cluster := w.cluster("prod", "1.0.0")
	cluster.SetFinalizers([]string{"example.com/machines"})
	w.create(cluster)
	w.startOperator()
	w.numbered(1)
	kept := w.sameApps()

	w.delete(clusterKind, "prod")
	w.delete(releaseKind, "v1.0.0")
	w.eventually(w.condition("v1.0.0", v1alpha1.ConditionInUse, metav1.ConditionTrue,
		v1alpha1.ReasonDeletionBlocked, w.namespace+"/prod", "force-delete"))
	w.consistently(kept, w.heldBy("v1.0.0", "prod:ReleaseLabel"), w.ready("v1.0.0"))

	w.patch(clusterKind, "prod", `{"metadata":{"finalizers":null}}`)
	w.eventually(w.gone(releaseKind, "v1.0.0"), w.apps())
}

func TestForceDeleteOverridesTheHolders(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.create(w.cluster("prod", "1.0.0"))
	o := w.startOperator()
	w.numbered(1)
	w.delete(releaseKind, "v1.0.0")
	w.annotate(releaseKind, "v1.0.0", v1alpha1.AnnotationForceDelete, "true")
	w.eventually(w.gone(releaseKind, "v1.0.0"), w.apps(), o.metrics("release_operator_clusters_without_release 1"))
}

func TestAnUnusedReleaseGoesAtOnceAndKeepsOthersFinalizers(t *testing.T) {
	w := newWorld(t)
	shared := deprecated("v2.0.0", "api@2.0.0")
	shared.Finalizers = []string{"example.com/other"}
	w.create(deprecated("v1.0.0", "api@1.0.0"), shared)
	w.startOperator(longGrace)
	w.eventually(w.unused("v1.0.0"), w.unused("v2.0.0"))

	w.delete(releaseKind, "v1.0.0")
	w.delete(releaseKind, "v2.0.0")
	w.eventually(w.gone(releaseKind, "v1.0.0"), func() error {
		left := w.mustGet(releaseKind, "v2.0.0").GetFinalizers()
		return errorUnless(len(left) == 1 && left[0] == "example.com/other", "finalizers are %v", left)
	})
}
