// Package e2e tries an installation of the chart from the outside.
//
// With RELEASE_OPERATOR_E2E_KUBECONFIG it runs against that cluster, where the
// chart must be installed in namespace giantswarm with values.yaml from this
// folder. Without, it installs the chart on a local control plane.
package e2e

import (
	"context"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/dev/process"
)

const (
	kubeconfigVariable = "RELEASE_OPERATOR_E2E_KUBECONFIG"
	namespace          = "giantswarm"
	operatorName       = "release-operator"
)

// target is a cluster on which the chart is installed.
type target struct {
	kubeconfig string
	config     *rest.Config
	// get asks the operator's HTTP server, and log gives what it has logged.
	get func(ctx context.Context, path string) ([]byte, error)
	log func(ctx context.Context) ([]byte, error)
}

func findTarget(t *testing.T) target {
	if kubeconfig := os.Getenv(kubeconfigVariable); kubeconfig != "" {
		return givenTarget(t, kubeconfig)
	}
	return localTarget(t)
}

func givenTarget(t *testing.T, kubeconfig string) target {
	text, err := os.ReadFile(kubeconfig)
	clustertest.Must(t, err)
	config, err := clientcmd.RESTConfigFromKubeConfig(text)
	clustertest.Must(t, err)
	core, err := corev1client.NewForConfig(config)
	clustertest.Must(t, err)
	kubectl := clustertest.Tool(t, "kubectl")
	return target{
		kubeconfig: kubeconfig, config: config,
		get: func(ctx context.Context, path string) ([]byte, error) {
			return core.Services(namespace).ProxyGet("http", operatorName, "http", path, nil).DoRaw(ctx)
		},
		log: func(ctx context.Context) ([]byte, error) {
			return exec.CommandContext(ctx, kubectl, "--kubeconfig="+kubeconfig, "--namespace="+namespace, "logs", "deployment/"+operatorName).Output()
		},
	}
}

func localTarget(t *testing.T) target {
	helm := clustertest.Tool(t, "helm")
	env := clustertest.Start(t, clustertest.Options{CRDs: standInCRDs, Controllers: localcluster.WorkloadControllers()})
	env.RunStandIns(t, standin.Kubelet)
	install := exec.Command(helm, "install", operatorName, "../../helm/release-operator", "--namespace="+namespace, "--create-namespace", "--values=values.yaml")
	install.Env = env.Admin().Environ()
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("helm install: %v\n%s", err, output)
	}

	address, err := localcluster.FreeAddress()
	clustertest.Must(t, err)
	url, logPath := "http://"+address.String(), filepath.Join(t.TempDir(), "operator.log")
	cmd := containerCommand(t, env)
	// The environment wins over the config file, which would listen on every interface.
	cmd.Env = append(cmd.Env, "SERVER_LISTEN_ADDRESS="+url)
	operator, err := process.Start(cmd, logPath)
	clustertest.Must(t, err)
	t.Cleanup(func() {
		operator.Stop(10 * time.Second)
		if t.Failed() {
			t.Log(operator.LogTail())
		}
	})
	return target{
		kubeconfig: env.Admin().Kubeconfig, config: env.Config(),
		get: func(ctx context.Context, path string) ([]byte, error) { return fetch(ctx, url+path) },
		log: func(context.Context) ([]byte, error) { return os.ReadFile(logPath) },
	}
}

// containerCommand does the kubelet's part: the Deployment's arguments, its ConfigMap as files, and its ServiceAccount.
func containerCommand(t *testing.T, env *clustertest.Env) *exec.Cmd {
	var deployment appsv1.Deployment
	clustertest.Must(t, env.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: operatorName}, &deployment))
	pod := deployment.Spec.Template.Spec
	container, mount := pod.Containers[0], t.TempDir()

	var config corev1.ConfigMap
	clustertest.Must(t, env.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: pod.Volumes[0].ConfigMap.Name}, &config))
	for name, text := range config.Data {
		clustertest.Must(t, os.WriteFile(filepath.Join(mount, name), []byte(text), 0o600))
	}
	account, err := env.ServiceAccount(t.Context(), namespace, pod.ServiceAccountName)
	clustertest.Must(t, err)

	cmd := exec.Command(clustertest.Binary(t))
	cmd.Env = account.Environ()
	for _, arg := range container.Args {
		cmd.Args = append(cmd.Args, strings.ReplaceAll(arg, container.VolumeMounts[0].MountPath, mount))
	}
	return cmd
}

func fetch(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}
