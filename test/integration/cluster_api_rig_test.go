package integration

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/util/cert"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/process"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

// clusterAPIVariable names a folder with Cluster API's managers. docs/development.md says what it holds.
const clusterAPIVariable = "RELEASE_OPERATOR_CLUSTER_API"

var (
	classKind           = clusterKind.GroupVersion().WithKind("ClusterClass")
	machineKind         = clusterKind.GroupVersion().WithKind("Machine")
	machinePoolKind     = clusterKind.GroupVersion().WithKind("MachinePool")
	machineTemplateKind = clusterAPIKind("infrastructure", "DevMachineTemplate")
)

func clusterAPIKind(group, kind string) schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: group + "." + clusterKind.Group, Version: clusterKind.Version, Kind: kind}
}

// standInCRDs returns the default CRDs, and one that accepts anything for each of those kinds.
func standInCRDs(kinds ...schema.GroupVersionKind) [][]byte {
	streams := clustertest.DefaultCRDs()
	for _, kind := range kinds {
		plural := strings.Replace(strings.ToLower(kind.Kind)+"s", "sss", "sses", 1)
		rename := strings.NewReplacer(clusterKind.Group, kind.Group, "clusters", plural, "kind: Cluster", "kind: "+kind.Kind)
		streams = append(streams, []byte(rename.Replace(string(standin.ClusterCRD))))
	}
	return streams
}

func classCRDs() [][]byte {
	return standInCRDs(classKind, machineTemplateKind, clusterAPIKind("infrastructure", "DevClusterTemplate"),
		clusterAPIKind("controlplane", "KubeadmControlPlaneTemplate"), clusterAPIKind("bootstrap", "KubeadmConfigTemplate"))
}

// underEachClusterAPI runs the test against the stand-in, and against the real controllers if they are given. Those use
// fixed ports, so only one test may call it.
func underEachClusterAPI(t *testing.T, test func(w *world, isReal bool)) {
	t.Parallel()
	t.Run("stand-in", func(t *testing.T) {
		w := newWorldWith(t, classCRDs()...)
		w.RunStandIns(t, standin.ClusterAPI(100*time.Millisecond))
		test(w, false)
	})
	t.Run("real", func(t *testing.T) {
		dir := os.Getenv(clusterAPIVariable)
		if dir == "" {
			t.Skipf("set %s to a folder with Cluster API's managers to run this test", clusterAPIVariable)
		}
		t.Parallel()
		w := populate(t, clustertest.Start(t, clustertest.Options{
			CRDs: append(managersCRDs(t, dir), crds.All()), Controllers: []string{"garbagecollector"},
		}))
		for _, name := range []string{"core", "bootstrap", "controlplane", "development"} {
			w.startManager(filepath.Join(dir, name))
		}
		test(w, true)
	})
}

func managersCRDs(t *testing.T, dir string) (streams [][]byte) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*", "crds", "*.yaml"))
	if len(paths) == 0 {
		t.Fatalf("%s has no CRDs in */crds", dir)
	}
	for _, path := range paths {
		definition, err := os.ReadFile(path)
		clustertest.Must(t, err)
		// Cluster API finds a provider's API version by this label, which its kustomization adds.
		streams = append(streams, bytes.Replace(definition,
			[]byte("\nmetadata:\n"), []byte("\nmetadata:\n  labels: {cluster.x-k8s.io/v1beta2: v1beta2}\n"), 1))
	}
	return streams
}

// startManager runs the manager in that folder, and registers its webhooks once it serves them.
func (w *world) startManager(dir string) {
	private, name := w.t.TempDir(), filepath.Base(dir)
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	w.must(err)
	w.must(os.WriteFile(filepath.Join(private, "tls.crt"), certificate, 0o600))
	w.must(os.WriteFile(filepath.Join(private, "tls.key"), key, 0o600))
	webhooks, webhooksErr := localcluster.FreeAddress()
	health, healthErr := localcluster.FreeAddress()
	w.must(errors.Join(webhooksErr, healthErr))

	cmd := exec.Command(filepath.Join(dir, "manager"), "--feature-gates=ClusterTopology=true", "--diagnostics-address=0",
		"--health-addr="+health.String(), fmt.Sprint("--webhook-port=", webhooks.Port()), "--webhook-cert-dir="+private)
	// In-memory machines need no Docker, so the development manager is given a socket that does not exist.
	cmd.Env = append(w.Admin().Environ(), "POD_IP=127.0.0.1", "DOCKER_HOST=unix://"+filepath.Join(private, "none"))
	logPath := filepath.Join(private, "log")
	started, err := process.Start(cmd, logPath)
	w.must(err)
	w.t.Cleanup(func() {
		started.Kill()
		if w.t.Failed() {
			w.t.Logf("the log of the manager %s ends:\n%s", name, started.LogTail())
		}
	})
	manager := &operator{Process: started, w: w, url: "http://" + health.String(), logPath: logPath}
	w.eventually(manager.answers("/readyz", http.StatusOK))
	w.registerWebhooks(dir, webhooks, certificate)
}

func (w *world) registerWebhooks(dir string, address netip.AddrPort, certificate []byte) {
	manifests, err := os.ReadFile(filepath.Join(dir, "webhooks.yaml"))
	w.must(err)
	redirect := func(config *admissionv1.WebhookClientConfig) {
		*config = admissionv1.WebhookClientConfig{URL: new("https://" + address.String() + *config.Service.Path), CABundle: certificate}
	}
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests)); ; {
		// The two kinds differ only in a field that Cluster API leaves out.
		var validating admissionv1.ValidatingWebhookConfiguration
		err := decoder.Decode(&validating)
		if errors.Is(err, io.EOF) {
			return
		}
		w.must(err)
		validating.ObjectMeta = metav1.ObjectMeta{Name: filepath.Base(dir)}
		for i := range validating.Webhooks {
			redirect(&validating.Webhooks[i].ClientConfig)
		}
		object := w.object(validating.GroupVersionKind(), validating.Name)
		object.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(&validating)
		w.must(err)
		w.create(object)
	}
}

// patiently is eventually for what takes real machines' controllers minutes on a busy computer.
func (w *world) patiently(checks ...check) {
	w.t.Helper()
	w.must(localcluster.Await(w.t.Context(), 200*time.Millisecond, 8*time.Minute, func(context.Context) (string, error) {
		if err := all(checks)(); err != nil {
			return err.Error(), nil
		}
		return "", nil
	}))
}
