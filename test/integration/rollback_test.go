package integration

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/charttest"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const (
	crdName = "pages.rollback.example.com"
	// badVersion is the one that has refusedService.
	badVersion     = "1.2.0"
	refusedService = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 99999}]}"
)

// halfWayChart changes its CRD and its ConfigMap before it comes to the Service.
var halfWayChart = charttest.Files{"templates/all.yaml": `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pages.rollback.example.com, labels: {version: "{{ .Chart.Version }}"}}
spec:
  group: rollback.example.com
  names: {kind: Page, plural: pages}
  scope: Namespaced
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
` + halfWayObjects}

const halfWayObjects = `apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {version: "{{ .Chart.Version }}", user: "{{ .Values.user }}"}
{{- if eq .Chart.Version "` + badVersion + `" }}
---
` + refusedService + `
{{- end }}`

func singletonRelease(name, version string) *v1alpha1.Release {
	release := active(name, "web@"+version)
	release.Spec.Components[0].Singleton = true
	release.Spec.Components[0].ValuesFrom = []v1alpha1.ValuesReference{{Kind: "Secret", Name: "login"}}
	return release
}

func (d backendWorld) remembers(annotation string) check {
	return func() error {
		object, err := d.get(d.kind, "web")
		return errorUnless(err == nil && object.GetAnnotations()[annotation] != "", "it has no %s: %v", annotation, err)
	}
}

// rollsBack has production on v1.0.0, and the singleton raised by a release that is deleted before a bad one comes.
func (d backendWorld) rollsBack(bad string, runs func(version string) check, flags ...string) {
	d.create(singletonRelease("v1.0.0", "1.0.0"), d.cluster("prod", "1.0.0"), singletonRelease("v1.1.0", "1.1.0"), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: d.namespace, Name: "login"},
		StringData: map[string]string{v1alpha1.DefaultValuesKey: "user: first"},
	})
	operator := d.startOperator(flags...)
	d.eventually(d.ready("v1.0.0"), d.ready("v1.1.0"), runs("1.1.0"), d.remembers(v1alpha1.AnnotationReadySpec))
	d.delete(releaseKind, "v1.1.0")
	d.eventually(d.exactly(releaseKind, "v1.0.0"))

	d.create(singletonRelease("v1.2.0", bad))
	rolledBack := all([]check{
		d.notReady("v1.2.0", v1alpha1.ReasonRolledBack, "web 1.1.0", v1alpha1.AnnotationFailed+"-"), runs("1.1.0"), d.ready("v1.0.0"),
	})
	d.eventually(rolledBack)
	operator.Kill()
	d.startOperator(flags...)
	d.eventually(rolledBack)
	d.consistently(runs("1.1.0"))

	d.patch(d.kind, "web", `{"metadata":{"annotations":{"`+v1alpha1.AnnotationFailed+`":null}}}`)
	d.eventually(d.remembers(v1alpha1.AnnotationFailed)) // Only another attempt brings it back.
	d.eventually(rolledBack)
	d.delete(releaseKind, "v1.2.0")
	d.eventually(d.exactly(releaseKind, "v1.0.0"), runs("1.1.0"), d.ready("v1.0.0"))
}

func TestAFailedUpgradeIsRolledBack(t *testing.T) {
	t.Parallel()
	for bad, b := range map[string]backend{badVersion + standin.SuffixFails: appBackend, badVersion: fluxBackend} {
		t.Run(b.kind.Kind, func(t *testing.T) {
			d := backendWorld{newWorld(t).withStandIns(), b}
			d.RunStandIns(t, standin.HelmControllerWith(func(_, version string) string {
				return map[string]string{badVersion: "---\n" + refusedService}[version]
			}))
			d.rollsBack(bad, func(version string) check { return d.runsVersion("web", version) }, d.flag)
			d.setVersion("web", "1.0.0")
			d.eventually(d.runsVersion("web", "1.1.0"))
		})
	}

	t.Run("Helm", func(t *testing.T) {
		d, dir := backendWorld{newWorld(t), backend{kind: helmStateKind}}, t.TempDir()
		crdKind := apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")
		for _, version := range []string{"1.0.0", "1.1.0", badVersion} {
			charttest.Save(t, dir, charttest.Of("web", version, halfWayChart))
		}
		settings := func(key, value string) check { return d.hasField(configMapKind, "settings", value, "data", key) }
		d.rollsBack(badVersion, func(version string) check { return settings("version", version) },
			"--service.delivery.backend=helm", "--service.delivery.catalogs=control-plane-catalog="+dir)

		d.delete(configMapKind, "settings")
		d.eventually(settings("version", "1.1.0"))
		d.patch(helmStorageKind, "login", `{"stringData":{"`+v1alpha1.DefaultValuesKey+`":"user: second"}}`)
		d.eventually(settings("user", "second"), d.hasField(crdKind, crdName, badVersion, "metadata", "labels", "version"))
	})
}
