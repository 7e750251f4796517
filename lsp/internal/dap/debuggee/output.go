package debuggee

import (
	"strings"
	"time"

	"github.com/google/go-dap"

	"bgltools/runtime"
	"bgltools/runtime/prompt"
	"bgltools/runtime/session"
	"bgltools/schema/printable"
)

// print puts outputs and logs in the debug console.
func (d *Debuggee) print(e session.Event) {
	switch {
	case e.Kind == session.Output:
		text := "output " + pathOf(e.Place)
		for _, part := range e.Parts() {
			if part.Kind == prompt.ImagePart {
				part.Text = "(" + part.MimeType + ")"
			}
			text += "\n  " + printable.Line(part.Title) + ": " + indented(part.Text)
		}
		d.output("stdout", e.Place, text)
	case e.Kind == session.Log && (e.Level == "error" || e.Level == "warn"):
		d.output("stderr", e.Place, e.Level+" "+pathOf(e.Place)+": "+indented(e.Text))
	case e.Kind == session.Log:
		d.output("stdout", e.Place, e.Level+" "+pathOf(e.Place)+": "+indented(e.Text))
	}
}

func (d *Debuggee) logPoint(at runtime.Place, text string, isFault bool) {
	category := "console"
	if isFault {
		category = "stderr"
	}
	d.output(category, at, indented(text))
}

func pathOf(at runtime.Place) string { return printable.Line(strings.Join(at.Path, " > ")) }

// indented keeps a board's later lines from passing for ours.
func indented(text string) string {
	return strings.ReplaceAll(strings.TrimRight(printable.Text(text), "\n"), "\n", "\n    ")
}

// output is called on the run's goroutine.
func (d *Debuggee) output(category string, at runtime.Place, text string) {
	body := dap.OutputEventBody{Category: category, Output: shownText(d.session.MaskText(text)) + "\n"}
	body.Source, body.Line, body.Column = d.sources.locate(at)
	d.event("output", body)
	time.Sleep(d.pace.spend(len(body.Output)))
}

// pace slows a run that prints without end, so that the editor keeps up and can still pause it. Nothing is dropped.
type pace struct {
	// caughtUp is when an editor will have shown everything so far.
	caughtUp time.Time
}

const (
	timePerEvent = time.Millisecond
	timePerByte  = time.Microsecond
	// mostLag is how far a run may be ahead of the editor.
	mostLag = 2 * time.Second
)

// spend returns how long to wait after an event of that size.
func (p *pace) spend(size int) time.Duration {
	lag := max(time.Until(p.caughtUp), 0) + timePerEvent + time.Duration(size)*timePerByte
	p.caughtUp = time.Now().Add(lag)
	return lag - mostLag
}
