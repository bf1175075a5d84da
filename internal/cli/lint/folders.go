package lint

import (
	"path/filepath"
	"strings"

	"github.com/release-operator/release-operator/internal/cli/manifest"
)

// checkFolders warns of a release in another version's folder, and of one that its kustomization does not apply.
func (r *Result) checkFolders(releases []release) {
	read := map[string]manifest.Kustomization{}
	kustomizationOf := func(dir string) manifest.Kustomization {
		if _, found := read[dir]; !found {
			read[dir] = manifest.ReadKustomization(dir)
		}
		return read[dir]
	}
	for _, file := range releases {
		at, folder := file.At("metadata", "name"), filepath.Base(folderOf(file.File))
		if file.providerDir != "" && strings.TrimPrefix(folder, "v") != file.id.Version {
			r.add(at, Warning, RuleFolder, "%s is in the folder of another version, %s", file.Name, folder)
		}
		if file.archived || file.File == manifest.StdinName {
			continue
		}
		// A version's folder must list the file, and the provider's folder must list that folder.
		dir := filepath.Dir(file.File)
		kustomization := kustomizationOf(dir)
		if kustomization.File == "" || file.providerDir != "" && !kustomization.LeavesOut(file.File) {
			kustomization = kustomizationOf(filepath.Join(dir, ".."))
		}
		if kustomization.LeavesOut(file.File) {
			r.add(at, Warning, RuleKustomization, "%s is missing from %s, so it is not applied", file.Name, kustomization.File)
		}
	}
}
