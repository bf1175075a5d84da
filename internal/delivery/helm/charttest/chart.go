// Package charttest makes charts for tests, and serves them on loopback.
package charttest

import (
	"os"
	"path/filepath"
	"testing"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

// Files maps each path in a chart, such as templates/job.yaml, to its text.
type Files map[string]string

// Created returns the chart that helm create makes.
func Created(t testing.TB, name, version string) *chart.Chart {
	t.Helper()
	dir, err := chartutil.Create(name, t.TempDir())
	clustertest.Must(t, err)
	created, err := loader.LoadDir(dir)
	clustertest.Must(t, err)
	created.Metadata.Version = version
	return created
}

// Of returns a chart with just those files.
func Of(name, version string, files Files) *chart.Chart {
	made := &chart.Chart{Metadata: &chart.Metadata{APIVersion: chart.APIVersionV2, Name: name, Version: version}}
	for path, text := range files {
		switch file := (&common.File{Name: path, Data: []byte(text)}); {
		case path == chartutil.SchemafileName:
			made.Schema = file.Data
		case filepath.Dir(path) == chartutil.TemplatesDir:
			made.Templates = append(made.Templates, file)
		default:
			made.Files = append(made.Files, file)
		}
	}
	return made
}

// Save packs the charts into a folder, which is then a catalog.
func Save(t testing.TB, dir string, charts ...*chart.Chart) {
	t.Helper()
	for _, each := range charts {
		path, err := chartutil.Save(each, t.TempDir())
		clustertest.Must(t, err)
		clustertest.Must(t, os.Rename(path, filepath.Join(dir, filepath.Base(path)))) // Never expose half an archive.
	}
}

// Pack returns a chart's archive.
func Pack(t testing.TB, packed *chart.Chart) []byte {
	t.Helper()
	path, err := chartutil.Save(packed, t.TempDir())
	clustertest.Must(t, err)
	archive, err := os.ReadFile(path)
	clustertest.Must(t, err)
	return archive
}
