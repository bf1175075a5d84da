package integration

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

var (
	helmReleaseKind = schema.GroupVersionKind{Group: "helm.toolkit.fluxcd.io", Version: "v2", Kind: "HelmRelease"}
	configMapKind   = corev1.SchemeGroupVersion.WithKind("ConfigMap")
	deploymentKind  = appsv1.SchemeGroupVersion.WithKind("Deployment")
)

// backend describes a back end that writes one object per component for another controller to install.
type backend struct {
	flag string
	kind schema.GroupVersionKind
	// spec is the object's spec, as a format string that takes the chart and its version.
	spec         string
	versionField []string
	// helmRelease is the name of api-1.0.0's Helm release.
	helmRelease string
	// failedUpgrade is the reason after the stand-in has failed an upgrade. Flux's stores no revision, so nothing is rolled back.
	failedUpgrade string
}

var (
	appBackend = backend{
		flag: "--service.delivery.backend=app", kind: appKind, helmRelease: "api-1.0.0", failedUpgrade: v1alpha1.ReasonRolledBack,
		versionField: []string{"spec", "version"},
		spec: `{"catalog":"control-plane-catalog","name":%q,"version":%q,
			"namespace":"giantswarm","kubeConfig":{"inCluster":true}}`,
	}
	fluxBackend = backend{
		flag: "--service.delivery.backend=flux", kind: helmReleaseKind, helmRelease: "api-1-0-0", failedUpgrade: v1alpha1.ReasonComponentFailed,
		versionField: []string{"spec", "chart", "spec", "version"},
		spec: `{"interval":"1h","chart":{"spec":{"chart":%q,"version":%q,
			"sourceRef":{"kind":"HelmRepository","name":"control-plane-catalog"}}}}`,
	}
)

// backendWorld is a world whose operator uses one back end.
type backendWorld struct {
	*world
	backend
}

func newBackendWorld(t *testing.T, b backend) backendWorld {
	w := newWorld(t).withStandIns()
	w.RunStandIns(t, standin.HelmController)
	return backendWorld{w, b}
}

func underEachBackend(t *testing.T, test func(d backendWorld)) {
	t.Parallel()
	for _, b := range []backend{appBackend, fluxBackend} {
		t.Run(b.kind.Kind, func(t *testing.T) { test(newBackendWorld(t, b)) })
	}
}

func (d backendWorld) running(names ...string) check { return d.exactly(d.kind, names...) }

// createExisting creates a component's object as somebody other than the operator would.
func (d backendWorld) createExisting(name, chart, version, manager string) *unstructured.Unstructured {
	object := d.object(d.kind, name)
	var spec map[string]any
	d.must(json.Unmarshal(fmt.Appendf(nil, d.spec, chart, version), &spec))
	object.Object["spec"] = spec
	if manager != "" {
		object.SetLabels(map[string]string{v1alpha1.LabelManagedBy: manager})
	}
	d.create(object)
	return object
}

func (d backendWorld) setVersion(name, version string) {
	patch := fmt.Sprintf("%q", version)
	for _, field := range slices.Backward(d.versionField) {
		patch = fmt.Sprintf("{%q:%s}", field, patch)
	}
	d.patch(d.kind, name, patch)
}

func (d backendWorld) runsVersion(name, version string) check {
	return d.hasField(d.kind, name, version, d.versionField...)
}

func (d backendWorld) hasField(kind schema.GroupVersionKind, name, want string, field ...string) check {
	return func() error {
		object, err := d.get(kind, name)
		value, _, _ := unstructured.NestedFieldNoCopy(object.Object, field...)
		if err == nil && fmt.Sprint(value) != want {
			return fmt.Errorf("%s %s has %v in %v, want %s", kind.Kind, name, value, field, want)
		}
		return err
	}
}

func (d backendWorld) stays(object *unstructured.Unstructured) check {
	return func() error {
		now, err := d.get(object.GroupVersionKind(), object.GetName())
		if err == nil && (now.GetUID() != object.GetUID() || now.GetDeletionTimestamp() != nil) {
			return fmt.Errorf("%s %s was removed", object.GetKind(), object.GetName())
		}
		return err
	}
}

func (d backendWorld) componentIs(release, component string, expected func(v1alpha1.ComponentStatus) bool) check {
	return d.statusOf(release, func(status v1alpha1.ReleaseStatus) bool {
		return slices.ContainsFunc(status.Components, func(c v1alpha1.ComponentStatus) bool {
			return c.Name == component && expected(c)
		})
	})
}

func (d backendWorld) componentHas(release, component, reason string, phrases ...string) check {
	return d.componentIs(release, component, func(c v1alpha1.ComponentStatus) bool {
		return c.Reason == reason && containsAll(c.Message, phrases)
	})
}

