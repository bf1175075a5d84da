package standin

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/giantswarm/microerror"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const pullFailureText = "the stand-in has no such chart"

// AppOperator stands in for app-operator and chart-operator: it creates each App's namespace, and reports the App as
// deployed once its extraConfigs exist. It writes once for each chart version, so a status that a test sets later
// stays. It skips a paused App, and reports a cordoned one without a version.
func AppOperator(ctx context.Context, config *rest.Config) error {
	cluster, err := dynamic.NewForConfig(config)
	if err != nil {
		return microerror.Mask(err)
	}
	informer := dynamicinformer.NewFilteredDynamicInformer(cluster, appResource, metav1.NamespaceAll, 0, nil, nil)
	return reconcile(ctx, informer.Informer(), appOperator{cluster}.act)
}

type appOperator struct{ cluster dynamic.Interface }

func (o appOperator) act(ctx context.Context, app *unstructured.Unstructured) error {
	report := func(version, status, reason string) error {
		return patchStatus(ctx, o.cluster.Resource(appResource), app,
			jsonObject{"appVersion": version, "version": version, "release": jsonObject{"status": status, "reason": reason}})
	}
	switch {
	case appPaused(app.GetAnnotations()):
		return nil
	case appCordoned(app.GetAnnotations()):
		return report("", "cordoned", "")
	}
	kind, missing, err := o.missingExtraConfig(ctx, app)
	version, _, _ := unstructured.NestedString(app.Object, "spec", "version")
	reported, _, _ := unstructured.NestedString(app.Object, "status", "version")
	reason, _, _ := unstructured.NestedString(app.Object, "status", "release", "reason")
	switch {
	case err != nil:
		return err
	case missing != "":
		return cmp.Or(report("", kind+"-merge-failed", missing), errLookAgain)
	case reported == version && reason != pullFailureText:
		return nil
	case strings.HasSuffix(version, SuffixUnpublished):
		return report(reported, "chart-pull-failed", pullFailureText)
	case strings.HasSuffix(version, SuffixFails):
		return report(version, "failed", FailureText)
	case strings.HasSuffix(version, SuffixHangs):
		return report(version, "pending-install", "")
	}
	if err := o.createNamespace(ctx, app); err != nil {
		return err
	}
	return report(version, "deployed", "")
}

// missingExtraConfig returns the kind of the first extra config that does not exist, and app-operator's reason.
func (o appOperator) missingExtraConfig(
	ctx context.Context, app *unstructured.Unstructured,
) (kind, reason string, err error) {
	entries, _, _ := unstructured.NestedSlice(app.Object, "spec", "extraConfigs")
	for _, item := range entries {
		entry, _ := item.(jsonObject)
		kind = strings.ToLower(fmt.Sprint(entry["kind"]))
		name, namespace := fmt.Sprint(entry["name"]), fmt.Sprint(entry["namespace"])
		_, err = o.cluster.Resource(corev1.SchemeGroupVersion.WithResource(kind+"s")).Namespace(namespace).
			Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return kind, fmt.Sprintf("not found error: %s %#q in namespace %#q not found", kind, name, namespace), nil
		} else if err != nil {
			return "", "", err
		}
	}
	return "", "", nil
}

func (o appOperator) createNamespace(ctx context.Context, app *unstructured.Unstructured) error {
	name, _, _ := unstructured.NestedString(app.Object, "spec", "namespace")
	if name == "" || name == app.GetNamespace() {
		return nil
	}
	namespace := &unstructured.Unstructured{Object: jsonObject{"apiVersion": "v1", "kind": "Namespace"}}
	namespace.SetName(name)
	_, err := o.cluster.Resource(corev1.SchemeGroupVersion.WithResource("namespaces")).
		Create(ctx, namespace, metav1.CreateOptions{})
	return client.IgnoreAlreadyExists(err)
}
