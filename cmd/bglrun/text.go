package main

import (
	"encoding/base64"
	"fmt"
	"io"
	"strings"

	"bgltools/cmd/internal/cli"
	"bgltools/runtime"
	"bgltools/runtime/prompt"
	"bgltools/runtime/session"
	"bgltools/schema"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// Styles of text on a terminal.
const (
	bold = "1"
	dim  = "2"
	red  = "31"
)

type textPrinter struct {
	*screen
	// asks is set when the run prompts for inputs, so that it only waits if the user ended it.
	asks bool
}

func (p textPrinter) event(e session.Event) {
	place := printable.Line(strings.Join(e.Path, " > "))
	switch e.Kind {
	case session.Visit, session.VisitEnd:
		p.result(traceLine(p.stdout, e) + "\n")
	case session.Log:
		p.note(paint(p.stderr, dim, e.Level+" "+place+":") + block(e.Text))
	case session.Delta:
		p.delta(e)
	case session.Input:
		if e.Values = e.Wired; !p.asks && e.Wired.Len() > 0 { // A prompt shows them itself.
			p.note(paint(p.stderr, bold, "input "+place) + partLines(e.Parts()))
		}
	case session.Output:
		p.result(paint(p.stdout, bold, "output "+place) + partLines(e.Parts()) + "\n")
	}
}

// partLines returns values as lines to follow a heading.
func partLines(parts []prompt.Part) string {
	var out strings.Builder
	for _, part := range parts {
		if part.Kind == prompt.ImagePart {
			size := base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(part.Data, "=")))
			part.Text = fmt.Sprintf("(%s, %d bytes)", part.MimeType, size)
		}
		out.WriteString("\n  " + printable.Text(printable.Line(part.Title)+":"+block(part.Text)))
	}
	return out.String()
}

func (p textPrinter) end(result session.Result) {
	remarks := result.Explain(cli.ShortPath)
	if result.Reason == runtime.Done && result.Outputs > 0 && len(remarks) == 0 {
		return
	}
	summary := strings.ReplaceAll(printable.Text(result.Summary(cli.ShortPath)), "\n", "\n    ")
	if result.Reason == runtime.Failed {
		summary = paint(p.stderr, red, summary)
	}
	p.note(summary + remarks.Indented("  "))
	const mostCallers = 10
	for i := 1; i < len(result.Trace); i++ {
		if i > mostCallers {
			p.note(fmt.Sprintf("  and %d more callers", len(result.Trace)-i))
			break
		}
		p.note("  called from " + printable.Line(session.Describe(result.Trace[i], cli.ShortPath)))
	}
	if result.Reason == runtime.Waiting && !p.asks {
		p.note("Give each answer with --input, or run on a terminal to be asked.")
	}
}

// traceLine shows the start of a visit with its inputs, or its end with its results and its time.
func traceLine(stream io.Writer, e session.Event) string {
	const width, deepest = 100, 20
	indent := strings.Repeat("  ", min(len(e.Path)-1, deepest))
	name := printable.Line(e.ID())
	if e.Item.Depth > 0 {
		name += fmt.Sprintf(" [%d]", e.Item.Index)
	}
	values := printable.Line(e.Preview(e.Unmasked.Values, width))
	if e.Kind == session.Visit {
		return strings.TrimRight(indent+paint(stream, dim, "visit ")+name+"  "+values, " ")
	}
	visit, notes := e.Unmasked.Visit, []string{fmt.Sprintf("%.1f ms", e.Duration.Seconds()*1000)}
	if visit.Facts != nil {
		notes = append(notes, printable.Line(e.Preview(visit.Facts, 2*width)))
	}
	label := paint(stream, dim, "  end ")
	if visit.Failure != nil {
		label, values = paint(stream, red, " fail "), printable.Line(e.Preview(value.ObjectOf(schema.ErrorPort, visit.Failure.Message), 4*width))
	}
	return indent + label + strings.TrimRight(name+"  "+values, " ") + paint(stream, dim, "  ("+strings.Join(notes, "; ")+")")
}

// block returns text to follow a colon: on that line if it is one line, and otherwise indented below.
func block(text string) string {
	text = strings.TrimRight(printable.Text(text), "\n")
	if !strings.Contains(text, "\n") {
		return " " + text
	}
	return "\n    " + strings.ReplaceAll(text, "\n", "\n    ")
}

func paint(stream io.Writer, style, text string) string {
	if !cli.UseColor(stream) {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}