// ordered gives each component, in turn, one dependency or none.
func ordered(release *v1alpha1.Release, dependencies ...string) *v1alpha1.Release {
	for i, dependency := range dependencies {
		if dependency != "" {
			release.Spec.Components[i].DependsOn = []string{dependency}
		}
	}
	return release
}

func (d backendWorld) setReference(release string, index int, reference string) {
	patch := fmt.Appendf(nil, `[{"op":"add","path":"/spec/components/%d/reference","value":%q}]`, index, reference)
	d.must(d.Client.Patch(d.t.Context(), d.object(releaseKind, release),
		client.RawPatch("application/json-patch+json", patch)))
}

func TestComponentsStartInOrderAndGoInReverse(t *testing.T) {
	underEachBackend(t, func(d backendWorld) {
		d.create(ordered(active("v1.0.0", "db@1.0.0=1.0.0"+standin.SuffixHangs, "api@1.0.0"), "", "db"))
		o := d.startOperator(d.flag)
		d.eventually(d.running("db-1.0.0"),
			d.componentHas("v1.0.0", "api", v1alpha1.ReasonDependencyNotReady, "db-1.0.0"))
		d.setReference("v1.0.0", 0, "1.0.0")
		d.eventually(d.ready("v1.0.0"))

		// A dependency that fails later stops nothing, not even the correction of drift.
		api := d.mustGet(d.kind, "api-1.0.0")
		d.setReference("v1.0.0", 0, "1.0.0"+standin.SuffixFails)
		d.eventually(d.notReady("v1.0.0", d.failedUpgrade, "db"))
		d.setVersion("api-1.0.0", "9.9.9")
		d.eventually(d.runsVersion("api-1.0.0", "1.0.0"), d.stays(api))

		// The order of removal must survive the deletion of the Release and a restart.
		d.patch(d.kind, "api-1.0.0", `{"metadata":{"finalizers":["example.com/uninstall"]}}`)
		o.Kill()
		d.patch(releaseKind, "v1.0.0", `{"metadata":{"finalizers":null}}`)
		d.delete(releaseKind, "v1.0.0")
		db := d.mustGet(d.kind, "db-1.0.0")
		d.startOperator(d.flag)
		d.eventually(d.event("api-1.0.0", corev1.EventTypeNormal, v1alpha1.EventCollected))
		d.consistently(d.stays(db))
		d.patch(d.kind, "api-1.0.0", `{"metadata":{"finalizers":null}}`)
		d.eventually(d.running(), d.exactly(configKind))
	})
}

func TestACycleOrAMissingDependencyHoldsUpNoOther(t *testing.T) {
	underEachBackend(t, func(d backendWorld) {
		d.create(ordered(active("v1.0.0", "a@1.0.0", "b@1.0.0", "c@1.0.0", "free@1.0.0"), "b", "a", "ghost"))
		d.startOperator(d.flag)
		d.eventually(d.running("free-1.0.0"),
			d.componentHas("v1.0.0", "a", v1alpha1.ReasonDependencyCycle, "a", "b"),
			d.componentHas("v1.0.0", "c", v1alpha1.ReasonDependencyNotFound, "ghost"))
	})
}

func TestDriftIsCorrectedUnlessPaused(t *testing.T) {
	underEachBackend(t, func(d backendWorld) {
		// The edit sets the chart that another release wants. That release must not win the component by it.
		d.create(active("v1.0.0", "api@1.0.0"))
		d.startOperator(d.flag)
		d.eventually(d.ready("v1.0.0"))
		d.create(active("v2.0.0", "api@1.0.0=9.9.9"))
		d.eventually(d.notReady("v2.0.0", v1alpha1.ReasonReferenceConflict))
		d.setVersion("api-1.0.0", "9.9.9")
		d.eventually(d.runsVersion("api-1.0.0", "1.0.0"),
			d.event("api-1.0.0", corev1.EventTypeWarning, v1alpha1.EventDriftCorrected, "edited"))

		d.delete(releaseKind, "v2.0.0")
		d.eventually(d.gone(releaseKind, "v2.0.0"))
		d.delete(d.kind, "api-1.0.0")
		d.eventually(d.event("api-1.0.0", corev1.EventTypeWarning, v1alpha1.EventDriftCorrected, "deleted"),
			d.running("api-1.0.0"))

		d.annotate(d.kind, "api-1.0.0", v1alpha1.AnnotationPaused, "true")
		d.setVersion("api-1.0.0", "1.0.1")
		d.eventually(d.componentHas("v1.0.0", "api", v1alpha1.ReasonComponentPaused, "1.0.1"))
		d.consistently(d.runsVersion("api-1.0.0", "1.0.1"))
		d.annotate(d.kind, "api-1.0.0", v1alpha1.AnnotationPaused, "false")
		d.eventually(d.runsVersion("api-1.0.0", "1.0.0"), d.ready("v1.0.0"))
	})
}

