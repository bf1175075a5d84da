// Package cli asks the commands about a real API server, as a user would.
package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/command"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/process"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

var (
	pool clustertest.Pool

	helmRepositoryCRD = []byte(strings.NewReplacer("helm.toolkit", "source.toolkit", "v2", "v1",
		"helmreleases", "helmrepositories", "HelmRelease", "HelmRepository").Replace(string(standin.HelmReleaseCRD)))

	releaseKind = v1alpha1.GroupVersion.WithKind("Release")
	appKind     = schema.GroupVersionKind{Group: "application.giantswarm.io", Version: "v1alpha1", Kind: "App"}
	clusterKind = standin.Cluster("", "", "").GroupVersionKind()
)

func TestMain(m *testing.M) { pool.Main(m) }

// world is a control plane for one test at a time, because Releases are cluster-scoped.
type world struct {
	*clustertest.Env
	t *testing.T
	// namespace is the operator's, and holds the clusters too.
	namespace string
	user      localcluster.Identity
}

func newWorld(t *testing.T) *world {
	return newWorldWith(t, append(clustertest.DefaultCRDs(), standin.HelmReleaseCRD, helmRepositoryCRD, []byte(classCRD))...)
}

func newWorldWith(t *testing.T, crds ...[]byte) *world {
	return populate(t, pool.Get(t, clustertest.Options{CRDs: crds}))
}

func populate(t *testing.T, env *clustertest.Env) *world {
	w := &world{Env: env, t: t, namespace: env.Namespace(t)}
	var err error
	w.user, err = env.User("asker-"+w.namespace, localcluster.GroupAdmins)
	w.must(err)
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	clustertest.Must(w.t, err)
}

func (w *world) list(ctx context.Context, kind schema.GroupVersionKind,
	options ...client.ListOption) []unstructured.Unstructured {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind)
	w.must(w.Client.List(ctx, list, options...))
	return list.Items
}

// configure stores the ConfigMap that the chart would, with these keys below service.
func (w *world) configure(settings string) *world {
	w.must(w.Client.Create(w.t.Context(), &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "release-operator-configmap"},
		Data:       map[string]string{"config.yml": fmt.Sprintf("service: {namespace: %s, %s}", w.namespace, settings)},
	}))
	return w
}

// release returns a Release's manifest. Each component is name@version, optionally followed by more YAML keys.
func release(name, state string, components ...string) string {
	var entries []string
	for _, component := range components {
		head, more, _ := strings.Cut(component, " ")
		component, version, _ := strings.Cut(head, "@")
		entries = append(entries, fmt.Sprintf("{name: %s, version: %s, releaseOperatorDeploy: %t, %s}",
			component, version, component != "kubernetes", more))
	}
	return fmt.Sprintf(`---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata: {name: %s}
spec:
  state: %s
  date: 2020-01-31T00:00:00Z
  components: [%s]
  apps: []
`, name, state, strings.Join(entries, ", "))
}

func (w *world) apply(manifests ...string) {
	w.t.Helper()
	for _, text := range manifests {
		var object unstructured.Unstructured
		w.must(yaml.Unmarshal([]byte(text), &object))
		w.must(w.Client.Apply(w.t.Context(), client.ApplyConfigurationFromUnstructured(&object),
			client.FieldOwner("test"), client.ForceOwnership))
	}
}

func (w *world) cluster(name, version, provider string) {
	w.t.Helper()
	cluster := standin.Cluster(w.namespace, name, version)
	if provider != "" {
		cluster.SetLabels(map[string]string{standin.ReleaseLabel: version, "app": "cluster-" + provider})
	}
	w.must(w.Client.Create(w.t.Context(), cluster))
}

// app stores an App as v4 would have left it.
func (w *world) app(name, version, status, reason string) {
	w.t.Helper()
	w.apply(fmt.Sprintf(`{apiVersion: %s, kind: App,
  metadata: {namespace: %s, name: %s-%s, labels: {giantswarm.io/managed-by: release-operator}},
  spec: {name: %[3]s, version: %[4]s, namespace: %[2]s, catalog: control-plane-catalog, kubeConfig: {inCluster: true}}}`,
		appKind.GroupVersion(), w.namespace, name, version))
	w.setStatus(appKind, name+"-"+version,
		map[string]any{"version": version, "release": map[string]string{"status": status, "reason": reason}})
}

func (w *world) setStatus(kind schema.GroupVersionKind, name string, status map[string]any) {
	w.t.Helper()
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	object.SetName(name)
	if kind != releaseKind {
		object.SetNamespace(w.namespace)
	}
	patch, err := json.Marshal(map[string]any{"status": status})
	w.must(err)
	w.must(w.Client.Status().Patch(w.t.Context(), object, client.RawPatch(types.MergePatchType, patch)))
}

func (w *world) startOperator(flags ...string) {
	w.RunStandIns(w.t, standin.AppOperator, standin.ConfigController)
	cmd := exec.Command(clustertest.Binary(w.t), append([]string{
		"daemon", "--kubeconfig=" + w.Admin().Kubeconfig, "--server.listen.address=http://127.0.0.1:0",
		"--service.namespace=" + w.namespace, "--service.leaderelection=false",
	}, flags...)...)
	cmd.Env = w.Admin().Environ()
	operator, err := process.Start(cmd, filepath.Join(w.t.TempDir(), "operator.log"))
	w.must(err)
	w.t.Cleanup(operator.Kill)
}

// answer is what a command printed, and its exit code.
type answer struct {
	t              *testing.T
	line, out, err string
	code           int
}

func run(t *testing.T, stdin string, args ...string) answer {
	var out, errOut bytes.Buffer
	code := command.Run(t.Context(), args, strings.NewReader(stdin), &out, &errOut)
	t.Logf("$ %s\n%s%s(exit %d)", strings.Join(args[1:], " "), &out, &errOut, code)
	return answer{t, strings.Join(args, " "), out.String(), errOut.String(), code}
}

func (w *world) ask(args ...string) answer { return w.pipe("", args...) }

func (w *world) pipe(stdin string, args ...string) answer {
	return run(w.t, stdin, append([]string{"release-operator", args[0], "--kubeconfig=" + w.user.Kubeconfig},
		args[1:]...)...)
}

// is checks the exit code, and that the phrases are printed in that order, however they are spaced.
func (a answer) is(code int, phrases ...string) answer {
	a.t.Helper()
	if a.code != code {
		a.t.Errorf("%s exited %d, not %d", a.line, a.code, code)
	}
	rest := strings.Join(strings.Fields(a.out+a.err), " ")
	for _, phrase := range phrases {
		_, after, found := strings.Cut(rest, phrase)
		if !found {
			a.t.Errorf("%s did not go on to say %q", a.line, phrase)
			break
		}
		rest = after
	}
	return a
}

func (a answer) lacks(phrases ...string) {
	a.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(a.out+a.err, phrase) {
			a.t.Errorf("%s said %q", a.line, phrase)
		}
	}
}

func decode[T any](a answer) T {
	a.t.Helper()
	var value T
	clustertest.Must(a.t, yaml.UnmarshalStrict([]byte(a.out), &value))
	return value
}

func (a answer) says(phrase string) error {
	if !strings.Contains(a.out, phrase) {
		return fmt.Errorf("%s did not say %q", a.line, phrase)
	}
	return nil
}
