// Package printer lays out text for a terminal. It escapes control characters, because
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

// Style is the parameter of an ANSI colour (SGR) sequence.
type Style string

// The styles. Colour never carries information that the words do not.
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

// Of returns the text in that style.
func (s Style) Of(text string) Span { return Span{text, s} }

// Row is the cells of one table row.
type Row []Span

// Add returns the row with more cells.
func (r Row) Add(cells ...Span) Row { return append(r, cells...) }

// Text returns the row with more cells of plain text.
func (r Row) Text(texts ...string) Row {
	for _, text := range texts {
		r = append(r, Plain.Of(text))
	}
	return r
}

// Printer buffers output, so that there is one write and one error to check.
type Printer struct {
	out    io.Writer
	colour bool
	text   strings.Builder
}

// New returns a Printer that uses colour only on a terminal, and honours NO_COLOR.
func New(out io.Writer) *Printer {
	return &Printer{out: out, colour: IsTerminal(out) && os.Getenv("NO_COLOR") == ""}
}

// IsTerminal reports whether out is a terminal that understands escape sequences.
func IsTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Flush writes the buffered output.
func (p *Printer) Flush() error {
	defer p.text.Reset()
	_, err := io.WriteString(p.out, p.text.String())
	return err
}

// Line prints spans and ends the line.
func (p *Printer) Line(spans ...Span) {
	for _, span := range spans {
		p.span(span)
	}
	p.text.WriteByte('\n')
}

// Linef prints one plain line.
func (p *Printer) Linef(format string, args ...any) {
	p.Line(Plain.Of(fmt.Sprintf(format, args...)))
}

// Gap prints an empty line, unless nothing comes before it.
func (p *Printer) Gap() {
	if p.text.Len() > 0 {
		p.Line()
	}
}

// NewScreen clears a terminal. Elsewhere it prints an empty line.
func (p *Printer) NewScreen() {
	if p.colour {
		p.text.WriteString("\x1b[H\x1b[2J")
	} else {
		p.Line()
	}
}

// Section prints a titled table, unless it has no rows.
func (p *Printer) Section(title string, header []string, rows []Row) {
	if len(rows) > 0 {
		p.Gap()
		p.Line(Bold.Of(title))
		p.table("  ", header, rows)
	}
}

// Table aligns rows under a header, which may be nil.
func (p *Printer) Table(header []string, rows []Row) {
	p.table("", header, rows)
}

func (p *Printer) table(indent string, header []string, rows []Row) {
	if header != nil {
		titles := make([]Span, len(header))
		for i, title := range header {
			titles[i] = Faint.Of(title)
		}
		rows = append([]Row{titles}, rows...)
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
				p.text.WriteString(padding)
				p.span(cell)
				padding = ""
			}
			padding += strings.Repeat(" ", widths[i]-width(cell)+2)
		}
		p.Line()
	}
}

func width(span Span) int {
	return utf8.RuneCountInString(Safe(span.Text))
}

func (p *Printer) span(span Span) {
	if p.colour && span.Style != Plain {
		fmt.Fprintf(&p.text, "\x1b[%sm%s\x1b[0m", span.Style, Safe(span.Text))
	} else {
		p.text.WriteString(Safe(span.Text))
	}
}
