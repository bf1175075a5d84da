package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const commandTarget = 3 * time.Second

// commands times each command that reads the cluster, from the start of its process to its end.
func (b *bench) commands(ctx context.Context, env *environment, f fleet) error {
	b.logf("Asking the command line")
	first, second := f.releases[0].Name, f.releases[1].Name
	slowest, longest := "", time.Duration(0)
	for _, command := range []string{
		"status", "status " + first, "why " + objectName(f.components()[0]), "find tenant-app-1", "plan",
		"diff " + first + " " + second, "preflight cluster-0 --to " + second, "archivable", "collect",
	} {
		cmd := exec.CommandContext(ctx, b.command[0], strings.Fields(command)...)
		cmd.Env = env.Admin().Environ()
		started := time.Now()
		_, err := cmd.Output()
		took := time.Since(started)
		// Exit code 1 reports a finding, so the command worked.
		if exit, exited := errors.AsType[*exec.ExitError](err); exited && exit.ExitCode() != 1 {
			return fmt.Errorf("%s: %w: %s", command, err, exit.Stderr)
		} else if err != nil && !exited {
			return fmt.Errorf("%s: %w", command, err)
		}
		cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		b.logf("  %s: %s, with %s of its own CPU", command, seconds(took), seconds(cpu))
		if took > longest {
			slowest, longest = command, took
		}
	}
	b.checkTarget("Live commands: under 3 s", longest < commandTarget,
		"%s for the slowest, `%s`", seconds(longest), slowest)
	return nil
}
