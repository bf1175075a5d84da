package manifest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ArchiveFolder is where a provider's folder keeps the releases that are no longer applied.
const ArchiveFolder = "archived"

// IsEmptyProvider reports whether a folder could be that of a provider without a current release: it has no other
// folder than the archive, and no other YAML than a kustomization and requests.yaml.
func IsEmptyProvider(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := entry.Name()
		expected := isKustomization(name) || name == ArchiveFolder || name == "requests.yaml" || strings.HasPrefix(name, ".")
		return !expected && (entry.IsDir() || slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(name)))
	})
}

// Kustomization says which files a folder's kustomization names, itself or through the folders that it names.
type Kustomization struct {
	// File is "" if the folder has no kustomization.
	File  string
	names map[string]bool
}

// ReadKustomization reads the kustomization of a folder. It leaves it to Read to report what is wrong with it.
func ReadKustomization(dir string) Kustomization {
	entries, _ := os.ReadDir(dir)
	at := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return isKustomization(entry.Name()) })
	if at < 0 {
		return Kustomization{}
	}
	walk := newWalk(Options{})
	walk.listedOnly = true
	walk.folder(dir)
	return Kustomization{filepath.Join(dir, entries[at].Name()), walk.seen}
}

// LeavesOut reports whether there is a kustomization, and it does not apply the file.
func (k Kustomization) LeavesOut(file string) bool { return k.File != "" && !k.names[realPath(file)] }
