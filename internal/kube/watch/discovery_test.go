package watch_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube/watch"
)

// installWidgets installs a CRD that serves v1 and not v2, and creates the widget "a".
func installWidgets(t *testing.T, env *clustertest.Env, group string) {
	clustertest.Must(t, env.InstallCRDs(t.Context(), fmt.Appendf(nil, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.%[1]s}
spec:
  group: %[1]s
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true, schema: %[2]s}
  - {name: v2, served: false, storage: false, schema: %[2]s}
`, group, "{openAPIV3Schema: {type: object}}")))
	a := named(group+"/v1", "Widget", "a")
	clustertest.Eventually(t, func() error { return env.Client.Create(t.Context(), a) })
}

func named(apiVersion, kind, name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"name": name},
	}}
}

func setServed(t *testing.T, env *clustertest.Env, group string, v1, v2 bool) {
	patch := fmt.Appendf(nil, `[{"op":"add","path":"/spec/versions/0/served","value":%t},
		{"op":"add","path":"/spec/versions/1/served","value":%t}]`, v1, v2)
	crd := named("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets."+group)
	clustertest.Must(t, env.Client.Patch(t.Context(), crd, client.RawPatch(types.JSONPatchType, patch)))
}

func TestOnlyAMissingCRDMeansThatThereAreNoObjects(t *testing.T) {
	env := shared.Get(t)
	installWidgets(t, env, "served.test")
	installWidgets(t, env, "unserved.test")
	setServed(t, env, "unserved.test", false, false)
	connection, err := watch.NewClient(env.Config())
	clustertest.Must(t, err)

	for why, c := range map[string]struct {
		query        watch.Query
		want         string
		notInstalled bool
	}{
		"no CRD":              {watch.Query{Group: "missing.test", Kind: "Widget"}, "not installed", true},
		"no CRD by plural":    {watch.Query{Group: "missing.test", Kind: "A", Resource: "as"}, "not installed", true},
		"another kind's CRD":  {watch.Query{Group: "served.test", Kind: "Gadget"}, "not installed", true},
		"nothing is served":   {watch.Query{Group: "unserved.test", Kind: "Widget"}, "no version of it", false},
		"an unserved version": {watch.Query{Group: "served.test", Kind: "Widget", Version: "v2"}, "serve v2", false},
	} {
		t.Run(why, func(t *testing.T) {
			clustertest.Eventually(t, func() error {
				_, err := watch.List(t.Context(), connection, c.query, watch.JSON[widget])
				if !strings.Contains(describe(err), c.want) || errors.Is(err, watch.ErrNotInstalled) != c.notInstalled {
					return fmt.Errorf("got %q, want %q", describe(err), c.want)
				}
				return nil
			})
		})
	}
}

func TestACacheFollowsItsCRD(t *testing.T) {
	t.Parallel()
	const group = "changing.test"
	env := shared.Get(t)
	f := newFixture(t, env.Config(), watch.Query{Group: group, Kind: "Widget"})
	f.run(f.client.Run, f.Run)

	for _, step := range []struct {
		why             string
		change          func()
		health, version string // version is that of the cached widget, or "" if there is none.
	}{
		{"there is no CRD yet", func() {}, "not installed", ""},
		{"a new CRD is noticed", func() { installWidgets(t, env, group) }, "healthy", "/v1"},
		{"the served version is followed", func() { setServed(t, env, group, false, true) }, "healthy", "/v2"},
		{"unserved objects are kept", func() { setServed(t, env, group, false, false) }, "no version of it", "/v2"},
		{"the cache recovers", func() { setServed(t, env, group, true, false) }, "healthy", "/v1"},
		{"objects go with their CRD", func() {
			clustertest.Must(t, env.RemoveCRD(t.Context(), "widgets."+group))
		}, "not installed", ""},
	} {
		step.change()
		clustertest.Eventually(t, func() error {
			health, version := describe(f.Health()), ""
			if a, found := f.Get("", "a"); found {
				version = strings.TrimPrefix(a.APIVersion, group)
			}
			if !strings.Contains(health, step.health) || version != step.version {
				return fmt.Errorf("%s: the health is %q and the version %q", step.why, health, version)
			}
			return nil
		})
	}
}

func TestACacheNeedsPermissionToListAndToWatch(t *testing.T) {
	t.Parallel()
	env := shared.Get(t)
	name := metav1.ObjectMeta{Namespace: env.Namespace(t), Name: "reader"}
	user, err := env.User(name.Name)
	clustertest.Must(t, err)
	role := &rbacv1.Role{ObjectMeta: name}
	clustertest.Must(t, env.Client.Create(t.Context(), role))
	clustertest.Must(t, env.Client.Create(t.Context(), &rbacv1.RoleBinding{
		ObjectMeta: name, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: name.Name},
		Subjects: []rbacv1.Subject{{Kind: "User", Name: user.Name}},
	}))
	f := newFixture(t, user.Config(), watch.Query{
		Version: "v1", Kind: "ConfigMap", Resource: "configmaps", BuiltIn: true, Namespace: name.Namespace,
	})
	f.run(f.Run)

	for _, verb := range []string{"list", "watch"} {
		f.awaitHealth("cannot " + verb)
		if err := f.Health(); !apierrors.IsForbidden(err) {
			t.Errorf("without %s, the health is %v", verb, err)
		}
		role.Rules = append(role.Rules, rbacv1.PolicyRule{
			APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{verb},
		})
		clustertest.Must(t, env.Client.Update(t.Context(), role))
	}
	f.awaitHealth("healthy")
}
