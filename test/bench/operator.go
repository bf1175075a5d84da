package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/giantswarm/microerror"
	"github.com/prometheus/procfs"

	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/process"
)

const (
	stopGrace   = 30 * time.Second
	quietPeriod = 2 * time.Second
)

// operator is the measured program.
type operator struct {
	*process.Process
	stage    *stage
	started  time.Time
	recorder *localcluster.Recorder
}

func (s *stage) startOperator(command []string, moreArgs ...string) (*operator, error) {
	kubeconfig, err := os.ReadFile(s.subject.Kubeconfig)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	address, err := localcluster.FreeAddress()
	if err != nil {
		return nil, microerror.Mask(err)
	}
	placeholders := strings.NewReplacer(
		"{kubeconfig}", s.subject.Kubeconfig, "{kubeconfig-text}", string(kubeconfig), "{listen}", "http://"+address.String())
	args := slices.Concat(command, moreArgs)
	for i := range args {
		args[i] = placeholders.Replace(args[i])
	}

	o := &operator{stage: s}
	if o.recorder, err = s.Record(s.subject); err != nil {
		return nil, microerror.Mask(err)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = s.subject.Environ()
	o.started = time.Now()
	o.Process, err = process.Start(cmd, filepath.Join(s.Dir(), "operator.log"))
	return o, microerror.Mask(err)
}

func (o *operator) stop() { o.Stop(stopGrace) }

// await is the stage's, but gives up when the operator exits.
func (o *operator) await(ctx context.Context, interval time.Duration, missing func() (string, error)) error {
	return o.stage.await(ctx, interval, func() (string, error) {
		if err := o.Exited(); err != nil {
			return "", err
		}
		return missing()
	})
}

// spent is what the operator has cost since it started.
func (o *operator) spent() (cost, error) {
	elapsed := time.Since(o.started)
	if err := o.Exited(); err != nil {
		return cost{}, err
	}
	proc, err := procfs.NewProc(o.PID())
	if err != nil {
		return cost{}, fmt.Errorf("the benchmark needs Linux's /proc: %w", err)
	}
	stat, statErr := proc.Stat()
	status, statusErr := proc.NewStatus()
	requests, requestsErr := o.recorder.Requests()
	cpu := time.Duration(stat.CPUTime() * float64(time.Second))
	return cost{time: elapsed, requests: requests, cpu: cpu, peak: status.VmHWM}, errors.Join(statErr, statusErr, requestsErr)
}

// spentOnceQuiet also counts what the operator does after its result is visible, such as events.
func (o *operator) spentOnceQuiet(ctx context.Context) (spent cost, err error) {
	previous := -1
	err = o.await(ctx, quietPeriod, func() (string, error) {
		if spent, err = o.spent(); err != nil {
			return "", err
		}
		count := len(spent.requests.BeyondUpkeep())
		if count == previous {
			return "", nil
		}
		previous = count
		return "the operator still makes requests", nil
	})
	return spent, err
}

// costUntil is the time from the operator's start until nothing is missing, with all that this cost.
// If that time never comes, it is the cost so far, and an error.
func (o *operator) costUntil(ctx context.Context, missing func() (string, error)) (cost, error) {
	if err := o.await(ctx, pollInterval, missing); err != nil {
		spent, _ := o.spent()
		return spent, microerror.Mask(err)
	}
	elapsed := time.Since(o.started)
	spent, err := o.spentOnceQuiet(ctx)
	spent.time = elapsed
	return spent, microerror.Mask(err)
}

// since is the part of c that came after the earlier reading.
func (c cost) since(earlier cost) cost {
	return cost{time: c.time - earlier.time, requests: c.requests[len(earlier.requests):], cpu: c.cpu - earlier.cpu, peak: c.peak}
}
