package engine

import (
	"encoding/json"
	"fmt"

	"github.com/giantswarm/microerror"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/release-operator/release-operator/internal/delivery/helm/catalog"
	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

// provideCRDs stands in for Helm's handling of the crds folder, which on install
// overwrites a newer CRD with an older one, and on upgrade does nothing.
func (r *run) provideCRDs(load catalog.Package, values map[string]any) error {
	// Leaving out disabled subcharts changes the chart, so this takes one of its own.
	enabled, err := load()
	if err != nil {
		return err
	}
	if err := chartutil.ProcessDependencies(enabled, values); err != nil {
		return fmt.Errorf("chart dependencies processing failed: %w", err)
	}
	var all []manifest.Object
	for _, crd := range enabled.CRDObjects() {
		parsed, err := manifest.ParseCRDs(crd.File.Data, r.owner.Namespace)
		if err != nil {
			return fmt.Errorf("failed to install CRD %s: %w", crd.Name, err)
		}
		all = append(all, parsed...)
	}
	return r.provide(all)
}

// provide writes the shared ones among the objects, and returns once their kinds are served.
func (r *run) provide(objects []manifest.Object) error {
	var definitions []manifest.Object
	for _, object := range objects {
		if !object.Shared {
			continue
		}
		outcome, err := r.provideOne(object)
		switch {
		case err != nil:
			return err
		case outcome == apply.Terminating:
			return fmt.Errorf("%s is being deleted", object)
		case object.GroupKind == manifest.CRD && (outcome == apply.Created || outcome == apply.Updated):
			definitions = append(definitions, object)
		}
	}
	for _, definition := range definitions {
		if err := r.await(func() (string, error) { return r.unserved(definition) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) provideOne(object manifest.Object) (apply.Outcome, error) {
	info, err := r.locate(object, object.Version)
	if err != nil {
		return "", err
	}
	live, err := r.read(info)
	if err != nil {
		return "", err
	}
	r.owner.StampShared(contentOf(info))
	result, err := r.apply(info, true, live)
	return result.Outcome, err
}

// unserved names a version of the CRD that discovery does not have yet, or is "".
func (r *run) unserved(definition manifest.Object) (string, error) {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := json.Unmarshal(definition.JSON, &crd); err != nil {
		return "", microerror.Mask(err)
	}
	for _, version := range crd.Spec.Versions {
		if !version.Served {
			continue
		}
		_, err := r.discovery.mapping(schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}, version.Name)
		if meta.IsNoMatchError(err) {
			return fmt.Sprintf("%s to serve %s", definition, version.Name), nil
		} else if err != nil {
			return "", err
		}
	}
	return "", nil
}
