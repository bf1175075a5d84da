package integration

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

func TestMachinesShowWhatAClusterWithoutAClassRuns(t *testing.T) {
	w := newWorldWith(t, standInCRDs(machineKind, machinePoolKind)...).withStandIns()
	w.create(withKubernetes(oldKubernetes, deprecated("v1.0.0", "api@1.0.0")),
		withKubernetes(newKubernetes, active("v2.0.0", "api@2.0.0")), w.cluster("prod", "1.0.0"))
	const part = `{apiVersion: cluster.x-k8s.io/v1beta2, kind: %s, spec: %s,
		metadata: {name: a, labels: {cluster.x-k8s.io/cluster-name: prod}}}`
	w.apply(fmt.Sprintf(part, machineKind.Kind, "{version: v"+oldKubernetes+"}"))
	w.apply(fmt.Sprintf(part, machinePoolKind.Kind, "{template: {spec: {version: v"+oldKubernetes+"}}}"))
	w.patchStatus(machinePoolKind, "a", `{"replicas":1,"phase":"Running","observedGeneration":1}`)
	o := w.startOperator()
	w.eventually(w.ready("v1.0.0"), w.ready("v2.0.0"), w.bindingShows("prod", oldKubernetes))
	kept := w.sameApps()

	w.moveCluster("prod", "2.0.0")
	w.patch(machinePoolKind, "a", `{"spec":{"template":{"spec":{"version":"v`+newKubernetes+`"}}}}`)
	w.eventually(w.bindingShows("prod", oldKubernetes, newKubernetes),
		w.prints([]string{"find", "kubernetes", "--version", "< 1.34"}, "prod"))
	w.consistently(kept)

	o.stop()
	role := w.useRole()
	others := slices.DeleteFunc(slices.Clone(everyGroup), func(group string) bool { return group == clusterKind.Group })
	role.set(rbacv1.PolicyRule{APIGroups: others, Resources: []string{"*"}, Verbs: []string{"*"}},
		rbacv1.PolicyRule{APIGroups: []string{clusterKind.Group}, Resources: []string{"clusters"}, Verbs: []string{"*"}})
	w.eventually(role.may("list", clusterKind.Group, false))
	o = w.startOperator()
	w.eventually(o.answers("/readyz", http.StatusServiceUnavailable, "Machine.cluster.x-k8s.io", "forbidden"))
	w.consistently(kept)

	role.allowAll()
	w.patchStatus(machineKind, "a", `{"nodeInfo":{"kubeletVersion":"v`+newKubernetes+`"}}`)
	w.eventually(o.answers("/readyz", http.StatusOK), w.bindingShows("prod", newKubernetes))
	w.consistently(kept)
	w.patchStatus(machinePoolKind, "a", `{"observedGeneration":2}`)
	w.eventually(w.apps("api-2.0.0"))
}

func (w *world) bindingShows(cluster string, running ...string) check {
	return func() error {
		var binding v1alpha1.ReleaseBinding
		err := w.Client.Get(w.t.Context(), client.ObjectKey{Namespace: w.namespace, Name: cluster}, &binding)
		return errorUnless(slices.Equal(binding.Status.Kubernetes.Running, running), "the binding has %+v (%v)", binding.Status, err)
	}
}

// TestAClassInUseUnderOtherControllers is for the back ends that cannot see an upgrade's manifest beforehand.
func TestAClassInUseUnderOtherControllers(t *testing.T) {
	t.Parallel()
	for _, b := range []backend{appBackend, fluxBackend} {
		t.Run(b.kind.Kind, func(t *testing.T) {
			w := newWorldWith(t, append(classCRDs(), standin.HelmReleaseCRD)...).withStandIns()
			manifests := map[string]string{"class": named("aws", classManifest), "templates": named("aws", templatesManifest)}
			w.RunStandIns(t, standin.HelmControllerWith(func(chart, _ string) string { return manifests[chart] }))
			first := singleton(active("v1.0.0", "class@1.0.0", "templates@1.0.0"))
			if b.kind == appKind { // Its stand-in installs nothing, and nothing shows which App has the templates.
				first.Spec.Components[0].DependsOn = []string{"templates"}
				w.apply(strings.Replace(manifests["class"], "metadata: {", fmt.Sprintf(
					"metadata: {annotations: {meta.helm.sh/release-name: class, meta.helm.sh/release-namespace: %s}, ", w.namespace), 1))
			}
			w.create(first, withKubernetes(oldKubernetes, active("v9.0.0")))
			w.apply(`{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, spec: {topology: {classRef: {name: aws}}},
				metadata: {name: prod, labels: {` + standin.ReleaseLabel + `: 9.0.0}}}`)
			w.startOperator(b.flag)
			w.eventually(w.ready("v1.0.0"), w.exists(classKind, "aws"), w.inUse("v9.0.0"))
			runs := func(version string) check {
				return func() error {
					got, _, _ := unstructured.NestedString(w.mustGet(b.kind, "class").Object, b.versionField...)
					return errorUnless(got == version, "the class's chart is at %s, want %s", got, version)
				}
			}

			w.deprecate("v1.0.0")
			w.eventually(w.prints([]string{"why", "class", b.flag}, "is kept", "Cluster "+w.namespace+"/prod"))
			w.create(singleton(active("v1.1.0", "class@1.1.0")))
			w.eventually(w.notReady("v1.1.0", v1alpha1.ReasonClusterClassInUse, "prod", "new name", "`singleton`"))
			w.consistently(runs("1.0.0"), w.exactly(b.kind, "class", "templates-1.0.0"))

			w.delete(clusterKind, "prod")
			w.eventually(runs("1.1.0"), w.ready("v1.1.0"), w.exactly(b.kind, "class"))
		})
	}
}
