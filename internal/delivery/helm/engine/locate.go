package engine

import (
	"fmt"
	"path"

	"github.com/giantswarm/microerror"
	"helm.sh/helm/v4/pkg/kube"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/cli-runtime/pkg/resource"
	"k8s.io/client-go/rest"

	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
)

// locateWanted finds where the objects that are not shared are to be written.
func (e *Engine) locateWanted(objects []manifest.Object) (kube.ResourceList, error) {
	var located kube.ResourceList
	for _, object := range objects {
		if object.Shared {
			continue
		}
		info, err := e.locate(object, object.Version)
		if err != nil {
			return nil, err
		}
		located.Append(info)
	}
	return located, nil
}

// locateExisting is for a manifest of the past, whose API versions or whole kinds may be gone.
func (e *Engine) locateExisting(objects []manifest.Object) (kube.ResourceList, error) {
	var located kube.ResourceList
	for _, object := range objects {
		if object.Shared {
			continue
		}
		info, err := e.locate(object, object.Version)
		if meta.IsNoMatchError(err) {
			info, err = e.locate(object)
		}
		if err != nil && !meta.IsNoMatchError(err) {
			return nil, err
		}
		if err == nil {
			located.Append(info)
		}
	}
	return located, nil
}

func (e *Engine) locate(object manifest.Object, version ...string) (*resource.Info, error) {
	mapping, err := e.discovery.mapping(object.GroupKind, version...)
	if err != nil {
		return nil, fmt.Errorf("resource mapping not found for %s: %w", object, err)
	}
	content := &unstructured.Unstructured{}
	if err := json.Unmarshal(object.JSON, &content.Object); err != nil {
		return nil, microerror.Mask(err)
	}
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		object.Namespace = ""
	}
	content.SetNamespace(object.Namespace)
	client, err := e.clientFor(mapping.GroupVersionKind.GroupVersion())
	return &resource.Info{Client: client, Mapping: mapping, Namespace: object.Namespace, Name: object.Name, Object: content}, err
}

func (e *Engine) clientFor(version schema.GroupVersion) (*rest.RESTClient, error) {
	config := rest.CopyConfig(e.config.RESTConfig)
	config.ContentConfig = resource.UnstructuredPlusDefaultContentConfig()
	config.GroupVersion, config.APIPath = &version, "/apis"
	if version.Group == "" {
		config.APIPath = "/api"
	}
	client, err := rest.RESTClientForConfigAndClient(config, e.http)
	return client, microerror.Mask(err)
}

func kindOf(info *resource.Info) schema.GroupKind {
	return info.Mapping.GroupVersionKind.GroupKind()
}

// contentOf cannot fail, as every Info comes from locate.
func contentOf(info *resource.Info) *unstructured.Unstructured {
	return info.Object.(*unstructured.Unstructured)
}

func describe(info *resource.Info) string {
	return kindOf(info).Kind + " " + path.Join(info.Namespace, info.Name)
}

// at aims a request at the object.
func at(request *rest.Request, info *resource.Info) *rest.Request {
	return request.NamespaceIfScoped(info.Namespace, info.Namespace != "").Resource(info.Mapping.Resource.Resource).Name(info.Name)
}
