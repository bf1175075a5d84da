package jobs

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

func parse(t *testing.T, kind, spec string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	text := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {generateName: schema-}, spec: %s}",
		v1alpha1.GroupVersion, kind, spec)
	clustertest.Must(t, yaml.Unmarshal([]byte(text), object))
	return object
}

// expectRefusal checks that the error has the words, or that there is none if they are "".
func expectRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if words == "" && err != nil || words != "" && (err == nil || !strings.Contains(err.Error(), words)) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func namedRuns(count int) string {
	runs := make([]string, count)
	for i := range runs {
		runs[i] = fmt.Sprintf("{name: run-%d, args: [a], env: [{name: A, value: b}]}", i)
	}
	return "[" + strings.Join(runs, ",") + "]"
}

func TestTheCRDRefusesBadJobsAndWhatItAcceptsCanBeRead(t *testing.T) {
	env := shared.Get(t)
	for fields, refusal := range map[string]string{
		`timeout: 1h30m, backoffLimit: 2, runAsUser: 1000`:                   "",
		`resources: {limits: {memory: 8589934592, cpu: 100m}}`:               "",
		`ports: [{name: dns, port: 53}, {name: u, port: 53, protocol: UDP}]`: "",
		`env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]`:     "",
		`timeout: 1d`:              "such as 90s",
		`timeout: 0s`:              "at least a second",
		`timeout: 9999999999999h`:  "such as 90s",
		`backoffLimit: 4294967296`: "backoffLimit",
		`runAsUser: 0`:             "runAsUser",
		`resources: {limits: {memory: 1e999999999999}}`:                            "memory",
		`ports: [{name: a, port: 53}, {name: b, port: 53, protocol: TCP}]`:         "listed twice",
		`ports: [{name: "80", port: 80}]`:                                          "ports[0].name",
		`env: [{name: A, value: a, valueFrom: {secretKeyRef: {name: s, key: k}}}]`: "not both",

		`podLabels: {app.kubernetes.io/name: a, sidecar.istio.io/inject: "false"}`:         "",
		`podAnnotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}`:        "",
		`nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]`:       "",
		`tolerations: [{key: a, value: b, effect: NoExecute, tolerationSeconds: 0}]`:       "",
		`podLabels: {release-operator.giantswarm.io/run-index: "1"}`:                       "the operator uses",
		`podLabels: {velero.io/exclude-from-backup: "false"}`:                              "the operator uses",
		`podLabels: {batch.kubernetes.io/job-name: a}`:                                     "the Job controller uses",
		`podLabels: {controller-uid: a}`:                                                   "the Job controller uses",
		`podAnnotations: {release-operator.giantswarm.io/batch: a}`:                        "the operator uses",
		`podAnnotations: {batch.kubernetes.io/job-completion-index: "1"}`:                  "the Job controller uses",
		`podAnnotations: {container.apparmor.security.beta.kubernetes.io/job: unconfined}`: "stays restricted",
		`podAnnotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}`:           "stays restricted",
		`tolerations: [{value: a}]`:                                                        "set a key",
		`tolerations: [{key: a, operator: Exists, value: b}]`:                              "takes no value",
		`tolerations: [{key: a, tolerationSeconds: 1}]`:                                    "needs the effect NoExecute",
	} {
		t.Run(fields, func(t *testing.T) {
			release := parse(t, "Release",
				`{apps: [], components: [{name: a, version: 1.0.0}], date: "2030-01-01T00:00:00Z", state: active,
				jobs: [{name: j, image: i, `+fields+`}]}`)
			err := env.Client.Create(t.Context(), release, client.DryRunAll, client.FieldValidation("Strict"))
			expectRefusal(t, err, refusal)
			if err == nil {
				stored, err := release.MarshalJSON()
				clustertest.Must(t, err)
				clustertest.Must(t, json.Unmarshal(stored, &v1alpha1.Release{}))
			}
		})
	}
}

func TestTheCRDRefusesBadBatches(t *testing.T) {
	env := shared.Get(t)
	for name, test := range map[string]struct{ fields, refusal string }{
		"the largest":    {"runs: " + namedRuns(v1alpha1.MaxRuns), ""},
		"all clusters":   {"forEachCluster: {}", ""},
		"too large":      {"runs: " + namedRuns(v1alpha1.MaxRuns+1), "at most 1000 items"},
		"no runs":        {"parallelism: 1", "either runs or forEachCluster"},
		"both":           {"runs: [{name: a}], forEachCluster: {}", "either runs or forEachCluster"},
		"one name twice": {"runs: [{name: a}, {name: a}]", "Duplicate"},
		"a Secret": {
			"runs: [{name: a, env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]}]", "valueFrom",
		},
		"another image":   {"runs: [{name: a, image: other}]", "image"},
		"an overlong TTL": {"runs: [{name: a}], ttlSecondsAfterFinished: 4294967296", "ttlSecondsAfterFinished"},
	} {
		t.Run(name, func(t *testing.T) {
			batch := parse(t, "ReleaseBatch", "{release: r, job: j, "+test.fields+"}")
			expectRefusal(t, env.Client.Create(t.Context(), batch, client.DryRunAll, client.FieldValidation("Strict")),
				test.refusal)
		})
	}
}

func TestOnlyStopParallelismAndTTLCanBeChanged(t *testing.T) {
	env := shared.Get(t)
	listed := parse(t, "ReleaseBatch", "{release: absent, job: j, runs: "+namedRuns(v1alpha1.MaxRuns)+"}")
	selected := parse(t, "ReleaseBatch", "{release: absent, job: j, forEachCluster: {}}")
	for _, batch := range []client.Object{listed, selected} {
		clustertest.Must(t, env.Client.Create(t.Context(), batch))
		defer func() { clustertest.Must(t, env.Client.Delete(t.Context(), batch)) }()
	}
	for _, test := range []struct {
		batch          *unstructured.Unstructured
		patch, refusal string
	}{
		{listed, `{op: add, path: /spec/runs/999/stop, value: true}, {op: add, path: /spec/parallelism, value: 9}`, ""},
		{selected, `{op: add, path: /spec/stop, value: true},
			{op: add, path: /spec/ttlSecondsAfterFinished, value: 9}`, ""},
		{selected, `{op: add, path: /spec/release, value: other}`, "cannot be changed"},
		{selected, `{op: add, path: /spec/job, value: other}`, "cannot be changed"},
		{selected, `{op: add, path: /spec/forEachCluster/matchLabels, value: {a: b}}`, "cannot be changed"},
		{
			selected, `{op: remove, path: /spec/forEachCluster}, {op: add, path: /spec/runs, value: [{name: a}]}`,
			"cannot be changed",
		},
		{listed, `{op: remove, path: /spec/runs/0/args}`, "only a run's stop"},
		{listed, `{op: add, path: /spec/runs/0/env/0/value, value: other}`, "only a run's stop"},
		{listed, `{op: add, path: /spec/runs/0/name, value: other}`, "added, removed or reordered"},
		{listed, `{op: move, from: /spec/runs/0, path: /spec/runs/1}`, "added, removed or reordered"},
	} {
		t.Run(test.patch, func(t *testing.T) {
			patch, err := yaml.YAMLToJSON([]byte("[" + test.patch + "]"))
			clustertest.Must(t, err)
			err = env.Client.Patch(t.Context(), test.batch.DeepCopy(),
				client.RawPatch(types.JSONPatchType, patch), client.DryRunAll)
			expectRefusal(t, err, test.refusal)
		})
	}
}
