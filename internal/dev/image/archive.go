package main

import (
	"archive/tar"
	"bytes"
	"io/fs"
	"os"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

// epoch is the date of everything in an archive, so that the same binaries always give the same bytes.
var epoch = time.Unix(0, 0).UTC()

// entry is a file that root owns, or a folder if its name ends in a slash.
type entry struct {
	name    string
	mode    int64
	content []byte
}

func folder(name string) entry { return entry{name: name + "/", mode: 0o755} }

func tarOf(entries []entry) ([]byte, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, e := range entries {
		header := &tar.Header{Name: e.name, Mode: e.mode, Size: int64(len(e.content)), ModTime: epoch}
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(e.content); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}

// writeOCIArchive writes an archive in which tag names one index of all the images.
func writeOCIArchive(output, tag string, images []v1.Image) error {
	var index v1.ImageIndex = empty.Index
	for _, image := range images {
		config, err := image.ConfigFile()
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index,
			mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	tagged := v1.Descriptor{Annotations: map[string]string{ocispec.AnnotationRefName: tag}}
	entries, err := layoutOf(mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: index, Descriptor: tagged}))
	if err != nil {
		return err
	}
	archive, err := tarOf(entries)
	if err != nil {
		return err
	}
	return os.WriteFile(output, archive, 0o644)
}

// layoutOf returns the files of an OCI layout, which the library can only write to a folder.
func layoutOf(index v1.ImageIndex) ([]entry, error) {
	dir, err := os.MkdirTemp("", "release-operator-image-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if _, err := layout.Write(dir, index); err != nil {
		return nil, err
	}
	var entries []entry
	files := os.DirFS(dir)
	err = fs.WalkDir(files, ".", func(name string, found fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if found.IsDir() {
			entries = append(entries, folder(name))
			return nil
		}
		content, err := fs.ReadFile(files, name)
		entries = append(entries, entry{name: name, mode: 0o644, content: content})
		return err
	})
	return entries, err
}
