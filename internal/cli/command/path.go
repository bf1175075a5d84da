package command

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

func newPath() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "path (CLUSTER | -l SELECTOR | --all) [--to RELEASE]",
		Short: "Show the releases that a cluster must go through to reach one",
		Long: `Find the fewest hops that skip no major, skip no Kubernetes minor and obey each release's
upgradeFrom. Whether a hop can start now is a question for preflight.

` + upgradeArgumentsHelp + `

It exits 1 if a cluster has no path.`,
		Example: `  release-operator path prod
  release-operator path org-acme/prod --to 34.5.0 -o json | jq -r '.hops[0].release'
  release-operator path --all`,
	}
	q := addUpgradeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		view, clusters, err := q.choose(cmd, args)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			survey := report.Paths(view, clusters, q.target)
			return respondWithOutcome(cmd, q.output, survey, drawWays, survey.Basis, survey.Outcome)
		}
		if err := q.checkTarget(view); err != nil {
			return err
		}
		way := report.Path(view, clusters[0], q.target)
		return respondWithOutcome(cmd, q.output, way, drawWay, report.Basis{}, way.Outcome)
	}
	return cmd
}

func drawWay(p *printer.Printer, way report.Way) {
	title := way.Cluster.Kind + " " + way.Cluster.Path() + ": "
	if len(way.Hops) == 0 && way.Outcome == upgrade.Pass {
		p.Linef("%sstays on %s, because %s.", title, way.Cluster.Release, way.Message)
		return
	}
	title += describePath(way.Cluster, way.Hops, way.To)
	if len(way.Hops) == 0 {
		p.Line(printer.Bold.Of(title))
	}
	p.Section(title, []string{"RELEASE", "STATE", "KUBERNETES", "RELEASE NOTES"}, report.Each(way.Hops, func(hop report.Hop) row {
		return plain(hop.Release).Add(coloured(hop.State)).Text(orDash(hop.Kubernetes), orDash(hop.ReleaseNotes))
	}))
	if way.Message != "" {
		p.Gap()
		p.Line(coloured(way.Outcome), printer.Plain.Of(": "+way.Message))
	}
}

func drawWays(p *printer.Printer, survey report.Survey[report.Way]) {
	var found, missing []row
	counts := map[upgrade.Outcome]int{}
	for _, group := range groupAlike(survey.Clusters, func(way report.Way) (report.Cluster, string) {
		return way.Cluster, way.Cluster.Release + " " + way.To + " " + way.Message
	}) {
		way, count := group.answer, strconv.Itoa(len(group.clusters))
		counts[way.Outcome] += len(group.clusters)
		if len(way.Hops) > 0 {
			found = append(found, plain(describePath(way.Cluster, way.Hops, way.To), count, group.names(), way.Message))
		} else {
			missing = append(missing, plain(way.Cluster.Release, count, group.names(), way.Message))
		}
	}
	p.Section("Paths", []string{"PATH", "COUNT", "CLUSTERS"}, found)
	p.Section("No path", []string{"RELEASE", "COUNT", "CLUSTERS", "REASON"}, missing)
	p.Gap()
	p.Linef("%s: %d with a path, %d with none, %d unknown.", clusterTotal(len(survey.Clusters), survey.Basis),
		counts[upgrade.Pass]+counts[upgrade.Warning], counts[upgrade.Fail], counts[upgrade.Undecided])
	drawLeftOut(p, survey.LeftOut)
}
