package binaries

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func writePrograms(dir string, names ...string) error {
	err := os.MkdirAll(dir, 0o750)
	for _, name := range names {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), nil, 0o700))
	}
	return err
}

// countingInstaller writes the programs and then returns err, as an interrupted installation might.
func countingInstaller(folder string, calls *atomic.Int32, err error) installer {
	return installer{folder: folder, install: func(_ context.Context, dir string, _ io.Writer) error {
		calls.Add(1)
		return errors.Join(writePrograms(filepath.Join(dir, "bin"), etcd, apiServer, controllerManager), err)
	}}
}

func TestTakesAWholeSetFromAssetsOrElseFromPath(t *testing.T) {
	onPath, whole, partial := t.TempDir(), t.TempDir(), t.TempDir()
	if err := errors.Join(
		writePrograms(onPath, etcd, apiServer, controllerManager),
		writePrograms(whole, etcd, apiServer, controllerManager),
		writePrograms(partial, etcd, apiServer),
	); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", onPath)
	for assets, want := range map[string]string{"": onPath, whole: whole, partial: onPath} {
		t.Setenv("KUBEBUILDER_ASSETS", assets)
		set, err := Get(t.Context(), io.Discard)
		if err != nil || filepath.Dir(set.Etcd) != want {
			t.Errorf("assets %q: got %v, %v; want the set in %s", assets, set, err, want)
		}
	}
}

func TestManyCallersInstallOnceAndSkipAnInstallerThatFailed(t *testing.T) {
	cache := t.TempDir()
	var broken, working atomic.Int32
	installers := []installer{
		countingInstaller("broken", &broken, errors.New("interrupted")), countingInstaller("working", &working, nil),
	}
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			set, err := getCached(t.Context(), cache, installers, io.Discard)
			if want := filepath.Join(cache, "working", "bin", etcd); err != nil || set.Etcd != want {
				t.Errorf("got %v, %v; want %s", set, err, want)
			}
		})
	}
	callers.Wait()
	if broken.Load() != 1 || working.Load() != 1 {
		t.Errorf("the installers ran %d and %d times, want once each", broken.Load(), working.Load())
	}
}

func TestNamesEveryWayThatFailed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := getCached(t.Context(), t.TempDir(), []installer{condaForge, goModules}, io.Discard)
	for _, want := range []string{"neither micromamba nor conda", "go is not installed"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to say %q", err, want)
		}
	}
}

// make test runs this one first, to show the progress of an installation.
func TestTheControlPlaneIsInstalled(t *testing.T) {
	set, err := Get(t.Context(), os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	version, err := exec.Command(set.APIServer, "--version").Output()
	if err != nil {
		t.Fatalf("%s does not run: %v", set.APIServer, err)
	}
	t.Logf("%s is %s", set.APIServer, bytes.TrimSpace(version))
}
