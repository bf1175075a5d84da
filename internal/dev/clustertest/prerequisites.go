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

// DataVariable names the folder of real releases and CRDs. docs/development.md says what it holds.
// With CI=true it defaults to ../shared/data, if ../shared exists beside the checkout.
const DataVariable = "RELEASE_OPERATOR_DATA"

// The variable is set, rather than a default returned, so that every reader of it sees the same folder.
func init() {
	shared := filepath.Join(moduleRoot(), "..", "shared")
	if _, err := os.Stat(shared); err == nil && inCI() && os.Getenv(DataVariable) == "" {
		_ = os.Setenv(DataVariable, filepath.Join(shared, "data"))
	}
}

func inCI() bool { return os.Getenv("CI") == "true" }

// moduleRoot returns the nearest folder with a go.mod, from the working directory upwards.
func moduleRoot() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// Data returns a path in the folder of real releases and CRDs, and skips the test if there is none.
func Data(t testing.TB, elements ...string) string {
	t.Helper()
	dir := os.Getenv(DataVariable)
	if dir == "" {
		t.Skipf("set %s to the folder of real releases and CRDs to run this test", DataVariable)
	}
	return filepath.Join(append([]string{dir}, elements...)...)
}

// RealCRDs reads other projects' CRDs by file name, such as "app", and skips the test if there is no real data.
func RealCRDs(t testing.TB, names ...string) [][]byte {
	t.Helper()
	streams := make([][]byte, len(names))
	for i, name := range names {
		var err error
		streams[i], err = os.ReadFile(Data(t, "crds", name+".yaml"))
		Must(t, err)
	}
	return streams
}

// Tool returns the path of a program such as helm. Without it the test is skipped, or fails when CI is "true".
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && inCI() {
		t.Fatalf("CI must provide %s: %v", name, err)
	}
	if err != nil {
		t.Skipf("install %s to run this test", name)
	}
	return path
}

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
