package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/cli/spelling"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/version"
)

func newFind() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "find NAME",
		Short: "Find the releases that carry an app or component, and the clusters that run them",
		Long: `Find the releases that carry an app or component, and the clusters that run them.

A component also matches by its chart. For a singleton, clusters count by the version that runs.
It includes versions that are kept for clusters, although their release no longer lists them.
In a range, a rebuild such as 1.4.0-gs2 counts as 1.4.0. Like grep, it exits 1 if nothing matches.`,
		Example: `  release-operator find cilium
  release-operator find cilium --version '< 1.4'
  release-operator find kubernetes --version 1.31.x -o json`,
		Args: argCount(1, 1),
	}
	versions := cmd.Flags().String("version", "", "only versions in this range, such as '>= 1.2 < 1.4'")
	output, query := addFormat(cmd), addQueryFlags(cmd)
	cmd.ValidArgsFunction = query.completeFrom(1, report.EntryNames)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		wanted, err := version.ParseRange(*versions)
		if err != nil {
			return fmt.Errorf("--version: %w", err)
		}
		view, _, err := query.read(cmd)
		if err != nil {
			return err
		}
		search := report.Find(view, args[0], wanted)
		draw := func(p *printer.Printer, search report.Search) { drawSearch(p, search, *versions) }
		if err := show(cmd, output, search, draw); err != nil {
			return err
		}
		noteSimilarNames(cmd, view, search)
		return exitStatus(cmd, search.Basis, len(search.Matches) == 0)
	}
	return cmd
}

func noteSimilarNames(cmd *cobra.Command, view plan.View, search report.Search) {
	names, similar := report.EntryNames(view), strings.Join(search.Similar, ", ")
	known := slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, search.Name) })
	switch {
	case !known && len(search.Similar) > 0:
		note(cmd, "nothing is called %s; these have it in their name: %s", search.Name, similar)
	case !known:
		note(cmd, "nothing is called %s%s", search.Name, spelling.Suggest(search.Name, names))
	case search.Orphans > 0:
		note(cmd, "left out: %s whose release does not exist; `status` lists them", report.Count(search.Orphans, "cluster"))
	}
}

func drawSearch(p *printer.Printer, search report.Search, versions string) {
	if len(search.Matches) == 0 {
		p.Linef("No release carries %s.", strings.TrimSpace(search.Name+" "+versions))
		return
	}
	var clusters []row
	header := []string{"RELEASE", "STATE", "SECTION", "VERSION", "CLUSTERS"}
	p.Table(header, each(search.Matches, func(match report.Match) row {
		if runs := strings.Join(match.Runs(), " or "); runs != match.Version {
			match.Version = runs + " (lists " + match.Version + ")"
		}
		if match.Kept != "" {
			match.Version += " (kept: " + string(match.Kept) + ")"
		}
		for _, cluster := range match.Clusters {
			clusters = append(clusters, plain(cluster.Path(), orDash(match.Release), match.Version, cluster.Reason))
		}
		if match.Upstream != "" {
			match.Version += " (upstream " + match.Upstream + ")"
		}
		count := strconv.Itoa(len(match.Clusters))
		return plain(orDash(match.Release)).Add(coloured(match.State)).Text(match.Section, match.Version, count)
	}))
	p.Section("Clusters", []string{"CLUSTER", "RELEASE", "VERSION", "REASON"}, clusters)
	p.Gap()
	total := report.Count(search.Clusters, "cluster")
	if search.Doubted() {
		total = "at least " + total
	}
	releases := sets.New(each(search.Matches, func(match report.Match) string { return match.Release })...).Delete("")
	p.Linef("%s, %s.", report.Count(releases.Len(), "release"), total)
}
