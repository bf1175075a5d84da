package command

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/cli/spelling"
)

func newWhy() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why NAME",
		Short: "Explain a component, release or cluster, as a tree of reasons",
		Long: `Explain why something runs, is not ready or is still held, or when it will be collected.

NAME is a release, a cluster (NAME or NAMESPACE/NAME), or a component (NAME-VERSION, or NAME for
every version that runs). It exits 1 if that has failed or is waiting.`,
		Example: `  release-operator why aws-operator-16.1.1
  release-operator why v20.1.5
  release-operator why org-acme/prod`,
		Args: arguments(1, 1),
	}
	output, ask := addFormat(cmd), addAsking(cmd)
	ask.workloads = true
	cmd.ValidArgsFunction = ask.completeFrom(1, releaseNames, componentNames, clusterNames)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		view, _, err := ask.view(cmd)
		if err != nil {
			return err
		}
		explanation := report.Why(view, args[0])
		if len(explanation.Subjects) == 0 && !explanation.Doubted() {
			known := slices.Concat(releaseNames(view), view.Components(), report.EntryNames(view), clusterNames(view))
			return errors.New("no release, component or cluster is called " + args[0] + spelling.Suggest(args[0], known))
		}
		if err := show(cmd, output, explanation, drawExplanation); err != nil {
			return err
		}
		return conclude(cmd, explanation.Basis, explanation.Troubled())
	}
	return cmd
}

var toneMarks = map[report.Tone]printer.Span{
	report.ToneGood:    printer.Green.Of("✓ "),
	report.ToneWaiting: printer.Yellow.Of("… "),
	report.ToneBad:     printer.Red.Of("✗ "),
	report.ToneUnknown: printer.Yellow.Of("? "),
}

func drawExplanation(s *printer.Printer, explanation report.Explanation) {
	for _, subject := range explanation.Subjects {
		s.Gap()
		drawNode(s, subject, "", "")
	}
}

// isBad lets the deepest failure of a branch be the one that shows its reason.
func isBad(node report.Node) bool { return node.Tone == report.ToneBad }

func drawNode(s *printer.Printer, node report.Node, branch, indent string) {
	line := []printer.Span{printer.Faint.Of(branch), toneMarks[node.Tone]}
	if node.Name != "" {
		line = append(line, printer.Plain.Of(node.Kind+" "), printer.Bold.Of(node.Name), printer.Plain.Of(": "))
	}
	line = append(line, printer.Plain.Of(node.Message))
	if node.Reason != "" && node.Tone == report.ToneBad && !slices.ContainsFunc(node.Because, isBad) {
		line = append(line, printer.Faint.Of(" ["+node.Reason+"]"))
	}
	s.Line(line...)
	for i, reason := range node.Because {
		if i == len(node.Because)-1 {
			drawNode(s, reason, indent+"└─ ", indent+"   ")
		} else {
			drawNode(s, reason, indent+"├─ ", indent+"│  ")
		}
	}
}
