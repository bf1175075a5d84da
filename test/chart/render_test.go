// Package chart tests the Helm chart: what it renders, and what the API server makes of that.
package chart

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

const chartDir = "../../helm/release-operator"

type rendered []unstructured.Unstructured

// tryRender runs helm template, which needs no cluster.
func tryRender(t *testing.T, values string, args ...string) (rendered, error) {
	cmd := exec.Command(clustertest.Tool(t, "helm"), append([]string{"template", "any-name", chartDir, "--namespace=operators", "--values=-"}, args...)...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(values), &stderr
	cmd.Env = append(os.Environ(), "KUBECONFIG="+filepath.Join(t.TempDir(), "none"))
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, &stderr)
	}
	var objects rendered
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(output)); ; {
		var object unstructured.Unstructured
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
}

func render(t *testing.T, values string, args ...string) rendered {
	t.Helper()
	objects, err := tryRender(t, values, args...)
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
