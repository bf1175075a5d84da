package e2e

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
)

// pod does the kubelet's work for the operator's Pod, as the Deployment and admission have made it. It fails the test
// on a kind of volume or variable that it does not know, rather than run the container without it.
type pod struct {
	corev1.Pod
	container corev1.Container
	account   localcluster.Identity
	env       *clustertest.Env
	t         *testing.T
}

func awaitPod(t *testing.T, env *clustertest.Env) pod {
	var pods corev1.PodList
	clustertest.Eventually(t, func() error {
		err := env.Client.List(t.Context(), &pods, client.InNamespace(namespace), client.MatchingLabels{"app": operatorName})
		if err == nil && len(pods.Items) != 1 {
			return fmt.Errorf("the operator has %d pods", len(pods.Items))
		}
		return err
	})
	found := pods.Items[0]
	account, err := env.ServiceAccount(t.Context(), namespace, found.Spec.ServiceAccountName)
	clustertest.Must(t, err)
	return pod{found, found.Spec.Containers[0], account, env, t}
}

// plain returns a command that runs this checkout's binary in place of the image. A process cannot have the mounts at
// their paths, so its arguments are rewritten, and it gets the ServiceAccount as a kubeconfig.
func (p pod) plain() *exec.Cmd {
	cmd := exec.Command(clustertest.Binary(p.t), p.container.Args...)
	cmd.Env = append(p.account.Environ(), p.variables()...)
	for _, mount := range p.container.VolumeMounts {
		dir := p.volume(mount.Name)
		for i, arg := range cmd.Args {
			cmd.Args[i] = strings.ReplaceAll(arg, mount.MountPath, dir)
		}
	}
	return cmd
}

// serviceVariables tell every container where the API server is.
func (p pod) serviceVariables() []string {
	server, err := url.Parse(p.account.Config().Host)
	clustertest.Must(p.t, err)
	return []string{"KUBERNETES_SERVICE_HOST=" + server.Hostname(), "KUBERNETES_SERVICE_PORT=" + server.Port()}
}

func (p pod) variables() []string {
	var variables []string
	for _, variable := range p.container.Env {
		if from := variable.ValueFrom; from != nil {
			if from.ResourceFieldRef == nil || from.ResourceFieldRef.Resource != "limits.memory" {
				p.t.Fatalf("the suite cannot work out the variable %s", variable.Name)
			}
			variable.Value = fmt.Sprint(p.container.Resources.Limits.Memory().Value() / from.ResourceFieldRef.Divisor.Value())
		}
		variables = append(variables, variable.Name+"="+variable.Value)
	}
	return variables
}

// volume writes a volume's files to a new folder, and returns that.
func (p pod) volume(name string) string {
	dir := p.t.TempDir()
	for _, volume := range p.Spec.Volumes {
		if volume.Name == name {
			for path, text := range p.filesOf(volume) {
				clustertest.Must(p.t, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600))
			}
		}
	}
	return dir
}

func (p pod) filesOf(volume corev1.Volume) map[string]string {
	if volume.ConfigMap != nil {
		return p.configMap(volume.ConfigMap.Name)
	}
	if volume.Projected == nil {
		p.t.Fatalf("the suite cannot fill the volume %s", volume.Name)
	}
	files := map[string]string{}
	for _, source := range volume.Projected.Sources {
		switch {
		case source.ServiceAccountToken != nil:
			files[source.ServiceAccountToken.Path] = p.account.Config().BearerToken
		case source.ConfigMap != nil:
			maps.Copy(files, p.configMap(source.ConfigMap.Name))
		case source.DownwardAPI != nil && source.DownwardAPI.Items[0].FieldRef.FieldPath == "metadata.namespace":
			files[source.DownwardAPI.Items[0].Path] = p.Namespace
		default:
			p.t.Fatalf("the suite cannot project %v", source)
		}
	}
	return files
}

func (p pod) configMap(name string) map[string]string {
	var found corev1.ConfigMap
	clustertest.Eventually(p.t, func() error { return p.env.Client.Get(p.t.Context(), key(name), &found) })
	return found.Data
}
