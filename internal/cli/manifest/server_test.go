package manifest_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

// The reader must refuse what `kubectl apply` would, and otherwise give what the API server would store.
func TestAgreesWithTheAPIServer(t *testing.T) {
	env := clustertest.Start(t, clustertest.Options{CRDs: [][]byte{crds.All()}})
	job := func(fields string) string { return clean + "  jobs:\n  - {name: a, image: b, " + fields + "}\n" }
	for text, valid := range map[string]bool{
		clean: true,
		clean + "    values: {on: off, size: 1.10, mode: 0755, day: 2030-01-01, none: null, big: 1e3, list: [1, a]}\n": true,
		clean + "    values: [1]\n":                                                     false,
		clean + "    catalog: null\n":                                                   true,
		clean + "  - {name: api, version: 2.0.0}\n":                                     false,
		clean + "  - {name: api, version: 2.0.1}\n":                                     true,
		clean + "  endOfLifeDate: 2031-01-01T10:00:00+02:00\n":                          true,
		clean + "  endOfLifeDate: 2031-01-01\n":                                         false,
		clean + "  endOfLifeDate: 2031-01-01 10:00:00\n":                                false,
		clean + "  extra: 1\n":                                                          false,
		edited("true", `"true"`):                                                        false,
		edited("1.2.3", "v1.2.3"):                                                       false,
		edited("  - name: dns\n    version: 1.2.3\n", ""):                               false,
		edited("metadata:\n", "metadata:\n  labels: {a: 'b c'}\n"):                      false,
		job("timeout: 1h30m, backoffLimit: 0, gate: PreDeploy"):                         true,
		job("timeout: 0s"):                                                              false,
		job("timeout: 1d"):                                                              false,
		job("backoffLimit: -1"):                                                         false,
		job("gate: Later"):                                                              false,
		job("args: []") + "  - {name: a, image: c}\n":                                   false,
		job("resources: {limits: {cpu: 1, memory: 1Gi}}"):                               true,
		job("resources: {limits: {cpu: 0.5}}"):                                          false,
		job("ports: [{name: a, port: 1}, {name: b, port: 1}]"):                          false,
		job("ports: [{name: a, port: 1}, {name: b, port: 1, protocol: UDP}]"):           true,
		job("env: [{name: A, valueFrom: {}}]"):                                          false,
		job("env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]"):           true,
		job("env: [{name: A, value: a, valueFrom: {secretKeyRef: {name: s, key: k}}}]"): false,
	} {
		var object unstructured.Unstructured
		clustertest.Must(t, yaml.Unmarshal([]byte(text), &object))
		refusal := env.Client.Create(t.Context(), &object, client.DryRunAll, client.FieldValidation("Strict"))
		files := readText(t, text)
		if (refusal == nil) != valid || (files.Err() == nil) != valid {
			t.Errorf("want valid=%t; the server says %v, and the reader %v, of:\n%s", valid, refusal, files.Err(), text)
			continue
		}
		if valid {
			var stored v1alpha1.Release
			encoded, err := object.MarshalJSON()
			clustertest.Must(t, err)
			clustertest.Must(t, json.Unmarshal(encoded, &stored))
			if diff := cmp.Diff(stored.Spec, files.Releases[0].Spec); diff != "" {
				t.Errorf("stored and read differ for:\n%s\n%s", text, diff)
			}
		}
	}
}