func TestWhatExistsIsAdoptedOrLeftAlone(t *testing.T) {
	underEachBackend(t, func(d backendWorld) {
		unmanaged := d.createExisting("api-1.0.0", "api", "0.9.0", "")
		foreign := d.createExisting("db-1.0.0", "db", "0.9.0", "other-operator")
		namesake := d.createExisting("ui-1.0.0", "another-chart", "0.9.0", "")
		unlisted := d.createExisting("old-1.0.0", "old", "1.0.0", "")
		terminating := d.createExisting("dns-1.0.0", "dns", "1.0.0", "other-operator")
		d.patch(d.kind, "dns-1.0.0", `{"metadata":{"finalizers":["example.com/uninstall"]}}`)
		d.delete(d.kind, "dns-1.0.0")
		d.create(active("v1.0.0", "api@1.0.0", "db@1.0.0", "ui@1.0.0", "dns@1.0.0"))
		d.startOperator(d.flag)

		isReady := func(c v1alpha1.ComponentStatus) bool { return c.State == v1alpha1.ComponentReady }
		d.eventually(
			d.componentIs("v1.0.0", "api", func(c v1alpha1.ComponentStatus) bool { return c.Adopted && isReady(c) }),
			d.stays(unmanaged), d.runsVersion("api-1.0.0", "1.0.0"),
			d.event("api-1.0.0", corev1.EventTypeNormal, v1alpha1.EventAdopted),
			d.componentHas("v1.0.0", "db", v1alpha1.ReasonOwnershipConflict, "other-operator"),
			d.componentHas("v1.0.0", "ui", v1alpha1.ReasonOwnershipConflict, "another-chart"),
			d.componentHas("v1.0.0", "dns", v1alpha1.ReasonComponentTerminating))

		d.patch(d.kind, "dns-1.0.0", `{"metadata":{"finalizers":null}}`)
		d.eventually(d.componentIs("v1.0.0", "dns", func(c v1alpha1.ComponentStatus) bool {
			return !c.Adopted && isReady(c)
		}))
		d.must(errorUnless(d.stays(terminating)() != nil, "the terminating object was not replaced"))

		d.delete(releaseKind, "v1.0.0")
		d.eventually(d.running("db-1.0.0", "ui-1.0.0", "old-1.0.0"), d.exactly(configKind))
		for _, object := range []*unstructured.Unstructured{foreign, namesake, unlisted} {
			now := d.mustGet(d.kind, object.GetName())
			d.must(errorUnless(now.GetGeneration() == 1 && len(now.GetAnnotations()) == 0, "it was written to: %v", now))
		}
	})
}

func TestADuplicateGoesOnceTheOriginalIsReady(t *testing.T) {
	underEachBackend(t, func(d backendWorld) {
		const version = "1.0.0" + standin.SuffixHangs
		duplicate := d.createExisting("api-copy", "api", version, v1alpha1.Manager)
		d.create(active("v1.0.0", "api@1.0.0="+version))
		d.startOperator(d.flag)
		d.eventually(d.running("api-1.0.0", "api-copy"))
		d.consistently(d.stays(duplicate))
		d.setReference("v1.0.0", 0, "1.0.0")
		d.eventually(d.ready("v1.0.0"), d.running("api-1.0.0"))
	})
}

func TestValuesReachTheChart(t *testing.T) {
	underEachBackend(t, func(d backendWorld) {
		replicas := func(count string) check {
			if d.kind == appKind {
				return d.hasField(configMapKind, "api-1.0.0-release-values", `{"replicas":`+count+`}`, "data", "values")
			}
			return d.hasField(d.kind, "api-1.0.0", count, "spec", "values", "replicas")
		}
		tuned := active("v1.0.0", "api@1.0.0")
		tuned.Spec.Components[0].Values = &runtime.RawExtension{Raw: []byte(`{"replicas":2}`)}
		d.create(tuned)
		d.startOperator(d.flag)
		d.eventually(d.ready("v1.0.0"), replicas("2"))

		d.patch(releaseKind, "v1.0.0", `{"spec":{"components":[
			{"name":"api","version":"1.0.0","releaseOperatorDeploy":true,"values":{"replicas":3}}]}}`)
		d.eventually(d.ready("v1.0.0"), replicas("3"))
		d.create(active("v2.0.0", "api@1.0.0"))
		d.eventually(d.notReady("v2.0.0", v1alpha1.ReasonReferenceConflict, "values", "v1.0.0"), replicas("3"))

		d.delete(releaseKind, "v1.0.0")
		d.eventually(d.ready("v2.0.0"), d.exactly(configMapKind),
			d.hasField(d.kind, "api-1.0.0", "<nil>", "spec", "values"))
	})
}

