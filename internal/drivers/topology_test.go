package drivers

import (
	"encoding/json"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/clusterstatus"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
)

// onlyV1Beta1 returns Cluster API's CRD in a group of its own, and without the versions after v1beta1.
func onlyV1Beta1(t *testing.T, definition []byte) []byte {
	crd := parse[apiextensionsv1.CustomResourceDefinition](t, "%s", strings.TrimPrefix(string(definition), "---"))
	crd.Name, crd.Spec.Group, crd.Spec.Versions = "clusters.example.com", "example.com", crd.Spec.Versions[:1]
	crd.Spec.Versions[0].Storage, crd.Spec.Names.ShortNames = true, nil
	encoded, err := json.Marshal(crd)
	clustertest.Must(t, err)
	return encoded
}

func expectCluster(t *testing.T, cluster *unstructured.Unstructured, label, topology string) {
	t.Helper()
	got, _ := json.Marshal(cluster.Object["spec"])
	if want := parse[json.RawMessage](t, "topology: {%s}", topology); string(got) != string(*want) || cluster.GetLabels()[fleet.LabelRelease] != label {
		t.Fatalf("it has %v and %s, want %s and %s", cluster.GetLabels(), got, label, *want)
	}
}

func TestTheTopologyDriver(t *testing.T) {
	definitions := clustertest.RealCRDs(t, "cluster-capi-v1.14")
	env := clustertest.Start(t, clustertest.Options{CRDs: append(definitions, onlyV1Beta1(t, definitions[0]))})
	user, err := env.User("operator", localcluster.GroupAdmins)
	clustertest.Must(t, err)
	connection, err := watch.NewClient(user.Config())
	clustertest.Must(t, err)
	drivers := New(connection, inventory.Settings{Sources: []inventory.Source{{Group: "example.com", Kind: "Cluster", Resource: "clusters"}}})

	for api, class := range map[string]struct{ old, shared, own string }{
		"cluster.x-k8s.io/v1beta2": {"classRef: {name: old}", "classRef: {name: new, namespace: shared}", "classRef: {name: new}"},
		"example.com/v1beta1":      {"class: old", "class: new, classNamespace: shared", "class: new"},
	} {
		t.Run(api, func(t *testing.T) {
			const workers = "controlPlane: {replicas: 3}"
			namespace, requests := env.Namespace(t), env.RecordRequests(t, user)
			cluster := parse[unstructured.Unstructured](t, `{apiVersion: %s, kind: Cluster, metadata: {namespace: %s, name: prod, labels: {%s: 1.0.0}},
				spec: {topology: {%s, version: v1.31.0, %s, variables: [{name: own, value: {a: [1]}}, {name: gone, value: 1}, {name: image, value: one}]}}}`,
				api, namespace, fleet.LabelRelease, class.old, workers)
			clustertest.Must(t, env.Client.Create(t.Context(), cluster))
			has := func(label, topology string) {
				t.Helper()
				clustertest.Must(t, env.Client.Get(t.Context(), client.ObjectKeyFromObject(cluster), cluster))
				expectCluster(t, cluster, label, workers+", "+topology)
			}
			change := move.Change{
				Cluster: fleet.Ref{Source: "Cluster." + cluster.GroupVersionKind().Group, Kind: "Cluster", Namespace: namespace, Name: "prod"},
				Driver:  move.Topology, Label: "2.0.0", Kubernetes: "1.32.0", Topology: clusterstatus.TopologyChange{
					Class: types.NamespacedName{Namespace: "shared", Name: "new"}, Remove: []string{"gone"},
					Set: []clusterstatus.Variable{{Name: "added", Value: []byte("true")}, {Name: "image", Value: []byte(`"two"`)}},
				},
			}
			// write makes the change if the cluster lacks its topology, and reports whether it did.
			write := func() bool {
				found, err := drivers.readCluster(t.Context(), change)
				if clustertest.Must(t, err); found.LacksTopology {
					clustertest.Must(t, drivers.write(t.Context(), found, "marker", false))
				}
				return found.LacksTopology
			}

			clustertest.Must(t, drivers.DryRun(t.Context(), change))
			has("1.0.0", class.old+", version: v1.31.0, variables: [{name: own, value: {a: [1]}}, {name: gone, value: 1}, {name: image, value: one}]")
			invalid := change
			invalid.Topology.Class.Namespace = "Not A Namespace"
			if err := drivers.DryRun(t.Context(), invalid); err == nil || !strings.Contains(err.Error(), "amespace: Invalid value") {
				t.Errorf("the dry run of a wrong class gives %v", err)
			}

			if !write() || write() {
				t.Error("it is not written exactly once")
			}
			has("2.0.0", class.shared+", version: v1.32.0, variables: [{name: own, value: {a: [1]}}, {name: image, value: two}, {name: added, value: true}]")
			if sent := requests().Writes(); len(sent) != 3 || cluster.GetGeneration() != 2 || cluster.GetAnnotations()[v1alpha1.AnnotationMovedBy] != "marker" {
				t.Errorf("want two dry runs and one patch with the marker, got %s and %v", sent, cluster)
			}

			change.Topology = clusterstatus.TopologyChange{
				Class: types.NamespacedName{Namespace: namespace, Name: "new"}, Remove: []string{"added", "image", "own"},
			}
			write()
			has("2.0.0", class.own+", version: v1.32.0")
		})
	}
}
