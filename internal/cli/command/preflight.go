package command

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/cli/spelling"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

func newPreflight() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preflight CLUSTER --to RELEASE",
		Short: "Check whether upgrading a cluster to a release is sound",
		Long: `Check that the target exists, is ready and supported, has the cluster's provider, is no downgrade,
and skips no Kubernetes minor. Nothing is changed.

CLUSTER is NAME or NAMESPACE/NAME. RELEASE is a name, or a version as the cluster's label would have
it. It exits 1 if a check fails; warnings do not count.`,
		Example: `  release-operator preflight prod --to aws-34.5.0
  release-operator preflight org-acme/prod --to 34.5.0 -o json`,
		Args: arguments(1, 1),
	}
	target := cmd.Flags().String("to", "", "the release to upgrade to")
	output, ask := addFormat(cmd), addAsking(cmd)
	cmd.ValidArgsFunction = ask.completeFrom(1, clusterNames)
	completeFlag(cmd, "to", ask.completeFrom(-1, releaseNames))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *target == "" {
			return errors.New("--to must name the release to upgrade to")
		}
		view, _, err := ask.view(cmd)
		if err != nil {
			return err
		}
		cluster, err := clusterCalled(view, args[0])
		if err != nil {
			return err
		}
		answer := report.Preflight(view, cluster, *target)
		if err := show(cmd, output, answer, drawUpgrade); err != nil {
			return err
		}
		if answer.Outcome == upgrade.Undecided {
			return errCouldNotTell
		}
		return conclude(cmd, report.Basis{}, answer.Outcome == upgrade.Fail)
	}
	return cmd
}

func clusterCalled(view plan.View, name string) (*plan.Cluster, error) {
	switch clusters := view.ClustersCalled(name); {
	case len(clusters) == 1:
		return clusters[0], nil
	case len(clusters) > 1:
		var paths []string
		for _, cluster := range clusters {
			paths = append(paths, cluster.Namespace+"/"+cluster.Name)
		}
		return nil, fmt.Errorf("%s can mean %s; give the namespace too", name, strings.Join(paths, " or "))
	case view.Doubt() != "":
		return nil, fmt.Errorf("found no cluster %s, but %s", name, view.Doubt())
	}
	return nil, errors.New("there is no cluster " + name + spelling.Suggest(name, clusterNames(view)))
}

var upgradeVerdicts = map[upgrade.Outcome]printer.Span{
	upgrade.Pass:      printer.Green.Of("The upgrade is sound."),
	upgrade.Warning:   printer.Yellow.Of("The upgrade is sound, with warnings."),
	upgrade.Undecided: printer.Yellow.Of("Could not tell whether the upgrade is sound."),
	upgrade.Fail:      printer.Red.Of("The upgrade is not sound."),
}

func drawUpgrade(s *printer.Printer, answer report.Upgrade) {
	title := fmt.Sprintf("%s %s: %s -> %s", answer.Cluster.Kind, answer.Cluster.Path(), orDash(answer.Cluster.Release), answer.To)
	s.Section(title, nil, rowsOf(answer.Checks, func(check report.Check) []printer.Span {
		return append([]printer.Span{word(check.Outcome)}, plain(check.Name, check.Message)...)
	}))
	s.Gap()
	s.Line(upgradeVerdicts[answer.Outcome])
}
