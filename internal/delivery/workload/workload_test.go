package workload_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/delivery/workload"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

var shared = clustertest.Shared(clustertest.Options{})

func TestMain(m *testing.M) { shared.Main(m) }

type observer struct {
	mu        sync.Mutex
	workloads map[string][]component.Workload
	problem   error
}

func (o *observer) SetWorkloads(release string, workloads []component.Workload) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.workloads[release] = workloads
}

func (o *observer) SetWorkloadProblem(cause error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.problem = cause
}

// sees waits for exactly those workloads, each written as "release kind name state".
func (o *observer) sees(want ...string) func() error {
	return func() error {
		o.mu.Lock()
		defer o.mu.Unlock()
		var got []string
		for release, workloads := range o.workloads {
			for _, w := range workloads {
				got = append(got, fmt.Sprint(release, " ", w.Kind, " ", w.Name, " ", w.State))
			}
		}
		if slices.Sort(got); o.problem == nil && !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			return fmt.Errorf("got %q, want %q", got, want)
		}
		return o.problem
	}
}

func follow(t *testing.T, config *rest.Config, namespace string) *observer {
	client, err := watch.NewClient(config)
	clustertest.Must(t, err)
	o := &observer{workloads: map[string][]component.Workload{}, problem: errors.New("no word yet")}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { workload.Watch(ctx, client, namespace, o) })
	t.Cleanup(func() {
		cancel()
		running.Wait()
	})
	return o
}

func TestWorkloadsAreGroupedByHelmRelease(t *testing.T) {
	env := shared.Get(t)
	ours, elsewhere := env.Namespace(t), env.Namespace(t)
	meta := func(namespace, name, release, releaseNamespace string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: namespace, Name: name, Annotations: map[string]string{
			"meta.helm.sh/release-name": release, "meta.helm.sh/release-namespace": releaseNamespace,
		}}
	}
	selector := &metav1.LabelSelector{MatchLabels: map[string]string{"app": "a"}}
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: selector.MatchLabels},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "a", Image: "a"}}},
	}
	front := &appsv1.Deployment{ObjectMeta: meta(ours, "front", "web", ours),
		Spec: appsv1.DeploymentSpec{Selector: selector, Template: template}}
	agent := &appsv1.DaemonSet{ObjectMeta: meta(elsewhere, "agent", "web", ours),
		Spec: appsv1.DaemonSetSpec{Selector: selector, Template: template}}
	store := &appsv1.StatefulSet{ObjectMeta: meta(ours, "store", "db", ours),
		Spec: appsv1.StatefulSetSpec{Selector: selector, Template: template}}
	namesake := &appsv1.Deployment{ObjectMeta: meta(elsewhere, "front", "web", elsewhere), Spec: front.Spec}
	for _, object := range []client.Object{front, agent, store, namesake} {
		clustertest.Must(t, env.Client.Create(t.Context(), object))
	}
	merge := func(patch string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(patch)) }
	setStatus := func(object client.Object, status string) {
		clustertest.Must(t, env.Client.Status().Patch(t.Context(), object, merge(`{"status":`+status+`}`)))
	}

	o := follow(t, env.Config(), ours)
	other := elsewhere + "/web Deployment front Progressing"
	clustertest.Eventually(t, o.sees(other, "db StatefulSet store Progressing", "web DaemonSet agent Progressing",
		"web Deployment front Progressing"))

	setStatus(store, `{"observedGeneration":1,"replicas":1,"readyReplicas":1,"currentReplicas":1,"updatedReplicas":1}`)
	setStatus(front, `{"observedGeneration":1,
		"conditions":[{"type":"Progressing","status":"False","reason":"ProgressDeadlineExceeded"}]}`)
	clustertest.Eventually(t,
		o.sees(other, "db StatefulSet store Ready", "web DaemonSet agent Progressing", "web Deployment front Failed"))

	clustertest.Must(t, env.Client.Delete(t.Context(), agent))
	clustertest.Must(t, env.Client.Patch(t.Context(), store,
		merge(`{"metadata":{"annotations":{"meta.helm.sh/release-name":"web"}}}`)))
	clustertest.Eventually(t, o.sees(other, "web Deployment front Failed", "web StatefulSet store Ready"))
}

func TestWorkloadsThatCannotBeReadAreAProblem(t *testing.T) {
	nobody, err := shared.Get(t).User("nobody")
	clustertest.Must(t, err)
	o := follow(t, nobody.Config(), "default")
	clustertest.Eventually(t, func() error {
		if err := o.sees()(); err == nil || !strings.Contains(err.Error(), "cannot read deployments") {
			return errors.Join(errors.New("want a problem with deployments"), err)
		}
		return nil
	})
}
