package report

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bgltools/analysis"
	"bgltools/runtime/host/apikey"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/words"
)

const (
	// mostNotes is how many related places are printed under a finding.
	mostNotes = 5
	// innerLines is how many more lines are shown of a span whose first line only opens a bracket.
	innerLines = 4
)

// The parameters of the terminal's styles.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "32"
	yellow = "1;33"
	cyan   = "1;36"
)

type textFormat struct{ Options }

func (textFormat) add(entries []entry) []byte {
	return slices.Concat(lists.Map(entries, func(e entry) []byte { return e.text })...)
}

func (t textFormat) end(totals Totals) ([]byte, string) {
	return []byte(t.paint(bold, totals.summary()) + "\n"), ""
}

func (t textFormat) paint(style, text string) string {
	if !t.Color || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (t textFormat) renderer(file *File) func(*analysis.Finding) []byte {
	p := &textPrinter{textFormat: t, file: file, sources: map[*schema.Document]source{}}
	return p.finding
}

// textPrinter prints the findings of one file.
type textPrinter struct {
	textFormat
	file    *File
	sources map[*schema.Document]source
	out     bytes.Buffer
}

func (p *textPrinter) finding(f *analysis.Finding) []byte {
	p.out.Reset()
	style := [...]string{analysis.Info: cyan, analysis.Warning: yellow, analysis.Error: red}[f.Severity]
	fmt.Fprintf(&p.out, "%s %s %s %s\n", p.paint(bold, p.place(p.file.Doc, f.Span)),
		p.paint(style, f.Severity.String()+":"), p.paint(bold, Inert(f.Message)), p.paint(faint, "["+f.Rule+"]"))
	p.excerpt(p.file.Doc, f.Span, style)

	for _, related := range f.Related[:min(len(f.Related), mostNotes)] {
		fmt.Fprintf(&p.out, "  %s %s %s\n", p.place(related.Doc, related.Span), p.paint(cyan, "note:"), Inert(related.Message))
		p.excerpt(related.Doc, related.Span, cyan)
	}
	if more := len(f.Related) - mostNotes; more > 0 {
		fmt.Fprintf(&p.out, "  and %s\n", words.Count(more, "more related place"))
	}
	for _, fix := range f.Fixes {
		if fix.Safe {
			fmt.Fprintf(&p.out, "  %s %s\n", p.paint(green, "--fix:"), Inert(fix.Title))
		} else {
			fmt.Fprintf(&p.out, "  %s %s\n", p.paint(green, "try:"), Inert(fix.Title))
		}
	}
	p.out.WriteByte('\n')
	return bytes.Clone(p.out.Bytes())
}

func (p *textPrinter) place(doc *schema.Document, span jsontree.Span) string {
	at := regionOf(doc, span)
	return fmt.Sprintf("%s:%d:%d:", inertName(p.nameOf(p.file, doc)), at.Line, at.Column)
}

func (p *textPrinter) excerpt(doc *schema.Document, span jsontree.Span, style string) {
	text, known := p.sources[doc]
	if !known {
		text = source{doc, apikey.Find(doc.Text)}
		p.sources[doc] = text
	}
	first, last := doc.Lines().Line(span.Start), doc.Lines().Line(span.End)
	gutterWidth := max(5, len(strconv.Itoa(last+1))+2)
	row := func(number, content string) {
		gutter := p.paint(faint, fmt.Sprintf("%*s |", gutterWidth, number))
		p.out.WriteString(strings.TrimRight(gutter+" "+content, " ") + "\n")
	}

	e := text.excerptOf(first, span)
	indent, marks := e.marker()
	row(strconv.Itoa(first+1), e.before+p.paint(style, e.marked)+e.after)
	row("", indent+p.paint(style, marks))
	if e.marked != "{" && e.marked != "[" {
		return
	}
	for line := first + 1; line <= min(last, first+innerLines); line++ {
		e = text.excerptOf(line, span)
		row(strconv.Itoa(line+1), e.before+e.marked+e.after)
	}
}
