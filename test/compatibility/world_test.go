// Package compatibility checks that the built operator still reads what earlier releases stored, and still offers what
// they offered. README.md describes the fixtures.
package compatibility

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/process"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const (
	// namespace is the operator's in every fixture, and holds the clusters too.
	namespace    = "platform"
	releaseGroup = "release.giantswarm.io"
	// Stored names are spelt out, so that a changed constant cannot change the tests with it.
	prefix        = "release-operator.giantswarm.io/"
	unneededSince = prefix + "unneeded-since"
)

var pool clustertest.Pool

func TestMain(m *testing.M) { pool.Main(m) }

// forEachFormat runs a test once for each folder of fixtures.
func forEachFormat(t *testing.T, test func(t *testing.T, dir string)) {
	t.Parallel()
	dirs, err := filepath.Glob("testdata/format-*")
	if err != nil || len(dirs) == 0 {
		t.Fatalf("found no fixtures: %v", err)
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir) })
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	clustertest.Must(t, err)
	return string(text)
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	clustertest.Must(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

func decodeObjects(t *testing.T, text string) []*unstructured.Unstructured {
	var objects []*unstructured.Unstructured
	for document := range strings.SplitSeq(text, "\n---\n") {
		objects = append(objects, decode[*unstructured.Unstructured](t, document))
	}
	return objects
}

// output runs the program and returns its standard output. Exit 1 only reports a finding, so it is no failure.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}

// world is a control plane without controllers or stand-ins, so that only the operator and the test write to it.
type world struct {
	*clustertest.Env
	t      *testing.T
	binary string
	// dir is the folder of fixtures, and catalog the helm back end's folder of charts, which is empty.
	dir, catalog string
	backend      string
	user         localcluster.Identity
}

func newWorld(t *testing.T, dir, backend string) *world {
	// The stored configuration names this kind of cluster, and nothing is collected unless it is installed.
	shoots := strings.NewReplacer("cluster.x-k8s.io", "example.com", "clusters", "shoots", "kind: Cluster", "kind: Shoot")
	crds := append(clustertest.DefaultCRDs(), standin.HelmReleaseCRD, []byte(shoots.Replace(string(standin.ClusterCRD))))
	env := pool.Get(t, clustertest.Options{CRDs: crds})
	user, err := env.User("operator", localcluster.GroupAdmins)
	clustertest.Must(t, err)
	w := &world{
		Env: env, t: t, binary: clustertest.Binary(t), dir: dir, catalog: t.TempDir(), backend: backend, user: user,
	}
	w.must(w.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}))
	w.must(w.Client.Create(t.Context(), &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "release-operator-configmap"},
		Data:       map[string]string{"config.yml": w.config()},
	}))
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	clustertest.Must(w.t, err)
}

// config returns the fixtures' config file for this back end. Edits are pairs of old and new text.
func (w *world) config(edits ...string) string {
	edits = append(edits, "backend: app", "backend: "+w.backend, "/charts", w.catalog)
	return strings.NewReplacer(edits...).Replace(readFile(w.t, w.dir, "inputs", "config.yml"))
}

// restore creates the back end's stored objects and returns them.
func (w *world) restore() []*unstructured.Unstructured { return w.restoreFile(w.backend + ".yaml") }

func (w *world) restoreFile(name string) []*unstructured.Unstructured {
	ctx := w.t.Context()
	stored := decodeObjects(w.t, readFile(w.t, w.dir, "stored", name))
	for _, object := range stored {
		created := object.DeepCopy()
		created.SetDeletionTimestamp(nil)
		created.SetManagedFields(nil)
		w.must(w.Client.Create(ctx, created))
		if moveGraceStart(object, created.GetCreationTimestamp().Time) {
			created.SetAnnotations(object.GetAnnotations())
			w.must(w.Client.Update(ctx, created))
		}
		if fields := object.GetManagedFields(); fields != nil { // The writes above took the fields over.
			created.SetManagedFields(fields)
			w.must(w.Client.Update(ctx, created))
		}
		if status := statusToRestore(object); status != nil {
			created.Object["status"] = status
			w.must(w.Client.Status().Update(ctx, created))
		}
		if object.GetDeletionTimestamp() != nil {
			w.must(w.Client.Delete(ctx, created))
		}
	}
	return stored
}

