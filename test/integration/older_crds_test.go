package integration

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// prune takes a field of spec or status out of one of our CRDs.
func (w *world) prune(resource, section, field string) {
	crd := &unstructured.Unstructured{}
	crd.SetGroupVersionKind(schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"})
	crd.SetName(resource + "." + v1alpha1.GroupVersion.Group)
	w.must(w.Client.Patch(w.t.Context(), crd, client.RawPatch(types.JSONPatchType, fmt.Appendf(nil,
		`[{"op":"remove","path":"/spec/versions/0/schema/openAPIV3Schema/properties/%s/properties/%s"}]`, section, field))))
}

func TestCRDsFromBeforeAppsAndTopology(t *testing.T) {
	w := newWorld(t)
	w.prune("releasebindings", "status", "apps")
	release := withKubernetes(oldKubernetes, active("v1.0.0"))
	release.Spec.Apps = []v1alpha1.ReleaseSpecApp{{Name: "cni", Version: "1.0.0"}}
	release.Spec.Topology = &v1alpha1.ReleaseTopology{Class: &v1alpha1.ClassReference{Name: "new"}}
	w.create(release, w.cluster("prod", "1.0.0"))
	w.apply(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: prod-cni, labels: {giantswarm.io/cluster: prod}}, spec: {}}`)
	says := func(phrase string) check {
		return func() error {
			binding, err := w.get(bindingKind, "prod")
			return errorUnless(err == nil && containsAll(fmt.Sprint(binding.Object["status"]), []string{phrase}), "the binding is %v: %v", binding, err)
		}
	}
	w.startOperator()
	w.eventually(says("app cni: waiting for Flux"))
	w.becomesQuiet()

	w.delete(schema.GroupVersionKind{Group: "helm.toolkit.fluxcd.io", Version: "v2", Kind: "HelmRelease"}, "prod-cni")
	w.prune("releases", "spec", "topology")
	w.eventually(says("an older Release CRD"))
	w.becomesQuiet()
}
