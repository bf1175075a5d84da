package standin

import (
	"context"
	"slices"
	"time"

	"github.com/giantswarm/microerror"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ChartNamespace is where SlowUninstall puts Charts. It must exist.
const ChartNamespace = "giantswarm"

const (
	appFinalizer   = "operatorkit.giantswarm.io/app-operator-app"
	chartFinalizer = "operatorkit.giantswarm.io/chart-operator-chart"

	// operatorkitPaused stops every operator that is built on operatorkit, as all of the app platform's are.
	operatorkitPaused = "operatorkit.giantswarm.io/paused"
)

var appResource = schema.GroupVersionResource{Group: "application.giantswarm.io", Version: "v1alpha1", Resource: "apps"}

// SlowUninstall stands in for the way that app-operator removes an App. Each App gets a finalizer and a Chart. When the
// App is deleted, so is the Chart, unless the App is cordoned, and the App goes without waiting for it. The uninstall
// lasts until the caller removes the Chart's finalizer. It needs ChartCRD.
func SlowUninstall(ctx context.Context, config *rest.Config) error {
	cluster, err := dynamic.NewForConfig(config)
	if err != nil {
		return microerror.Mask(err)
	}
	charts := cluster.Resource(appResource.GroupVersion().WithResource("charts")).Namespace(ChartNamespace)
	informer := dynamicinformer.NewFilteredDynamicInformer(cluster, appResource, metav1.NamespaceAll, 0, nil, nil)
	return reconcile(ctx, informer.Informer(), func(ctx context.Context, app *unstructured.Unstructured) error {
		held, deleted := slices.Contains(app.GetFinalizers(), appFinalizer), app.GetDeletionTimestamp() != nil
		finalizers := slices.DeleteFunc(app.GetFinalizers(), func(f string) bool { return f == appFinalizer })
		switch {
		case appPaused(app.GetAnnotations()) || deleted && !held:
			return nil
		case !deleted && held:
			_, err := charts.Create(ctx, chartFor(app), metav1.CreateOptions{})
			return client.IgnoreAlreadyExists(err)
		case !deleted:
			finalizers = append(finalizers, appFinalizer)
		case !appCordoned(app.GetAnnotations()):
			if err := charts.Delete(ctx, app.GetName(), metav1.DeleteOptions{}); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
		app = app.DeepCopy()
		app.SetFinalizers(finalizers)
		_, err := cluster.Resource(appResource).Namespace(app.GetNamespace()).
			Update(ctx, app, metav1.UpdateOptions{FieldManager: fieldManager})
		return err
	})
}

func chartFor(app *unstructured.Unstructured) *unstructured.Unstructured {
	chart := &unstructured.Unstructured{}
	chart.SetGroupVersionKind(appResource.GroupVersion().WithKind("Chart"))
	chart.SetName(app.GetName())
	chart.SetAnnotations(map[string]string{"chart-operator.giantswarm.io/app-namespace": app.GetNamespace()})
	chart.SetFinalizers([]string{chartFinalizer})
	return chart
}

func appPaused(annotations map[string]string) bool {
	return annotations[operatorkitPaused] == "true" || annotations["app-operator.giantswarm.io/paused"] == "true"
}

func appCordoned(annotations map[string]string) bool {
	until, err := time.Parse(time.RFC3339, annotations["app-operator.giantswarm.io/cordon-until"])
	return err == nil && time.Now().Before(until)
}
