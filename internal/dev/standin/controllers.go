package standin

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/giantswarm/microerror"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/rest"
)

// Suffixes of a chart version, as in 1.0.0-fails, that choose what AppOperator and HelmController report.
const (
	SuffixFails = "-fails"
	SuffixHangs = "-hangs"
	// SuffixUnpublished makes the pull fail, which leaves what runs as it is.
	SuffixUnpublished = "-unpublished"
)

// The messages that AppOperator and HelmController give for a chart that fails.
const (
	FailureText     = "the stand-in for app-operator was told to fail this chart"
	HelmFailureText = "the stand-in for helm-controller was told to fail this chart"
)

type jsonObject = map[string]any

// ConfigController stands in for config-controller: it answers each Config with references to a ConfigMap and a
// Secret named <config>-stand-in, and creates neither.
func ConfigController(ctx context.Context, config *rest.Config) error {
	configs := schema.GroupVersionResource{Group: "core.giantswarm.io", Version: "v1alpha1", Resource: "configs"}
	cluster, err := dynamic.NewForConfig(config)
	if err != nil {
		return microerror.Mask(err)
	}
	informer := dynamicinformer.NewFilteredDynamicInformer(cluster, configs, metav1.NamespaceAll, 0, nil, nil)
	return reconcile(ctx, informer.Informer(), func(ctx context.Context, object *unstructured.Unstructured) error {
		if object.GetAnnotations()[operatorkitPaused] == "true" {
			return nil
		}
		app, _, _ := unstructured.NestedStringMap(object.Object, "spec", "app")
		if reported, _, _ := unstructured.NestedStringMap(object.Object, "status", "app"); maps.Equal(reported, app) {
			return nil
		}
		generated := jsonObject{"name": object.GetName() + "-stand-in", "namespace": object.GetNamespace()}
		return patchStatus(ctx, cluster.Resource(configs), object,
			jsonObject{"app": app, "config": jsonObject{"configMapRef": generated, "secretRef": generated}})
	})
}

// patchStatus merges the status into the object, unless that has changed.
func patchStatus(
	ctx context.Context, resource dynamic.NamespaceableResourceInterface, object metav1.Object, status jsonObject,
) error {
	precondition := jsonObject{"resourceVersion": object.GetResourceVersion()}
	patch, err := json.Marshal(jsonObject{"metadata": precondition, "status": status})
	if err != nil {
		return microerror.Mask(err)
	}
	_, err = resource.Namespace(object.GetNamespace()).Patch(ctx, object.GetName(),
		types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager}, "status")
	return err
}
