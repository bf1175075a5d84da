package jobs

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

var errInjected = errors.New("the test has cut the connection")

// crashAfterAWrite lets one write through, loses its reply, and fails every write after it.
func crashAfterAWrite() (_ middleware, crashed <-chan struct{}) {
	var mu sync.Mutex
	done := make(chan struct{})
	return func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.Method == http.MethodGet || strings.Contains(r.URL.Path, "/events") {
			return next.RoundTrip(r)
		}
		mu.Lock()
		defer mu.Unlock()
		select {
		case <-done:
			return nil, errInjected
		default:
		}
		response, err := next.RoundTrip(r)
		if err != nil || response.StatusCode >= http.StatusBadRequest {
			return response, err
		}
		close(done)
		return nil, errors.Join(errInjected, response.Body.Close())
	}, done
}

func TestACrashAfterEveryWriteNeitherRepeatsNorLosesARun(t *testing.T) {
	w := newWorld(t)
	job := probe()
	job.Ports = []v1alpha1.JobPort{{Name: "http", Port: 80}}
	w.create(newRelease(job, gate("migrate", v1alpha1.GatePreDeploy, "0")), newBatch("b", 1, "0", "4"))
	finished := func() error {
		return errors.Join(w.is("b", "Failed/RunsFailed: Succeeded Failed/NonZeroExit")(),
			w.count(&corev1.ServiceList{}, 0)(),
			w.condition(releaseName, v1alpha1.ConditionReady, v1alpha1.ReasonComponentsReady)())
	}
	lives := 0
	for ; finished() != nil; lives++ {
		crash, crashed := crashAfterAWrite()
		stop := w.startOperator(crash)
		select {
		case <-crashed:
		case <-time.After(clustertest.Deadline):
			t.Fatalf("no write after %d crashes: %v", lives, finished())
		}
		stop()
	}
	t.Logf("%d crashes", lives)
	w.eventually(w.ran(3))
}

func TestTwoLeadersRunEachRunOnce(t *testing.T) {
	w := newWorld(t)
	w.startOperator()
	w.startOperator()
	w.create(newRelease(probe(), gate("migrate", v1alpha1.GatePreDeploy, "0")),
		newBatch("b", 3, "0", "0", "0", "0", "0", "0"))
	w.eventually(w.is("b", "Succeeded/RunsSucceeded:"+strings.Repeat(" Succeeded", 6)),
		w.condition(releaseName, v1alpha1.ConditionReady, v1alpha1.ReasonComponentsReady), w.ran(7))
}

func TestAJobThatIsRemovedIsNotRunAgain(t *testing.T) {
	w := newWorld(t)
	stop := w.startOperator()
	batch := newBatch("b", 2, never, never, "0")
	w.create(newRelease(probe()), batch)
	w.eventually(w.is("b", "Running/RunsInProgress: Running Running Waiting"))

	stop()
	w.exit("b", 0, "0")
	w.eventually(func() error {
		return errorUnless(w.job("b", 0).Status.CompletionTime != nil, "the Job has not finished")
	})
	w.delete(w.job("b", 0))
	w.startOperator()
	w.eventually(w.is("b", "Running/RunsInProgress: Failed/OutcomeLost Running Succeeded"))
	w.delete(w.job("b", 1))
	w.delete(w.job("b", 2))
	const end = "Failed/RunsFailed: Failed/OutcomeLost Failed/OutcomeLost Succeeded"
	w.eventually(w.is("b", end))

	// Remove the record annotation, as kubectl replace does.
	w.patch(batch, `{"metadata":{"annotations":null}}`)
	w.eventually(func() error {
		return errorUnless(w.batch("b").Annotations[v1alpha1.AnnotationRecord] != "", "no record")
	})
	clustertest.Consistently(t, quiet, func() error {
		return errors.Join(w.is("b", end)(), w.count(&batchv1.JobList{}, 0)())
	})

	// Only a new batch runs it again.
	w.retried["b/r0"] = true
	w.delete(batch)
	w.create(newBatch("b", 1, "0"))
	w.eventually(w.is("b", "Succeeded/RunsSucceeded: Succeeded"), w.ran(4))
}

// restoredJob returns a Job as a backup tool restores it. The Job controller, not the operator, starts it again.
func restoredJob(job *batchv1.Job) *batchv1.Job {
	job.Spec.Selector = nil
	for _, key := range []string{batchv1.ControllerUidLabel, "controller-uid"} {
		delete(job.Spec.Template.Labels, key)
	}
	return asRestored(job)
}

func TestARestoreRepeatsNothing(t *testing.T) {
	w := populate(t, clustertest.Start(t,
		clustertest.Options{CRDs: clustertest.DefaultCRDs(), Controllers: []string{"job", "garbagecollector"}}))
	stop := w.startOperator()
	release := newRelease(probe(), gate("migrate", v1alpha1.GatePreDeploy, "0"))
	w.create(release, newBatch("b", 3, "5", never, never, never, "0"), newBatch("done", 1, "0"))
	w.eventually(w.is("b", "Running/RunsInProgress: Failed/NonZeroExit Running Running Running Waiting"),
		w.is("done", "Succeeded/RunsSucceeded: Succeeded"),
		w.condition(releaseName, v1alpha1.ConditionReady, v1alpha1.ReasonComponentsReady), w.ran(6))
	stop()

	w.must(w.read(release))
	batch, done, early, late := w.batch("b"), w.batch("done"), restoredJob(w.job("b", 1)), restoredJob(w.job("b", 2))
	if early.Labels["velero.io/exclude-from-backup"] != "true" {
		t.Errorf("Velero would restore a Job labelled %v", early.Labels)
	}
	wipe(t, w.Env)
	w.eventually(w.count(&batchv1.JobList{}, 0), w.count(&corev1.PodList{}, 0))

	w.retried["b/r1"], w.retried["b/r2"] = true, true
	w.startOperator()
	w.create(early, asRestored(batch), asRestored(done), late, asRestored(release))
	w.eventually(w.is("b", "Running/RunsInProgress: Failed/NonZeroExit Running Running Running Waiting"),
		w.is("done", "Succeeded/RunsSucceeded: Succeeded"))
	w.exit("b", 1, "0")
	w.exit("b", 2, "0")

	t.Parallel() // The other tests run while the batch waits for the Job that never comes.
	w.eventually(w.is("b", "Failed/RunsFailed: Failed/NonZeroExit Succeeded Succeeded Failed/OutcomeLost Succeeded"),
		w.condition(releaseName, v1alpha1.ConditionReady, v1alpha1.ReasonComponentsReady), w.ran(9))
	w.delete(batch)
	w.eventually(w.count(&batchv1.JobList{}, 0))
}
