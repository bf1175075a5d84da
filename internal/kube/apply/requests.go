package apply

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/giantswarm/microerror"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/release-operator/release-operator/internal/kube"
)

func (s Applier[T]) delete(ctx context.Context, object metav1.Object) error {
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
	request := s.Client.Request("DELETE", s.Resource, object.GetNamespace()).Name(object.GetName())
	_, err = kube.Do(ctx, request.SetHeader("Content-Type", "application/json").Body(options))
	return err
}

// Get reads an object from the API server. It is nil if there is none.
func (s Applier[T]) Get(ctx context.Context, namespace, name string) (*Object[T], error) {
	object, err := send[T](ctx, s.Client.Request("GET", s.Resource, namespace).Name(name))
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

func (s Applier[T]) apply(ctx context.Context, wanted manifest, uid types.UID, resourceVersion string) (*Object[T], error) {
	body, err := wanted.body(uid, resourceVersion)
	if err != nil {
		return nil, err
	}
	request := s.patchRequest(&wanted.Unstructured, types.ApplyYAMLPatchType, wanted.desired.FieldManager)
	return s.write(ctx, request.Param("force", "true").Body(body))
}

func (s Applier[T]) patchRequest(object metav1.Object, kind types.PatchType, fieldManager string) *rest.Request {
	return s.Client.Request("PATCH", s.Resource, object.GetNamespace()).Name(object.GetName()).
		SetHeader("Content-Type", string(kind)).
		Param("fieldManager", fieldManager)
}

func (s Applier[T]) write(ctx context.Context, request *rest.Request) (*Object[T], error) {
	written, err := send[T](ctx, request)
	if err == nil && s.Observe != nil {
		s.Observe(written)
	}
	return written, err
}

func send[T any](ctx context.Context, request *rest.Request) (*Object[T], error) {
	raw, err := kube.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	return Decode[T](raw)
}
