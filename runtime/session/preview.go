package session

import (
	"slices"
	"strings"

	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// Preview is Session.Preview, for whoever has only the event.
func (e Event) Preview(values *value.Object, width int) string {
	return e.session.Preview(values, width)
}

// Preview returns ports and their values on one line, masked, and cut at about that many characters.
func (s *Session) Preview(values *value.Object, width int) string {
	whole := func(text string, _ int) string { return text } // A text is cut only once it is masked.
	shown := value.NewObject(0)
	for _, port := range values.Members()[:min(values.Len(), width)] {
		shown.Set(port.Key, value.Abridge(lastText(port.Value), 4*width, whole))
	}
	// Each port gets its share, so that a long value does not hide the others.
	share := max(width/max(shown.Len(), 1), min(width, 24))
	var ports []string
	for name, v := range s.maskObject(shown).All() {
		ports = append(ports, name+": "+printable.Cut(value.JSON(v), share))
	}
	return printable.Cut(strings.Join(ports, ", "), width+width/2)
}

// lastText returns the last text of a model's content, whose JSON would fill a line before it got there, or else v.
func lastText(v value.Value) value.Value {
	last := v
	if turns, _ := v.([]value.Value); len(turns) > 0 {
		last = turns[len(turns)-1]
	}
	turn, _ := last.(*value.Object)
	for _, part := range slices.Backward(turn.List("parts")) {
		if object, _ := part.(*value.Object); turn.Has("role") && object.Text("text") != "" {
			return object.Text("text")
		}
	}
	return v
}
