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

	"github.com/release-operator/release-operator/internal/report"
	"github.com/release-operator/release-operator/internal/screen"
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
func show[Answer any](cmd *cobra.Command, f *format, answer Answer, draw func(*screen.Screen, Answer)) error {
	if f.chosen != formatJSON && f.chosen != formatYAML {
		s := screen.New(cmd.OutOrStdout())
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
	text, err := screen.SafeJSON(encoded.String()), error(nil)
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
	if err := yaml.Unmarshal([]byte(screen.SafeYAML(encoded)), &document); err != nil {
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
	return screen.SafeYAML(text.String()), microerror.Mask(err)
}

// conclude sets the exit code of an answer that has been shown. A doubt outranks a finding.
func conclude(cmd *cobra.Command, basis report.Basis, finding bool) error {
	for _, doubt := range basis.Doubts {
		tell(cmd, screen.Yellow.Of("Could not tell: "), doubt)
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
	tell(cmd, screen.Faint.Of("Note: "), fmt.Sprintf(format, args...))
}

func tell(cmd *cobra.Command, label screen.Span, text string) {
	s := screen.New(cmd.ErrOrStderr())
	s.Line(label, screen.Plain.Of(text))
	_ = s.Flush() // There is nowhere left to report that.
}

func plain(texts ...string) []screen.Span {
	spans := make([]screen.Span, len(texts))
	for i, text := range texts {
		spans[i] = screen.Plain.Of(text)
	}
	return spans
}

func rowsOf[T any](items []T, row func(T) []screen.Span) [][]screen.Span {
	rows := make([][]screen.Span, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return rows
}

// styles colours the words that states and verdicts are given in.
var styles = map[string]screen.Style{
	"Ready": screen.Green, "Succeeded": screen.Green, "Pass": screen.Green, "Archivable": screen.Green,
	"create": screen.Green, "added": screen.Green, "upgraded": screen.Green,
	"Progressing": screen.Yellow, "Pending": screen.Yellow, "Waiting": screen.Yellow, "Running": screen.Yellow, "Warning": screen.Yellow,
	"Unknown": screen.Yellow, "InDoubt": screen.Yellow, "update": screen.Yellow, "adopt": screen.Yellow, "warning": screen.Yellow,
	"Failed": screen.Red, "Fail": screen.Red, "AwaitingApproval": screen.Red, "ReleaseMissing": screen.Red,
	"collect": screen.Red, "delete": screen.Red, "removed": screen.Red, "downgraded": screen.Red, "error": screen.Red,
	"Dormant": screen.Faint, "deprecated": screen.Faint,
}

func word[Word ~string](w Word) screen.Span {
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
