// Package printer lays out text for a terminal. Whatever it is given stays text:
// names and messages come from clusters and files, and may hold escape sequences.
package printer

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
)

// Style is the parameter of an SGR sequence.
type Style string

// The styles. Colour only ever repeats what the words say.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

// Span is text in one style.
type Span struct {
	Text  string
	Style Style
}

// Of gives the text in that style.
func (s Style) Of(text string) Span { return Span{text, s} }

// Printer gathers output, so that it is written, or fails to be, in one piece.
type Printer struct {
	out    io.Writer
	colour bool
	text   strings.Builder
}

// New uses colour only on a terminal, and honours NO_COLOR.
func New(out io.Writer) *Printer {
	file, isFile := out.(*os.File)
	colour := isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return &Printer{out: out, colour: colour}
}

// Flush writes what has been gathered.
func (s *Printer) Flush() error {
	defer s.text.Reset()
	_, err := io.WriteString(s.out, s.text.String())
	return err
}

// Line prints spans and ends the line.
func (s *Printer) Line(spans ...Span) {
	for _, span := range spans {
		s.span(span)
	}
	s.text.WriteByte('\n')
}

// Linef prints one plain line.
func (s *Printer) Linef(format string, args ...any) {
	s.Line(Plain.Of(fmt.Sprintf(format, args...)))
}

// Gap prints an empty line, unless nothing comes before it.
func (s *Printer) Gap() {
	if s.text.Len() > 0 {
		s.Line()
	}
}

// Section prints a titled table, unless it has no rows.
func (s *Printer) Section(title string, header []string, rows [][]Span) {
	if len(rows) > 0 {
		s.Gap()
		s.Line(Bold.Of(title))
		s.table("  ", header, rows)
	}
}

// Table aligns rows under a header, which may be nil.
func (s *Printer) Table(header []string, rows [][]Span) {
	s.table("", header, rows)
}

func (s *Printer) table(indent string, header []string, rows [][]Span) {
	if header != nil {
		titles := make([]Span, len(header))
		for i, title := range header {
			titles[i] = Faint.Of(title)
		}
		rows = append([][]Span{titles}, rows...)
	}
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
	}
	for _, row := range rows {
		padding := indent
		for i, cell := range row {
			if cell.Text != "" {
				s.text.WriteString(padding)
				s.span(cell)
				padding = ""
			}
			padding += strings.Repeat(" ", widths[i]-width(cell)+2)
		}
		s.Line()
	}
}

func width(span Span) int {
	return utf8.RuneCountInString(Safe(span.Text))
}

func (s *Printer) span(span Span) {
	if s.colour && span.Style != Plain {
		fmt.Fprintf(&s.text, "\x1b[%sm%s\x1b[0m", span.Style, Safe(span.Text))
	} else {
		s.text.WriteString(Safe(span.Text))
	}
}
