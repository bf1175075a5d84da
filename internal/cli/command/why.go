package command

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/cli/spelling"
	"github.com/release-operator/release-operator/internal/plan"
)

func newWhy() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why NAME",
		Short: "Explain a component, release or cluster, as a tree of reasons",
		Long: `Explain why something runs, is not ready or is still held, or when it will be collected,
and which of the operator's writes are being refused.

NAME is a release, a rollout, a cluster (NAME or NAMESPACE/NAME), or a component (NAME@VERSION, or NAME for
every version that runs). For a singleton it shows which version runs, who asks for another, and
which releases and clusters hold that back. It exits 1 if the subject has failed or is waiting.`,
		Example: `  release-operator why aws-operator-16.1.1
  release-operator why v20.1.5
  release-operator why org-acme/prod`,
		Args: argCount(1, 1),
	}
	output, query := addFormat(cmd), addQueryFlags(cmd)
	query.workloads = true
	cmd.ValidArgsFunction = query.completeFrom(1, report.ReleaseNames, plan.View.Components, clusterNames, rolloutNames)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		view, target, err := query.view(cmd)
		if err != nil {
			return err
		}
		explanation := report.Why(view, args[0], target.Refusals(cmd.Context()))
		if len(explanation.Subjects) == 0 && !explanation.Doubted() {
			known := slices.Concat(report.ReleaseNames(view), view.Components(), report.EntryNames(view), clusterNames(view),
				rolloutNames(view))
			return errors.New("no release, component or cluster is called " + args[0] + spelling.Suggest(args[0], known))
		}
		return respond(cmd, output, explanation, drawExplanation, explanation.Basis, explanation.FailedOrWaiting())
	}
	return cmd
}

var toneSymbols = map[report.Tone]printer.Span{
	report.ToneGood:    printer.Green.Of("✓ "),
	report.ToneWaiting: printer.Yellow.Of("… "),
	report.ToneBad:     printer.Red.Of("✗ "),
	report.ToneUnknown: printer.Yellow.Of("? "),
}

func drawExplanation(p *printer.Printer, explanation report.Explanation) {
	for _, subject := range explanation.Subjects {
		p.Gap()
		drawNode(p, subject, "", "")
	}
}

func isBad(node report.Node) bool { return node.Tone == report.ToneBad }

func drawNode(p *printer.Printer, node report.Node, branch, indent string) {
	line := row{printer.Faint.Of(branch), toneSymbols[node.Tone]}
	if node.Name != "" {
		line = append(line, printer.Plain.Of(node.Kind+" "), printer.Bold.Of(node.Name), printer.Plain.Of(": "))
	}
	line = append(line, printer.Plain.Of(node.Message))
	// Only the deepest failure of a branch shows its reason.
	if node.Reason != "" && node.Tone == report.ToneBad && !slices.ContainsFunc(node.Because, isBad) {
		line = append(line, printer.Faint.Of(" ["+node.Reason+"]"))
	}
	p.Line(line...)
	for i, reason := range node.Because {
		if i == len(node.Because)-1 {
			drawNode(p, reason, indent+"└─ ", indent+"   ")
		} else {
			drawNode(p, reason, indent+"├─ ", indent+"│  ")
		}
	}
}
