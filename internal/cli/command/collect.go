package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/connect"
	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/plan"
)

func newCollect() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "collect [--approve] [COMPONENT]...",
		Short: "Show the components that wait to be removed, and approve that",
		Long: `Show the components that run although no live release lists them, and what each waits for.

--approve annotates those that await approval, or only the ones named. The operator removes them,
after their grace and if they are still unneeded then. It exits 1 while something awaits approval.`,
		Example: `  release-operator collect
  release-operator collect --approve
  release-operator collect --approve aws-operator-14.1.0`,
	}
	approving := cmd.Flags().Bool("approve", false, "approve the removal of what awaits approval")
	output, ask := addFormat(cmd), addAsking(cmd)
	cmd.ValidArgsFunction = ask.completeFrom(-1, func(view plan.View) []string { return namesOf(report.Collect(view).Components) })
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		view, target, err := ask.view(cmd)
		if err != nil {
			return err
		}
		collection, err := collectionOf(view, names)
		if err == nil && *approving {
			fleet := view.Clone()
			err = approve(cmd, fleet, target, collection, len(names) > 0)
			if err == nil {
				collection, err = collectionOf(fleet.At(view.Now), names)
			}
		}
		if err != nil {
			return err
		}
		if err := show(cmd, output, collection, drawCollection); err != nil {
			return err
		}
		return conclude(cmd, collection.Basis, slices.ContainsFunc(collection.Components, needsApproval))
	}
	return cmd
}

func needsApproval(component report.Unneeded) bool { return component.NeedsApproval }

func namesOf(components []report.Unneeded) []string {
	names := make([]string, len(components))
	for i, component := range components {
		names[i] = component.Name
	}
	return names
}

func collectionOf(view plan.View, names []string) (report.Collection, error) {
	collection := report.Collect(view)
	if len(names) == 0 || collection.Doubted() {
		return collection, nil
	}
	waiting := namesOf(collection.Components)
	for _, name := range names {
		if !slices.Contains(waiting, name) {
			return collection, fmt.Errorf("%s is not waiting to be collected: %s", name, view.Collection(name, view.GCCounts).Message)
		}
	}
	collection.Components = slices.DeleteFunc(collection.Components, func(c report.Unneeded) bool { return !slices.Contains(names, c.Name) })
	return collection, nil
}

// approve also records each approval in the fleet. What clusters may still need,
// because their release is missing, is approved only by name.
func approve(cmd *cobra.Command, fleet *plan.Fleet, target *connect.Target, collection report.Collection, byName bool) error {
	if collection.Doubted() {
		return errors.New("approved nothing, since what is needed cannot be told: " + collection.Doubts[0])
	}
	chosen := slices.DeleteFunc(slices.Clone(collection.Components), func(c report.Unneeded) bool {
		return !c.NeedsApproval && (!byName || c.State != plan.ReleaseMissing)
	})
	for i, component := range chosen {
		observed, _ := fleet.Observed(component.Name)
		ctx, cancel := context.WithTimeout(cmd.Context(), target.Timeout)
		err := backends.Approve(ctx, target.REST, observed)
		cancel()
		if err != nil {
			return fmt.Errorf("approved %d of %d, and then failed on %s: %w", i, len(chosen), component.Name, err)
		}
		observed.GCState.Approved = true
		fleet.PutObserved(observed)
	}
	note(cmd, "approved %s", report.Count(len(chosen), "component"))
	return nil
}

func drawCollection(s *printer.Printer, collection report.Collection) {
	switch {
	case len(collection.Components) == 0 && collection.Doubted():
		return
	case len(collection.Components) == 0:
		s.Linef("Nothing is waiting to be collected.")
		return
	}
	s.Table([]string{"COMPONENT", "STATE", "UNNEEDED SINCE", "MESSAGE"}, rowsOf(collection.Components, func(c report.Unneeded) []printer.Span {
		switch {
		case c.NeedsApproval:
			c.Message = "too many components became unneeded at once"
		case c.Approved:
			c.Message = "approved; " + strings.TrimPrefix(c.Message, "approved; ")
		}
		return slices.Concat(plain(c.Name), []printer.Span{word(c.State)}, plain(moment(c.UnneededSince), c.Message))
	}))
	if slices.ContainsFunc(collection.Components, needsApproval) {
		s.Gap()
		s.Linef("Approve them all with --approve, or some by naming them too.")
	}
}
