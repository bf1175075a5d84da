// Package binaries finds the control plane's programs, and gets them when they are missing.
package binaries

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/giantswarm/microerror"
	"github.com/gofrs/flock"
)

const (
	etcd              = "etcd"
	apiServer         = "kube-apiserver"
	controllerManager = "kube-controller-manager"

	// completeFile marks an installation that was not interrupted.
	completeFile = "complete"
	lockRetry    = 200 * time.Millisecond
)

// Set holds the paths of the control plane's programs.
type Set struct {
	Etcd              string
	APIServer         string
	ControllerManager string
}

// installer is one way to get the programs.
type installer struct {
	// folder is its folder in the cache. The name changes with the versions.
	folder string
	// install puts the programs into dir/bin.
	install func(ctx context.Context, dir string, progress io.Writer) error
}

// Get returns the programs in KUBEBUILDER_ASSETS or on PATH. Failing that it installs them in the
// user's cache: from conda-forge, or else built from Go modules. Any number of processes may ask at once.
func Get(ctx context.Context, progress io.Writer) (Set, error) {
	// An empty dir means PATH.
	for _, dir := range []string{os.Getenv("KUBEBUILDER_ASSETS"), ""} {
		if set, ok := find(dir); ok {
			return set, nil
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return Set{}, fmt.Errorf("finding a place for the control plane: %w", err)
	}
	cache = filepath.Join(cache, "release-operator", "control-plane")
	return getCached(ctx, cache, []installer{condaForge, goModules}, progress)
}

func getCached(ctx context.Context, cache string, installers []installer, progress io.Writer) (Set, error) {
	unlock, err := lock(ctx, cache, progress)
	if err != nil {
		return Set{}, microerror.Mask(err)
	}
	defer unlock()

	for _, i := range installers {
		dir := filepath.Join(cache, i.folder)
		_, err := os.Stat(filepath.Join(dir, completeFile))
		if set, ok := find(filepath.Join(dir, "bin")); ok && err == nil {
			return set, nil
		}
	}

	logf(progress, "%s, %s and %s are not all on PATH or in KUBEBUILDER_ASSETS. Getting them, once, into %s",
		etcd, apiServer, controllerManager, cache)
	var failures []error
	for _, i := range installers {
		set, err := install(ctx, i, filepath.Join(cache, i.folder), progress)
		if err == nil || ctx.Err() != nil {
			return set, microerror.Mask(ctx.Err())
		}
		logf(progress, "%v", err)
		failures = append(failures, err)
	}
	return Set{}, fmt.Errorf("found no way to get a control plane:\n%w", errors.Join(failures...))
}

func install(ctx context.Context, i installer, dir string, progress io.Writer) (Set, error) {
	if err := os.RemoveAll(dir); err != nil {
		return Set{}, microerror.Mask(err)
	}
	if err := i.install(ctx, dir, progress); err != nil {
		return Set{}, microerror.Mask(err)
	}
	set, ok := find(filepath.Join(dir, "bin"))
	if !ok {
		return Set{}, fmt.Errorf("the installation in %s lacks a program", dir)
	}
	return set, microerror.Mask(os.WriteFile(filepath.Join(dir, completeFile), nil, 0o600))
}

func lock(ctx context.Context, cache string, progress io.Writer) (unlock func(), err error) {
	if err := os.MkdirAll(cache, 0o750); err != nil {
		return nil, microerror.Mask(err)
	}
	file := flock.New(filepath.Join(cache, "lock"))
	// A process that only looks into the cache holds the lock for a moment; that is not worth a message.
	notice := time.AfterFunc(10*lockRetry, func() {
		logf(progress, "Waiting for another process that is getting the control plane")
	})
	defer notice.Stop()
	if _, err := file.TryLockContext(ctx, lockRetry); err != nil {
		return nil, microerror.Mask(err)
	}
	return func() { _ = file.Unlock() }, nil
}

// find returns the programs in dir, if all three are there. Mixing folders could mix versions.
func find(dir string) (Set, bool) {
	var set Set
	paths := map[string]*string{etcd: &set.Etcd, apiServer: &set.APIServer, controllerManager: &set.ControllerManager}
	for name, path := range paths {
		found, lookErr := exec.LookPath(filepath.Join(dir, name))
		absolute, err := filepath.Abs(found)
		if lookErr != nil || err != nil {
			return Set{}, false
		}
		*path = absolute
	}
	return set, true
}

func logf(progress io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(progress, format+"\n", args...)
}
