package command

import (
	"context"
	"io"
	"reflect"
	"sync"
	"time"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/micrologger"
	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/connect"
	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/web"
	"github.com/release-operator/release-operator/internal/daemon/logging"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
)

// watchInterval is how often a watched answer is worked out again. It comes from the cache, and costs no request.
const watchInterval = time.Second

// follow watches the cluster for as long as use runs. It calls use once every source has synced or failed.
func follow(cmd *cobra.Command, target *connect.Target, use func(context.Context, *inventory.Cache) error) error {
	// Logs are discarded, because the answers themselves show what cannot be read.
	silent, err := micrologger.New(micrologger.Config{IOWriter: io.Discard})
	if err != nil {
		return microerror.Mask(err)
	}
	logging.Capture(silent)
	watcher, err := web.NewWatcher(target.REST, target.Inventory, target.Delivery, silent)
	if err != nil {
		return microerror.Mask(err)
	}

	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	watching.Go(func() { watcher.Run(ctx) })
	<-watcher.Settled()
	watcher.Cache.Update(func(fleet *plan.Fleet) plan.Touched {
		target.CrossCheck(fleet)
		return plan.Touched{}
	})
	watcher.Cache.Read(func(view plan.View) { noteAssumptions(cmd, target, view) })
	return use(ctx, watcher.Cache)
}

// watchAnswer prints an answer each time that it changes, until it is final or the user interrupts. On a terminal, each
// table replaces the last. It returns the last answer.
func watchAnswer[A any](
	cmd *cobra.Command, target *connect.Target, f *format, draw drawFunc[A], ask func(plan.View) (_ A, final bool, _ error),
) (last A, _ error) {
	err := follow(cmd, target, func(ctx context.Context, cache *inventory.Cache) (err error) {
		for first := true; ; first = false {
			var answer A
			var final bool
			cache.Read(func(view plan.View) { answer, final, err = ask(view) })
			if err == nil && (first || !reflect.DeepEqual(answer, last)) {
				f.separate(cmd, first)
				last, err = answer, show(cmd, f, answer, draw)
			}
			if err != nil || final {
				return err
			}
			select {
			case <-time.After(watchInterval):
			case <-ctx.Done():
				return nil
			}
		}
	})
	return last, err
}

// separate prints what comes between two answers.
func (f *format) separate(cmd *cobra.Command, first bool) {
	p := printer.New(cmd.OutOrStdout())
	switch {
	case first || f.chosen == formatJSON:
	case f.chosen == formatYAML:
		p.Linef("---")
	default:
		p.NewScreen()
	}
	_ = p.Flush() // The answer that follows reports a failure to write.
}
