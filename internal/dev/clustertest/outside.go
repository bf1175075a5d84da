package clustertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// DataVariable names the folder of real releases and CRDs. docs/development.md says what it holds.
const DataVariable = "RELEASE_OPERATOR_DATA"

// Data returns a path in the folder of real releases and CRDs, and skips the test if there is none.
func Data(t testing.TB, elements ...string) string {
	t.Helper()
	dir := os.Getenv(DataVariable)
	if dir == "" {
		t.Skipf("set %s to the folder of real releases and CRDs to run this test", DataVariable)
	}
	return filepath.Join(append([]string{dir}, elements...)...)
}

// RealCRDs reads other projects' CRDs by file name, such as "app" or "cluster-capi-v1.14". It skips as Data does.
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
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("CI must provide %s: %v", name, err)
	}
	if err != nil {
		t.Skipf("install %s to run this test", name)
	}
	return path
}
