package job

import (
	"fmt"

	"bgltools/lsp/internal/custom"
	"bgltools/runtime/component"
	"bgltools/runtime/prompt"
	"bgltools/runtime/session"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// maxEventSize is the most bytes of values or text that one event carries.
const maxEventSize = 8 << 20

func (c *child) emit(e session.Event) {
	if e.Kind == session.Answer {
		c.answers.send()
	}
	if event, certain := c.convert(e); event.Kind != "" {
		c.batches.add(event, certain)
	}
}

// convert notes an event, and returns it for the editor, unless the editor has no use for it.
func (c *child) convert(e session.Event) (event custom.Event, certain bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	event.At = c.at(e.Place)
	switch e.Kind {
	case session.Visit:
		c.current, certain = event.At, c.countVisit(e.Place)
		event.Visit = c.beginVisit(e)
		if c.request.Visits {
			event.Kind = custom.EventVisit
		}
	case session.Wait:
		event.Kind, event.Text = custom.EventWait, new(printable.Cut(e.Text, 200))
	case session.VisitEnd:
		c.keepResults(e.Place, e.Unmasked.Values)
		c.values.End(e.Unmasked.Visit, e.Unmasked.Values, e.Duration)
	case session.Answer:
		event.Kind, certain = custom.EventInput, true
		present(&event, e)
	case session.Output:
		event.Kind = custom.EventOutput
		c.outputs.add(custom.Output{Node: e.ID(), Values: present(&event, e)})
	case session.Delta:
		event.Kind, certain = custom.EventDelta, true
		event.Text, event.Reset, event.Last = &e.Delta.Text, e.Delta.Step == component.Withdrawn, e.Delta.Step != component.Grown
	case session.Log:
		event.Kind, event.Level, event.Text = custom.EventLog, e.Level, new(printable.CutBytes(e.Text, maxEventSize))
	}
	return event, certain
}

// present gives an event its values and parts, or says why not. It returns the values for a reply, which has room for more.
func present(event *custom.Event, e session.Event) []byte {
	values, refusal := []byte("{}"), ""
	if nestsDeeper(e.Values, maxDepth) {
		refusal = fmt.Sprintf("nested deeper than the limit of %d", maxDepth)
	} else if e.Values != nil {
		values = value.AppendJSON(nil, e.Values)
	}
	event.Values = values
	if refusal == "" && len(values) <= maxEventSize {
		event.Parts = e.Parts()
	}
	if len(values) > maxEventSize || sizeOf(event) > maxOutputsSize {
		refusal = tooLarge
	}
	if refusal != "" {
		event.Values, event.Parts = []byte("{}"), notShown(refusal)
	}
	if len(values) > maxOutputsSize {
		return event.Values
	}
	return values
}

var tooLarge = fmt.Sprintf("larger than the limit of %d MB", maxEventSize>>20)

func notShown(reason string) []prompt.Part {
	return []prompt.Part{{Title: "Not shown", Kind: prompt.TextPart, Text: "These values are " + reason + " for the editor; bglrun prints them."}}
}
