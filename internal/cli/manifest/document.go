package manifest

import (
	"bytes"
	"encoding/json"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	pathfield "k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

const (
	releaseKind = "Release"
	// maxReleaseBytes is etcd's default limit for a request.
	maxReleaseBytes = 1536 << 10
)

var releaseHeader = regexp.MustCompile(`release\.giantswarm\.io\\?/v1|kind"?: *["']?Release\b`)

// readReleases reads one file. One that was merely found in a folder may be
// anything, so its faults count only if it seems to be meant as a Release.
func readReleases(name string, from io.Reader, named bool) Files {
	base := strings.ToLower(filepath.Base(name))
	conventional := strings.TrimSuffix(base, filepath.Ext(base)) == "release"
	text, problem := readText(name, from)
	if problem == nil && !named && !conventional && !bytes.Contains(text, []byte("elease")) {
		return Files{}
	}
	var documents []*yaml.Node
	if problem == nil {
		documents, problem = parse(name, text)
	}
	var files Files
	if problem != nil {
		if named || conventional || text == nil || bytes.Contains(text, []byte("elease")) && releaseHeader.Match(text) {
			files.Problems = []Problem{*problem}
		}
		return files
	}
	objects := 0
	for _, document := range documents {
		objects += files.readObject(name, document, false)
	}
	if conventional && objects == 0 && len(files.Problems) == 0 {
		files.complain(Position{name, 1}, "holds no object: a Release starts with apiVersion and kind")
	}
	return files
}

// readObject takes the Releases out of a document, and counts the objects of any kind.
// The API server leaves the header off the items of some lists, so those are known by their list.
func (f *Files) readObject(name string, node *yaml.Node, inReleaseList bool) int {
	node = resolve(node)
	apiVersion, kind := textOf(node, "apiVersion"), textOf(node, "kind")
	items := node
	if strings.HasSuffix(kind, "List") {
		items = child(node, "items")
	}
	if items != nil && items.Kind == yaml.SequenceNode {
		objects := 0
		for _, item := range items.Content {
			objects += f.readObject(name, item, kind == releaseKind+"List" && apiVersion == v1alpha1.GroupVersion.String())
		}
		return objects
	}

	at := Position{name, node.Line}
	switch {
	case kind == releaseKind && apiVersion == v1alpha1.GroupVersion.String(), inReleaseList && kind+apiVersion == "":
		f.readRelease(at, node)
	case meantAsRelease(node, apiVersion, kind):
		f.complain(at, "a Release needs apiVersion %q and kind %q, not %q and %q", v1alpha1.GroupVersion, releaseKind, apiVersion, kind)
	case kind == "":
		return 0
	}
	return 1
}

// meantAsRelease tells a slip in the header from another project's kind of the same name.
func meantAsRelease(node *yaml.Node, apiVersion, kind string) bool {
	ourGroup := strings.Contains(apiVersion, v1alpha1.GroupVersion.Group)
	spec := child(node, "spec")
	switch {
	case child(spec, "components") != nil && child(spec, "state") != nil:
		return ourGroup || kind == "" || strings.EqualFold(kind, releaseKind)
	case strings.EqualFold(kind, releaseKind):
		return ourGroup || apiVersion == "" || strings.Contains(apiVersion, "giantswarm")
	}
	return ourGroup && kind == ""
}

func (f *Files) readRelease(at Position, node *yaml.Node) {
	checker := checker{file: at.File}
	value, _ := checker.value(node, releaseSchema(), "")
	release := Release{Release: &v1alpha1.Release{}, Position: at, node: node}
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, release.Release)
	}
	switch {
	case err != nil:
		checker.complain(node, "", "is not a Release: %v", err)
	case len(encoded) > maxReleaseBytes:
		checker.complain(node, "", "is larger than the %d KiB that a cluster can store", maxReleaseBytes>>10)
	}
	release.TypeMeta = metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: releaseKind}
	release.ObjectMeta = metav1.ObjectMeta{Name: release.Name, Labels: release.Labels, Annotations: release.Annotations}
	release.Status = v1alpha1.ReleaseStatus{}
	f.Problems = append(f.Problems, checker.problems...)
	if release.Name == "" {
		return // The schema has said so.
	}
	for _, fault := range apivalidation.ValidateObjectMeta(&release.ObjectMeta, false, apivalidation.NameIsDNSSubdomain, pathfield.NewPath("metadata")) {
		f.Problems = append(f.Problems, Problem{Position: release.At(strings.Split(fault.Field, ".")...), Message: fault.Error(), schema: true})
	}
	f.Releases = append(f.Releases, release)
}
