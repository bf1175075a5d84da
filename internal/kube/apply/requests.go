package apply

import (
	"context"
	"encoding/json"
	"errors"
	"path"
	"time"

	"github.com/giantswarm/microerror"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

const requestTimeout = time.Minute

// Client is a connection to one API server, shared by syncers.
type Client struct{ rest *rest.RESTClient }

// NewClient makes no request.
func NewClient(config *rest.Config) (*Client, error) {
	config = dynamic.ConfigFor(config)
	config.QPS = -1 // The API server's priority and fairness does the limiting.
	config.Timeout = requestTimeout
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	return &Client{rest: client}, nil
}

func (c *Client) request(verb string, resource schema.GroupVersionResource, namespace, name string) *rest.Request {
	prefix := path.Join("/apis", resource.Group, resource.Version)
	if resource.Group == "" {
		prefix = path.Join("/api", resource.Version)
	}
	return c.rest.Verb(verb).AbsPath(prefix).NamespaceIfScoped(namespace, namespace != "").Resource(resource.Resource).Name(name)
}

func (c *Client) delete(ctx context.Context, resource schema.GroupVersionResource, object metav1.Object) error {
	if object.GetUID() == "" || object.GetResourceVersion() == "" {
		return errors.New("its UID and resource version are not known")
	}
	options, err := json.Marshal(metav1.DeleteOptions{
		TypeMeta:          metav1.TypeMeta{APIVersion: "v1", Kind: "DeleteOptions"},
		Preconditions:     &metav1.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())},
		PropagationPolicy: new(metav1.DeletePropagationBackground), // A Job would leave its pods behind.
	})
	if err != nil {
		return microerror.Mask(err)
	}
	request := c.request("DELETE", resource, object.GetNamespace(), object.GetName())
	return microerror.Mask(request.SetHeader("Content-Type", "application/json").Body(options).Do(ctx).Error())
}

// Get reads an object from the API server. It is nil if there is none.
func (s Syncer[T]) Get(ctx context.Context, namespace, name string) (*Object[T], error) {
	object, err := decodeReply[T](s.Client.request("GET", s.Resource, namespace, name).Do(ctx))
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

func (s Syncer[T]) apply(ctx context.Context, wanted manifest, uid types.UID, resourceVersion string) (*Object[T], error) {
	body, err := wanted.body(uid, resourceVersion)
	if err != nil {
		return nil, err
	}
	request := s.patchRequest(&wanted.Unstructured, types.ApplyYAMLPatchType, wanted.blueprint.FieldManager)
	return s.write(ctx, request.Param("force", "true").Body(body))
}

func (s Syncer[T]) patchRequest(object metav1.Object, kind types.PatchType, fieldManager string) *rest.Request {
	return s.Client.request("PATCH", s.Resource, object.GetNamespace(), object.GetName()).
		SetHeader("Content-Type", string(kind)).
		Param("fieldManager", fieldManager)
}

func (s Syncer[T]) write(ctx context.Context, request *rest.Request) (*Object[T], error) {
	written, err := decodeReply[T](request.Do(ctx))
	if err == nil && s.Observe != nil {
		s.Observe(written)
	}
	return written, err
}

func decodeReply[T any](reply rest.Result) (*Object[T], error) {
	// Only Error has the API server's own words for a failure.
	if err := reply.Error(); err != nil {
		return nil, microerror.Mask(err)
	}
	raw, _ := reply.Raw()
	return Decode[T](raw)
}
