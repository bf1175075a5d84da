// Package chart tests the Helm chart: what it renders, and whether the API server accepts and enforces it.
package chart

import (
	"errors"
	"io"
	"strings"
	"testing"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	release "helm.sh/helm/v4/pkg/release/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

const chartDir = "../../helm/release-operator"

type rendered []unstructured.Unstructured

// option stands for a flag of `helm template`.
type option func(*action.Install)

func inNamespace(namespace string) option {
	return func(install *action.Install) { install.Namespace = namespace }
}

func onKubernetes(t *testing.T, version string) option {
	parsed, err := common.ParseKubeVersion(version)
	clustertest.Must(t, err)
	return func(install *action.Install) { install.KubeVersion = parsed }
}

// tryRender does what `helm template` does, and needs no cluster.
func tryRender(t *testing.T, values string, options ...option) (rendered, error) {
	chart, err := loader.Load(chartDir)
	clustertest.Must(t, err)
	parsed, err := loader.LoadValues(strings.NewReader(values))
	clustertest.Must(t, err)
	install := action.NewInstall(action.NewConfiguration())
	install.ReleaseName, install.Namespace, install.DryRunStrategy = "any-name", "operators", action.DryRunClient
	// Inside a test binary, Helm would assume Kubernetes 1.20.
	onKubernetes(t, "v1.37.0")(install)
	for _, apply := range options {
		apply(install)
	}
	result, err := install.RunWithContext(t.Context(), chart, parsed)
	if err != nil {
		return nil, err
	}
	var objects rendered
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(result.(*release.Release).Manifest)); ; {
		var object unstructured.Unstructured
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
}

func render(t *testing.T, values string, options ...option) rendered {
	t.Helper()
	objects, err := tryRender(t, values, options...)
	clustertest.Must(t, err)
	return objects
}

func all[T any](t *testing.T, objects rendered, kind string) []T {
	t.Helper()
	var found []T
	for _, object := range objects {
		if object.GetKind() == kind {
			var typed T
			clustertest.Must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed))
			found = append(found, typed)
		}
	}
	return found
}

func only[T any](t *testing.T, objects rendered, kind string) T {
	t.Helper()
	found := all[T](t, objects, kind)
	if len(found) != 1 {
		t.Fatalf("got %d of kind %s, want one", len(found), kind)
	}
	return found[0]
}
