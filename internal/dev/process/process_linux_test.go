package process_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/release-operator/release-operator/internal/dev/process"
)

const parentVariable = "PROCESS_TEST_PARENT"

func start(t *testing.T, cmd *exec.Cmd) *process.Process {
	t.Helper()
	child, err := process.Start(cmd, filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(child.Kill)
	return child
}

func TestExitedQuotesTheLog(t *testing.T) {
	child := start(t, exec.Command("sh", "-c", "echo no such flag >&2; exit 3"))
	<-child.Done()
	err := child.Exited()
	if err == nil || !strings.Contains(err.Error(), "exit status 3") || !strings.Contains(err.Error(), "no such flag") {
		t.Errorf("got %v", err)
	}
}

func TestStopKillsAChildThatIgnoresIt(t *testing.T) {
	child := start(t, exec.Command("sh", "-c", "trap '' TERM; echo deaf; exec sleep 600"))
	for child.LogTail() != "deaf" {
		if err := child.Exited(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(10 * time.Millisecond)
	}
	child.Stop(10 * time.Millisecond)
	if err := child.Exited(); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Errorf("got %v", err)
	}
}

// The test runs itself as the parent. The child holds a pipe open, which ends when the child does.
func TestChildDiesWithItsParent(t *testing.T) {
	if log := os.Getenv(parentVariable); log != "" {
		cmd := exec.Command("sleep", "600")
		cmd.ExtraFiles = []*os.File{os.Stdout}
		child, err := process.Start(cmd, log)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println("started")
		<-child.Done()
		return
	}

	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Stdout, parent.Env = writer, append(os.Environ(), parentVariable+"="+filepath.Join(t.TempDir(), "log"))
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	_ = writer.Close()
	_ = reader.SetReadDeadline(time.Now().Add(time.Minute))
	line, err := bufio.NewReader(reader).ReadString('\n')
	_ = parent.Process.Kill()
	_ = parent.Wait()
	if line != "started\n" {
		t.Fatalf("the parent said %q (%v)", line, err)
	}
	if _, err := io.ReadAll(reader); err != nil {
		t.Errorf("the child outlived its parent: %v", err)
	}
}
