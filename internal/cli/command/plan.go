package command

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/manifest"
	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/plan/forecast"
)

// shownClusters bounds the table. The data formats have them all.
const shownClusters = 50

func newPlan() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [-f PATH]... [--prune]",
		Short: "Show what the operator would do, now or if some files were applied",
		Long: `Show what would be created, updated and collected if the files were applied, which conflicts would
appear, and which clusters are touched. With no files, show what this operator would do if it took
over now. Nothing is changed.

A folder with a kustomization is built, as by kubectl apply -k. It exits 1 for a new conflict (with
no files: any), for pruning a release that is held, and for a removal that would need approval.`,
		Example: `  release-operator plan
  release-operator plan -f releases/capa --prune
  helm template ./platform | release-operator plan -f -`,
		Args: arguments(0, 0),
	}
	paths := cmd.Flags().StringArrayP("filename", "f", nil, "a file or folder of Releases, or - for standard input")
	prune := cmd.Flags().Bool("prune", false, "suppose that the releases which are not in the files are deleted")
	output, ask := addFormat(cmd), addAsking(cmd)
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		edit, err := readEdit(cmd, *paths, *prune)
		if err != nil {
			return err
		}
		view, _, err := ask.view(cmd)
		if err != nil {
			return err
		}
		if view.OldSchema() && len(edit.Releases) > 0 {
			note(cmd, "the cluster has an old Release CRD, which drops values, jobs and the components' dependsOn")
		}
		answer := report.Plan(view, edit)
		if err := show(cmd, output, answer, drawForecast); err != nil {
			return err
		}
		return conclude(cmd, answer.Basis, answer.Troubled(len(edit.Releases) > 0))
	}
	return cmd
}

func readEdit(cmd *cobra.Command, paths []string, prune bool) (forecast.Edit, error) {
	switch {
	case len(paths) == 0 && prune:
		return forecast.Edit{}, errors.New("--prune needs -f: it deletes the releases that are not in the files")
	case len(paths) == 0:
		return forecast.Edit{}, nil
	}
	files, err := readSound(cmd, manifest.Options{Build: true}, paths...)
	return forecast.Edit{Releases: files.Objects(), Prune: prune}, err
}

// readSound reads files that must be fit to apply: without problems, and with each name once.
func readSound(cmd *cobra.Command, options manifest.Options, paths ...string) (manifest.Files, error) {
	options.Stdin = cmd.InOrStdin()
	files, err := manifest.Read(options, paths...)
	if err != nil {
		return manifest.Files{}, err
	}
	first := map[string]manifest.Position{}
	for _, release := range files.Releases {
		if other, taken := first[release.Name]; taken {
			return manifest.Files{}, fmt.Errorf("%s: the name %s is taken by %s", release.Position, release.Name, other)
		}
		first[release.Name] = release.Position
	}
	return files, files.Err()
}

func drawForecast(s *printer.Printer, answer report.Forecast) {
	counts := map[forecast.Action]int{}
	for _, step := range answer.Components {
		counts[step.Action]++
	}
	stepRow := func(step report.Step) []printer.Span {
		return append([]printer.Span{word(step.Action)}, plain(step.Name, step.Message)...)
	}
	s.Section("Releases", nil, rowsOf(answer.Releases, stepRow))
	s.Section("Components", nil, rowsOf(answer.Components, stepRow))
	s.Section("Conflicts", nil, rowsOf(answer.Conflicts, func(conflict report.Conflict) []printer.Span {
		age := printer.Faint.Of("existing")
		if conflict.New {
			age = printer.Red.Of("new")
		}
		return append([]printer.Span{age}, plain(conflict.Release, conflict.Component, conflict.Reason+": "+conflict.Message)...)
	}))
	clusters := rowsOf(answer.Clusters[:min(len(answer.Clusters), shownClusters)], clusterRow)
	s.Section("Clusters touched", nil, clusters)
	if more := len(answer.Clusters) - len(clusters); more > 0 {
		s.Linef("  and %d more; -o json has them all", more)
	}
	s.Gap()
	switch {
	case answer.Doubted():
		s.Linef("This plan is incomplete.")
	case len(slices.Concat(answer.Releases, answer.Components)) == 0:
		s.Linef("Nothing would change.")
	default:
		s.Linef("Components: %d to create, %d to update, %d to adopt, %d to collect.",
			counts[forecast.ActionCreate], counts[forecast.ActionUpdate], counts[forecast.ActionAdopt], counts[forecast.ActionCollect])
	}
}
