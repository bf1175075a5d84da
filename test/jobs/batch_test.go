package jobs

import (
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

func TestRunsKeepToParallelismAndHaveServicesWhileTheyRun(t *testing.T) {
	w := newWorld(t)
	w.startOperator()
	job := probe()
	job.Ports = []v1alpha1.JobPort{{Name: "http", Port: 8080}}
	batch := newBatch("b", 2, never, never, never, "0")
	w.create(newRelease(job), batch)

	var services corev1.ServiceList
	var pods corev1.PodList
	w.eventually(w.is("b", "Running/RunsInProgress: Running Running Waiting Waiting"),
		w.count(&services, 2), w.count(&pods, 2))
	for _, service := range services.Items {
		selected := slices.DeleteFunc(slices.Clone(pods.Items), func(pod corev1.Pod) bool {
			return !labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pod.Labels))
		})
		if len(selected) != 1 || selected[0].Labels[batchv1.JobNameLabel] != service.Name ||
			!metav1.IsControlledBy(&service, batch) {
			t.Errorf("Service %s selects %d pods, and is owned by %v",
				service.Name, len(selected), service.OwnerReferences)
		}
	}
	w.delete(&services.Items[0])
	w.eventually(w.count(&services, 2),
		w.condition(releaseName, v1alpha1.ConditionInUse, v1alpha1.ReasonHeld, "ReleaseBatch b"))

	w.patch(batch, `[{"op":"add","path":"/spec/runs/0/stop","value":true},
		{"op":"add","path":"/spec/runs/3/stop","value":true}]`)
	w.eventually(w.is("b", "Running/RunsInProgress: Failed/Stopped Running Running Failed/Stopped"),
		w.count(&batchv1.JobList{}, 2))
	w.exit("b", 1, "0")
	w.eventually(w.count(&services, 1))
	w.exit("b", 2, "0")
	w.eventually(w.is("b", "Failed/RunsFailed: Failed/Stopped Succeeded Succeeded Failed/Stopped"),
		w.count(&services, 0), w.ran(3),
		w.condition(releaseName, v1alpha1.ConditionInUse, v1alpha1.ReasonNoHolders))

	w.patch(batch, `{"spec":{"ttlSecondsAfterFinished":1}}`)
	w.eventually(w.gone(batch), w.count(&batchv1.JobList{}, 0), w.count(&pods, 0))
}

func TestFailuresSayWhy(t *testing.T) {
	w := newWorld(t)
	w.startOperator()
	timed, retried := probe(), probe()
	timed.Name, timed.Timeout = "timed", "1h"
	retried.Name, retried.BackoffLimit = "retried", 3
	exits, retries := newBatch("exits", 3, "3", "0", "0"), newBatch("retries", 1, never)
	hangs := newBatch("hangs", 2, never, standin.OutcomeImagePullBackOff)
	exits.Spec.Runs[2].Env[0].Name = "LD_PRELOAD"
	hangs.Spec.Job, retries.Spec.Job = "timed", "retried"
	w.create(newRelease(probe(), timed, retried), exits, hangs, retries)

	w.eventually(w.is("exits", "Failed/RunsFailed: Failed/NonZeroExit Succeeded Failed/InvalidRun"),
		w.is("hangs", "Running/ImagePullFailed: Running Running/ImagePullFailed"))
	status := w.batch("exits").Status
	run := status.Runs[0]
	if run.ExitCode != 3 || run.StartTime == nil || run.CompletionTime == nil ||
		!strings.Contains(status.Message, "r0: exit code 3") {
		t.Errorf("got %+v", status)
	}
	if limit := w.job("retries", 0).Spec.BackoffLimit; *limit != 3 {
		t.Errorf("got the backoff limit %d", *limit)
	}
	// Shorten the deadline only now: a short timeout could have passed before the pod was seen.
	for i := range 2 {
		w.patch(w.job("hangs", i), `[{"op":"test","path":"/spec/activeDeadlineSeconds","value":3600},
			{"op":"add","path":"/spec/activeDeadlineSeconds","value":1}]`)
	}
	w.eventually(w.is("hangs", "Failed/RunsFailed: Failed/DeadlineExceeded Failed/ImagePullFailed"))
}

