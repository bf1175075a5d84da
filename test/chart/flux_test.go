package chart

import (
	"testing"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

// Flux waits with kstatus, which takes an object without a status for ready.
func TestFluxWaitsForWhatTheOperatorHasNotSeen(t *testing.T) {
	env := clustertest.Start(t, clustertest.Options{CRDs: [][]byte{crds.All()}})
	for _, example := range []string{"releases/v1.0.0.yaml", "upgrade-check.yaml", "rollout.yaml"} {
		var object unstructured.Unstructured
		clustertest.Must(t, yaml.Unmarshal([]byte(read(t, "../../examples/"+example)), &object))
		clustertest.Must(t, env.Client.Create(t.Context(), &object))
		if result, err := status.Compute(&object); err != nil || result.Status != status.InProgressStatus {
			t.Errorf("a new %s: got %+v and %v, want it in progress", object.GetKind(), result, err)
		}
	}
}
