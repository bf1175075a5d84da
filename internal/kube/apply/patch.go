package apply

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/giantswarm/microerror"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// Annotate sets annotations, or removes those that are nil, unless the object has been replaced by another.
func (s Applier[T]) Annotate(ctx context.Context, object metav1.Object, changes map[string]*string) (*Object[T], error) {
	var patch struct {
		Metadata struct {
			UID         types.UID          `json:"uid"`
			Annotations map[string]*string `json:"annotations,omitempty"`
		} `json:"metadata"`
	}
	patch.Metadata.UID, patch.Metadata.Annotations = object.GetUID(), changes
	return s.patch(ctx, object, types.MergePatchType, patch)
}

// Overwrite gives one field exactly that value, which an apply cannot do where
// others have added to it. The path is a JSON pointer, and a nil value removes
// the field. If the object has changed since, the error is a Conflict.
func (s Applier[T]) Overwrite(ctx context.Context, object metav1.Object, path string, value json.RawMessage) (*Object[T], error) {
	type operation struct {
		Op    string          `json:"op"`
		Path  string          `json:"path"`
		Value json.RawMessage `json:"value,omitempty"`
	}
	version, _ := json.Marshal(object.GetResourceVersion()) // A string can always be written.
	change := operation{"add", path, value}
	if value == nil {
		change.Op = "remove"
	}
	return s.patch(ctx, object, types.JSONPatchType, []operation{{"replace", "/metadata/resourceVersion", version}, change})
}

func (s Applier[T]) patch(ctx context.Context, object metav1.Object, kind types.PatchType, patch any) (*Object[T], error) {
	body, err := json.Marshal(patch)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	written, err := s.write(ctx, s.patchRequest(object, kind, v1alpha1.Manager).Body(body))
	if err != nil {
		return nil, fmt.Errorf("changing %s %s: %w", s.Resource.GroupResource(), object.GetName(), err)
	}
	return written, nil
}
