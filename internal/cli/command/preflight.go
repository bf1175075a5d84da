package command

import (
	"cmp"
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
		Args: argCount(1, 1),
	}
	target := cmd.Flags().String("to", "", "the release to upgrade to")
	output, query := addFormat(cmd), addQueryFlags(cmd)
	cmd.ValidArgsFunction = query.completeFrom(1, clusterNames)
	completeFlag(cmd, "to", query.completeFrom(-1, releaseNames))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *target == "" {
			return errors.New("--to must name the release to upgrade to")
		}
		view, _, err := query.view(cmd)
		if err != nil {
			return err
		}
		cluster, err := findCluster(view, args[0])
		if err != nil {
			return err
		}
		answer := report.Preflight(view, cluster, *target)
		if answer.Outcome == upgrade.Undecided {
			return cmp.Or(show(cmd, output, answer, drawUpgrade), errCouldNotTell)
		}
		return respond(cmd, output, answer, drawUpgrade, report.Basis{}, answer.Outcome == upgrade.Fail)
	}
	return cmd
}

func findCluster(view plan.View, name string) (*plan.Cluster, error) {
	switch clusters := view.ClustersCalled(name); {
	case len(clusters) == 1:
		return clusters[0], nil
	case len(clusters) > 1:
		paths := each(clusters, func(cluster *plan.Cluster) string { return cluster.Namespace + "/" + cluster.Name })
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

func drawUpgrade(p *printer.Printer, answer report.Upgrade) {
	cluster := answer.Cluster
	title := fmt.Sprintf("%s %s: %s -> %s", cluster.Kind, cluster.Path(), orDash(cluster.Release), answer.To)
	p.Section(title, nil, each(answer.Checks, func(check report.Check) row {
		return row{coloured(check.Outcome)}.Text(check.Name, check.Message)
	}))
	p.Gap()
	p.Line(upgradeVerdicts[answer.Outcome])
}
