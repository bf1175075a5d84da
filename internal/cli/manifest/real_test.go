package manifest_test

import (
	"testing"

	"github.com/release-operator/release-operator/internal/cli/manifest"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

func TestRealFolders(t *testing.T) {
	for _, test := range []struct {
		folder string
		build  bool
		want   int
	}{
		{"", false, 288},
		{"aws", true, 153},
		{"capa", false, 97},
		{"capa", true, 10}, // Its kustomization leaves out archived/.
	} {
		files, err := manifest.Read(manifest.Options{Build: test.build}, clustertest.Data(t, "releases", test.folder))
		clustertest.Must(t, err)
		clustertest.Must(t, files.Err())
		if len(files.Releases) != test.want {
			t.Errorf("%+v: got %d releases", test, len(files.Releases))
		}
	}
}
