package integration

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

// v4App is an App as v4 stored it, empty fields included. Its name is <chart>-<version>.
func (w *world) v4App(name string) *unstructured.Unstructured {
	chart, version, _ := strings.Cut(name, "-")
	return w.v4Object(appKind, name, "app-operator", fmt.Sprintf(`{
		"catalog": "control-plane-catalog", "name": %[1]q, "namespace": %[3]q, "version": %[2]q,
		"config": {"configMap": {"name": "%[1]s-%[2]s-stand-in", "namespace": %[3]q},
			"secret": {"name": "%[1]s-%[2]s-stand-in", "namespace": %[3]q}},
		"install": {}, "namespaceConfig": {}, "rollback": {}, "uninstall": {}, "upgrade": {},
		"kubeConfig": {"context": {"name": ""}, "inCluster": true, "secret": {"name": "", "namespace": ""}},
		"userConfig": {"configMap": {"name": "", "namespace": ""}, "secret": {"name": "", "namespace": ""}}}`,
		chart, version, w.namespace))
}

func (w *world) v4Config(name string) *unstructured.Unstructured {
	chart, version, _ := strings.Cut(name, "-")
	return w.v4Object(configKind, name, "config-controller",
		fmt.Sprintf(`{"app":{"catalog":"control-plane-catalog","name":%q,"version":%q}}`, chart, version))
}

func (w *world) v4Object(kind schema.GroupVersionKind, name, controller, spec string) *unstructured.Unstructured {
	object := w.object(kind, name)
	object.SetLabels(map[string]string{
		v1alpha1.LabelManagedBy: "release-operator", controller + ".giantswarm.io/version": "0.0.0",
	})
	w.must(json.Unmarshal([]byte(`{"spec":`+spec+`}`), &object.Object))
	return object
}

func (w *world) untouched(objects ...*unstructured.Unstructured) check {
	return func() error {
		for _, before := range objects {
			now, err := w.get(before.GroupVersionKind(), before.GetName())
			if err != nil || now.GetUID() != before.GetUID() || now.GetGeneration() != before.GetGeneration() {
				return fmt.Errorf("%s %s was made again or edited (%w): %v",
					before.GetKind(), before.GetName(), err, now.Object["spec"])
			}
		}
		return nil
	}
}

func (w *world) booleans(name string, ready, inUse bool) check {
	return func() error {
		stored, _, err := unstructured.NestedMap(w.mustGet(releaseKind, name).Object, "status")
		return errorUnless(err == nil && len(stored) == 2 && stored["ready"] == ready && stored["inUse"] == inUse,
			"%s has status %v", name, stored)
	}
}

func TestTakingOverUnderAnOldCRD(t *testing.T) {
	for _, definition := range []string{"release-v4", "release-sdk"} {
		t.Run(definition, func(t *testing.T) {
			old := clustertest.RealCRDs(t, definition, "app", "config")
			w := newWorldWith(t, append(old, standin.ClusterCRD)...).withStandIns()
			used := deprecated("v1.0.0", "api@1.0.0")
			used.Finalizers = []string{v1alpha1.Finalizer}
			app, config := w.v4App("api-1.0.0"), w.v4Config("api-1.0.0")
			w.create(used, deprecated("v0.9.0", "api@0.9.0"), active("v2.0.0", "api@2.0.0"),
				app, config, w.cluster("prod", "1.0.0"))

			o := w.startOperator()
			w.eventually(w.booleans("v1.0.0", true, true),
				w.booleans("v2.0.0", true, false), w.booleans("v0.9.0", false, false),
				w.annotated("api-1.0.0", v1alpha1.AnnotationApplied, true),
				w.event("v2.0.0", "Normal", v1alpha1.EventReady))
			w.becomesQuiet()
			w.must(w.untouched(app, config)())
			if times := strings.Count(o.log(), "degraded"); times != 1 {
				t.Errorf("the log says %d times what is degraded", times)
			}

			// Our CRD is applied, a release uses its new fields, and GitOps puts the old CRD back.
			w.must(w.InstallCRDs(t.Context(), crds.All()))
			w.eventually(w.inUse("v1.0.0"))
			tuned := active("v3.0.0", "api@3.0.0")
			tuned.Spec.Components[0].Values = &runtime.RawExtension{Raw: []byte(`{"replicas":2}`)}
			w.create(tuned)
			w.eventually(w.ready("v3.0.0"))
			withValues := w.mustGet(appKind, "api-3.0.0")

			w.must(w.InstallCRDs(t.Context(), old[0]))
			w.eventually(w.booleans("v3.0.0", true, false), w.booleans("v1.0.0", true, true))
			w.becomesQuiet()
			w.must(w.untouched(app, config, withValues)())
		})
	}
}

// becomesQuiet waits for a whole quiet period without a write.
func (w *world) becomesQuiet() {
	w.t.Helper()
	requests, seen, since := w.RecordRequests(w.t, w.user), 0, time.Now()
	w.eventually(func() error {
		writes := requests().Writes()
		if len(writes) > seen {
			seen, since = len(writes), time.Now()
		}
		return errorUnless(time.Since(since) > quietPeriod, "still writing: %s", writes)
	})
}

func TestAnOldCRDThatCannotBeReadIsNoticedToo(t *testing.T) {
	old := clustertest.RealCRDs(t, "release-v4")
	w := newWorldWith(t, old[0], standin.AppCRD, standin.ConfigCRD).withStandIns()
	w.useRole().deny("apiextensions.k8s.io", "get", "list", "watch")
	w.create(active("v1.0.0", "api@1.0.0"))
	o := w.startOperator()
	w.eventually(w.booleans("v1.0.0", true, false), o.logged("degraded"))
	w.becomesQuiet()
}

func TestWhatV4StoredStaysUpdatable(t *testing.T) {
	old := clustertest.RealCRDs(t, "release-v4")
	w := newWorldWith(t, old[0], standin.AppCRD, standin.ConfigCRD).withStandIns()
	huge := active("v2.0.0", "api@1.0.0")
	for i := range 600 {
		huge.Spec.Components = append(huge.Spec.Components,
			v1alpha1.ReleaseSpecComponent{Name: fmt.Sprint("listed-", i), Version: "1.0.0"})
	}
	w.create(active("v1.0.0", "api@1.0.0", "api@1.0.0"), huge,
		active("v3.0.0", "@1.0.0", strings.Repeat("n", 300)+"@1.0.0"))

	w.must(w.InstallCRDs(t.Context(), crds.All()))
	w.eventually(func() error {
		err := w.Client.Create(t.Context(), active("v9.0.0", "api@1.0.0", "api@1.0.0"), client.DryRunAll)
		return errorUnless(err != nil, "the old CRD still applies")
	})
	w.startOperator()
	for _, name := range []string{"v1.0.0", "v2.0.0", "v3.0.0"} {
		w.patch(releaseKind, name, `{"spec":{"state":"wip","notice":"edited"}}`)
	}
	w.eventually(w.ready("v1.0.0"), w.ready("v2.0.0"), w.notReady("v3.0.0", v1alpha1.ReasonInvalidComponent, "no name"),
		w.condition("v2.0.0", v1alpha1.ConditionReady, metav1.ConditionTrue, v1alpha1.ReasonComponentsReady))
	for _, name := range []string{"v1.0.0", "v2.0.0", "v3.0.0"} {
		w.delete(releaseKind, name)
		w.eventually(w.gone(releaseKind, name))
	}
}
