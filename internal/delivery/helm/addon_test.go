package helm_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// addon is a rig whose chart, web, can run only once in a cluster, like most public ones.
type addon struct {
	rig
	// id is the name of its cluster-scoped objects, and target is a namespace that does not exist yet.
	id, target string
}

// startAddon publishes the versions 1.0.0 and 2.0.0.
func startAddon(t *testing.T) addon {
	a := addon{id: "web-" + rand.String(6)}
	a.rig = start(t, a.chart("1.0.0"), a.chart("2.0.0"))
	a.target = a.Config.Namespace + "-target"
	return a
}

func (a addon) chart(version string, more ...string) *chart.Chart {
	return plain(version, append(more, widgets(a.id+".example.com", version),
		"apiVersion: networking.k8s.io/v1\nkind: IngressClass\nmetadata: {name: "+a.id+"}\n"+
			"spec: {controller: example.com/web}",
		"apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: "+a.id+"}",
		"apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 80}]}")...)
}

// entry returns what a release asks for with that entry. Its name is web unless it has one.
func entry(listed v1alpha1.ReleaseSpecComponent) component.Desired {
	listed.Name, listed.Catalog = cmp.Or(listed.Name, "web"), "stable"
	return component.Desired{Name: component.ObjectNameOf(listed), Spec: component.SpecOf(listed)}
}

func singleton(version, namespace, releaseName string) component.Desired {
	return entry(v1alpha1.ReleaseSpecComponent{
		Version: version, Singleton: true, Namespace: namespace, ReleaseName: releaseName,
	})
}

// get reads an object from any namespace. It returns nil if there is none.
func (r rig) get(apiVersion, kind, namespace, objectName string) *unstructured.Unstructured {
	r.t.Helper()
	object := r.Stub(apiVersion, kind, objectName)
	if err := r.Client.Get(r.t.Context(), client.ObjectKey{Namespace: namespace, Name: objectName}, object); err != nil {
		clustertest.Must(r.t, client.IgnoreNotFound(err))
		return nil
	}
	return object
}

// uids returns the UID of each of the chart's objects that exists, by kind.
func (a addon) uids(namespace string) map[string]types.UID {
	uids := map[string]types.UID{}
	for _, object := range []*unstructured.Unstructured{
		a.get("v1", "Service", namespace, "web"), a.get("v1", "ConfigMap", namespace, "settings"),
		a.get("networking.k8s.io/v1", "IngressClass", "", a.id),
		a.get("rbac.authorization.k8s.io/v1", "ClusterRole", "", a.id),
		a.get("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "widgets."+a.id+".example.com"),
	} {
		if object != nil {
			uids[object.GetKind()] = object.GetUID()
		}
	}
	return uids
}

// remember returns a check that none of the chart's objects has been deleted or recreated since.
func (a addon) remember(namespace string) (expectSame func()) {
	before := a.uids(namespace)
	return func() {
		a.t.Helper()
		if now := a.uids(namespace); len(before) != 5 || !maps.Equal(before, now) {
			a.t.Fatalf("the objects were %v, and are %v", before, now)
		}
	}
}

// expectSettings waits until the chart's ConfigMap has that version and colour.
func (r rig) expectSettings(namespace, version, colour string) {
	r.t.Helper()
	clustertest.Eventually(r.t, func() error {
		var data map[string]string
		if settings := r.get("v1", "ConfigMap", namespace, "settings"); settings != nil {
			data, _, _ = unstructured.NestedStringMap(settings.Object, "data")
		}
		if data["version"] != version || data["colour"] != colour {
			return fmt.Errorf("the settings are %v, want %s and %s", data, version, colour)
		}
		return nil
	})
}

// awaitRefusal waits until Ensure fails with that reason, if any, and text.
func (r rig) awaitRefusal(object, reason, text string) {
	r.t.Helper()
	clustertest.Eventually(r.t, func() error {
		err := r.Failure(object)
		if own, _ := errors.AsType[component.Error](err); err == nil || own.Reason != reason ||
			!strings.Contains(err.Error(), text) {
			return fmt.Errorf("the error is %w, want %s: %s", err, reason, text)
		}
		return nil
	})
}

// listed returns the component as a live read finds it: the back end's own, or else a command's.
func (r rig) listed(object string, own bool) component.Observed {
	r.t.Helper()
	reader, err := backends.NewReader(r.Config, r.User.Config())
	clustertest.Must(r.t, err)
	if own {
		reader = r.Backend
	}
	all, err := reader.List(r.t.Context())
	clustertest.Must(r.t, err)
	i := slices.IndexFunc(all, func(o component.Observed) bool { return o.Name == object })
	if i < 0 {
		r.t.Fatalf("%s is not among %+v", object, all)
	}
	return all[i]
}
