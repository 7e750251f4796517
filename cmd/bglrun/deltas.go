package main

import (
	"fmt"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/session"
	"bgltools/schema/printable"
)

// delta shows a model's answer as it grows, on standard error, since it is no result.
func (s *screen) delta(e session.Event) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if e.Delta.Step != component.Grown {
		wasGrowing := s.growing
		s.makeRoom()
		if wasGrowing && e.Delta.Step == component.Withdrawn {
			fmt.Fprintln(s.stderr, paint(s.stderr, dim, "(withdrawn; asking again)"))
		}
		return
	}
	// With the bar, no piece begins a line, where a CI log would take "::" for a command.
	const newLine = "\n| "
	text := strings.ReplaceAll(printable.Text(e.Delta.Text), "\n", newLine)
	if !s.growing {
		s.makeRoom()
		text = "answer " + printable.Line(strings.Join(e.Path, " > ")) + newLine + text
	}
	s.growing = true
	fmt.Fprint(s.stderr, paint(s.stderr, dim, text))
}