func TestABatchWaitsForItsReleaseAndItsJob(t *testing.T) {
	w := newWorld(t)
	w.startOperator()
	w.create(newBatch("b", 1, "0"))
	w.eventually(w.is("b", "Waiting/ReleaseNotFound: Waiting"))
	release := newRelease()
	w.create(release)
	w.eventually(w.is("b", "Waiting/JobNotFound: Waiting"))
	w.patch(release, `{"spec":{"jobs":[{"name":"probe","image":"example/probe:1"}]}}`)

	kubectl := func(args ...string) string {
		cmd := exec.Command(clustertest.Tool(t, "kubectl"), append(args, "--kubeconfig="+w.user.Kubeconfig)...)
		cmd.Env = w.user.Environ()
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("kubectl %v: %v: %s", args, err, output)
		}
		return strings.Join(strings.Fields(string(output)), " ")
	}
	kubectl("wait", "--for=condition=Complete", "--timeout=90s", "releasebatch/b")
	const want = "NAME RELEASE JOB PHASE RUNS RUNNING SUCCEEDED FAILED REASON AGE " +
		"b v1.0.0 probe Succeeded 1 0 1 0 RunsSucceeded"
	if got := kubectl("get", "releasebatches"); !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongNamesAndOddTextReachTheJobAsData(t *testing.T) {
	w := newWorld(t)
	w.startOperator()
	long := strings.Repeat("9.a", 84)
	job := v1alpha1.ReleaseJob{
		Name: "Job " + long[:249], Image: "example/probe:1", Command: []string{"probe"},
		Args: []string{"--release=$(RELEASE_NAME)"},
		Env: []v1alpha1.JobEnvVar{
			{Name: "LEVEL", Value: "1"},
			{Name: "TOKEN", ValueFrom: &v1alpha1.JobEnvSource{SecretKeyRef: &v1alpha1.KeyRef{Name: "s", Key: "k"}}},
		},
		Ports:     []v1alpha1.JobPort{{Name: "dns", Port: 53, Protocol: "UDP"}},
		Resources: &v1alpha1.JobResources{Limits: map[string]v1alpha1.Quantity{"memory": "1.5Gi"}},
	}
	release, batch := newRelease(job), newBatch(long, 2)
	release.Name, batch.Spec.Release, batch.Spec.Job = long, long, job.Name
	batch.Spec.Runs = []v1alpha1.Run{{
		Name: long + "ü", Args: []string{"$(TOKEN); $$"}, Env: []v1alpha1.RunEnvVar{{Name: "LEVEL", Value: "$(TOKEN)"}},
	}, {Name: long + "ö"}}
	w.create(release, batch)
	w.eventually(w.is(long, "Succeeded/RunsSucceeded: Succeeded Succeeded"), w.count(&batchv1.JobList{}, 2))

	pod := w.job(long, 0).Spec.Template.Spec
	container := pod.Containers[0]
	if diff := cmp.Diff([]string{"--release=$(RELEASE_NAME)", "$$(TOKEN); $$$$"}, container.Args); diff != "" {
		t.Error(diff)
	}
	env := container.Env
	if len(env) != 5 || env[3].ValueFrom.SecretKeyRef.Name != "s" ||
		env[4] != (corev1.EnvVar{Name: "LEVEL", Value: "$$(TOKEN)"}) {
		t.Errorf("got %v", env)
	}
	if *pod.AutomountServiceAccountToken || container.Resources.Limits.Memory().String() != "1536Mi" {
		t.Errorf("got %v", pod)
	}
}

// unreachable fails the requests for a collection while down is true.
func unreachable(down *atomic.Bool, collection string) middleware {
	return func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if down.Load() && strings.HasSuffix(r.URL.Path, collection) {
			return nil, errInjected
		}
		return next.RoundTrip(r)
	}
}

func TestForEachClusterFixesItsSetOnceEverySourceCanBeRead(t *testing.T) {
	w := newWorld(t)
	var down atomic.Bool
	down.Store(true)
	w.startOperator(unreachable(&down, "/clusters"))
	addCluster := func(name, version, stage string) {
		cluster := standin.Cluster(w.namespace, name, version)
		cluster.SetLabels(labels.Merge(cluster.GetLabels(), labels.Set{"stage": stage}))
		w.create(cluster)
	}
	addCluster("a", "7.0.0", "prod")
	addCluster("test", "7.0.0", "test")
	addCluster("elsewhere", "8.0.0", "prod")
	release, batch, none := newRelease(probe()), newBatch("b", 0), newBatch("none", 1)
	release.Name, batch.Spec.Release, none.Spec.Release = "v7.0.0", "v7.0.0", "v7.0.0"
	batch.Spec.ForEachCluster = &metav1.LabelSelector{MatchLabels: map[string]string{"stage": "prod"}}
	none.Spec.ForEachCluster = &metav1.LabelSelector{MatchLabels: map[string]string{"stage": "none"}}
	w.create(release, batch, none)
	w.eventually(w.is("b", "Waiting/SourceUnreadable:"))

	addCluster("b", "7.0.0", "prod")
	down.Store(false)
	w.eventually(w.is("b", "Waiting/Suspended: Waiting Waiting"), w.is("none", "Succeeded/NoClusters:"))
	addCluster("late", "7.0.0", "prod")
	w.patch(batch, `{"spec":{"parallelism":5}}`)
	w.eventually(w.is("b", "Succeeded/RunsSucceeded: Succeeded Succeeded"))

	want := []corev1.EnvVar{
		{Name: "RELEASE_NAME", Value: "v7.0.0"}, {Name: "BATCH_NAME", Value: "b"},
		{Name: "RUN_NAME", Value: w.namespace + "/b"},
		{Name: "CLUSTER_NAME", Value: "b"}, {Name: "CLUSTER_NAMESPACE", Value: w.namespace},
		{Name: "CLUSTER_RELEASE", Value: "7.0.0"},
	}
	if diff := cmp.Diff(want, w.job("b", 1).Spec.Template.Spec.Containers[0].Env); diff != "" {
		t.Error(diff)
	}
}

