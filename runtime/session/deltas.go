package session

import (
	"bgltools/runtime"
	"bgltools/runtime/component"
)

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
