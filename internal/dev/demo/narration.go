package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/giantswarm/microerror"

	"github.com/release-operator/release-operator/internal/buildinfo"
)

// exitFinding is how a command says that its answer needs attention. It has still answered.
const exitFinding = 1

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

func (d *demo) heading(text string) { fmt.Fprintf(d.Out, "\n== %s\n", text) }

func (d *demo) say(format string, args ...any) { fmt.Fprintf(d.Out, "   "+format+"\n", args...) }

// ask runs one of our commands and shows it with its answer.
func (d *demo) ask(ctx context.Context, args ...string) error {
	answer, err := d.command(ctx, args...).CombinedOutput()
	fmt.Fprintln(d.Out)
	d.say("$ %s %s", buildinfo.Name, strings.Join(args, " "))
	for line := range strings.Lines(string(answer)) {
		fmt.Fprint(d.Out, "   ", line)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == exitFinding {
		return nil
	}
	return microerror.Mask(err)
}

// program is how to call release-operator from another terminal.
func (d *demo) program() string {
	onPath, _ := exec.LookPath(filepath.Base(d.Executable))
	found, foundErr := os.Stat(onPath)
	running, runningErr := os.Stat(d.Executable)
	if foundErr == nil && runningErr == nil && os.SameFile(found, running) {
		return shellWord(filepath.Base(d.Executable))
	}
	return shellWord(d.Executable)
}

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
