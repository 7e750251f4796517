package session

import (
	"slices"
	"strings"

	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// Preview is the session's.
func (e Event) Preview(values *value.Object, width int) string {
	return e.session.Preview(values, width)
}

// Preview returns ports and their values on one line, masked, and cut at about that many characters.
func (s *Session) Preview(values *value.Object, width int) string {
	budget, shown := width, value.NewObject(0)
	for _, port := range values.Members()[:min(values.Len(), width)] {
		shown.Set(port.Key, abridge(lastText(port.Value), &budget))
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

// abridge copies no more values than could be shown, so that a large one costs little. Texts stay whole, to be masked.
func abridge(v value.Value, budget *int) value.Value {
	*budget--
	switch v := v.(type) {
	case []value.Value:
		items := []value.Value{}
		for i := 0; i < len(v) && *budget > 0; i++ {
			items = append(items, abridge(v[i], budget))
		}
		if len(items) < len(v) {
			items = append(items, "…")
		}
		return items
	case *value.Object:
		object, members := value.NewObject(0), v.Members()
		for i := 0; i < len(members) && *budget > 0; i++ {
			object.Set(members[i].Key, abridge(members[i].Value, budget))
		}
		if object.Len() < len(members) {
			object.Set("…", "…")
		}
		return object
	}
	return v
}
