package jobs

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/batch"
	"github.com/release-operator/release-operator/internal/plan/message"
)

const (
	waiting, running  = v1alpha1.PhaseWaiting, v1alpha1.PhaseRunning
	succeeded, failed = v1alpha1.PhaseSucceeded, v1alpha1.PhaseFailed
)

// decode decodes the fields of a YAML flow mapping.
func decode[T any](t *testing.T, decoder func([]byte) (T, error), fields string) T {
	t.Helper()
	raw, err := yaml.YAMLToJSON([]byte("{" + fields + "}"))
	clustertest.Must(t, err)
	object, err := decoder(raw)
	clustertest.Must(t, err)
	return object
}

func TestJobFacts(t *testing.T) {
	const (
		held = `metadata: {annotations: {` + v1alpha1.AnnotationHeld + `: "true"}}, spec: {suspend: true}`
		noon = `"2030-01-31T12:00:00Z"`
	)
	at := time.Date(2030, 1, 31, 12, 0, 0, 0, time.UTC)
	for why, c := range map[string]struct {
		job  string
		want batch.RunJob
	}{
		"a Job that we suspended waits":      {held, batch.RunJob{Phase: waiting}},
		"one that others suspended does not": {`spec: {suspend: true}`, batch.RunJob{Phase: running}},
		"nor does one that has started": {
			held + `, status: {startTime: ` + noon + `}`, batch.RunJob{Phase: running, Began: at},
		},
		"a started Job without a pod wants one": {
			`status: {startTime: ` + noon + `}`, batch.RunJob{Phase: running, Began: at, WantsPod: true},
		},
		"one with a pod does not": {
			`status: {startTime: ` + noon + `, active: 1}`, batch.RunJob{Phase: running, Began: at},
		},
		"nor one whose deadline has deleted its pod": {
			`status: {startTime: ` + noon + `, conditions: [{type: FailureTarget, status: "True"}]}`,
			batch.RunJob{Phase: running, Began: at},
		},
		"a false condition is ignored": {
			`status: {conditions: [{type: Failed, status: "False"}]}`, batch.RunJob{Phase: running},
		},
		"a Job whose pods are still ending runs": {
			`status: {conditions: [{type: FailureTarget, status: "True"}]}`, batch.RunJob{Phase: running},
		},
		"a complete Job": {
			`status: {conditions: [{type: Complete, status: "True", lastTransitionTime: ` + noon + `}]}`,
			batch.RunJob{Phase: succeeded, Ended: at},
		},
		"a failed Job says why": {
			`status: {conditions: [{type: Failed, status: "True", reason: DeadlineExceeded, message: late}]}`,
			batch.RunJob{Phase: failed, Failure: message.Problem{Reason: "DeadlineExceeded", Message: "late"}},
		},
		"only the controller is the owner": {
			`metadata: {uid: j, deletionTimestamp: ` + noon + `, ownerReferences: [{uid: a}, {uid: b, controller: true}]}`,
			batch.RunJob{UID: "j", Owner: "b", Phase: running, Leaving: true},
		},
		"a deadline and ports": {
			`spec: {activeDeadlineSeconds: 1, template: {spec: {containers: [{name: job, ports: [{}]}]}}}`,
			batch.RunJob{Phase: running, HasDeadline: true, HasPorts: true},
		},
		"a sidecar's ports are not the run's": {
			`spec: {template: {spec: {containers: [{name: proxy, ports: [{}]}]}}}`, batch.RunJob{Phase: running},
		},
	} {
		if diff := cmp.Diff(&c.want, jobFacts(decode(t, apply.Decode[jobBody], c.job))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", why, diff)
		}
	}
}

func TestPodFacts(t *testing.T) {
	state := func(fields string) string { return `containerStatuses: [{name: job, state: {` + fields + `}}]` }
	killed := state(`terminated: {exitCode: 137, reason: OOMKilled, message: secret}`)
	for why, c := range map[string]struct {
		status          string
		phase           v1alpha1.Phase
		reason, message string
		exitCode        int32
	}{
		"an unschedulable pod says why": {
			`conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: full}]`,
			waiting, "Unschedulable", "full", 0,
		},
		"an ordinary start is no problem": {state(`waiting: {reason: ContainerCreating}`), waiting, "", "", 0},
		"a failed pull is one": {
			state(`waiting: {reason: ErrImagePull, message: denied}`), waiting, "ErrImagePull", "denied", 0,
		},
		"a running container":          {state(`running: {}`), running, "", "", 0},
		"a sidecar is ignored":         {`containerStatuses: [{name: proxy, state: {running: {}}}]`, waiting, "", "", 0},
		"the pod outlives its process": {killed, running, "OOMKilled", "", 137},
		"even a successful one":        {state(`terminated: {reason: Completed}`), running, "Completed", "", 0},
		"a pod that succeeded":         {`phase: Succeeded`, succeeded, "", "", 0},
		"the job's message is dropped": {`phase: Failed, ` + killed, failed, "OOMKilled", "", 137},
		"the pod's own reason wins":    {`phase: Failed, reason: Evicted, ` + killed, failed, "Evicted", "", 137},
	} {
		cause := message.Problem{Reason: c.reason, Message: c.message}
		want := batch.RunPod{Phase: c.phase, Cause: cause, ExitCode: c.exitCode}
		if diff := cmp.Diff(want, decode(t, decodePod, `status: {`+c.status+`}`).facts); diff != "" {
			t.Errorf("%s (-want +got):\n%s", why, diff)
		}
	}
}

// runMeta returns the metadata of an object of the batch "probe".
func runMeta(name, index string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name:        name,
		Labels:      map[string]string{v1alpha1.LabelBatchID: "id", v1alpha1.LabelRunIndex: index},
		Annotations: map[string]string{v1alpha1.AnnotationBatch: "probe", v1alpha1.AnnotationRunObject: "run"},
	}
}

func TestWhichRunAnObjectBelongsTo(t *testing.T) {
	for why, c := range map[string]struct {
		meta metav1.ObjectMeta
		want runKey
	}{
		"a run's own object":                {runMeta("run", "2"), runKey{"probe", "id", 2}},
		"a copy under another name":         {runMeta("copy", "2"), runKey{}},
		"an index that is no number":        {runMeta("run", "two"), runKey{}},
		"a negative index":                  {runMeta("run", "-1"), runKey{}},
		"an index beyond the limit of runs": {runMeta("run", "1000"), runKey{}},
	} {
		if got := keyOf(&c.meta, c.meta.Name); got != c.want {
			t.Errorf("%s: got %+v, want %+v", why, got, c.want)
		}
	}
}
