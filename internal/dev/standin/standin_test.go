package standin_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

var (
	shared = clustertest.Shared(clustertest.Options{
		CRDs:        [][]byte{standin.AppCRD, standin.ConfigCRD, standin.HelmReleaseCRD},
		Controllers: localcluster.WorkloadControllers(),
	})
	must = clustertest.Must
)

func TestMain(m *testing.M) { shared.Main(m) }

// eventuallyReads waits until read, given a fresh copy of the object, returns want.
func eventuallyReads(t *testing.T, object client.Object, want string, read func() string) {
	t.Helper()
	clustertest.Eventually(t, func() error {
		if err := shared.Get(t).Client.Get(t.Context(), client.ObjectKeyFromObject(object), object); err != nil {
			return err
		}
		if got := read(); got != want {
			return fmt.Errorf("%s: got %q, want %q", object.GetName(), got, want)
		}
		return nil
	})
}

func TestAppOperatorAndConfigController(t *testing.T) {
	const app = `{apiVersion: application.giantswarm.io/v1alpha1, kind: App,
  spec: {catalog: c, name: a, namespace: x, kubeConfig: {inCluster: true}, version: %s}}`
	const config = `{apiVersion: core.giantswarm.io/v1alpha1, kind: Config,
  spec: {app: {catalog: c, name: a, version: 1.0.0}}}`
	cases := []struct{ name, manifest, field, want string }{
		{"deploys", fmt.Sprintf(app, "1.0.0"), "status.release.status", "deployed"},
		{"fails", fmt.Sprintf(app, "1.0.0"+standin.SuffixFails), "status.release.reason", standin.FailureText},
		{"hangs", fmt.Sprintf(app, "1.0.0"+standin.SuffixHangs), "status.release.status", "pending-install"},
		{"config", config, "status.config.secretRef.name", "config-stand-in"},
	}
	check := func(t *testing.T) {
		env := shared.Get(t)
		env.RunStandIns(t, standin.AppOperator, standin.ConfigController)
		namespace := env.Namespace(t)
		for _, c := range cases {
			object := &unstructured.Unstructured{}
			must(t, yaml.Unmarshal([]byte(c.manifest), object))
			object.SetNamespace(namespace)
			object.SetName(c.name)
			must(t, env.Client.Create(t.Context(), object))
			eventuallyReads(t, object, c.want, func() string {
				value, _, _ := unstructured.NestedString(object.Object, strings.Split(c.field, ".")...)
				return value
			})
		}
	}
	t.Run("stand-in CRDs", check)
	t.Run("real CRDs", func(t *testing.T) {
		must(t, shared.Get(t).InstallCRDs(t.Context(), clustertest.RealCRDs(t, "app", "config")...))
		check(t)
	})
}

func podTemplate(policy corev1.RestartPolicy, env ...corev1.EnvVar) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "test"}},
		Spec: corev1.PodSpec{
			RestartPolicy: policy, Containers: []corev1.Container{{Name: "main", Image: "example/main", Env: env}},
		},
	}
}

func TestKubeletServesTheRealControllers(t *testing.T) {
	env := shared.Get(t)
	env.RunStandIns(t, standin.Kubelet)
	meta := metav1.ObjectMeta{Namespace: env.Namespace(t), Name: "test"}
	service := podTemplate(corev1.RestartPolicyAlways)
	selector := &metav1.LabelSelector{MatchLabels: service.Labels}
	deployment := &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(2)), Selector: selector, Template: service,
	}}
	daemons := &appsv1.DaemonSet{ObjectMeta: meta, Spec: appsv1.DaemonSetSpec{Selector: selector, Template: service}}
	job := &batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{Template: podTemplate(corev1.RestartPolicyNever)}}
	all := []client.Object{deployment, daemons, job}
	for _, object := range all {
		must(t, env.Client.Create(t.Context(), object))
	}
	eventuallyReads(t, deployment, "2", func() string { return fmt.Sprint(deployment.Status.AvailableReplicas) })
	eventuallyReads(t, daemons, "1", func() string { return fmt.Sprint(daemons.Status.NumberAvailable) })
	eventuallyReads(t, job, "1", func() string { return fmt.Sprint(job.Status.Succeeded) })

	for _, object := range all {
		must(t, env.Client.Delete(t.Context(), object, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	}
	clustertest.Eventually(t, func() error {
		var pods corev1.PodList
		err := env.Client.List(t.Context(), &pods, client.InNamespace(meta.Namespace))
		if err != nil || len(pods.Items) > 0 {
			return fmt.Errorf("%d pods are left (%w)", len(pods.Items), err)
		}
		return nil
	})
}

func describe(pod *corev1.Pod) string {
	for _, container := range pod.Status.ContainerStatuses {
		if container.State.Terminated != nil {
			return fmt.Sprint(pod.Status.Phase, " ", container.State.Terminated.ExitCode)
		}
		if container.State.Waiting != nil {
			return fmt.Sprint(pod.Status.Phase, " ", container.State.Waiting.Reason)
		}
	}
	return string(pod.Status.Phase)
}

func TestKubeletOutcomes(t *testing.T) {
	env := shared.Get(t)
	env.RunStandIns(t, standin.Kubelet)
	namespace := env.Namespace(t)
	for outcome, want := range map[string]string{
		"3":                             "Failed 3",
		standin.OutcomeNever:            "Running",
		standin.OutcomeImagePullBackOff: "Pending ImagePullBackOff",
		standin.OutcomeCrashLoopBackOff: "Running CrashLoopBackOff",
	} {
		variable := corev1.EnvVar{Name: standin.OutcomeVariable, Value: outcome}
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "pod-"},
			Spec:       podTemplate(corev1.RestartPolicyNever, variable).Spec,
		}
		// The namespace's default ServiceAccount takes a moment.
		clustertest.Eventually(t, func() error { return env.Client.Create(t.Context(), pod) })
		eventuallyReads(t, pod, want, func() string { return describe(pod) })

		if outcome == standin.OutcomeNever {
			pod.Annotations = map[string]string{standin.OutcomeVariable: "0"}
			must(t, env.Client.Update(t.Context(), pod))
			eventuallyReads(t, pod, "Succeeded 0", func() string { return describe(pod) })
		}
	}
}
