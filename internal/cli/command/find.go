package command

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
)

func newFind() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "find NAME [RANGE]",
		Short: "Find the releases that carry an app or component, and the clusters that run them",
		Long: `Find the releases that carry an app or component, and the clusters that run them.

A range applies to the listed version, to the reference and to the chart that is installed. With
--upstream it applies to componentVersion, which is the version that advisories name. A rebuild
such as 1.4.0-gs2 counts as 1.4.0. Components that still run although no release lists them match too.

A version that cannot be compared with the range is listed as uncertain. Like grep, it exits 1 if
nothing matches. It exits 2 if every match is uncertain, or if nothing matches and a cluster names
a release that does not exist.`,
		Example: `  release-operator find cilium
  release-operator find 'cilium < 1.14' --upstream
  release-operator find aws-operator@14.1.0-patch -f releases
  release-operator find kubernetes --version 1.31.x -o json`,
		Args: argCount(1, -1),
	}
	var asked report.Query
	cmd.Flags().StringVar(&asked.Versions, "version", "", "only versions in this range, such as '>= 1.2 < 1.4'")
	cmd.Flags().BoolVar(&asked.Upstream, "upstream", false, "apply the range to componentVersion, as advisories do")
	paths := cmd.Flags().StringArrayP("filename", "f", nil, "search this file or folder, and not the cluster")
	output, query := addFormat(cmd), addQueryFlags(cmd)
	cmd.ValidArgsFunction = query.completeFrom(1, report.EntryNames)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if asked.Text = strings.Join(args, " "); strings.TrimSpace(asked.Text) == "" {
			return errors.New("give the name of an app or component") // A script's unset variable must not find nothing.
		}
		view, err := query.readOrFiles(cmd, *paths)
		if err != nil {
			return err
		}
		find := report.Find
		if len(*paths) > 0 {
			find = report.FindInFiles
		}
		search, err := find(view, asked)
		if err != nil {
			return err
		}
		err = respond(cmd, output, search, drawSearch, search.Basis, len(search.Matches) == 0)
		if err == nil && search.Outcome == report.CouldNotTell {
			return exitStatus(cmd, report.Basis{Doubts: []string{"no match is certain"}}, false)
		}
		return err
	}
	return cmd
}

func drawSearch(p *printer.Printer, search report.Search) {
	var matches, clusters []row
	for _, match := range search.Matches {
		count := countOrUnknown(len(match.Clusters), search.ClustersUnknown)
		matches = append(matches,
			plain(orDash(match.Release)).Add(coloured(match.State)).Text(match.Section, matchedVersion(match), count))
		for _, cluster := range match.Clusters {
			clusters = append(clusters, plain(cluster.Path(), orDash(match.Release), matchedVersion(match), cluster.Reason))
		}
	}
	if len(matches) > 0 {
		p.Table([]string{"RELEASE", "STATE", "SECTION", "VERSION", "CLUSTERS"}, matches)
	}
	p.Section("Clusters", []string{"CLUSTER", "RELEASE", "VERSION", "REASON"}, clusters)
	p.Gap()
	p.Linef("%s", search.Message)
}

// matchedVersion returns the version that runs, and in brackets whatever else is known of it.
func matchedVersion(match report.Match) string {
	text := strings.Join(match.Runs(), " or ")
	if text != match.Version {
		text += " (lists " + match.Version + ")"
	}
	for _, remark := range [][2]string{
		{"reference ", match.Reference}, {"runs chart ", match.RunningChart}, {"upstream ", match.Upstream},
		{"kept: ", string(match.Kept)}, {"uncertain: ", match.Uncertain},
	} {
		if remark[1] != "" {
			text += " (" + remark[0] + remark[1] + ")"
		}
	}
	if match.Unlisted {
		text += " (still runs)"
	}
	return text
}
