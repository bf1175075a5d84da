package apps

import (
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const password = "correct-horse-battery"

// foreignHelmRelease is suspended, so that Flux leaves its status to the test.
const foreignHelmRelease = `{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: prod-%[1]s},
	spec: {suspend: true, interval: 1h, kubeConfig: {secretRef: {name: prod-kubeconfig}}, chartRef: {kind: OCIRepository, name: %[1]s}}}`

func othersAppsAreOnlyObserved(w *world) {
	requests := w.RecordRequests(w.t, w.account)
	w.addRelease(0, w.app("cni", "2.0.0", ""), w.app("dns", "1.0.0", ""), w.app("web", "1.0.0", ""))
	w.create(w.kubeconfig(readFile(w.t, w.target.Admin().Kubeconfig)))
	cluster := w.cluster()
	cluster.SetLabels(map[string]string{standin.ReleaseLabel: w.version(0), "app.kubernetes.io/managed-by": "Helm", "giantswarm.io/cluster": "prod"})
	w.create(cluster)

	cni := w.object(foreignHelmRelease, "cni")
	dns := w.object(`{apiVersion: application.giantswarm.io/v1alpha1, kind: App,
		metadata: {name: prod-dns, labels: {giantswarm.io/cluster: prod}}, spec: {name: dns-app}}`)
	w.create(cni)
	w.create(dns)
	const then = "2027-01-01T00:00:00Z"
	w.must(w.Client.Status().Patch(w.t.Context(), cni, w.mergePatch(`{status: {
		conditions: [{type: Ready, status: "True", reason: InstallSucceeded, message: "", lastTransitionTime: %[1]q}],
		history: [{name: cni, namespace: a, version: 1, status: deployed, chartName: cni-app, chartVersion: 1.0.0+0a1b2c, digest: "",
			configDigest: "", firstDeployed: %[1]q, lastDeployed: %[1]q}]}}`, then)))
	w.must(w.Client.Status().Patch(w.t.Context(), dns, w.mergePatch(`{status: {version: 1.0.0, release: {status: deployed}}}`)))

	w.Eventually(w.shows("cni", "1.0.0", v1alpha1.ReasonAppOutdated), w.shows("dns", "1.0.0", ""), w.shows("web", "", v1alpha1.ReasonAppNotSeen),
		w.upToDate(v1alpha1.ReasonAppOutdated, "cni"))
	w.Consistently(w.holds("web", ""))
	sent := requests().Where(func(r localcluster.Request) bool { return r.Namespace == w.name && r.Resource != "releasebindings" })
	w.must(errorUnless(len(sent) == 0, "the operator sent %s", sent))
}

func adoptsFrom(program string) func(*world) {
	return func(w *world) {
		w.helmInstall(program, "cni", "1.0.0", "--set=password="+password+",mode=old")
		w.helmInstall(program, "dns", "2.0.0")
		before := w.objectOf("cni").UID
		w.addRelease(0, w.app("cni", "2.0.0", "values: {mode: new}"), w.app("dns", "1.0.0", ""))
		w.addCluster(0)
		w.Eventually(w.runs("cni", "2.0.0"), w.runs("dns", "2.0.0"), w.upToDate(v1alpha1.ReasonUpToDate))
		w.Expect(w.hasValues("cni", fmt.Sprintf(`{"mode":"new","password":%q}`, password)))
		w.must(errorUnless(w.objectOf("cni").UID == before, "the app was installed anew"))

		saved := w.adoptedValues("cni")
		w.must(w.read(saved))
		w.must(errorUnless(strings.Contains(string(saved.Data["values.yaml"]), password), "the Secret lacks the password"))
		w.expectNowhere(password)
	}
}

// expectNowhere searches all that the operator writes in the management cluster, but for Secrets.
func (w *world) expectNowhere(text string) {
	w.t.Helper()
	for kind, version := range map[string]string{
		"HelmRelease": "helm.toolkit.fluxcd.io/v2", "ReleaseBinding": v1alpha1.GroupVersion.String(),
		"ConfigMap": "v1", "Event": "v1", "ControllerRevision": "apps/v1",
	} {
		list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": version, "kind": kind + "List"}}
		w.must(w.Client.List(w.t.Context(), list))
		encoded, err := json.Marshal(list)
		w.must(err)
		w.must(errorUnless(!strings.Contains(string(encoded), text), "a %s has %s", kind, text))
	}
}

func aPinnedImageBlocks(w *world) {
	w.helmInstall("helm", "cni", "1.0.0", "--set=image.tag=v1")
	w.addRelease(1, w.app("cni", "2.0.0", ""))
	w.start(w.app("cni", "1.0.0", ""))
	w.patch(w.cluster(), `{spec: {paused: true}}`) // A pause must not make the operator forget the tag.
	w.Eventually(w.has(w.helmRelease("cni"), "true", "spec", "suspend"))
	w.patch(w.cluster(), `{spec: {paused: false}}`)
	w.Eventually(w.has(w.helmRelease("cni"), "<nil>", "spec", "suspend"), w.runs("cni", "1.0.0"))
	w.roll(1, "")
	w.Eventually(w.rolloutHas("image.tag"))
	w.Consistently(w.runs("cni", "1.0.0"), w.hasKubernetes(0))
	w.patch(w.adoptedValues("cni"), `{stringData: {values.yaml: "{image: {tag: v1}, text: '%s'}"}}`, strings.Repeat(",", 50_000))
	w.Eventually(w.rolloutHas("too large to check"))
	w.Consistently(w.holds("cni", "1.0.0"), w.hasKubernetes(0)) // Flux applies the edit, so the app may not be ready.
	w.annotate(w.cluster(), v1alpha1.AnnotationKeepImages, "cni")
	w.Eventually(w.rolloutIs("Succeeded"), w.runs("cni", "2.0.0"))
}

// valuesBlock gives an app's adopted values that text, which hides an image's tag.
func valuesBlock(text string) func(*world) {
	return func(w *world) {
		w.helmInstall("helm", "cni", "1.0.0", "--set=mode=a")
		w.addRelease(1, w.app("cni", "2.0.0", ""))
		w.start(w.app("cni", "1.0.0", ""))
		w.patch(w.adoptedValues("cni"), `{stringData: {values.yaml: %q}}`, "image: {tag: v1}\n"+text)
		w.moveByHand(1)
		w.Eventually(w.shows("cni", "1.0.0", v1alpha1.ReasonImagePinned, "invalid or too large to check"))
	}
}

var largeAliases = "text: &a " + strings.Repeat("x", 1<<19) + "\ncopies: [*a, *a, *a]"

func othersAppsAreConflicts(w *world) {
	w.create(w.object(foreignHelmRelease, "cni"))
	w.helmInstall("helm", "dns", "1.0.0")
	// Sveltos and Cluster API's add-on provider both write under the name of their program.
	stored := w.helmSecrets("dns", "deployed")[0]
	w.must(w.target.Client.Delete(w.t.Context(), &stored))
	stored.ObjectMeta = metav1.ObjectMeta{Namespace: stored.Namespace, Name: stored.Name, Labels: stored.Labels}
	w.must(w.target.Client.Create(w.t.Context(), &stored, client.FieldOwner("manager")))
	// Whoever only labels Helm's Secret has not written the release.
	w.must(w.target.Client.Patch(w.t.Context(), &stored, w.mergePatch(`{metadata: {labels: {seen: a}}}`), client.FieldOwner("Helm")))

	w.addRelease(0, w.app("cni", "2.0.0", ""), w.app("dns", "2.0.0", ""), w.app("web", "1.0.0", ""))
	w.addCluster(0)
	w.Eventually(w.shows("cni", "", v1alpha1.ReasonOwnershipConflict, "prod-cni"),
		w.shows("dns", "", v1alpha1.ReasonOwnershipConflict, `"manager"`), w.runs("web", "1.0.0"))
	w.Expect(w.gone(w.helmRelease("cni")), w.gone(w.helmRelease("dns")), w.holds("dns", "1.0.0"))

	w.annotate(w.cluster(), v1alpha1.AnnotationAdopt, "dns")
	w.Eventually(w.runs("dns", "2.0.0"))
}

const k3sChartCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: helmcharts.helm.cattle.io}
spec:
  group: helm.cattle.io
  scope: Namespaced
  names: {kind: HelmChart, plural: helmcharts}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`

func (w *world) addK3sChart(app, namespace, target string) client.Object {
	chart := w.object(`{apiVersion: helm.cattle.io/v1, kind: HelmChart, metadata: {name: %s}, spec: {targetNamespace: %q}}`, w.releaseName(app), target)
	chart.SetNamespace(namespace)
	w.must(w.target.Client.Create(w.t.Context(), chart))
	return chart
}

// k3sChartsAreConflicts has one HelmChart whose Job has run the helm command, one whose Job has yet to, and one that comes
// after our install.
func k3sChartsAreConflicts(w *world) {
	conflicts := func(app, version, namespace string) check {
		return w.shows(app, version, v1alpha1.ReasonOwnershipConflict, "HelmChart.helm.cattle.io "+namespace+"/"+w.releaseName(app))
	}
	w.helmInstall("helm", "dns", "1.0.0")
	dns := w.addK3sChart("dns", "kube-system", w.name)
	w.addK3sChart("cni", w.name, "")
	w.addK3sChart("web", "kube-system", "") // Its Helm release is in another namespace.
	w.addRelease(0, w.app("cni", "2.0.0", ""), w.app("dns", "2.0.0", ""), w.app("web", "1.0.0", ""))
	w.addRelease(1, w.app("dns", "2.0.0", ""), w.app("web", "2.0.0", ""))
	w.addCluster(0)
	w.annotate(w.cluster(), v1alpha1.AnnotationAdopt, "dns")
	w.Eventually(conflicts("dns", "", "kube-system"), conflicts("cni", "", w.name), w.runs("web", "1.0.0"))
	w.Consistently(w.gone(w.helmRelease("cni")), w.gone(w.helmRelease("dns")), w.holds("dns", "1.0.0"))

	w.must(w.target.Client.Patch(w.t.Context(), dns, w.mergePatch(`{metadata: {annotations: {helmcharts.helm.cattle.io/unmanaged: "true"}}}`)))
	w.Eventually(w.runs("dns", "2.0.0"))

	w.addK3sChart("web", w.name, "")
	w.moveByHand(1)
	w.Eventually(conflicts("web", "1.0.0", w.name))
	w.Expect(w.holds("web", "1.0.0"))
}

// aLostVersionNeedsConsent has an app that cannot be taken over as it is, so that nothing marks its CRD.
func aLostVersionNeedsConsent(w *world) {
	const lost = "1.0.0" + standin.SuffixUnpublished
	w.helmInstall("helm", "doodads", lost)
	w.addRelease(0, w.app("doodads", "2.0.0", ""))
	w.addCluster(0)
	w.Eventually(w.shows("doodads", lost, v1alpha1.ReasonAppFailed, v1alpha1.AnnotationAdopt))
	w.annotate(w.cluster(), v1alpha1.AnnotationAdopt, "doodads")
	w.Eventually(w.shows("doodads", lost, v1alpha1.ReasonDataAtRisk, "doodads.example.com"))
	w.annotate(w.cluster(), v1alpha1.AnnotationAcceptRisk, "doodads=2.0.0")
	w.Eventually(w.runs("doodads", "2.0.0"))
}

// appsAreTakenUpAfterAMove does what clusterctl move does. Another namespace is the new management cluster.
func appsAreTakenUpAfterAMove(w *world) {
	w.helmInstall("helm", "cni", "1.0.0", "--set=own=a")
	w.start(w.app("cni", "1.0.0", "values: {mode: b}"), w.app("dns", "1.0.0", "values: {mode: c}"))
	w.Eventually(w.hasValues("cni", `{"mode":"b","own":"a"}`))
	before, saved := w.objectOf("dns").UID, w.adoptedValues("cni")
	w.must(w.read(saved))
	w.must(errorUnless(saved.OwnerReferences[0].Kind == "Cluster", "clusterctl would not move %+v", saved.ObjectMeta))

	w.patch(w.cluster(), `{spec: {paused: true}}`)
	w.Eventually(w.upToDate(v1alpha1.ReasonClusterPaused), w.has(w.helmRelease("dns"), "true", "spec", "suspend"))
	w.delete(w.cluster())
	w.Eventually(w.gone(w.helmRelease("cni")), w.gone(w.helmRelease("dns")))

	moved := w.withCluster(w.Namespace(w.t), "prod", w.target)
	moved.addCluster(0)
	w.Eventually(moved.runs("dns", "1.0.0"), moved.shows("cni", "1.0.0", v1alpha1.ReasonValuesNotFound, saved.Name))
	w.create(&corev1.Secret{ObjectMeta: moved.adoptedValues("cni").ObjectMeta, Data: saved.Data})
	w.Eventually(moved.runs("cni", "1.0.0"), moved.upToDate(v1alpha1.ReasonUpToDate))
	w.Expect(w.gone(moved.adoptedValues("dns")), w.hasValues("dns", `{"mode":"c"}`), w.hasValues("cni", `{"mode":"b","own":"a"}`))
	w.must(errorUnless(w.objectOf("dns").UID == before, "the app was installed anew"))
}

func ownValuesSurviveAMove(w *world) {
	const own = `{apiVersion: v1, kind: Secret, metadata: {name: own}, stringData: {values.yaml: "own: a"}}`
	w.create(w.object(own))
	w.start(w.app("cni", "1.0.0", "clusterValuesFrom: [{kind: Secret, name: own, optional: true}]"))
	w.Eventually(w.hasValues("cni", `{"own":"a"}`))
	w.delete(w.cluster())
	w.Eventually(w.gone(w.helmRelease("cni")))

	moved := w.withCluster(w.Namespace(w.t), "prod", w.target)
	moved.addCluster(0)
	w.Eventually(moved.shows("cni", "1.0.0", v1alpha1.ReasonAppFailed, "not found"))
	w.Expect(w.hasValues("cni", `{"own":"a"}`))
	w.create(moved.object(own))
	w.annotate(moved.helmRelease("cni"), "reconcile.fluxcd.io/requestedAt", "now")
	w.Eventually(moved.upToDate(v1alpha1.ReasonUpToDate), w.hasValues("cni", `{"own":"a"}`))
}

func anotherNameIsAConflict(w *world) {
	w.helmInstall("helm", "cni", "1.0.0")
	w.addRelease(0, w.app("other", "1.0.0", "chart: cni"))
	w.addCluster(0)
	w.Eventually(w.shows("other", "", v1alpha1.ReasonOwnershipConflict, w.releaseName("cni")))
}
