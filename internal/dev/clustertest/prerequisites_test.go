package clustertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const childVariable = "CLUSTERTEST_CHILD"

// The folder is chosen when a test binary starts, so this test runs itself in a checkout that it makes up.
func TestDataFolder(t *testing.T) {
	if os.Getenv(childVariable) != "" {
		fmt.Println("folder:", Data(t))
		return
	}
	self, err := os.Executable()
	Must(t, err)
	for _, c := range []struct{ name, ci, variable, sibling, want string }{
		{"CI finds ../shared", "true", "", "shared", filepath.Join("shared", "data")},
		{"the variable wins", "true", "/elsewhere", "shared", "folder: /elsewhere"},
		{"CI without ../shared skips", "true", "", "other", "--- SKIP"},
		{"outside CI, ../shared is not guessed at", "", "", "shared", "--- SKIP"},
	} {
		parent := t.TempDir()
		cmd := exec.Command(self, "-test.v", "-test.run=^TestDataFolder$")
		cmd.Dir = filepath.Join(parent, "checkout", "package")
		cmd.Env = append(os.Environ(), childVariable+"=1", "CI="+c.ci, DataVariable+"="+c.variable)
		Must(t, os.MkdirAll(cmd.Dir, 0o750))
		Must(t, os.Mkdir(filepath.Join(parent, c.sibling), 0o750))
		Must(t, os.WriteFile(filepath.Join(parent, "checkout", "go.mod"), nil, 0o600))
		if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), c.want) {
			t.Errorf("%s: got %v, want %q in:\n%s", c.name, err, c.want, output)
		}
	}
}
