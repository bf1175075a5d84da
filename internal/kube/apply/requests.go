package apply

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/kube"
)

// Delete removes the object if it still has the same UID and resource version, and returns a Conflict if not. It
// returns nil if the object is already gone. Its dependents are deleted in the background. It makes one attempt.
func (a Applier[T]) Delete(ctx context.Context, object metav1.Object) error {
	var err error
	switch uid, version := object.GetUID(), object.GetResourceVersion(); {
	case v1alpha1.Paused(object.GetAnnotations()):
		err = ErrPaused
	case uid == "" || version == "":
		err = errors.New("its UID and resource version are not known")
	default: // By default, a Job would leave its pods behind.
		err = a.DeleteIf(ctx, object, metav1.Preconditions{UID: &uid, ResourceVersion: &version},
			metav1.DeletePropagationBackground)
	}
	if err != nil {
		return fmt.Errorf("deleting %s %s: %w", a.Resource.GroupResource(), object.GetName(), err)
	}
	return nil
}

// DeleteIf makes one attempt to delete the object under those preconditions. One that is already gone is no error.
func (a Applier[T]) DeleteIf(
	ctx context.Context, object metav1.Object, conditions metav1.Preconditions, propagation metav1.DeletionPropagation,
) error {
	request := a.Client.Request("DELETE", a.Resource, object.GetNamespace()).Name(object.GetName())
	_, err := kube.Do(ctx, request.Body(&metav1.DeleteOptions{Preconditions: &conditions, PropagationPolicy: &propagation}))
	return client.IgnoreNotFound(err)
}

// Get reads an object from the API server. It returns nil if there is none.
func (a Applier[T]) Get(ctx context.Context, namespace, name string) (*Object[T], error) {
	object, err := send[T](ctx, a.Client.Request("GET", a.Resource, namespace).Name(name))
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

// apply writes the manifest over the live object, which must not have changed.
func (a Applier[T]) apply(ctx context.Context, wanted manifest, live *Object[T]) (*Object[T], error) {
	if wanted.desired.Lenient != nil {
		return a.applyLeniently(ctx, wanted, live)
	}
	return a.write(ctx, a.applyRequest(wanted, live))
}

func (a Applier[T]) applyRequest(wanted manifest, live *Object[T]) *rest.Request {
	request := a.patchRequest(&wanted.Unstructured, types.ApplyYAMLPatchType, wanted.desired.FieldManager)
	if !live.applied[wanted.desired.FieldManager].ownsFinalizers() {
		kube.AllowResend(request) // An apply removes only what we own.
	}
	// An apply refuses unknown fields anyway. Validation would parse it again to look for duplicate keys, and it has none.
	return request.Param("force", "true").Param("fieldValidation", "Ignore").Body(wanted.body(live.UID, live.ResourceVersion))
}

// createRequest returns a plain create of the manifest.
func (a Applier[T]) createRequest(wanted manifest, fieldManager string) *rest.Request {
	return a.Client.Request("POST", a.Resource, wanted.GetNamespace()).
		SetHeader("Content-Type", "application/json").
		Param("fieldManager", fieldManager).
		Body(wanted.body("", ""))
}

func (a Applier[T]) patchRequest(object metav1.Object, kind types.PatchType, fieldManager string) *rest.Request {
	return a.Client.Request("PATCH", a.Resource, object.GetNamespace()).Name(object.GetName()).
		SetHeader("Content-Type", string(kind)).
		Param("fieldManager", fieldManager)
}

func (a Applier[T]) write(ctx context.Context, request *rest.Request) (*Object[T], error) {
	written, err := send[T](ctx, request)
	if err == nil && a.Observe != nil {
		a.Observe(written)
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
