package manifest

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// kustomizing serializes builds: kustomize keeps its schema in package variables.
var kustomizing sync.Mutex

func isKustomization(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), name)
}

// followKustomization adds the resources that a kustomization names, which may lie
// outside its folder, and takes out its patches, which look like Releases with fields missing.
func (w *walk) followKustomization(path string) {
	root, err := readOneDocument(path)
	if err != nil {
		w.fail(*err)
		return
	}
	for _, entry := range listed(root, "resources", "bases", "components") {
		at, target := Position{path, entry.Line}, filepath.Join(filepath.Dir(path), entry.Value)
		switch info, err := os.Stat(target); {
		case err != nil && remote(entry.Value):
			w.fail(problemAt(at, "%s is not fetched; pipe the output of `kubectl kustomize` to - instead", entry.Value))
		case err != nil:
			w.fail(problemAt(at, "cannot read %s: %v", entry.Value, cause(err)))
		case info.IsDir():
			w.folder(target)
		default:
			w.file(target, w.listedOnly)
		}
	}
	for _, entry := range listed(root, "patches", "patchesStrategicMerge", "patchesJson6902") {
		if inner := child(entry, "path"); inner != nil {
			entry = inner
		}
		w.patches[realPath(filepath.Join(filepath.Dir(path), entry.Value))] = true
	}
}

func remote(resource string) bool {
	return strings.Contains(resource, "://") || strings.HasPrefix(resource, "git@") || strings.HasPrefix(resource, "github.com")
}

func listed(root *yaml.Node, keys ...string) []*yaml.Node {
	var entries []*yaml.Node
	for _, key := range keys {
		if list := child(root, key); list != nil && list.Kind == yaml.SequenceNode {
			entries = append(entries, list.Content...)
		}
	}
	return entries
}

// build runs kustomize, and gives each Release the position of its source where it kept its name.
func build(dir string) Files {
	sources, problems := kustomizeSources(dir)
	if len(problems) > 0 {
		return Files{Problems: problems}
	}
	output, err := kustomize(dir)
	if err != nil {
		return Files{Problems: []Problem{problemAt(Position{File: dir}, "kustomize: %v", err)}}
	}
	built := readReleases(dir+" (as kustomize builds it)", bytes.NewReader(output), true)
	if len(built.Problems) > 0 {
		return Files{Problems: inSourceTerms(built.Problems, sources.Problems)}
	}
	for i, release := range built.Releases {
		built.Releases[i].Position, built.Releases[i].node = Position{File: dir}, nil
		if at := slices.IndexFunc(sources.Releases, func(source Release) bool { return source.Name == release.Name }); at >= 0 {
			built.Releases[i].Position = sources.Releases[at].Position
		}
	}
	return built
}

// kustomizeSources reads what kustomize is about to, since kustomize has no
// limits and would fetch remote bases. A source that breaks the schema may yet
// be mended by a patch, so that is not fatal.
func kustomizeSources(dir string) (sources Files, fatal []Problem) {
	walk := newWalk(Options{})
	walk.listedOnly = true
	walk.folder(dir)
	sources = walk.read()
	return sources, slices.DeleteFunc(slices.Clone(sources.Problems), func(problem Problem) bool { return problem.schema })
}

// inSourceTerms points at the source where that has the same problem as the output.
func inSourceTerms(built, sources []Problem) []Problem {
	for i, problem := range built {
		if at := slices.IndexFunc(sources, func(source Problem) bool { return source.Message == problem.Message }); at >= 0 {
			built[i] = sources[at]
			sources = slices.Delete(sources, at, at+1)
		}
	}
	return built
}

func kustomize(dir string) ([]byte, error) {
	kustomizing.Lock()
	defer kustomizing.Unlock()
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(decodingDisk{filesys.MakeFsOnDisk()}, dir)
	if err != nil {
		return nil, err
	}
	return resources.AsYaml()
}

// decodingDisk hands kustomize UTF-8, whatever the files are saved in.
type decodingDisk struct{ filesys.FileSystem }

func (d decodingDisk) ReadFile(path string) ([]byte, error) {
	raw, err := d.FileSystem.ReadFile(path)
	return toUTF8(raw), err
}
