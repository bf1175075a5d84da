package catalog

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"strings"
	"testing"
)

func TestValuesAreCountedUnderEveryNameThatHelmReads(t *testing.T) {
	values := []byte("a: [" + strings.Repeat("1,", 300_000) + "]")
	for _, name := range []string{"/values.yaml", "./values.yaml", `a/b\values.yaml`, "a/b/../values.yaml"} {
		var archive bytes.Buffer
		zipped := gzip.NewWriter(&archive)
		files := tar.NewWriter(zipped)
		headerErr := files.WriteHeader(&tar.Header{Name: name, Size: int64(len(values))})
		_, err := files.Write(values)
		if err := errors.Join(headerErr, err, files.Close(), zipped.Close()); err != nil {
			t.Fatal(err)
		}
		_, err = loadArchive(archive.Bytes(), Reference{}, 20<<20)
		if err == nil || !strings.Contains(err.Error(), "keys and list items") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
