package batch_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/jobs"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/service/controller"
)

var shared = clustertest.Shared(clustertest.Options{})

func TestMain(m *testing.M) { shared.Main(m) }

// store keeps one batch in the cache. Jobs and Services go to the real API server.
type store struct {
	cache *inventory.Cache
	batch *v1alpha1.ReleaseBatch
	// refusal is the answer to each write of an annotation.
	refusal error
	deleted bool
}

func (s *store) put(edit func(*v1alpha1.ReleaseBatch)) {
	s.batch = s.batch.DeepCopy()
	edit(s.batch)
	s.cache.Update(func(facts *plan.Fleet) fleet.Touched { return facts.PutBatch(s.batch) })
}

func (s *store) Annotate(_ context.Context, _ *v1alpha1.ReleaseBatch, key, value string) (*v1alpha1.ReleaseBatch, error) {
	if s.refusal == nil {
		s.put(func(b *v1alpha1.ReleaseBatch) { metav1.SetMetaDataAnnotation(&b.ObjectMeta, key, value) })
	}
	return s.batch, s.refusal
}

func (s *store) WriteStatus(_ context.Context, _ *v1alpha1.ReleaseBatch, status v1alpha1.ReleaseBatchStatus) error {
	s.put(func(b *v1alpha1.ReleaseBatch) { b.Status = status })
	return nil
}

func (s *store) Delete(context.Context, *v1alpha1.ReleaseBatch) error {
	s.deleted = true
	return nil
}

// outcome is all that the handlers have done to a batch of two runs, of which one may run at a time.
type outcome struct {
	reason            string
	started, services int
	fails, deleted    bool
}

func TestTheHandlers(t *testing.T) {
	refused := errors.New("refused")
	ports := func(name string) []v1alpha1.JobPort { return []v1alpha1.JobPort{{Name: name, Port: 80}} }
	for _, c := range []struct {
		why     string
		job     v1alpha1.ReleaseJob
		stop    bool
		refusal error
		want    outcome
	}{
		{why: "one run starts", want: outcome{reason: "RunsInProgress", started: 1}},
		{
			why: "with a Service for its ports", job: v1alpha1.ReleaseJob{Ports: ports("http")},
			want: outcome{reason: "RunsInProgress", started: 1, services: 1},
		},
		{
			why: "a refused Job is an error, and status names it", job: v1alpha1.ReleaseJob{Ports: ports("Not a name")},
			want: outcome{reason: "RequestFailed", fails: true},
		},
		{why: "nothing starts without a record", refusal: refused, want: outcome{reason: "RequestFailed", fails: true}},
		{
			why:     "a conflict ends the reconcile quietly",
			refusal: apierrors.NewConflict(schema.GroupResource{}, "b", refused),
		},
		{
			why: "a batch is deleted once status shows its end", stop: true,
			want: outcome{reason: "RunsFailed", deleted: true},
		},
	} {
		t.Run(c.why, func(t *testing.T) {
			c.job.Name, c.job.Image = "probe", "probe:1"
			s := newStore(c.job)
			s.refusal = c.refusal
			s.put(func(b *v1alpha1.ReleaseBatch) { b.Spec.Stop = c.stop })
			reconcile := startController(t, s)
			clustertest.Eventually(t, func() error {
				if got := reconcile(); got != c.want {
					return fmt.Errorf("got %+v, want %+v", got, c.want)
				}
				return nil
			})
		})
	}
}

func newStore(job v1alpha1.ReleaseJob) *store {
	s := &store{cache: inventory.NewCache(fleet.DefaultPolicy(), time.Now), batch: &v1alpha1.ReleaseBatch{
		ObjectMeta: metav1.ObjectMeta{Name: "b", UID: "b", Generation: 1},
		Spec: v1alpha1.ReleaseBatchSpec{
			Release: "v1.0.0", Job: job.Name, Runs: []v1alpha1.Run{{Name: "one"}, {Name: "two"}},
			TTLSecondsAfterFinished: new(int32(0)),
		},
	}}
	release := &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Name: "v1.0.0"}}
	release.Spec.Jobs = []v1alpha1.ReleaseJob{job}
	s.cache.Update(func(facts *plan.Fleet) fleet.Touched { return facts.PutRelease(release) })
	return s
}

// startController returns a function that reconciles once, and says what has happened so far.
func startController(t *testing.T, s *store) func() outcome {
	env := shared.Get(t)
	namespace := env.Namespace(t)
	watches, err := watch.NewClient(env.Config())
	clustertest.Must(t, err)
	tracker := jobs.NewTracker(watches, s.cache, namespace)
	go tracker.Run(t.Context())
	clustertest.Eventually(t, tracker.Health)
	built := controller.Config{Events: &record.FakeRecorder{}}.Batch(tracker, s)

	return func() outcome {
		_, err := built.Reconciler.Reconcile(t.Context(), "b")
		var created batchv1.JobList
		var services corev1.ServiceList
		clustertest.Must(t, env.Client.List(t.Context(), &created, client.InNamespace(namespace)))
		clustertest.Must(t, env.Client.List(t.Context(), &services, client.InNamespace(namespace)))
		started := slices.DeleteFunc(created.Items, func(job batchv1.Job) bool { return *job.Spec.Suspend })
		return outcome{s.batch.Status.Reason, len(started), len(services.Items), err != nil, s.deleted}
	}
}