func TestForEachClusterBatchesShareLiveReads(t *testing.T) {
	w := newWorld(t)
	reads, hold := &atomic.Int32{}, make(chan struct{})
	w.startOperator(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if !strings.HasSuffix(r.URL.Path, "/clusters") || r.URL.Query().Has("watch") || reads.Add(1) != 2 {
			return next.RoundTrip(r)
		}
		select { // The first list was the cache's.
		case <-hold:
		case <-r.Context().Done():
		}
		return next.RoundTrip(r)
	})
	w.create(newRelease(probe()))
	names := strings.Fields("a b c d e f")
	for i, name := range names {
		batch := newBatch(name, 1)
		batch.Spec.ForEachCluster = &metav1.LabelSelector{MatchLabels: map[string]string{"stage": "none"}}
		w.create(batch)
		if i == 0 {
			w.eventually(func() error { return errorUnless(reads.Load() == 2, "no live read has begun") })
		} else {
			w.eventually(w.is(name, "Waiting/ReadingClusters:"))
		}
	}
	close(hold)
	for _, name := range names {
		w.eventually(w.is(name, "Succeeded/NoClusters:"))
	}
	if live := reads.Load() - 1; live > 3 {
		t.Errorf("got %d live reads, want the batches that waited to share one", live)
	}
}

func TestNothingStartsWhileJobsCannotBeRead(t *testing.T) {
	w := newWorld(t)
	var down atomic.Bool
	down.Store(true)
	w.startOperator(unreachable(&down, "/jobs"))
	w.create(newRelease(probe(), gate("migrate", v1alpha1.GatePreDeploy, "0")), newBatch("b", 1, "0"))
	w.eventually(w.is("b", "Waiting/JobsUnreadable: Waiting"),
		w.ready(v1alpha1.ReasonGatePending, "cannot read Jobs"), w.ran(0))
	down.Store(false)
	w.eventually(w.is("b", "Succeeded/RunsSucceeded: Succeeded"), w.ready(v1alpha1.ReasonComponentsReady))
}

func TestAJobThatIsRefusedHasNotRun(t *testing.T) {
	w := newWorld(t)
	w.startOperator()
	job := probe()
	job.Resources = &v1alpha1.JobResources{
		Requests: map[string]v1alpha1.Quantity{"cpu": "2"}, Limits: map[string]v1alpha1.Quantity{"cpu": "1"},
	}
	release := newRelease(job)
	w.create(release, newBatch("b", 1, "0"))
	w.eventually(w.is("b", "Waiting/RequestFailed: Waiting"))
	if message := w.batch("b").Status.Message; !strings.Contains(message, "must be less than or equal to cpu limit") {
		t.Errorf("got %q", message)
	}
	w.patch(release, `[{"op":"remove","path":"/spec/jobs/0/resources"}]`)
	w.eventually(w.is("b", "Succeeded/RunsSucceeded: Succeeded"))
}

func TestALargeBatchIsWrittenSeldomAndRestsWhenDone(t *testing.T) {
	const runs = 110
	w := newWorld(t)
	stop := w.startOperator()
	w.create(newRelease(probe()))
	w.eventually(w.condition(releaseName, v1alpha1.ConditionReady, v1alpha1.ReasonComponentsReady))
	requests := w.RecordRequests(t, w.user)
	w.create(newBatch("b", 25, slices.Repeat([]string{"0"}, runs)...))
	w.eventually(w.is("b", "Succeeded/RunsSucceeded:"+strings.Repeat(" Succeeded", runs)), w.ran(runs),
		w.condition(releaseName, v1alpha1.ConditionInUse, v1alpha1.ReasonNoHolders))

	made, status := requests(), w.batch("b").Status
	seconds := int(status.CompletionTime.Sub(status.StartTime.Time).Seconds())
	if made.Count("", "jobs") != 2*runs || made.Count("", "releasebatches/status") > seconds+5 ||
		made.Count("", "releasebatches") > runs/3+seconds+5 || made.Count("", "releases/status") > 4 {
		t.Errorf("in %d s: %s", seconds, made)
	}

	stop()
	requests = w.RecordRequests(t, w.user)
	w.startOperator()
	w.eventually(func() error { return errorUnless(requests().Count("watch", "pods") == 2, "not started") })
	clustertest.Consistently(t, quiet, func() error {
		return errorUnless(len(requests().Writes()) == 0, "wrote %s", requests().Writes())
	})
}
