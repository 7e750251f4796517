package session

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bgltools/runtime"
	"bgltools/runtime/host/apikey"
	"bgltools/schema"
	"bgltools/schema/printable"
	"bgltools/schema/words"
)

// FileNamer shortens a file's location for a message.
type FileNamer func(location string) string

// Summary says how the run ended, in a sentence.
func (r Result) Summary(fileName FileNamer) string {
	at := ""
	if len(r.Trace) > 0 {
		at = " at " + Describe(r.Trace[0], fileName)
	}
	switch r.Reason {
	case runtime.Failed:
		return fmt.Sprintf("The run failed%s: %s", at, r.Message)
	case runtime.Waiting:
		return "The run is waiting for input" + at + "."
	case runtime.StepLimit:
		return "The run reached its step limit" + describeLoop(r.Loop, fileName) + "."
	case runtime.TimedOut:
		return "The run timed out" + at + "."
	case runtime.Cancelled:
		return "The run was cancelled."
	}
	switch {
	case r.Outputs > 0:
		return fmt.Sprintf("Done, with %s.", words.Count(r.Outputs, "output"))
	case len(r.Stalled) == 0:
		return "The run ended with no output: no output node was reached."
	}
	return "The run ended with no output."
}

// Describe names a node with its file and line, and the item that it ran for.
func Describe(at runtime.Place, fileName FileNamer) string {
	text := "node " + Name(at, fileName)
	if at.Item.Depth > 0 {
		text += fmt.Sprintf(", for item %d of %q", at.Item.Index, at.Path[at.Item.Depth-1])
	}
	return text
}

// Name returns a node's id with its title, file and line, as a Remark spells it.
func Name(at runtime.Place, fileName FileNamer) string {
	return Titled(at, fmt.Sprintf("%s:%d", fileName(at.Graph.Doc.Location), at.Line()))
}

// Titled returns a node's id with its title and any other notes, as in `"ask-2f1c" (Ask the user)`.
func Titled(at runtime.Place, notes ...string) string {
	title := ""
	if at.IsWritten() { // A node of a computed board has the place of its caller, whose title is not its own.
		title = apikey.Hide(at.Node.Title())
	}
	return words.Titled(strconv.Quote(at.ID()), title, notes...)
}

func describeLoop(loop []runtime.Place, fileName FileNamer) string {
	if len(loop) == 0 {
		return ""
	}
	const most = 8
	ids := []string{Name(loop[0], fileName)}
	for _, at := range loop[1:min(len(loop), most)] {
		ids = append(ids, Titled(at))
	}
	if len(loop) > most {
		ids = append(ids, "…")
	}
	return fmt.Sprintf(", in the loop %s → %q", strings.Join(ids, " → "), loop[0].ID())
}

// Remark is one line of an explanation.
type Remark struct {
	// Place is the node that it is about, and Cause, if its Node is set, the one to look at next.
	runtime.Place
	Cause runtime.Place
	// Indent is 0 for the first line about a stall, and grows with each called board.
	Indent int
	Text   string
}

// Remarks are the lines of an explanation.
type Remarks []Remark

// Indented returns the remarks as text that follows a summary: each begins a new line, with the margin and its indent.
func (r Remarks) Indented(margin string) string {
	var text strings.Builder
	for _, remark := range r {
		text.WriteString("\n" + margin + strings.Repeat("  ", remark.Indent) + printable.Line(remark.Text))
	}
	return text.String()
}

// Explain follows the stalls of a run back to their causes, and names the values that were left in queues.
func (r Result) Explain(fileName FileNamer) (remarks Remarks) {
	for _, waits := range r.Explanations {
		remarks = append(remarks, ExplainStall(waits, fileName)...)
	}
	const most = 10
	for _, left := range r.Leftovers[:min(len(r.Leftovers), most)] {
		text := fmt.Sprintf("%s never used %s for %q.", Name(left.Place, fileName), words.Count(left.Count, "queued value"), left.Port)
		remarks = append(remarks, Remark{Place: left.Place, Text: text})
	}
	return remarks
}

// ExplainStall returns a line for each step of one explanation. The middle of a long one is left out.
func ExplainStall(waits []runtime.Wait, fileName FileNamer) (remarks []Remark) {
	indent, board := 0, stalledItems(waits[0])
	for i, wait := range waits {
		waitedFor := "to be woken by"
		if wait.Port != "" {
			waitedFor = fmt.Sprintf("for %q from", wait.Port)
		}
		source, ending := fmt.Sprintf("%q", wait.SourceID), ":"
		if wait.Source.Node != nil {
			source = Name(wait.Source, fileName)
		}
		if i == len(waits)-1 {
			ending = "."
		}
		text := fmt.Sprintf("%s%s waited %s %s, %s", board, Name(wait.Place, fileName), waitedFor, source, conduct(wait))
		if !strings.HasSuffix(text, "?") {
			text += ending
		}
		remarks = append(remarks, Remark{wait.Place, wait.Source, indent, text})
		indent, board = max(indent, 1), ""
		if wait.Called != nil {
			indent, board = remarks[i].Indent+1, fmt.Sprintf("in %s, ", boardName(wait.Called, fileName))
		}
	}
	const kept = 6
	if left := len(remarks) - 2*kept; left > 1 {
		gap := Remark{Place: remarks[kept].Place, Indent: remarks[kept].Indent, Text: fmt.Sprintf("… %d more steps …", left)}
		remarks = slices.Replace(remarks, kept, kept+left, gap)
	}
	return remarks
}

// stalledItems begins the explanation of a list's item that gave no output. It is "" for any other.
func stalledItems(first runtime.Wait) string {
	if first.Items == 0 {
		return ""
	}
	others := ""
	if first.Items > 1 {
		others = fmt.Sprintf(", like %d more", first.Items-1)
	}
	return fmt.Sprintf("Item %d of %q gave nothing%s: ", first.Item.Index, first.Path[first.Item.Depth-1], others)
}

func conduct(wait runtime.Wait) string {
	switch wait.Conduct {
	case runtime.SourceFailed:
		return "which failed"
	case runtime.SourceNeverRan:
		return "which never ran"
	case runtime.SourceIsNoEntry:
		return "which never ran, since it is no entry point and has no wire into it"
	case runtime.SourceIsMissing:
		return "which is the id of no node"
	case runtime.SourceGaveNull:
		return "whose " + NotCarried(wait.Out)
	case runtime.WireCarriesNothing:
		return `but that wire's "out" names no port`
	}
	if len(wait.Gave) == 0 {
		return "which gave nothing"
	}
	text := "which gave only " + words.QuotedList(wait.Gave)
	if wait.Out != wait.Port {
		text += fmt.Sprintf(", not %q", wait.Out)
	}
	return text + words.Hint(wait.Out, wait.Gave)
}

// NotCarried says why a wire from that result stayed empty, though a trace shows the result.
func NotCarried(result string) string {
	return fmt.Sprintf("%q was null (or NaN, which becomes null), and a wire does not carry that", result)
}

func boardName(board *schema.Graph, fileName FileNamer) string {
	switch board.Kind {
	case schema.Subgraph:
		return "#" + board.Name
	case schema.Component:
		return "the component " + board.Name
	case schema.Inline:
		return "its inline board"
	}
	return fileName(board.Doc.Location)
}
