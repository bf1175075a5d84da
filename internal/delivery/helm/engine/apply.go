package engine

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/fluxcd/pkg/ssa"
	"github.com/giantswarm/microerror"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cli-runtime/pkg/resource"
	"k8s.io/client-go/util/retry"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/delivery/helm/objects"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

const (
	// fieldManager is the helm command's, so that an upgrade or a rollback by hand meets no conflict.
	fieldManager = "helm"
	// maxClaims bounds the attempts at an object that keeps being replaced under us.
	maxClaims = 3
)

type applied = apply.Result[objects.Health]

// helmManagers are the field managers of Helm 3 and, by their prefix, of Flux's helm-controller.
var helmManagers = []ssa.FieldManager{
	{Name: fieldManager, OperationType: metav1.ManagedFieldsOperationApply},
	{Name: fieldManager, OperationType: metav1.ManagedFieldsOperationUpdate},
}

func (r *run) applierFor(info *resource.Info, shared bool) apply.Applier[objects.Health] {
	object := manifest.Object{
		ID:      manifest.ID{GroupKind: kindOf(info), Namespace: cmp.Or(info.Namespace, r.owner.Namespace), Name: info.Name},
		Version: info.Mapping.GroupVersionKind.Version, Shared: shared,
	}
	observe := func(written *objects.Live) { r.config.ObserveObject(object, written) }
	return apply.Applier[objects.Health]{Client: r.config.Client, Resource: info.Mapping.Resource, Observe: observe}
}

// read gives the object as it is stored, or nil.
func (r *run) read(info *resource.Info) (*objects.Live, error) {
	live, err := r.applierFor(info, false).Get(r.ctx, info.Namespace, info.Name)
	if err != nil {
		return nil, fmt.Errorf("could not get information about %s: %w", describe(info), err)
	}
	return live, nil
}

// deliver writes an object for an install or an upgrade, and outwaits one that is on its way out.
func (r *run) deliver(info *resource.Info, live *objects.Live) error {
	result, err := r.apply(info, false, live)
	if err != nil || result.Outcome != apply.Terminating {
		return err
	}
	if err := r.awaitGone([]*resource.Info{info}); err != nil {
		return err
	}
	_, err = r.apply(info, false, nil)
	return err
}

// apply writes the object unless it is somebody else's. That is an error, but for a shared one.
func (r *run) apply(info *resource.Info, shared bool, live *objects.Live) (applied, error) {
	for range maxClaims {
		var err error
		switch {
		case live == nil:
		case shared && !r.owner.Provides(live):
			return applied{Outcome: apply.Unchanged, Object: live}, nil
		case !shared && r.owner.ForeignOwner(live) != "":
			err = fmt.Errorf("%s belongs to Helm release %s", describe(info), r.owner.ForeignOwner(live))
		case r.inherited && r.owner.Owns(live) && !v1alpha1.Paused(live.Annotations):
			live, err = r.inheritFields(info)
		}
		if err != nil {
			return applied{}, err
		}
		result, err := r.applierFor(info, shared).Apply(r.ctx, apply.Desired{Object: contentOf(info), FieldManager: fieldManager}, live)
		if err != nil || result.Outcome != apply.Found {
			return result, microerror.Mask(err)
		}
		live = result.Object
	}
	return applied{}, fmt.Errorf("%s keeps being replaced by something else", describe(info))
}

// inheritFields makes ours what Helm wrote before. Otherwise a field that the chart drops would stay for ever.
func (r *run) inheritFields(info *resource.Info) (*objects.Live, error) {
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored := &unstructured.Unstructured{}
		if err := at(info.Client.Get(), info).Do(r.ctx).Into(stored); err != nil {
			return err
		}
		changes, err := ssa.PatchReplaceFieldsManagers(stored, helmManagers, fieldManager)
		if len(changes) == 0 {
			return err
		}
		patch, err := json.Marshal(map[string]any{"metadata": map[string]any{
			"resourceVersion": stored.GetResourceVersion(), "managedFields": changes[0].Value,
		}})
		if err != nil {
			return err
		}
		return at(info.Client.Patch(types.MergePatchType), info).Body(patch).Do(r.ctx).Error()
	})
	if err != nil {
		return nil, fmt.Errorf("taking over the fields of %s: %w", describe(info), err)
	}
	return r.read(info)
}
