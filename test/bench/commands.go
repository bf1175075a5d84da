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

// commands times each question that reads the cluster, from the start of its process to its end.
func (b *bench) commands(ctx context.Context, s *stage, f fleet) error {
	b.say("Asking the command line")
	slowest, longest := "", time.Duration(0)
	for _, question := range []string{
		"status", "status " + f.releases[0].Name, "why " + objectName(f.components()[0]), "find tenant-app-1", "plan",
		"diff " + f.releases[0].Name + " " + f.releases[1].Name, "preflight cluster-0 --to " + f.releases[1].Name, "archivable", "collect",
	} {
		cmd := exec.CommandContext(ctx, b.command[0], strings.Fields(question)...)
		cmd.Env = s.Admin().Environ()
		started := time.Now()
		_, err := cmd.Output()
		took := time.Since(started)
		// Exit 1 is a finding, and so an answer.
		if exit, exited := errors.AsType[*exec.ExitError](err); exited && exit.ExitCode() != 1 {
			return fmt.Errorf("%s: %w: %s", question, err, exit.Stderr)
		} else if err != nil && !exited {
			return fmt.Errorf("%s: %w", question, err)
		}
		b.say("  %s: %s, with %s of its own CPU", question, seconds(took), seconds(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()))
		if took > longest {
			slowest, longest = question, took
		}
	}
	b.judge("Live commands: under 3 s", longest < commandTarget, "%s for the slowest, `%s`", seconds(longest), slowest)
	return nil
}
