package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/giantswarm/microerror"
	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
)

const (
	formatTable    = "table"
	formatJSON     = "json"
	formatYAML     = "yaml"
	formatMarkdown = "markdown"
)

// format is the value of --output. A wrong one is refused before any work is done.
type format struct {
	chosen  string
	choices []string
}

func addFormat(cmd *cobra.Command, extra ...string) *format {
	f := &format{chosen: formatTable, choices: append([]string{formatTable, formatJSON, formatYAML}, extra...)}
	cmd.Flags().VarP(f, "output", "o", "one of "+strings.Join(f.choices, ", "))
	completeFlag(cmd, "output", cobra.FixedCompletions(f.choices, cobra.ShellCompDirectiveNoFileComp))
	return f
}

func (f *format) String() string { return f.chosen }
func (*format) Type() string     { return "format" }

func (f *format) Set(text string) error {
	if !slices.Contains(f.choices, text) {
		return fmt.Errorf("want one of %s", strings.Join(f.choices, ", "))
	}
	f.chosen = text
	return nil
}

// show prints an answer as data, or else has draw lay it out.
func show[Answer any](cmd *cobra.Command, f *format, answer Answer, draw func(*printer.Printer, Answer)) error {
	if f.chosen != formatJSON && f.chosen != formatYAML {
		s := printer.New(cmd.OutOrStdout())
		draw(s, answer)
		return s.Flush()
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(answer); err != nil {
		return microerror.Mask(err)
	}
	text, err := printer.SafeJSON(encoded.String()), error(nil)
	if f.chosen == formatYAML {
		text, err = asYAML(encoded.String())
	}
	if err == nil {
		_, err = io.WriteString(cmd.OutOrStdout(), text)
	}
	return microerror.Mask(err)
}

// plainWords need no quotes in any version of YAML. Shorter ones may be booleans in 1.1.
var plainWords = regexp.MustCompile(`^[A-Za-z][\w ,./-]{3,}$`)

// asYAML keeps the order of the keys, and the quotes around all but plain words.
func asYAML(encoded string) (string, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(printer.SafeYAML(encoded)), &document); err != nil {
		return "", microerror.Mask(err)
	}
	var relax func(node *yaml.Node)
	relax = func(node *yaml.Node) {
		for i, inner := range node.Content {
			isKey := node.Kind == yaml.MappingNode && i%2 == 0
			if relax(inner); isKey || inner.Kind != yaml.ScalarNode || plainWords.MatchString(inner.Value) {
				inner.Style = 0
			}
		}
	}
	relax(&document)
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&document), encoder.Close())
	return printer.SafeYAML(text.String()), microerror.Mask(err)
}

// conclude sets the exit code of an answer that has been shown. A doubt outranks a finding.
func conclude(cmd *cobra.Command, basis report.Basis, finding bool) error {
	for _, doubt := range basis.Doubts {
		tell(cmd, printer.Yellow.Of("Could not tell: "), doubt)
	}
	switch {
	case basis.Doubted():
		return errCouldNotTell
	case finding:
		return errFinding
	}
	return nil
}

// note says something about an answer, where it disturbs no pipe.
func note(cmd *cobra.Command, format string, args ...any) {
	tell(cmd, printer.Faint.Of("Note: "), fmt.Sprintf(format, args...))
}

func tell(cmd *cobra.Command, label printer.Span, text string) {
	s := printer.New(cmd.ErrOrStderr())
	s.Line(label, printer.Plain.Of(text))
	_ = s.Flush() // There is nowhere left to report that.
}

func plain(texts ...string) []printer.Span {
	spans := make([]printer.Span, len(texts))
	for i, text := range texts {
		spans[i] = printer.Plain.Of(text)
	}
	return spans
}

func rowsOf[T any](items []T, row func(T) []printer.Span) [][]printer.Span {
	rows := make([][]printer.Span, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return rows
}

// styles colours the words that states and verdicts are given in.
var styles = map[string]printer.Style{
	"Ready": printer.Green, "Succeeded": printer.Green, "Pass": printer.Green, "Archivable": printer.Green,
	"create": printer.Green, "added": printer.Green, "upgraded": printer.Green,
	"Progressing": printer.Yellow, "Pending": printer.Yellow, "Waiting": printer.Yellow, "Running": printer.Yellow, "Warning": printer.Yellow,
	"Unknown": printer.Yellow, "InDoubt": printer.Yellow, "update": printer.Yellow, "adopt": printer.Yellow, "warning": printer.Yellow,
	"Failed": printer.Red, "Fail": printer.Red, "AwaitingApproval": printer.Red, "ReleaseMissing": printer.Red,
	"collect": printer.Red, "delete": printer.Red, "removed": printer.Red, "downgraded": printer.Red, "error": printer.Red,
	"Dormant": printer.Faint, "deprecated": printer.Faint,
}

func word[Word ~string](w Word) printer.Span {
	return styles[string(w)].Of(orDash(string(w)))
}

func orDash(text string) string {
	if text == "" {
		return "-"
	}
	return text
}

func day(at time.Time) string {
	if at.IsZero() {
		return "-"
	}
	return at.Format(time.DateOnly)
}

func moment(at time.Time) string {
	if at.IsZero() {
		return "-"
	}
	return at.Format(time.RFC3339)
}
