package e2e

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/content/oci"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

// image is an unpacked image. files maps each path in it to a file on this machine.
type image struct {
	config ocispec.ImageConfig
	files  map[string]string
}

// unpack reads this machine's architecture from an OCI archive, with another library than the one that wrote it.
func unpack(t *testing.T, archive string) image {
	store, err := oci.NewFromTar(t.Context(), archive)
	clustertest.Must(t, err)
	fetch := func(descriptor ocispec.Descriptor) []byte {
		blob, err := content.FetchAll(t.Context(), store, descriptor)
		clustertest.Must(t, err)
		return blob
	}
	var found ocispec.Descriptor
	platform := oras.ResolveOptions{TargetPlatform: &ocispec.Platform{OS: "linux", Architecture: runtime.GOARCH}}
	clustertest.Must(t, store.Tags(t.Context(), "", func(tags []string) (err error) {
		if len(tags) != 1 {
			return errors.New("the archive must have one tag")
		}
		found, err = oras.Resolve(t.Context(), store, tags[0], platform)
		return err
	}))
	var manifest ocispec.Manifest
	clustertest.Must(t, json.Unmarshal(fetch(found), &manifest))
	var config ocispec.Image
	clustertest.Must(t, json.Unmarshal(fetch(manifest.Config), &config))

	unpacked := image{config.Config, map[string]string{}}
	for _, layer := range manifest.Layers {
		unpacked.extract(t, fetch(layer))
	}
	return unpacked
}

func (i image) extract(t *testing.T, layer []byte) {
	unzipped, err := gzip.NewReader(bytes.NewReader(layer))
	clustertest.Must(t, err)
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		clustertest.Must(t, err)
		// Root owns the image's files, and the pod's user has the rights of others. In the sandbox that user owns them.
		rights := os.FileMode(header.Mode&0o007) << 6
		if header.Typeflag == tar.TypeDir && rights&0o100 != 0 {
			continue
		}
		if header.Typeflag != tar.TypeReg {
			t.Fatalf("%s is neither a file nor a folder that the pod's user may enter", header.Name)
		}
		data, err := io.ReadAll(files)
		clustertest.Must(t, err)
		path := filepath.Join(t.TempDir(), "file")
		clustertest.Must(t, os.WriteFile(path, data, rights))
		i.files["/"+header.Name] = path
	}
}
