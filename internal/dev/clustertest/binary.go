package clustertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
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

// build writes to the checkout's bin/, where the next test package finds the binary up to date and skips the link.
func build() (string, error) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("finding the checkout: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	// Building as the test was built reuses its compiled packages.
	race := raceDetectorIsOn()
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

func raceDetectorIsOn() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
