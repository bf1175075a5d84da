package catalog

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/giantswarm/microerror"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
)

func loadArchive(archive []byte, ref Reference, limit int64) (*chart.Chart, error) {
	if err := newBudget(ref, limit).chargeArchive(bytes.NewReader(archive), 0); err != nil {
		return nil, err
	}
	loaded, err := loader.LoadArchive(bytes.NewReader(archive))
	return loaded, cmp.Or(microerror.Mask(err), check(loaded, ref))
}

// check refuses a chart other than the one asked for, since adoption and status rely on its name and version.
func check(loaded *chart.Chart, ref Reference) error {
	if loaded == nil || loaded.Metadata == nil {
		return notFound(ref, "what the catalog holds")
	}
	found := loaded.Metadata
	if found.Name != ref.Chart || !slices.Contains(spellings(ref.Version), found.Version) {
		return fmt.Errorf("%w: its Chart.yaml says %s %s", notFound(ref, "catalog "+ref.Catalog), found.Name, found.Version)
	}
	return nil
}
