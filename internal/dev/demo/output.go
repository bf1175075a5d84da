package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/release-operator/release-operator/internal/buildinfo"
	"github.com/release-operator/release-operator/internal/cli/report"
)

// exitFinding is the exit code of a command that worked, and found something that needs attention.
const exitFinding = 1

func (d *demo) print(text string) {
	if d.ended() == nil {
		fmt.Fprint(d.Out, text)
	}
}

func (d *demo) heading(text string) { d.print("\n== " + text + "\n") }

func (d *demo) printf(format string, args ...any) {
	d.print("   " + fmt.Sprintf(format, args...) + "\n")
}

// showCommand runs a release-operator command, and prints it with its output.
func (d *demo) showCommand(ctx context.Context, args ...string) {
	answer, err := d.command(ctx, args...).CombinedOutput()
	d.printAnswer(buildinfo.Name+" "+strings.Join(args, " "), string(answer))
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != exitFinding {
		d.check(err)
	}
}

func (d *demo) printAnswer(command, answer string) {
	d.print("\n")
	d.printf("$ %s", command)
	for line := range strings.Lines(answer) {
		d.print("   " + line)
	}
}

// program returns the name or path that runs release-operator from another terminal.
func (d *demo) program() string {
	onPath, _ := exec.LookPath(filepath.Base(d.Executable))
	found, foundErr := os.Stat(onPath)
	running, runningErr := os.Stat(d.Executable)
	if foundErr == nil && runningErr == nil && os.SameFile(found, running) {
		return report.ShellWord(filepath.Base(d.Executable))
	}
	return report.ShellWord(d.Executable)
}
