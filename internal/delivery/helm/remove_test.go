package helm_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm"
	"github.com/release-operator/release-operator/internal/delivery/helm/charttest"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/plan/component"
)

func TestTheComponentStaysUntilItsObjectsAreGone(t *testing.T) {
	t.Parallel()
	config := configFor(folder(t, plain("1.0.0")))
	config.Helm.Timeout = quiet
	r := startWith(t, config)
	r.Deploy(web)
	r.Edit(r.configMap("settings"), `{"metadata":{"finalizers":["example.com/slow"]}}`)
	r.remove(name)
	if observed, _ := r.Observed(name); !observed.Terminating {
		t.Errorf("Remove returned before it showed: %+v", observed)
	}
	r.awaitFailure(name, helm.ReasonUninstallFailed, "waiting for ConfigMap "+r.Config.Namespace+"/settings to go")

	r.Restart()
	r.Want(web) // Needed again, too late.
	r.Await(name, "terminating", func(o component.Observed) bool { return o.Terminating })
	r.stays("it is terminating", func() bool { observed, _ := r.Observed(name); return observed.Terminating })
	r.Edit(r.configMap("settings"), `{"metadata":{"finalizers":null}}`)
	r.Await(name, "installed anew", func(o component.Observed) bool { return !o.Terminating })
	r.Deploy(web)
	r.expectHistory("deployed")
}

func TestAPauseHoldsARequestedUninstall(t *testing.T) {
	r := start(t, plain("1.0.0"))
	observed := r.Deploy(web)
	r.Forget(name)
	r.Edit(r.configMap(name),
		fmt.Sprintf(`{"metadata":{"annotations":{"release-operator.giantswarm.io/uninstalling":%q,%q:"true"}}}`,
			observed.Object.UID, v1alpha1.AnnotationPaused))
	r.Await(name, "terminating", func(o component.Observed) bool { return o.Terminating })
	r.stays("it is installed", func() bool { return r.exists(r.configMap("settings")) })
	r.pause(r.configMap(name), false)
	r.awaitGone(name)
}

func TestARestoredStateConfigMapRequestsNoUninstall(t *testing.T) {
	r := start(t, plain("1.0.0"))
	r.Deploy(web)
	r.Edit(r.configMap(name),
		`{"metadata":{"annotations":{"release-operator.giantswarm.io/uninstalling":"the-uid-before-the-restore"}}}`)
	r.stays("it runs", func() bool {
		observed, _ := r.Observed(name)
		return !observed.Terminating && r.exists(r.configMap("settings"))
	})
}

func TestUninstallKeepsDataAndTakesAllElse(t *testing.T) {
	const (
		claim = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
		kept = `{apiVersion: v1, kind: Secret, metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}}`
	)
	r := start(t, plain("1.0.0", claim, kept, configMap("only-in-the-first", "{}"), configMap("kept-by-hand", "{}")),
		plain("2.0.0", refusedService))
	r.Want(web)
	r.expectHistory("deployed")
	r.Edit(r.configMap("kept-by-hand"), `{"metadata":{"annotations":{"helm.sh/resource-policy":"keep"}}}`)
	r.Want(at(web, "2.0.0"))
	r.awaitFailure(name, helm.ReasonUpgradeFailed, "")
	r.remove(name)
	r.awaitGone(name)

	r.expectHistory()
	for object, want := range map[*unstructured.Unstructured]bool{
		r.Stub("v1", "PersistentVolumeClaim", "data"): true, r.Stub("v1", "Secret",
			"kept"): true, r.configMap("kept-by-hand"): true,
		r.configMap("only-in-the-first"): false, r.configMap("settings"): false, r.configMap(name): false,
	} {
		stored := r.Object(object.GetAPIVersion(), object.GetKind(), object.GetName())
		if stays := stored != nil && stored.GetDeletionTimestamp() == nil; stays != want {
			t.Errorf("%s %s stays: %t", object.GetKind(), object.GetName(), stays)
		}
	}
}

// widgets is a CRD whose schema is described by the chart's version.
func widgets(group, version string) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true,
     schema: {openAPIV3Schema: {type: object, description: %[2]q, x-kubernetes-preserve-unknown-fields: true}}}
`, group, version)
}

func TestVersionsShareTheirCRDsAndNamespaces(t *testing.T) {
	for _, place := range []string{"crds", "templates"} {
		t.Run(place, func(t *testing.T) {
			group := place + "-" + rand.String(5) + ".example.com"
			made := func(version string) charttest.Files {
				return charttest.Files{place + "/crd.yaml": widgets(group, version), "templates/rest.yaml": fmt.Sprintf(
					"apiVersion: %s/v1\nkind: Widget\nmetadata: {name: {{ .Release.Name }} }\nspec: {size: 1}\n---\n"+
						"apiVersion: v1\nkind: Namespace\nmetadata: {name: {{ .Release.Namespace }}-extra }\n", group)}
			}
			r := start(t, charttest.Of("web", "1.0.0", made("1.0.0")), charttest.Of("web", "2.0.0", made("2.0.0")),
				charttest.Of("web", "3.0.0", made("3.0.0")))
			crd := r.Stub("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets."+group)
			expectSchemaOf := func(version string) {
				t.Helper()
				r.Expect(crd, `[{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":`+
					`{"type":"object","description":"`+version+`","x-kubernetes-preserve-unknown-fields":true}}}]`,
					"spec", "versions")
			}

			for _, step := range [][2]string{{"2.0.0", "2.0.0"}, {"1.0.0", "2.0.0"}, {"3.0.0", "3.0.0"}} {
				r.Deploy(desiredOf("web", step[0]))
				expectSchemaOf(step[1])
			}
			r.awaitEvents()

			widget := r.Stub(group+"/v1", "Widget", helmRelease)
			r.Edit(widget, `{"spec":{"size":2}}`)
			r.Expect(widget, "1", "spec", "size")
			r.Edit(widget, `{"status":{"conditions":[{"type":"Stalled","status":"True","message":"out of sprockets"}]}}`)
			r.awaitFailure(name, "", "Widget web-1-0-0: out of sprockets")
			r.Edit(crd, `{"spec":{"versions":[{"name":"v1","served":true,"storage":true,
				"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}}]}}`)
			expectSchemaOf("3.0.0")

			clustertest.Must(t, r.Client.Create(t.Context(), r.Stub(group+"/v1", "Widget", "a-users")))
			for _, version := range []string{"3.0.0", "2.0.0", "1.0.0"} {
				r.remove(component.ObjectName("web", version))
				r.awaitGone(component.ObjectName("web", version))
			}
			namespace := r.Object("v1", "Namespace", r.Config.Namespace+"-extra")
			if r.exists(widget) || !r.exists(r.Stub(group+"/v1", "Widget", "a-users")) || namespace == nil ||
				namespace.GetDeletionTimestamp() != nil {
				t.Error("the chart's widget must go, and the user's and the namespace must stay")
			}
		})
	}
}
