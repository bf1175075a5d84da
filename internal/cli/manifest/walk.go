package manifest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// StdinName stands for standard input in a Position.
const StdinName = "<stdin>"

// walk collects the files to read, so that they can then be parsed in parallel.
type walk struct {
	Options
	// seen holds real paths, so that links and overlapping arguments give each file once.
	seen      map[string]bool
	patches   map[string]bool
	inputs    []input
	unpatched []string
	// listedOnly skips files that no kustomization names.
	listedOnly bool
}

type input struct {
	path string
	read func() Files
}

func newWalk(options Options) *walk {
	return &walk{Options: options, seen: map[string]bool{}, patches: map[string]bool{}}
}

func (w *walk) read() Files {
	results := make([]Files, len(w.inputs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, input := range w.inputs {
		if !w.patches[input.path] {
			group.Go(func() error {
				results[i] = input.read()
				return nil
			})
		}
	}
	_ = group.Wait() // Errors are returned as problems.
	files := Files{Unpatched: w.unpatched}
	for _, result := range results {
		files.Releases = append(files.Releases, result.Releases...)
		files.Problems = append(files.Problems, result.Problems...)
	}
	return files
}

// named adds a path that the user gave. Such a file is read whatever its extension.
func (w *walk) named(path string) error {
	if path == Stdin {
		return w.standardInput()
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return fmt.Errorf("cannot read %s: %w", path, cause(err))
	case info.IsDir():
		w.folder(path)
	case isKustomization(filepath.Base(path)):
		w.folder(filepath.Dir(path))
	default:
		w.file(path, true)
	}
	return nil
}

func (w *walk) standardInput() error {
	if w.Stdin == nil || w.seen[Stdin] {
		return errors.New("standard input can be read only once")
	}
	w.seen[Stdin] = true
	w.inputs = append(w.inputs, input{Stdin, func() Files { return readReleases(StdinName, w.Stdin, true) }})
	return nil
}

func (w *walk) folder(dir string) {
	if _, first := w.visit(dir); !first {
		return
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.fail(unreadable(dir, err))
		return
	}
	kustomization := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return isKustomization(entry.Name()) })
	if kustomization >= 0 && w.Build {
		w.inputs = append(w.inputs, input{dir, func() Files { return build(dir) }})
		return
	}
	for _, entry := range entries {
		if !w.listedOnly {
			w.entry(filepath.Join(dir, entry.Name()))
		}
	}
	if kustomization >= 0 {
		w.followKustomization(filepath.Join(dir, entries[kustomization].Name()))
	}
}

func (w *walk) entry(path string) {
	name := filepath.Base(path)
	if strings.HasPrefix(name, ".") || isKustomization(name) {
		return
	}
	manifest := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir():
		w.folder(path)
	case manifest && (err != nil || info.Mode().IsRegular()):
		w.file(path, false)
	}
}

func (w *walk) file(path string, named bool) {
	if resolved, first := w.visit(path); first {
		w.inputs = append(w.inputs, input{resolved, func() Files { return readFile(path, named) }})
	}
}

func (w *walk) fail(problems ...Problem) {
	w.inputs = append(w.inputs, input{read: func() Files { return Files{Problems: problems} }})
}

func (w *walk) visit(path string) (resolved string, first bool) {
	resolved = realPath(path)
	first = !w.seen[resolved]
	w.seen[resolved] = true
	return resolved, first
}

func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func readFile(path string, named bool) Files {
	file, err := os.Open(path)
	if err != nil {
		return Files{Problems: []Problem{unreadable(path, err)}}
	}
	defer file.Close()
	return readReleases(path, file, named)
}

func unreadable(path string, err error) Problem {
	return problemAt(Position{File: path}, "cannot be read: %v", cause(err))
}

// cause strips the path and the system call from an error, so that a message does not repeat them.
func cause(err error) error {
	if inPath, found := errors.AsType[*fs.PathError](err); found {
		return inPath.Err
	}
	return err
}
