package clustertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"github.com/giantswarm/microerror"
	"github.com/gofrs/flock"
)

var buildOnce = sync.OnceValues(build)

// Binary returns the path of release-operator, built from this checkout.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := buildOnce()
	Must(t, err)
	return path
}

// build compiles release-operator into the checkout's bin/. Test packages share that path, so only the first links.
func build() (string, error) {
	root := moduleRoot()
	// Using the test's own -race setting reuses its compiled packages.
	info, ok := debug.ReadBuildInfo()
	race := ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	dir := filepath.Join(root, "bin", fmt.Sprintf("test-race-%t", race))
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", microerror.Mask(err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", microerror.Mask(err)
	}
	defer func() { _ = lock.Unlock() }()

	path := filepath.Join(dir, "release-operator")
	cmd := exec.Command("go", "build", fmt.Sprintf("-race=%t", race), "-ldflags=-w", "-o", path, ".")
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building release-operator: %w\n%s", err, output)
	}
	return path, nil
}
