// Package integration runs the built operator against a real API server.
package integration

import (
	"testing"

	applicationv1alpha1 "github.com/giantswarm/apiextensions-application/api/v1alpha1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

var (
	releaseKind = v1alpha1.GroupVersion.WithKind("Release")
	bindingKind = v1alpha1.GroupVersion.WithKind("ReleaseBinding")
	appKind     = applicationv1alpha1.SchemeGroupVersion.WithKind("App")
	configKind  = schema.GroupVersionKind{Group: "core.giantswarm.io", Version: "v1alpha1", Kind: "Config"}
	clusterKind = schema.GroupVersionKind{Group: "cluster.x-k8s.io", Version: "v1beta2", Kind: "Cluster"}
	eventKind   = schema.GroupVersionKind{Version: "v1", Kind: "Event"}
)

// world is a control plane that one test has to itself, because Releases are cluster-scoped.
type world struct {
	*clustertest.Env
	t *testing.T
	// namespace is the operator's, and holds the test's clusters too.
	namespace string
	// user is who the operator runs as.
	user localcluster.Identity
}

var pool clustertest.Pool

func TestMain(m *testing.M) { pool.Main(m) }

// newWorld has the default CRDs and the HelmRelease, and no stand-ins.
func newWorld(t *testing.T) *world {
	return newWorldWith(t, append(clustertest.DefaultCRDs(), standin.HelmReleaseCRD)...)
}

func newWorldWith(t *testing.T, crds ...[]byte) *world {
	t.Parallel()
	return populate(t, pool.Get(t, clustertest.Options{CRDs: crds}))
}

func populate(t *testing.T, env *clustertest.Env) *world {
	w := &world{Env: env, t: t, namespace: env.Namespace(t)}
	var err error
	w.user, err = env.User("operator-"+w.namespace, localcluster.GroupAdmins)
	w.must(err)
	return w
}

// withStandIns runs the stand-ins that fill in every Config and report every App as deployed.
func (w *world) withStandIns() *world {
	w.RunStandIns(w.t, standin.AppOperator, standin.ConfigController)
	return w
}

func (w *world) wipe(kinds ...schema.GroupVersionKind) {
	ctx := w.t.Context()
	for _, kind := range kinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind)
		w.must(w.Client.List(ctx, list))
		for _, object := range list.Items {
			if len(object.GetFinalizers()) > 0 {
				patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))
				w.must(client.IgnoreNotFound(w.Client.Patch(ctx, &object, patch)))
			}
			w.must(client.IgnoreNotFound(w.Client.Delete(ctx, &object)))
		}
	}
}

func (w *world) must(err error) {
	w.t.Helper()
	clustertest.Must(w.t, err)
}

func (w *world) create(objects ...client.Object) {
	w.t.Helper()
	for _, object := range objects {
		w.must(w.Client.Create(w.t.Context(), object))
	}
}

// object refers to something by kind and name, in the world's namespace unless it is cluster-scoped.
func (w *world) object(kind schema.GroupVersionKind, name string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	object.SetName(name)
	if kind == bindingKind || kind.Group != releaseKind.Group && kind.Kind != "CustomResourceDefinition" {
		object.SetNamespace(w.namespace)
	}
	return object
}

func (w *world) get(kind schema.GroupVersionKind, name string) (*unstructured.Unstructured, error) {
	object := w.object(kind, name)
	return object, w.Client.Get(w.t.Context(), client.ObjectKeyFromObject(object), object)
}

func (w *world) mustGet(kind schema.GroupVersionKind, name string) *unstructured.Unstructured {
	w.t.Helper()
	object, err := w.get(kind, name)
	w.must(err)
	return object
}

func (w *world) delete(kind schema.GroupVersionKind, name string) {
	w.t.Helper()
	w.must(w.Client.Delete(w.t.Context(), w.object(kind, name)))
}

// patch applies a JSON merge patch.
func (w *world) patch(kind schema.GroupVersionKind, name, patch string) {
	w.t.Helper()
	w.must(w.Client.Patch(w.t.Context(), w.object(kind, name), client.RawPatch(types.MergePatchType, []byte(patch))))
}

func (w *world) patchStatus(kind schema.GroupVersionKind, name, status string) {
	w.t.Helper()
	patch := client.RawPatch(types.MergePatchType, []byte(`{"status":`+status+`}`))
	w.must(w.Client.Status().Patch(w.t.Context(), w.object(kind, name), patch))
}

func (w *world) annotate(kind schema.GroupVersionKind, name, key, value string) {
	w.t.Helper()
	w.patch(kind, name, `{"metadata":{"annotations":{"`+key+`":"`+value+`"}}}`)
}
