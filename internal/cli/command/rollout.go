package command

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/cli/spelling"
	"github.com/release-operator/release-operator/internal/plan"
)

func newRollout() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rollout",
		Short: "Plan, follow and steer the rollouts that move clusters to a release",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newRolloutPlan(), newRolloutStatus(), newRolloutNext())
	cmd.AddCommand(newRolloutEdits()...)
	return cmd
}

func rolloutNames(view plan.View) []string {
	return report.Each(view.Rollouts(), func(rollout *plan.Rollout) string { return rollout.Name })
}

// noRollout is the error for a name that no rollout has.
func noRollout(view plan.View, name string) error {
	if cause := view.Unreadable(plan.SourceRollouts); cause != "" {
		return errors.New("cannot read the rollouts: " + cause)
	}
	return errors.New("there is no rollout " + name + spelling.Suggest(name, rolloutNames(view)))
}

func newRolloutNext() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "next [ROLLOUT]",
		Short: "List the changes that a rollout waits for your pipeline to commit",
		Long: `List the clusters whose turn has come and whose change the operator does not write, with what to set.
It lists none that may not start now, as outside a window. A cluster stays listed until its release label moves.`,
		Example: `  release-operator rollout next to-34 -o json | jq -r '.changes[] | "\(.namespace)/\(.name) \(.version)"'`,
		Args:    argCount(0, 1),
	}
	output, query := addFormat(cmd), addQueryFlags(cmd)
	cmd.ValidArgsFunction = query.completeFrom(1, rolloutNames)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		view, _, err := query.view(cmd)
		if err != nil {
			return err
		}
		name := ""
		if len(args) == 1 {
			name = args[0]
			if view.Rollout(name) == nil {
				return noRollout(view, name)
			}
		}
		next := report.Next(view, name)
		return respond(cmd, output, next, drawNext, next.Basis, false)
	}
	return cmd
}

func drawNext(p *printer.Printer, next report.NextChanges) {
	if len(next.Changes) == 0 {
		drawNone(p, next.Basis, "No change is awaited now.")
		return
	}
	p.Table([]string{"ROLLOUT", "CLUSTER", "FROM", "TO", "SET"}, report.Each(next.Changes, func(c report.NextChange) row {
		return plain(c.Rollout, c.Path(), c.From, c.To, c.String())
	}))
}
