package apply

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
)

// displacer is the field manager of a displacement, which holds its fields for a moment only.
const displacer = "release-operator-displace"

// managers is the body of an object of which only the field managers are read.
type managers struct {
	Metadata struct {
		ManagedFields []metav1.ManagedFieldsEntry `json:"managedFields"`
	} `json:"metadata"`
}

// displace is for an edit that an apply cannot undo. To change the key of a
// list item, such as a port's number, makes it another's item; ours then comes
// back beside it, and the API server refuses the two. A merge patch replaces
// the whole list. The result is nil if that does not help.
func (s Applier[T]) displace(ctx context.Context, wanted manifest, live *Object[T]) (*Object[T], error) {
	lost := live.applied[wanted.desired.FieldManager].lostSpec(wanted.Object)
	if len(lost) == 0 {
		return nil, nil
	}
	patch, _ := json.Marshal(map[string]any{"metadata": map[string]any{"resourceVersion": live.ResourceVersion}, "spec": lost}) // It was read from JSON.
	plain := Applier[managers]{Client: s.Client, Resource: s.Resource}
	patched, err := plain.write(ctx, plain.patchRequest(live, types.MergePatchType, displacer).Body(patch))
	if apierrors.IsInvalid(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	// What the patch wrote must be ours alone, or it would stay when a later blueprint drops it.
	entries := patched.Body.Metadata.ManagedFields
	if i := slices.IndexFunc(entries, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == displacer }); i >= 0 {
		if patched, err = plain.Overwrite(ctx, patched, fmt.Sprint("/metadata/managedFields/", i), nil); err != nil {
			return nil, err
		}
	}
	return s.apply(ctx, wanted, patched.UID, patched.ResourceVersion)
}

// lostSpec is the part of the object's spec that is not ours, with each list whole.
func (f fieldSet) lostSpec(object map[string]any) map[string]any {
	var owned fieldTree
	if json.Unmarshal(f, &owned) != nil {
		return nil
	}
	spec, _ := object["spec"].(map[string]any)
	return owned["f:spec"].lost(spec)
}

func (t fieldTree) lost(wanted map[string]any) map[string]any {
	lost := map[string]any{}
	for name, value := range wanted {
		owned := t["f:"+name]
		if owned.covers(value, nil) {
			continue
		}
		if fields, isMap := value.(map[string]any); isMap {
			value = owned.lost(fields)
		}
		lost[name] = value
	}
	return lost
}
