package watch

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/giantswarm/microerror"
	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/kube"
)

// Patch patches an object or its subresource, and stores the reply in the cache. A patch of the object itself can
// remove a finalizer, so it is sent only once.
func (c *Cache[T]) Patch(
	ctx context.Context, object Object, kind types.PatchType, patch []byte, subresource ...string,
) (T, error) {
	var none T
	c.mu.RLock()
	at := c.endpoint
	c.mu.RUnlock()
	if at.Resource == "" {
		return none, fmt.Errorf("cannot write a %s: %w", c.config.Query, ErrNotSynced)
	}

	request := c.client.request("PATCH", at, object.GetNamespace())
	if len(subresource) > 0 {
		kube.AllowResend(request)
	}
	body, err := kube.Do(ctx, request.
		Name(object.GetName()).SubResource(subresource...).
		SetHeader("Content-Type", string(kind)).
		Param("fieldManager", v1alpha1.Manager).
		Param("fieldValidation", "Ignore"). // Checking for unknown fields would cost the API server a second decoding.
		Body(patch))
	if err != nil {
		return none, err
	}
	written, err := c.config.Decode(body)
	if err != nil {
		return none, fmt.Errorf("decoding a %s: %w", c.config.Query.Kind, err)
	}
	c.Observe(written)
	return written, nil
}

// PatchStatus replaces an object's status. It returns a Conflict if the object has changed since it was read.
func PatchStatus[T Object, S any](ctx context.Context, c *Cache[T], object T, status S) (T, error) {
	encoded, err := json.Marshal(status)
	if err != nil {
		var none T
		return none, microerror.Mask(err)
	}
	patch := fmt.Appendf(nil, `[{"op":"replace","path":"/metadata/resourceVersion","value":%q},`+
		`{"op":"add","path":"/status","value":%s}]`, object.GetResourceVersion(), encoded)
	return c.Patch(ctx, object, types.JSONPatchType, patch, "status")
}
