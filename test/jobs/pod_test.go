package jobs

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

func TestAPodHasItsJobsMetadataAndPlacement(t *testing.T) {
	w := newWorld(t)
	w.startOperator()
	job := probe()
	job.PodLabels = map[string]string{"sidecar.istio.io/inject": "false"}
	job.PodAnnotations = map[string]string{"linkerd.io/inject": "disabled"}
	job.NodeSelector = map[string]string{"pool": "ci"}
	job.Tolerations = []v1alpha1.JobToleration{
		{Key: "pool", Operator: "Equal", Value: "ci", Effect: "NoExecute", TolerationSeconds: new(int64(5))},
	}
	w.create(newRelease(job), newBatch("b", 1, "0"))
	var pods corev1.PodList
	w.eventually(w.is("b", "Succeeded/RunsSucceeded: Succeeded"), w.count(&pods, 1))

	pod := pods.Items[0]
	if pod.Labels["sidecar.istio.io/inject"] != "false" || pod.Annotations["linkerd.io/inject"] != "disabled" ||
		pod.Spec.NodeSelector["pool"] != "ci" {
		t.Errorf("got %v, %v and %v", pod.Labels, pod.Annotations, pod.Spec.NodeSelector)
	}
	want := corev1.Toleration{
		Key: "pool", Operator: "Equal", Value: "ci", Effect: "NoExecute", TolerationSeconds: new(int64(5)),
	}
	if diff := cmp.Diff(want, pod.Spec.Tolerations[0]); diff != "" {
		t.Error(diff)
	}
}

// forbidPods returns a quota that allows no pod. It writes the status itself, as no quota controller runs.
func (w *world) forbidPods() *corev1.ResourceQuota {
	none := corev1.ResourceList{corev1.ResourcePods: resource.MustParse("0")}
	quota := &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "full"}, Spec: corev1.ResourceQuotaSpec{Hard: none},
	}
	w.create(quota)
	quota.Status = corev1.ResourceQuotaStatus{Hard: none, Used: none}
	w.must(w.Client.Status().Update(w.t.Context(), quota))
	return quota
}

func TestARefusedPodIsExplainedUntilItIsCreated(t *testing.T) {
	t.Parallel()
	options := clustertest.Options{CRDs: clustertest.DefaultCRDs(), Controllers: []string{"job", "serviceaccount"}}
	w := populate(t, clustertest.Start(t, options))
	var down atomic.Bool
	var lists atomic.Int32
	down.Store(true)
	w.startOperator(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.Method != http.MethodGet || !strings.HasSuffix(r.URL.Path, "/events") {
			return next.RoundTrip(r)
		}
		lists.Add(1)
		return unreachable(&down, "/events")(r, next)
	})
	quota := w.forbidPods()
	job := gate("migrate", v1alpha1.GatePreDeploy, never)
	job.ServiceAccountName = "migrator"
	w.create(newRelease(job))
	batch := w.gateBatch("migrate")
	says := func(words string) func() error {
		return func() error {
			got := w.batch(batch).Status.Message
			return errors.Join(
				w.is(batch, "Running/PodPending: Running/PodPending")(), w.ready(v1alpha1.ReasonGatePending, words)(),
				errorUnless(strings.Contains(got, words), "the batch says %q, want %q", got, words))
		}
	}
	w.eventually(says("the Job has no pod, and its events cannot be read"))

	down.Store(false)
	w.eventually(says(`serviceaccount "migrator" not found`))
	w.create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "migrator"}})
	w.eventually(says("the pod cannot be created: exceeded quota: full, requested: pods=1"))

	w.delete(quota)
	w.eventually(w.is(batch, "Running/RunsInProgress: Running"), func() error {
		return errorUnless(w.ready(v1alpha1.ReasonGatePending, "quota")() != nil, "the release still names the quota")
	})
	before := lists.Load()
	w.exit(batch, 0, "0")
	w.eventually(w.ready(v1alpha1.ReasonComponentsReady), w.ran(1))
	if more := lists.Load() - before; more != 0 {
		t.Errorf("events were listed %d times after the pod was created", more)
	}
}
