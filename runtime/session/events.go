package session

import (
	"fmt"
	"time"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/prompt"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// EventKind tells what happened.
type EventKind string

const (
	// Visit comes before a node runs, with its inputs in Unmasked.
	Visit EventKind = "visit"
	// VisitEnd comes after it, with its results in Unmasked, and its Duration.
	VisitEnd EventKind = "result"
	// Wait holds, as Text, what a node starts to wait for, or "" when that is over.
	Wait EventKind = "wait"
	// Input is a request for an answer, with its Schema, and the values that were wired into the input as Wired.
	Input EventKind = "input"
	// Answer holds the Values that a request got.
	Answer EventKind = "answer"
	// Output holds Values, and their Schema if there is one.
	Output EventKind = "output"
	// Log holds the Level and Text of a script's line.
	Log EventKind = "log"
	// Delta holds a change in a model's answer, which is masked across its pieces.
	Delta EventKind = "delta"
)

// Event is something that happened at a node. Credentials are masked in it, but for Unmasked, and an Output's Values, which hide only the granted secrets.
type Event struct {
	Kind EventKind
	runtime.Place
	Values, Schema *value.Object
	Level, Text    string
	Delta          component.Delta
	Duration       time.Duration
	Unmasked       *Unmasked

	session *Session
}

// Parts returns how to show Values. It may be called only while the event is being emitted.
func (e Event) Parts() []prompt.Part {
	parts := prompt.Parts(e.Values, e.Schema, e.session.runner.Store)
	for i, part := range parts {
		if part.Data != "" { // A stored image's bytes were not among the values that were masked.
			image := e.session.maskValues(e.Kind, value.ObjectOf("inlineData", value.ObjectOf("data", part.Data)))
			parts[i].Data = image.Object("inlineData").Text("data")
		}
	}
	return parts
}

// Inflated returns Values with the data of each stored part inline. It may be called only while the event is being emitted.
func (e Event) Inflated() *value.Object {
	store := e.session.runner.Store
	if !store.HasParts() {
		return e.Values
	}
	inflated, _ := store.Inflate(e.Values)
	if values, isObject := inflated.(*value.Object); isObject {
		return e.session.maskValues(e.Kind, values)
	}
	return e.Values // Some handle is not this run's.
}

func (s *Session) output(at runtime.Place, values, schema *value.Object) {
	s.outputs.Add(1)
	s.emit(Event{Kind: Output, Place: at, Values: values, Schema: schema})
}

func (s *Session) log(at runtime.Place, level, text string) {
	s.emit(Event{Kind: Log, Place: at, Level: level, Text: text})
}

func (s *Session) show(e Event) {
	e.Place, e.Text, e.session = s.MaskPlace(e.Place), cutLog(s.MaskText(e.Text)), s
	e.Values, e.Schema = s.maskValues(e.Kind, e.Values), s.maskObject(e.Schema)
	if !s.ended.Load() {
		s.options.Emit(e)
	}
}

// longestLog is the limit of a script's line, in bytes.
const longestLog = 16 << 10

// cutLog takes a masked line, since a secret that is cut in two cannot be masked.
func cutLog(line string) string {
	if len(line) <= longestLog {
		return line
	}
	return fmt.Sprintf("%s (cut at %d of %d bytes)", printable.CutBytes(line, longestLog), longestLog, len(line))
}

// delta reports a change in a model's answer. The run gives those of one answer together, even where items overlap.
func (s *Session) delta(at runtime.Place, change component.Delta) {
	if s.growing == nil {
		s.growing = s.masker.Stream()
	}
	var shown string
	switch change.Step {
	case component.Grown:
		shown = s.growing.Add(change.Text)
	case component.Completed:
		shown = s.growing.End()
	}
	if shown != "" {
		s.emit(Event{Kind: Delta, Place: at, Delta: component.Delta{Text: shown}})
	}
	if change.Step != component.Grown {
		s.growing = nil
		s.emit(Event{Kind: Delta, Place: at, Delta: change})
	}
}
