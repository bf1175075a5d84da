package connect

import (
	"context"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
)

// PrunesUpgradeFrom reports whether the installed Release CRD is known to lack spec.upgradeFrom. View.OldSchema is not
// enough, because a CRD may have our status and still be older than that field.
func (t *Target) PrunesUpgradeFrom(ctx context.Context, view plan.View) bool {
	shown := slices.ContainsFunc(view.Releases(), func(r *v1alpha1.Release) bool { return r.Spec.UpgradeFrom != "" })
	if shown || view.OldSchema() {
		return !shown
	}
	client, err := watch.NewClient(t.REST)
	if err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, t.Timeout)
	defer cancel()
	definition, err := client.Definition(ctx, "releases."+v1alpha1.GroupVersion.Group)
	if err != nil {
		return false
	}
	schema, _ := apihelpers.GetSchemaForVersion(&definition, v1alpha1.GroupVersion.Version) // nil without that version.
	if schema == nil || schema.OpenAPIV3Schema == nil {
		return false
	}
	_, found := schema.OpenAPIV3Schema.Properties["spec"].Properties["upgradeFrom"]
	return !found
}
