// Package demo runs the operator on a local control plane and prints what it does.
// The operator and the page are this program's own commands, run as a user would run them.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/giantswarm/microerror"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/cli/manifest"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
)

const (
	operatorNamespace = "giantswarm"
	tenantNamespace   = "org-demo"

	stepTimeout  = 3 * time.Minute
	pollInterval = 100 * time.Millisecond
)

// Options say which demo to run.
type Options struct {
	// Executable is the path of release-operator.
	Executable string
	// Releases is a file or folder to load in place of the examples.
	Releases string
	// FailingRollout shows a rollout whose canary fails, in place of the usual scenario.
	FailingRollout bool
	// Once ends the demo after its last step, instead of when the context ends.
	Once bool
	Out  io.Writer
}

// step is one part of a scenario, printed under its heading. It reports a failure through check.
type step struct {
	heading string
	run     func(context.Context)
}

// scenario is what a demo shows.
type scenario struct {
	// delivery is that section of the operator's config, as one line of YAML.
	delivery string
	steps    []step
	// suggestions are commands to try afterwards.
	suggestions []string
}

type demo struct {
	Options
	cluster *localcluster.Cluster
	admin   client.WithWatch
	pageURL string
	// tenantKubeconfig leads to the stand-in for the API servers of all tenant clusters.
	tenantKubeconfig []byte

	// step is the heading of the one that runs.
	step string
	// abort ends the demo with a cause, when a step, a background process or a stand-in fails. ended is nil until then.
	abort      context.CancelCauseFunc
	ended      func() error
	background sync.WaitGroup
}

// Run runs the demo and, unless Once is set, waits until the context ends. It then removes all that it made.
func Run(ctx context.Context, options Options) error {
	d := &demo{Options: options}
	s := d.upgradeScenario()
	if d.FailingRollout {
		s = d.failingRolloutScenario()
	}
	if d.Releases != "" {
		// Read the files first, so that a wrong path fails before a control plane starts.
		releases, err := manifest.Load(d.Releases)
		if err != nil {
			return microerror.Mask(err)
		}
		s = d.ownReleasesScenario(releases)
	}

	running, abort := context.WithCancelCause(ctx)
	d.abort, d.ended = abort, running.Err
	defer d.cleanUp()

	d.runScenario(running, s)
	if running.Err() == nil && !d.Once {
		d.printSuggestions(s)
		<-running.Done()
	}
	switch {
	case ctx.Err() != nil && d.Once:
		return errors.New("the demo was interrupted")
	case ctx.Err() != nil:
		return nil
	}
	return context.Cause(running)
}

func (d *demo) runScenario(ctx context.Context, s scenario) {
	d.heading("Starting a local Kubernetes")
	if err := d.setUp(ctx, s.delivery); err != nil {
		d.abort(err)
	}
	for _, step := range s.steps {
		if ctx.Err() != nil {
			return
		}
		d.step = step.heading
		d.heading(step.heading)
		stepCtx, cancel := context.WithTimeout(ctx, stepTimeout)
		step.run(stepCtx)
		cancel()
	}
}

// check ends the demo if there is an error. The rest of the step then prints nothing, and its requests fail at once.
func (d *demo) check(err error) {
	if err != nil {
		d.abort(fmt.Errorf("%s: %w", d.step, err))
	}
}

func (d *demo) printSuggestions(s scenario) {
	d.heading("Look around")
	d.printf("The page: %s", d.pageURL)
	d.printf("In another terminal:\n")
	d.printf("  export KUBECONFIG=%s", report.ShellWord(d.cluster.Admin().Kubeconfig))
	for _, command := range s.suggestions {
		d.printf("  %s", command)
	}
	d.print("\n")
	d.printf("The operator's log: %s", d.logPath("daemon"))
	d.printf("Ctrl-C stops everything and removes it.")
}

func (d *demo) cleanUp() {
	d.abort(nil)
	d.background.Wait()
	if d.cluster != nil {
		d.cluster.Stop()
		fmt.Fprintln(d.Out, "\nStopped the local Kubernetes and removed its files.")
	}
}

// await polls until pending returns "". If the step times out, the error includes what was still pending.
func await(ctx context.Context, pending func(context.Context) (string, error)) error {
	return localcluster.Await(ctx, pollInterval, stepTimeout, pending)
}
