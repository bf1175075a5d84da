package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/giantswarm/microerror"
)

// steadyState measures a converged fleet. Latency comes last, because measuring it changes the fleet.
func (b *bench) steadyState(ctx context.Context, o *operator, f fleet) (err error) {
	if b.wants("rest") {
		if err := b.atRest(ctx, o); err != nil {
			return fmt.Errorf("at rest: %w", err)
		}
	}
	if b.wants("restart") {
		o.stop()
		if o, err = o.env.startOperator(b.command); err != nil {
			return microerror.Mask(err)
		}
		defer o.stop()
		if err := b.afterRestart(ctx, o, f); err != nil {
			return fmt.Errorf("after a restart: %w", err)
		}
	}
	if b.wants("commands") {
		if err := b.commands(ctx, o.env, f); err != nil {
			return fmt.Errorf("commands: %w", err)
		}
	}
	if b.wants("latency") {
		return b.latencies(ctx, o, f)
	}
	return nil
}

func (b *bench) atRest(ctx context.Context, o *operator) error {
	b.logf("Observing the operator at rest for %s", b.window)
	before, err := o.spent()
	if err := errors.Join(err, pause(ctx, b.window)); err != nil {
		return microerror.Mask(err)
	}
	after, err := o.spent()
	if err != nil {
		return microerror.Mask(err)
	}
	spent := after.since(before)
	b.addMeasurement("At rest", spent)
	others, share := len(spent.requests.BeyondUpkeep()), 100*ratio(spent.cpu, spent.time)
	b.checkTarget("At rest: no requests but lease and watches", others == 0, "%d others", others)
	b.checkTarget("At rest: under 1% of a core", share < 1, "%.2f%%", share)
	return nil
}

func (b *bench) afterRestart(ctx context.Context, o *operator, f fleet) error {
	b.logf("Observing a restarted operator for %s", b.window)
	if err := pause(ctx, b.window); err != nil {
		return microerror.Mask(err)
	}
	spent, err := o.spentOnceQuiet(ctx)
	if err != nil {
		return microerror.Mask(err)
	}
	// Check that the operator is working: one that still waits for its lease would also write nothing.
	reaction, err := o.failAndRepairApp(ctx, f, f.components()[0])
	if err != nil {
		return microerror.Mask(err)
	}
	if reaction[0] > quietPeriod {
		return fmt.Errorf("the operator took %s to react, so it may not have been at work yet; raise -window",
			reaction[0])
	}
	b.addMeasurement("Restart on a converged cluster", spent)
	writes := len(spent.requests.Writes())
	b.checkTarget("Restart: no writes but the lease", writes == 0, "%d others", writes)
	return nil
}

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
	floor, err := env.describeListFloor(ctx)
	b.checkTarget("Live commands: under 3 s", longest < commandTarget,
		"%s for the slowest, `%s`; %s", seconds(longest), slowest, floor)
	return microerror.Mask(err)
}
