package standin

import (
	"context"

	"github.com/giantswarm/microerror"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

// NodeName is the one node that Kubelet registers.
const NodeName = "stand-in"

// Kubelet stands in for the scheduler and the kubelet. It binds each pod, reports
// it Running and Ready, or Succeeded if it is a Job's, and completes its
// deletion. No container runs. OutcomeVariable chooses another outcome.
func Kubelet(ctx context.Context, config *rest.Config) error {
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return microerror.Mask(err)
	}
	_, err = core.Nodes().Create(ctx, node(), metav1.CreateOptions{FieldManager: fieldManager})
	if err != nil && !apierrors.IsAlreadyExists(err) && ctx.Err() == nil {
		return microerror.Mask(err)
	}
	pods := cache.NewListWatchFromClient(core.RESTClient(), "pods", metav1.NamespaceAll, fields.Everything())
	informer := cache.NewSharedInformer(pods, &corev1.Pod{}, 0)
	return reconcile(ctx, informer, func(ctx context.Context, pod *corev1.Pod) error {
		return advance(ctx, core.Pods(pod.Namespace), pod)
	})
}

func node() *corev1.Node {
	labels := map[string]string{corev1.LabelOSStable: "linux", corev1.LabelHostname: NodeName}
	ready := corev1.NodeCondition{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "StandIn"}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: NodeName, Labels: labels},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{ready}},
	}
}

// advance binds a pod, updates its status or completes its deletion. Each write triggers the next call.
func advance(ctx context.Context, pods corev1client.PodInterface, pod *corev1.Pod) error {
	if pod.Spec.NodeName == "" {
		if pod.DeletionTimestamp != nil {
			return nil
		}
		return pods.Bind(ctx, &corev1.Binding{
			ObjectMeta: metav1.ObjectMeta{Name: pod.Name, UID: pod.UID},
			Target:     corev1.ObjectReference{Kind: "Node", Name: NodeName},
		}, metav1.CreateOptions{})
	}
	if status := nextPodStatus(pod); !equality.Semantic.DeepEqual(status, pod.Status) {
		pod = pod.DeepCopy()
		pod.Status = status
		_, err := pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{FieldManager: fieldManager})
		return err
	}
	if grace := pod.DeletionGracePeriodSeconds; grace != nil && *grace > 0 {
		return pods.Delete(ctx, pod.Name, metav1.DeleteOptions{
			GracePeriodSeconds: new(int64(0)),
			Preconditions:      metav1.NewUIDPreconditions(string(pod.UID)),
		})
	}
	return nil
}