func TestHealthFollowsTheWorkloads(t *testing.T) {
	underEachBackend(t, func(d backendWorld) {
		labels := map[string]string{"app": "api"}
		d.create(active("v1.0.0", "api@1.0.0"), &appsv1.Deployment{
			ObjectMeta: metav1.ObjectMeta{Namespace: d.namespace, Name: "server", Annotations: map[string]string{
				"meta.helm.sh/release-name": d.helmRelease, "meta.helm.sh/release-namespace": d.namespace,
			}},
			Spec: appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: labels},
				Template: corev1.PodTemplateSpec{
					ObjectMeta: metav1.ObjectMeta{Labels: labels},
					Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "api", Image: "example/api"}}},
				}},
		})
		d.patchStatus(deploymentKind, "server", `{"observedGeneration":1,"conditions":[
			{"type":"Progressing","status":"False","reason":"ProgressDeadlineExceeded"}]}`)
		d.startOperator(d.flag)
		d.eventually(d.ready("v1.0.0"),
			d.condition("v1.0.0", v1alpha1.ConditionHealthy, metav1.ConditionFalse,
				v1alpha1.ReasonWorkloadFailed, "server"),
			d.componentIs("v1.0.0", "api", func(c v1alpha1.ComponentStatus) bool {
				return len(c.Workloads) == 1 && c.Workloads[0].Name == "server"
			}))

		d.patchStatus(deploymentKind, "server", `{"replicas":1,"updatedReplicas":1,"readyReplicas":1,
			"availableReplicas":1,"conditions":[
			{"type":"Progressing","status":"True","reason":"NewReplicaSetAvailable"},
			{"type":"Available","status":"True"}]}`)
		d.eventually(d.condition("v1.0.0", v1alpha1.ConditionHealthy,
			metav1.ConditionTrue, v1alpha1.ReasonWorkloadsReady))
	})
}

func TestHealthIsUnknownWhileWorkloadsCannotBeRead(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.useRole().deny("apps", "list", "watch")
	w.create(active("v1.0.0", "api@1.0.0"))
	w.startOperator()
	w.eventually(w.ready("v1.0.0"), w.condition("v1.0.0", v1alpha1.ConditionHealthy,
		metav1.ConditionUnknown, v1alpha1.ReasonWorkloadsUnreadable, "forbidden"))
}

func TestConfigsCanBeSkipped(t *testing.T) {
	w := newWorld(t)
	w.RunStandIns(t, standin.AppOperator)
	w.useRole().deny(configKind.Group, "get", "list", "watch", "create", "patch", "delete")
	w.create(active("v1.0.0", "api@1.0.0"))
	w.startOperator("--service.delivery.skipconfig=true")
	w.eventually(w.ready("v1.0.0"), w.apps("api-1.0.0"), w.exactly(configKind))
	w.delete(releaseKind, "v1.0.0")
	w.eventually(w.apps())
}

func TestADependencyWaitsForASlowUninstallAcrossARestart(t *testing.T) {
	const chartNamespace = "giantswarm"
	w := newWorldWith(t, append(clustertest.DefaultCRDs(), standin.ChartCRD)...)
	w.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: chartNamespace}})
	w.RunStandIns(t, standin.AppPlatform(func(string, string) string { return "" }), standin.ConfigController)
	setFinalizers := func(name, list string) {
		chart := w.object(appKind.GroupVersion().WithKind("Chart"), name)
		chart.SetNamespace(chartNamespace)
		patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":`+list+`}}`))
		w.must(w.Client.Patch(t.Context(), chart, patch))
	}
	w.create(ordered(active("v1.0.0", "db@1.0.0", "api@1.0.0"), "", "db"))
	o := w.startOperator()
	w.eventually(w.ready("v1.0.0"))
	setFinalizers("api-1.0.0", `["example.com/slow-uninstall"]`)
	setFinalizers("db-1.0.0", `["example.com/slow-uninstall"]`)

	w.delete(releaseKind, "v1.0.0")
	w.eventually(w.apps("db-1.0.0"))
	o.Kill()
	w.startOperator()
	w.consistently(w.sameApps(), w.exactly(configKind, "api-1.0.0", "db-1.0.0"))

	setFinalizers("api-1.0.0", "null")
	w.eventually(w.apps(), w.exactly(configKind, "db-1.0.0"))
	setFinalizers("db-1.0.0", "null")
	w.eventually(w.exactly(configKind))
}
