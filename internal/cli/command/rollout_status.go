package command

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/plan"
)

const barWidth = 20

func newRolloutStatus() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [ROLLOUT] [--watch]",
		Short: "Show the rollouts, or the waves and clusters of one",
		Long: `Show every rollout. With a name, show the progress of each wave, and the clusters that have failed,
are under way or are blocked. --watch goes on until that rollout ends.

It exits 1 if a rollout is halted or incomplete, or waits for a person.`,
		Example: `  release-operator rollout status
  release-operator rollout status to-34 --watch`,
		Args: argCount(0, 1),
	}
	watch := cmd.Flags().BoolP("watch", "w", false, "show each change, until the rollout ends")
	output, query := addFormat(cmd), addQueryFlags(cmd)
	cmd.ValidArgsFunction = query.completeFrom(1, rolloutNames)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 {
			last, err := askOrWatch(cmd, query, output, *watch, drawRollout, aboutRollout(args[0]))
			if *watch && !last.final && (err == nil || errors.Is(err, errFinding)) {
				return errCouldNotTell // Interrupted, so a script must not take it for success.
			}
			return err
		}
		if *watch {
			return errors.New("--watch needs the name of a rollout")
		}
		view, _, err := query.view(cmd)
		if err != nil {
			return err
		}
		list := report.Rollouts(view)
		finding := slices.ContainsFunc(list.Rollouts, report.RolloutSummary.NeedsAttention)
		return respond(cmd, output, list, drawRollouts, list.Basis, finding)
	}
	return cmd
}

func aboutRollout(name string) question[report.Rollout] {
	return func(view plan.View, stale ...string) (moment[report.Rollout], error) {
		answer, found := report.DescribeRollout(view, name)
		if !found {
			return moment[report.Rollout]{}, noRollout(view, name)
		}
		answer.Doubts = append(answer.Doubts, stale...)
		final := answer.Phase.Finished() && !view.Rollout(name).RetryPending()
		return moment[report.Rollout]{answer, answer.Basis, answer.NeedsAttention(), final}, nil
	}
}

var rolloutHeader = []string{"ROLLOUT", "RELEASE", "PHASE", "WAVE", "DONE", "FAILED", "MESSAGE"}

func rolloutRow(r report.RolloutSummary) row {
	return plain(r.Name, r.Release).Add(coloured(r.Phase)).
		Text(orDash(r.Wave), doneOf(r.ClusterCounts), fmt.Sprint(r.Failed), r.Message)
}

func doneOf(counts v1alpha1.ClusterCounts) string {
	return fmt.Sprintf("%d/%d", counts.Done, counts.Total-counts.Skipped)
}

func drawRollouts(p *printer.Printer, list report.RolloutList) {
	if len(list.Rollouts) > 0 {
		p.Table(rolloutHeader, report.Each(list.Rollouts, rolloutRow))
	} else {
		drawNone(p, list.Basis, "There are no rollouts.")
	}
}

func drawRollout(p *printer.Printer, r report.Rollout) {
	p.Line(printer.Plain.Of("Rollout "), printer.Bold.Of(r.Name), printer.Plain.Of(" to "+r.Release+" is "), coloured(r.Phase),
		printer.Plain.Of(strings.TrimSuffix(": "+r.Message, ": ")))
	if r.Outdated {
		p.Line(printer.Yellow.Of("The operator has not yet seen its present spec."))
	}
	if r.Doubted() {
		p.Line(printer.Yellow.Of("This may be out of date, because not everything can be read."))
	}
	header := []string{"WAVE", "STATE", "", "DONE", "UNDER WAY", "WAITING", "FAILED", "SOAK ENDS"}
	p.Section("Waves", header, report.Each(r.Waves, func(w v1alpha1.WaveStatus) row {
		soak := "-"
		if w.SoakUntil != nil {
			soak = w.SoakUntil.UTC().Format(time.RFC3339)
		}
		return plain(w.Name).Add(coloured(w.State)).Text(progressBar(w.ClusterCounts), doneOf(w.ClusterCounts),
			fmt.Sprint(w.InProgress), fmt.Sprint(w.Waiting), fmt.Sprint(w.Failed), soak)
	}))
	header = []string{"CLUSTER", "WAVE", "STATE", "FROM", "TO", "MESSAGE"}
	drawFirst(p, "Clusters", header, notable(r.Clusters), func(c v1alpha1.RolloutCluster) row {
		return plain(strings.TrimPrefix(c.Namespace+"/"+c.Name, "/"), orDash(c.Wave)).Add(coloured(c.State)).
			Text(orDash(c.From), orDash(c.To), c.Message)
	})
}

// notable returns the clusters that have failed, then those under way, and then those that are blocked.
func notable(clusters []v1alpha1.RolloutCluster) (chosen []v1alpha1.RolloutCluster) {
	for _, state := range []v1alpha1.ClusterState{
		v1alpha1.ClusterFailed, v1alpha1.ClusterUpgrading, v1alpha1.ClusterChecking, v1alpha1.ClusterAwaitingChange,
		v1alpha1.ClusterBlocked,
	} {
		for _, cluster := range clusters {
			if cluster.State == state {
				chosen = append(chosen, cluster)
			}
		}
	}
	return chosen
}

// progressBar draws the clusters that are done, have failed and are under way, in that order.
func progressBar(counts v1alpha1.ClusterCounts) string {
	upTo := func(clusters int32) int { return min(barWidth, barWidth*int(clusters)/int(max(counts.Total, 1))) }
	done, failed := upTo(counts.Done), upTo(counts.Done+counts.Failed)
	started := upTo(counts.Done + counts.Failed + counts.InProgress)
	return strings.Repeat("█", done) + strings.Repeat("✗", failed-done) + strings.Repeat("▒", started-failed) +
		strings.Repeat("·", barWidth-started)
}
