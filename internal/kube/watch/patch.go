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

// Patch changes an object, or a subresource of it, and observes the reply.
func (m *Cache[T]) Patch(ctx context.Context, object Object, kind types.PatchType, patch []byte, subresource ...string) (T, error) {
	var none T
	m.mu.RLock()
	at := m.endpoint
	m.mu.RUnlock()
	if at.Resource == "" {
		return none, fmt.Errorf("cannot write a %s: %w", m.config.Query, ErrNotSynced)
	}

	body, err := kube.Do(ctx, m.client.request("PATCH", at, object.GetNamespace()).
		Name(object.GetName()).SubResource(subresource...).
		SetHeader("Content-Type", string(kind)).
		Param("fieldManager", v1alpha1.Manager).
		Param("fieldValidation", "Ignore"). // Our patches have no typos, and looking for them costs the API server a second decoding.
		Body(patch))
	if err != nil {
		return none, err
	}
	written, err := m.config.Decode(body)
	if err != nil {
		return none, fmt.Errorf("decoding a %s: %w", m.config.Query.Kind, err)
	}
	m.Observe(written)
	return written, nil
}

// PatchStatus replaces an object's status. The error is a Conflict if the object has changed since it was read.
func PatchStatus[T Object, S any](ctx context.Context, m *Cache[T], object T, status S) (T, error) {
	encoded, err := json.Marshal(status)
	if err != nil {
		var none T
		return none, microerror.Mask(err)
	}
	patch := fmt.Appendf(nil, `[{"op":"replace","path":"/metadata/resourceVersion","value":%q},{"op":"add","path":"/status","value":%s}]`,
		object.GetResourceVersion(), encoded)
	return m.Patch(ctx, object, types.JSONPatchType, patch, "status")
}
