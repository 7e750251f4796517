package main

import "bgltools/runtime/session"

// jsonPrinter prints the values of outputs, and leaves all else to the text format, on standard error.
type jsonPrinter struct{ textPrinter }

func (p jsonPrinter) event(e session.Event) {
	switch e.Kind {
	case session.Output:
		p.resultLine(e.Values)
	case session.Visit, session.VisitEnd:
		p.note(traceLine(p.stderr, e))
	default:
		p.textPrinter.event(e)
	}
}