// moveGraceStart moves a stored grace to the second of the object's creation, and reports whether there was one. The
// operator would take an older time for a sign of a restore from backup, and start the grace again.
func moveGraceStart(object *unstructured.Unstructured, created time.Time) bool {
	const seconds = "2006-01-02T15:04:05"
	annotations := object.GetAnnotations()
	since, found := annotations[unneededSince]
	if found {
		annotations[unneededSince] = created.UTC().Format(seconds) + since[len(seconds):]
		object.SetAnnotations(annotations)
	}
	return found
}

// statusToRestore withholds the status of Releases and batches, so that the operator has to work it out from their
// annotations. Only the time since when a release is unused is stored nowhere else.
func statusToRestore(object *unstructured.Unstructured) any {
	if object.GroupVersionKind().Group != releaseGroup {
		return atFirstGeneration(object.DeepCopy().Object["status"])
	}
	if usage, _, _ := unstructured.NestedMap(object.Object, "status", "usage"); usage["unusedSince"] != nil {
		return map[string]any{"usage": usage}
	}
	return nil
}

// atFirstGeneration makes a status describe the object that has just been created, whatever generation it had reached.
func atFirstGeneration(status any) any {
	walk("status", status, anyIndex, func(_ string, value any) {
		if fields, ok := value.(map[string]any); ok && fields["observedGeneration"] != nil {
			fields["observedGeneration"] = int64(1)
		}
	})
	return status
}

func (w *world) get(object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(object.GroupVersionKind())
	return live, w.Client.Get(w.t.Context(), client.ObjectKeyFromObject(object), live)
}

func (w *world) patch(object client.Object, patch string) {
	w.t.Helper()
	w.must(w.Client.Patch(w.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch))))
}

// command prepares the program to run as that user, in the folder of input files.
func (w *world) command(user localcluster.Identity, args ...string) *exec.Cmd {
	cmd := exec.Command(w.binary, args...)
	cmd.Env, cmd.Dir = append(user.Environ(), "KUBECONFIG="+user.Kubeconfig), filepath.Join(w.dir, "inputs")
	return cmd
}

// server is a running daemon.
type server struct {
	*process.Process
	url, logPath string
}

// startOperator runs the daemon with that config file. The environment wins over the file, and gives it a free port.
func (w *world) startOperator(user localcluster.Identity, config string) *server {
	dir := w.t.TempDir()
	w.must(os.WriteFile(filepath.Join(dir, "config.yml"), []byte(config), 0o600))
	address, err := localcluster.FreeAddress()
	w.must(err)
	cmd := w.command(user, "daemon", "--kubeconfig="+user.Kubeconfig, "--config.dirs="+dir, "--config.files=config")
	cmd.Env = append(cmd.Env, "SERVER_LISTEN_ADDRESS=http://"+address.String())
	s := &server{url: "http://" + address.String(), logPath: filepath.Join(w.t.TempDir(), "log")}
	s.Process, err = process.Start(cmd, s.logPath)
	w.must(err)
	w.t.Cleanup(func() {
		s.Kill()
		if w.t.Failed() {
			w.t.Logf("the log of %s ends:\n%s", s.url, s.LogTail())
		}
	})
	clustertest.Eventually(w.t, func() error {
		w.must(s.Exited())
		_, _, err := s.get("/healthz")
		return err
	})
	return s
}

// get returns a route's media type and body.
func (s *server) get(route string) (mediaType, body string, err error) {
	response, err := http.Get(s.url + route)
	if err != nil {
		return "", "", err
	}
	defer response.Body.Close()
	mediaType, _, _ = strings.Cut(response.Header.Get("Content-Type"), ";")
	if response.StatusCode != http.StatusOK {
		return "", "", fmt.Errorf("%s answers %s", route, response.Status)
	}
	text, err := io.ReadAll(response.Body)
	return mediaType, string(text), err
}

// walk calls visit for every value below a decoded JSON value. index says how the path shows a list's item.
func walk(path string, value any, index func(int) string, visit func(path string, value any)) {
	if path != "" {
		visit(path, value)
	}
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			walk(strings.TrimPrefix(path+"."+key, "."), inner, index, visit)
		}
	case []any:
		for i, inner := range value {
			walk(path+index(i), inner, index, visit)
		}
	}
}
