package history

import (
	"fmt"
	"strings"

	"bgltools/lsp/internal/custom"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

var overLimit = fmt.Sprintf("past the limit of %d MB for a visit, or nested deeper than %d", maxVisitSize>>20, value.MeasuredDepth)

// Viewer gives a history's values with secrets and well-known kinds of key masked. It remembers them, so make one for each request.
type Viewer struct {
	history *History
	masked  map[*content]value.Value
}

// Viewer returns a new one.
func (h *History) Viewer() *Viewer { return &Viewer{h, map[*content]value.Value{}} }

// Value returns a port's value, or a text that says why it is not kept.
func (w *Viewer) Value(port *Port) value.Value {
	if port.content == nil {
		return "(not kept: " + overLimit + ")"
	}
	v, known := w.masked[port.content]
	if !known {
		v, _ = jsontree.Decode(port.content.json) // The worker printed it.
		if port.Section == Requests {
			v = withJSONBodies(v.(*value.Object))
		}
		v = w.history.masker.Value(v)
		w.masked[port.content] = v
	}
	return v
}

// Section returns the values of one section by name.
func (w *Viewer) Section(visit *Visit, section Section) *value.Object {
	values := value.NewObject(0)
	for i, port := range visit.Ports {
		if port.Section == section {
			values.Set(w.history.masker.Text(port.Name), w.Value(&visit.Ports[i]))
		}
	}
	return values
}

// At returns where a visit was. A script may have named its nodes after any value.
func (w *Viewer) At(visit *Visit) custom.At {
	at := visit.At
	at.Node, at.Path = w.history.masker.Text(at.Node), lists.Map(at.Path, w.history.masker.Text)
	return at
}

// Whole returns all that is known of a visit.
func (w *Viewer) Whole(visit *Visit) *value.Object {
	whole := value.ObjectOf("node", strings.Join(w.At(visit).Path, " › "), "visit", float64(visit.Number))
	if visit.Item != nil {
		whole.Set("item", float64(*visit.Item))
	}
	if visit.hasEnded() {
		whole.Set("milliseconds", *visit.Milliseconds)
	}
	return whole.Overlay(w.Sections(visit))
}

// Sections returns those that are shown and not empty, by name.
func (w *Viewer) Sections(visit *Visit) *value.Object {
	shown := value.NewObject(0)
	for _, section := range [...]Section{Inputs, Results, Facts, Requests} {
		if values := w.Section(visit, section); values.Len() > 0 {
			shown.Set(string(section), values)
		}
	}
	return shown
}

// Text returns a masked value as JSON for a person to read, abridged to about that many bytes.
func Text(v value.Value, size int) (text string, isAbridged bool) {
	return Document(value.Abridge(v, size, printable.CutBytes)), value.RoughSize(v, size, nil) > size
}

// Document returns all of a masked value as JSON, with no character that acts on a display.
func Document(v value.Value) string {
	var out strings.Builder
	layOut(&out, v, "")
	return printable.JSON(out.String())
}

// Preview returns masked values on one short line.
func Preview(values *value.Object) string {
	const width = 100
	var ports []string
	for name, v := range value.Abridge(values, width, printable.CutBytes).(*value.Object).All() {
		ports = append(ports, name+": "+value.JSON(v))
	}
	return printable.Line(printable.Cut(strings.Join(ports, ", "), 2*width))
}

// layOut keeps what is short on one line.
func layOut(out *strings.Builder, v value.Value, indent string) {
	const width, narrowest = 72, 24
	if !value.IsContainer(v) {
		out.WriteString(value.JSON(v))
		return
	}
	opening, closing := "[", "]"
	if _, isObject := v.(*value.Object); isObject {
		opening, closing = "{", "}"
	}
	before, between, after := "", ", ", ""
	if room := max(width-len(indent), narrowest); value.RoughSize(v, room, nil) > room && len(indent) < width {
		before, between, after = "\n  "+indent, ",\n  "+indent, "\n"+indent
	}
	out.WriteString(opening + before)
	for i, member := range value.Parts(v) {
		if i > 0 {
			out.WriteString(between)
		}
		if opening == "{" {
			out.WriteString(value.JSON(member.Key) + ": ")
		}
		layOut(out, member.Value, indent+"  ")
	}
	out.WriteString(after + closing)
}
