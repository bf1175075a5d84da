package command

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/plan"
)

func showRelease(cmd *cobra.Command, output *format, view plan.View, name string) error {
	object, err := releaseCalled(view, name)
	if err != nil {
		return err
	}
	release, _ := report.Describe(view, object.Name)
	if err := show(cmd, output, release, drawRelease); err != nil {
		return err
	}
	return conclude(cmd, release.Basis, len(release.Attention) > 0)
}

func drawRelease(s *printer.Printer, release report.Release) {
	facts := [][]printer.Span{
		{printer.Plain.Of("Release:"), printer.Bold.Of(release.Name)},
		{printer.Plain.Of("State:"), stateOf(release.Summary)},
		plain("Kubernetes:", orDash(release.Kubernetes)),
		{printer.Plain.Of("Readiness:"), word(release.Readiness)},
		plain("Clusters:", clustersOf(release.Summary)),
		plain("Unused since:", moment(release.UnusedSince)),
		{printer.Plain.Of("End of life:"), endOfLife(release.Summary)},
	}
	s.Table(nil, slices.DeleteFunc(facts, func(fact []printer.Span) bool { return fact[1].Text == "-" }))
	if notice := strings.TrimSpace(release.Notice); notice != "" {
		s.Section("Notice", nil, rowsOf(strings.Split(notice, "\n"), func(line string) []printer.Span { return plain(line) }))
	}
	s.Section("Conditions", []string{"TYPE", "STATUS", "REASON", "MESSAGE"}, rowsOf(release.Conditions, func(c report.Condition) []printer.Span {
		return plain(c.Type, string(c.Status), c.Reason, c.Message)
	}))
	drawComponents(s, release.Components)
	s.Section("Gates", []string{"JOB", "GATE", "PHASE", "BATCH", "MESSAGE"}, rowsOf(release.Gates, func(gate report.Gate) []printer.Span {
		return slices.Concat(plain(gate.Job, string(gate.Gate)), []printer.Span{word(gate.Phase)}, plain(orDash(gate.Batch), gate.Message))
	}))
	s.Section("Holders", []string{"KIND", "NAME", "REASON"}, rowsOf(release.Holders, func(holder report.Holder) []printer.Span {
		if !holder.Until.IsZero() {
			holder.Reason += " until " + moment(holder.Until)
		}
		return plain(holder.Kind, holder.Path(), holder.Reason)
	}))
}

func drawComponents(s *printer.Printer, components []report.Component) {
	var workloads [][]printer.Span
	s.Section("Components", []string{"NAME", "VERSION", "STATE", "MESSAGE"}, rowsOf(components, func(c report.Component) []printer.Span {
		for _, w := range c.Workloads {
			workloads = append(workloads, slices.Concat(plain(c.Name, w.Kind, w.Namespace+"/"+w.Name), []printer.Span{word(w.State)}, plain(w.Message)))
		}
		version, message := c.Version, printer.Plain.Of(strings.TrimPrefix(c.Reason+": "+c.Message, ": "))
		if c.Chart != c.Version {
			version += " (" + c.Chart + ")"
		}
		if !c.Deployed {
			message = printer.Faint.Of("not deployed by the operator")
		}
		return append(plain(c.Name, version), word(c.State), message)
	}))
	s.Section("Workloads", []string{"COMPONENT", "KIND", "NAME", "STATE", "MESSAGE"}, workloads)
}
