package standin

import (
	"context"
	"encoding/json"
	"maps"
	"strings"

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
)

// The messages that AppOperator and HelmController give for a chart that fails.
const (
	FailureText     = "the stand-in for app-operator was told to fail this chart"
	HelmFailureText = "the stand-in for helm-controller was told to fail this chart"
)

type jsonObject = map[string]any

// AppOperator stands in for app-operator: it reports each App as deployed. It writes once for each chart version,
// so a status that a test sets later stays. It skips a paused App, and reports a cordoned one without a version.
func AppOperator(ctx context.Context, config *rest.Config) error {
	return reportStatus(ctx, config, appResource, func(app *unstructured.Unstructured) jsonObject {
		switch {
		case appPaused(app.GetAnnotations()):
			return nil
		case appCordoned(app.GetAnnotations()):
			return jsonObject{"appVersion": "", "version": "", "release": jsonObject{"status": "cordoned", "reason": ""}}
		}
		version, _, _ := unstructured.NestedString(app.Object, "spec", "version")
		if reported, _, _ := unstructured.NestedString(app.Object, "status", "version"); reported == version {
			return nil
		}
		release := jsonObject{"status": "deployed", "reason": ""}
		switch {
		case strings.HasSuffix(version, SuffixFails):
			release["status"], release["reason"] = "failed", FailureText
		case strings.HasSuffix(version, SuffixHangs):
			release["status"] = "pending-install"
		}
		return jsonObject{"appVersion": version, "version": version, "release": release}
	})
}

// ConfigController stands in for config-controller: it answers each Config with references to a ConfigMap and a
// Secret named <config>-stand-in, and creates neither.
func ConfigController(ctx context.Context, config *rest.Config) error {
	configs := schema.GroupVersionResource{Group: "core.giantswarm.io", Version: "v1alpha1", Resource: "configs"}
	return reportStatus(ctx, config, configs, func(object *unstructured.Unstructured) jsonObject {
		if object.GetAnnotations()[operatorkitPaused] == "true" {
			return nil
		}
		app, _, _ := unstructured.NestedStringMap(object.Object, "spec", "app")
		if reported, _, _ := unstructured.NestedStringMap(object.Object, "status", "app"); maps.Equal(reported, app) {
			return nil
		}
		generated := jsonObject{"name": object.GetName() + "-stand-in", "namespace": object.GetNamespace()}
		return jsonObject{"app": app, "config": jsonObject{"configMapRef": generated, "secretRef": generated}}
	})
}

// reportStatus patches the status that next returns into each object of a resource. If next returns nil, it does not.
func reportStatus(ctx context.Context, config *rest.Config, resource schema.GroupVersionResource,
	next func(*unstructured.Unstructured) jsonObject) error {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return microerror.Mask(err)
	}
	informer := dynamicinformer.NewFilteredDynamicInformer(client, resource, metav1.NamespaceAll, 0, nil, nil)
	return reconcile(ctx, informer.Informer(), func(ctx context.Context, object *unstructured.Unstructured) error {
		status := next(object)
		if status == nil {
			return nil
		}
		precondition := jsonObject{"resourceVersion": object.GetResourceVersion()}
		patch, err := json.Marshal(jsonObject{"metadata": precondition, "status": status})
		if err != nil {
			return microerror.Mask(err)
		}
		_, err = client.Resource(resource).Namespace(object.GetNamespace()).Patch(ctx, object.GetName(),
			types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager}, "status")
		return err
	})
}
