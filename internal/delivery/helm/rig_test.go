package helm_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	release "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/delivery/contract"
	"github.com/release-operator/release-operator/internal/delivery/helm"
	"github.com/release-operator/release-operator/internal/delivery/helm/charttest"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/plan/component"
)

const (
	name        = contract.Name
	helmRelease = "web-1-0-0"
	// quiet is how long a test watches for something that must not happen.
	quiet = 400 * time.Millisecond
)

var (
	shared = clustertest.Shared(clustertest.Options{
		CRDs: [][]byte{standin.AppCRD, standin.HelmReleaseCRD}, Controllers: localcluster.WorkloadControllers(),
	})
	web = desiredOf("web", "1.0.0")
)

func TestMain(m *testing.M) { shared.Main(m) }

func desiredOf(chartName, version string) component.Desired {
	return component.Desired{Name: component.ObjectName(chartName, version),
		Spec: component.Spec{Catalog: "stable", Chart: chartName, Version: version}}
}

// at returns the same component with another version of its chart.
func at(desired component.Desired, version string) component.Desired {
	desired.Spec.Version = version
	return desired
}

func configFor(stable string) backends.Config {
	config := backends.Config{Backend: backends.Helm, Helm: helm.DefaultSettings()}
	config.Helm.Catalogs = map[string]string{"stable": stable}
	return config
}

// rig is a running back end whose catalog is a folder.
type rig struct {
	*contract.Rig
	t *testing.T
}

// start starts a back end for a parallel test that needs no pod to run.
func start(t *testing.T, charts ...*chart.Chart) rig {
	t.Parallel()
	return startWith(t, configFor(folder(t, charts...)))
}

// startWithKubelet starts a back end for a test whose pods must run. Such tests run one at a time.
func startWithKubelet(t *testing.T, charts ...*chart.Chart) rig {
	shared.Get(t).RunStandIns(t, standin.Kubelet)
	return startWith(t, configFor(folder(t, charts...)))
}

func startWith(t *testing.T, config backends.Config) rig {
	return rig{contract.Start(t, shared.Get(t), config), t}
}

func folder(t *testing.T, charts ...*chart.Chart) string {
	dir := t.TempDir()
	charttest.Save(t, dir, charts...)
	return dir
}

// configMap returns the template of a ConfigMap whose data is a YAML flow map.
func configMap(objectName, data string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\ndata: %s\n---\n", objectName, data)
}

// plain returns a chart with one ConfigMap, named settings, and any further templates.
func plain(version string, more ...string) *chart.Chart {
	settings := configMap("settings", `{version: "{{ .Chart.Version }}", colour: "{{ .Values.colour | default "red" }}"}`)
	return charttest.Of("web", version, charttest.Files{"templates/all.yaml": settings + strings.Join(more, "\n---\n")})
}

func (r rig) configMap(objectName string) *unstructured.Unstructured {
	return r.Stub("v1", "ConfigMap", objectName)
}

func (r rig) exists(object *unstructured.Unstructured) bool {
	return r.Object(object.GetAPIVersion(), object.GetKind(), object.GetName()) != nil
}

func (r rig) delete(object *unstructured.Unstructured) {
	r.t.Helper()
	clustertest.Must(r.t, r.Client.Delete(r.t.Context(), object))
}

func (r rig) pause(object *unstructured.Unstructured, paused bool) {
	r.Edit(object, fmt.Sprintf(`{"metadata":{"annotations":{%q:"%t"}}}`, v1alpha1.AnnotationPaused, paused))
}

// storage returns Helm's own storage for the namespace.
func (r rig) storage() *storage.Storage {
	core, err := typedcorev1.NewForConfig(r.Env.Config())
	clustertest.Must(r.t, err)
	return storage.Init(driver.NewSecrets(core.Secrets(r.Config.Namespace)))
}

// revisions returns the revisions of helmRelease, the oldest first.
func (r rig) revisions() []*release.Release {
	stored, _ := r.storage().History(helmRelease) // Helm returns an error if there are none.
	var revisions []*release.Release
	for _, revision := range stored {
		revisions = append(revisions, revision.(*release.Release))
	}
	releaseutil.SortByRevision(revisions)
	return revisions
}

// expectHistory waits for revisions with just those statuses.
func (r rig) expectHistory(want ...string) {
	r.t.Helper()
	clustertest.Eventually(r.t, func() error {
		var statuses []string
		for _, revision := range r.revisions() {
			statuses = append(statuses, revision.Info.Status.String())
		}
		if !slices.Equal(statuses, want) {
			return fmt.Errorf("the history is %v, want %v", statuses, want)
		}
		return nil
	})
}

func (r rig) awaitFailure(object, reason, text string) component.Observed {
	r.t.Helper()
	return r.Await(object, "failed with "+reason+": "+text, func(o component.Observed) bool {
		return o.State == v1alpha1.ComponentFailed && o.Reason == reason && strings.Contains(o.Message, text)
	})
}

func (r rig) awaitEvents(want ...string) {
	r.t.Helper()
	clustertest.Eventually(r.t, func() error {
		if events := r.Events(); !slices.Equal(events, want) {
			return fmt.Errorf("the events are %v, want %v", events, want)
		}
		return nil
	})
}

// remove starts an uninstall, and does not wait for it.
func (r rig) remove(object string) {
	r.t.Helper()
	r.removeWith(object, contract.Unneeded)
}

func (r rig) removeWith(object string, recheck delivery.Recheck) {
	r.t.Helper()
	r.Forget(object)
	clustertest.Eventually(r.t, func() error { // A job that fails may still change the state ConfigMap.
		return r.Backend.Remove(r.t.Context(), r.Await(object, "stored", func(o component.Observed) bool {
			return o.Object.UID != ""
		}), recheck)
	})
}

func (r rig) awaitGone(object string) {
	r.t.Helper()
	clustertest.Eventually(r.t, func() error {
		if observed, found := r.Observed(object); found {
			return fmt.Errorf("still there: %+v", observed)
		}
		return nil
	})
}

// stays fails the test unless that holds for a while.
func (r rig) stays(description string, holds func() bool) {
	r.t.Helper()
	clustertest.Consistently(r.t, quiet, func() error {
		if !holds() {
			return fmt.Errorf("no longer true: %s", description)
		}
		return nil
	})
}

func (r rig) data(objectName, key string) string {
	if object := r.Object("v1", "ConfigMap", objectName); object != nil {
		value, _, _ := unstructured.NestedString(object.Object, "data", key)
		return value
	}
	return ""
}

// helm runs the real command, with none of the machine's configuration.
func (r rig) helm(args ...string) string {
	r.t.Helper()
	command := exec.CommandContext(r.t.Context(), clustertest.Tool(r.t, "helm"), args...)
	command.Env = []string{"HOME=" + r.t.TempDir(), "KUBECONFIG=" + r.Admin().Kubeconfig,
		"HELM_NAMESPACE=" + r.Config.Namespace}
	output, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("helm %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// archive returns the path of a version of the chart web in the rig's catalog.
func (r rig) archive(version string) string {
	return filepath.Join(r.Config.Helm.Catalogs["stable"], "web-"+version+".tgz")
}
