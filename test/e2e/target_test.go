// Package e2e tests an installation of the chart from the outside.
//
// With RELEASE_OPERATOR_E2E_KUBECONFIG it runs against that cluster, where the
// chart must be installed in namespace giantswarm with values.yaml from this
// folder. Otherwise it installs the chart on a local control plane, and starts
// the pod's container itself: from the OCI archive that
// RELEASE_OPERATOR_E2E_IMAGE names, or else as a plain process.
package e2e

import (
	"context"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/kube"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/process"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const (
	kubeconfigVariable = "RELEASE_OPERATOR_E2E_KUBECONFIG"
	imageVariable      = "RELEASE_OPERATOR_E2E_IMAGE"
	namespace          = "giantswarm"
	operatorName       = "release-operator"
)

// target is a cluster on which the chart is installed.
type target struct {
	config *rest.Config
	// get requests a path from the operator's HTTP server, and log returns the operator's log.
	get func(ctx context.Context, path string) ([]byte, error)
	log func(ctx context.Context) ([]byte, error)
	// exited returns an error once the operator has ended for good.
	exited func() error
	// sandbox is the bubblewrap process in which the image runs, if there is one.
	sandbox *process.Process
}

func findTarget(t *testing.T) target {
	if kubeconfig := os.Getenv(kubeconfigVariable); kubeconfig != "" {
		return givenTarget(t, kubeconfig)
	}
	values, err := common.ReadValuesFile("values.yaml")
	clustertest.Must(t, err)
	return localTarget(t, startLocal(t), values)
}

func givenTarget(t *testing.T, kubeconfig string) target {
	text, err := os.ReadFile(kubeconfig)
	clustertest.Must(t, err)
	config, err := clientcmd.RESTConfigFromKubeConfig(text)
	clustertest.Must(t, err)
	core, err := corev1client.NewForConfig(config)
	clustertest.Must(t, err)
	return target{
		config: config,
		exited: func() error { return nil }, // The kubelet restarts it.
		get: func(ctx context.Context, path string) ([]byte, error) {
			return core.Services(namespace).ProxyGet("http", operatorName, "http", path, nil).DoRaw(ctx)
		},
		log: func(ctx context.Context) ([]byte, error) {
			pods, err := core.Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: "app=" + operatorName})
			if err != nil {
				return nil, err
			}
			var logs []byte
			for _, pod := range pods.Items {
				log, err := core.Pods(namespace).GetLogs(pod.Name, &corev1.PodLogOptions{}).DoRaw(ctx)
				if err != nil {
					return nil, err
				}
				logs = append(logs, log...)
			}
			return logs, nil
		},
	}
}

func startLocal(t *testing.T) *clustertest.Env {
	controllers := append(localcluster.WorkloadControllers(),
		"clusterrole-aggregation-controller",       // Without it, the admin role has no rules.
		"root-ca-certificate-publisher-controller") // Pods mount the API server's authority from its ConfigMap.
	env := clustertest.Start(t, clustertest.Options{CRDs: standInCRDs, Controllers: controllers})
	env.RunStandIns(t, standin.Kubelet)
	return env
}

func localTarget(t *testing.T, env *clustertest.Env, values common.Values) target {
	address, err := localcluster.FreeAddress()
	clustertest.Must(t, err)
	url, logPath := "http://"+address.String(), filepath.Join(t.TempDir(), "operator.log")
	// The container shares this machine's network, where it must not listen on every interface.
	maps.Copy(values, parseValues(t, "extraEnv: [{name: SERVER_LISTEN_ADDRESS, value: '"+url+"'}]"))
	installChart(t, env, values)

	pod, archive := awaitPod(t, env), os.Getenv(imageVariable)
	var cmd *exec.Cmd
	if archive != "" {
		cmd = pod.sandboxed(unpack(t, archive))
	} else {
		cmd = pod.plain()
	}
	operator, err := process.Start(cmd, logPath)
	clustertest.Must(t, err)
	t.Cleanup(func() {
		operator.Stop(10 * time.Second)
		if t.Failed() {
			t.Log(operator.LogTail())
		}
	})
	local := target{
		config: env.Config(),
		get:    func(ctx context.Context, path string) ([]byte, error) { return fetch(ctx, url+path) },
		log:    func(context.Context) ([]byte, error) { return os.ReadFile(logPath) },
		exited: operator.Exited,
	}
	if archive != "" {
		local.sandbox = operator
	}
	return local
}

// installChart does what `helm install --create-namespace` does.
func installChart(t *testing.T, env *clustertest.Env, values common.Values) {
	config, chart := helmFor(t, env)
	install := action.NewInstall(config)
	install.ReleaseName, install.Namespace, install.CreateNamespace = operatorName, namespace, true
	install.WaitStrategy, install.Timeout = kube.HookOnlyStrategy, clustertest.Deadline
	_, err := install.RunWithContext(t.Context(), chart, values)
	clustertest.Must(t, err)
}

// upgradeChart does what `helm upgrade` does. The operator goes on with the settings that it started with.
func upgradeChart(t *testing.T, env *clustertest.Env, values common.Values) {
	config, chart := helmFor(t, env)
	upgrade := action.NewUpgrade(config)
	upgrade.Namespace, upgrade.WaitStrategy, upgrade.Timeout = namespace, kube.HookOnlyStrategy, clustertest.Deadline
	_, err := upgrade.RunWithContext(t.Context(), operatorName, chart, values)
	clustertest.Must(t, err)
}

func helmFor(t *testing.T, env *clustertest.Env) (*action.Configuration, *chartv2.Chart) {
	chart, err := loader.Load("../../helm/release-operator")
	clustertest.Must(t, err)
	flags := genericclioptions.NewConfigFlags(false)
	flags.KubeConfig, flags.Namespace, flags.CacheDir = new(env.Admin().Kubeconfig), new(namespace), new(t.TempDir())
	config := action.NewConfiguration()
	clustertest.Must(t, config.Init(flags, namespace, "secret"))
	return config, chart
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
