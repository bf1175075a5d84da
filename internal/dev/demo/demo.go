// Package demo runs the operator on a local control plane and tells what it does.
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
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/dev/localcluster"
)

const (
	operatorNamespace = "giantswarm"
	tenantNamespace   = "org-demo"

	chapterTimeout = 3 * time.Minute
	pollInterval   = 100 * time.Millisecond
)

// Options say which demo to run.
type Options struct {
	// Executable is the path of release-operator.
	Executable string
	// Releases is a file or folder to load in place of the examples.
	Releases string
	// Once ends the demo after its story, and not when the context ends.
	Once bool
	Out  io.Writer
}

// chapter is one step of a story, under its heading.
type chapter struct {
	heading string
	play    func(context.Context) error
}

// story is what a demo shows.
type story interface {
	// delivery is that section of the operator's config, as one line of YAML. It may put files into dir.
	delivery(dir string) (string, error)
	chapters() []chapter
	// suggestions are commands to try afterwards.
	suggestions() []string
}

type demo struct {
	Options
	cluster *localcluster.Cluster
	admin   client.WithWatch
	pageURL string

	// abort ends the demo with a cause, when something that runs beside the story fails.
	abort      context.CancelCauseFunc
	background sync.WaitGroup
}

// Run tells the story, stays until the context ends unless told not to, and leaves nothing behind.
func Run(ctx context.Context, options Options) error {
	d := &demo{Options: options}
	s, err := d.chooseStory()
	if err != nil {
		return microerror.Mask(err)
	}

	running, abort := context.WithCancelCause(ctx)
	d.abort = abort
	defer d.cleanUp()

	err = d.tell(running, s)
	if err == nil && !d.Once {
		d.invite(s)
		<-running.Done()
	}
	switch {
	case ctx.Err() != nil && d.Once:
		return errors.New("the demo was interrupted")
	case ctx.Err() != nil:
		return nil
	case running.Err() != nil:
		return context.Cause(running)
	}
	return err
}

func (d *demo) chooseStory() (story, error) {
	if d.Releases == "" {
		return upgradeStory{d}, nil
	}
	return newOwnReleases(d)
}

func (d *demo) tell(ctx context.Context, s story) error {
	d.heading("Starting a local Kubernetes")
	if err := d.setUp(ctx, s); err != nil {
		return microerror.Mask(err)
	}
	for _, c := range s.chapters() {
		d.heading(c.heading)
		chapterCtx, cancel := context.WithTimeout(ctx, chapterTimeout)
		err := c.play(chapterCtx)
		cancel()
		if err != nil {
			return fmt.Errorf("%s: %w", c.heading, err)
		}
	}
	return nil
}

func (d *demo) invite(s story) {
	d.heading("Look around")
	d.say("The page: %s", d.pageURL)
	d.say("In another terminal:\n")
	d.say("  export KUBECONFIG=%s", shellWord(d.cluster.Admin().Kubeconfig))
	for _, command := range s.suggestions() {
		d.say("  %s", command)
	}
	fmt.Fprintln(d.Out)
	d.say("The operator's log: %s", d.logPath("daemon"))
	d.say("Ctrl-C stops everything and removes it.")
}

func (d *demo) cleanUp() {
	d.abort(nil)
	d.background.Wait()
	if d.cluster != nil {
		d.cluster.Stop()
		fmt.Fprintln(d.Out, "\nStopped the local Kubernetes and removed its files.")
	}
}

// await polls until missing has nothing to name. If the context ends first, the error says what was missing.
func await(ctx context.Context, missing func() (string, error)) error {
	var last string
	err := wait.PollUntilContextCancel(ctx, pollInterval, true, func(context.Context) (bool, error) {
		now, err := missing()
		if err == nil {
			last = now
		}
		return now == "" && err == nil, err
	})
	if err != nil && last != "" {
		return fmt.Errorf("%s: %w", last, err)
	}
	return microerror.Mask(err)
}
