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
	env      *environment
	started  time.Time
	recorder *localcluster.Recorder
}

func (env *environment) startOperator(command []string, moreArgs ...string) (*operator, error) {
	kubeconfig, err := os.ReadFile(env.user.Kubeconfig)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	address, err := localcluster.FreeAddress()
	if err != nil {
		return nil, microerror.Mask(err)
	}
	placeholders := strings.NewReplacer("{kubeconfig}", env.user.Kubeconfig,
		"{kubeconfig-text}", string(kubeconfig), "{listen}", "http://"+address.String())
	args := slices.Concat(command, moreArgs)
	for i := range args {
		args[i] = placeholders.Replace(args[i])
	}

	o := &operator{env: env}
	if o.recorder, err = env.Record(env.user); err != nil {
		return nil, microerror.Mask(err)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = env.user.Environ()
	o.started = time.Now()
	o.Process, err = process.Start(cmd, filepath.Join(env.Dir(), "operator.log"))
	return o, microerror.Mask(err)
}

func (o *operator) stop() { o.Stop(stopGrace) }

// check describes what has not happened yet, or returns "" once everything has.
type check = func(context.Context) (string, error)

// await polls until nothing is pending, and gives up when the operator exits.
func (o *operator) await(ctx context.Context, interval time.Duration, pending check) error {
	return localcluster.Await(ctx, interval, o.env.timeout, func(ctx context.Context) (string, error) {
		if err := o.Exited(); err != nil {
			return "", err
		}
		return pending(ctx)
	})
}

// spent returns what the operator has cost since it started.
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
	traffic, trafficErr := proc.IO()
	requests, requestsErr := o.recorder.Requests()
	cpu := time.Duration(stat.CPUTime() * float64(time.Second))
	spent := cost{time: elapsed, requests: requests, cpu: cpu, peak: status.VmHWM, bytes: traffic.RChar + traffic.WChar}
	return spent, errors.Join(statErr, statusErr, trafficErr, requestsErr)
}

// spentOnceQuiet returns the cost once requests have stopped, so that late ones such as events count.
func (o *operator) spentOnceQuiet(ctx context.Context) (spent cost, err error) {
	previous := -1
	err = o.await(ctx, quietPeriod, func(context.Context) (string, error) {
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

// costUntil returns the operator's cost from its start until nothing is pending. On a timeout it returns the cost so
// far, and an error.
func (o *operator) costUntil(ctx context.Context, pending check) (cost, error) {
	if err := o.await(ctx, pollInterval, pending); err != nil {
		spent, _ := o.spent()
		return spent, microerror.Mask(err)
	}
	elapsed := time.Since(o.started)
	spent, err := o.spentOnceQuiet(ctx)
	spent.time = elapsed
	return spent, microerror.Mask(err)
}

// since returns the part of c that came after the earlier reading.
func (c cost) since(earlier cost) cost {
	c.time, c.cpu, c.bytes = c.time-earlier.time, c.cpu-earlier.cpu, c.bytes-earlier.bytes
	c.requests = c.requests[len(earlier.requests):]
	return c
}
