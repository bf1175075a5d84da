package command

import (
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/plan"
)

func newStatus() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [RELEASE]",
		Short: "Show the releases and who uses them, or all about one",
		Long: `Show every release, by provider and in version order, and then what needs attention.
With a release, show its components, workloads, gates and every holder.

The answer is worked out from the cluster as it is now, not read from the releases' statuses.
It exits 1 if something needs attention.`,
		Example: `  release-operator status
  release-operator status aws-34.5.0
  release-operator status -o json | jq -r '.releases[] | select(.use == "unused") | .name'`,
		Args: arguments(0, 1),
	}
	output, ask := addFormat(cmd), addAsking(cmd)
	ask.workloads = true
	cmd.ValidArgsFunction = ask.completeFrom(1, releaseNames)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		view, _, err := ask.view(cmd)
		if err != nil {
			return err
		}
		if len(args) == 1 {
			return showRelease(cmd, output, view, args[0])
		}
		fleet := report.Overview(view)
		if err := show(cmd, output, fleet, drawFleet); err != nil {
			return err
		}
		return conclude(cmd, fleet.Basis, len(fleet.Attention) > 0)
	}
	return cmd
}

func drawFleet(s *printer.Printer, fleet report.Fleet) {
	if len(fleet.Releases) == 0 {
		s.Linef("There are no releases.")
	} else {
		s.Table([]string{"RELEASE", "STATE", "KUBERNETES", "READINESS", "COMPONENTS", "CLUSTERS", "UNUSED SINCE", "END OF LIFE"},
			rowsOf(fleet.Releases, func(r report.Summary) []printer.Span {
				return slices.Concat(plain(r.Name), []printer.Span{stateOf(r)}, plain(orDash(r.Kubernetes)), []printer.Span{word(r.Readiness)},
					plain(r.ComponentsReady, clustersOf(r), day(r.UnusedSince)), []printer.Span{endOfLife(r)})
			}))
	}
	s.Section("Clusters whose release does not exist", []string{"KIND", "CLUSTER", "RELEASE"}, rowsOf(fleet.Orphans, clusterRow))
	drawAttention(s, slices.DeleteFunc(slices.Clone(fleet.Attention), func(item report.Attention) bool { return item.Kind == report.KindCluster }))
}

func clusterRow(cluster report.Cluster) []printer.Span {
	return plain(cluster.Kind, cluster.Path(), cluster.Release)
}

func drawAttention(s *printer.Printer, items []report.Attention) {
	s.Section("Needs attention", nil, rowsOf(items, func(item report.Attention) []printer.Span {
		return []printer.Span{printer.Plain.Of(item.Name), printer.Yellow.Of(item.Reason), printer.Plain.Of(item.Message)}
	}))
}

func stateOf(release report.Summary) printer.Span {
	state := word(release.State)
	if release.Deleting {
		state = printer.Yellow.Of(state.Text + ",deleting")
	}
	if release.Paused {
		state = printer.Yellow.Of(state.Text + ",paused")
	}
	return state
}

func clustersOf(release report.Summary) string {
	if release.Use == plan.Unknown {
		return "unknown"
	}
	return strconv.Itoa(release.Clusters)
}

func endOfLife(release report.Summary) printer.Span {
	if release.PastEndOfLife {
		return printer.Red.Of(day(release.EndOfLife) + " (past)")
	}
	return printer.Plain.Of(day(release.EndOfLife))
}
