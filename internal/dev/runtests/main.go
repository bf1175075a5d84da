// Runtests runs `go test` with the given arguments, and ends by listing the tests that were skipped and why.
// It first installs the control plane if that is missing, because `go test` would hide the progress.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/release-operator/release-operator/internal/dev/localcluster/binaries"
)

func main() {
	set, err := binaries.Get(context.Background(), os.Stderr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("Control plane:", set.APIServer)

	cmd := exec.Command("go", append([]string{"test", "-json"}, os.Args[1:]...)...)
	cmd.Stderr = os.Stderr
	events, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		log.Fatal(err)
	}
	if err := printResults(os.Stdout, events); err != nil {
		log.Fatal(err)
	}
	if err := cmd.Wait(); err != nil {
		os.Exit(cmd.ProcessState.ExitCode())
	}
}
