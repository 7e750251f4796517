package main

import (
	"cmp"

	"bgltools/runtime/session"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// printer is an output format.
type printer interface {
	event(session.Event)
	end(session.Result)
}

type jsonlPrinter struct{ *screen }

func (p jsonlPrinter) event(e session.Event) {
	line := value.ObjectOf("event", string(e.Kind), "node", e.ID(), "path", list(e.Path))
	switch e.Kind {
	case session.Answer:
		return
	case session.Input:
		line.Set("schema", cmp.Or(e.Schema, value.NewObject(0)))
	case session.Output:
		line.Set("values", e.Values)
	case session.Log:
		line.Set("level", e.Level)
		line.Set("text", e.Text)
	}
	p.print(line)
}

func (p jsonlPrinter) end(result session.Result) {
	line := value.ObjectOf("event", "end", "reason", string(result.Reason))
	if result.Message != "" {
		line.Set("message", result.Message)
	}
	if len(result.Trace) > 0 {
		at := result.Trace[0]
		line = line.Overlay(value.ObjectOf("node", at.ID(), "path", list(at.Path), "file", shortPath(at.Graph.Doc.Location), "line", float64(at.Line())))
	}
	stalled := make([]value.Value, len(result.Stalled))
	for i, stall := range result.Stalled {
		stalled[i] = value.ObjectOf("node", stall.ID(), "waitingFor", list(stall.WaitingFor))
	}
	line.Set("stalled", stalled)
	p.print(line)
}

func (p jsonlPrinter) print(line *value.Object) {
	p.result(printable.JSON(string(append(value.AppendJSON(nil, line), '\n'))))
}

func list(names []string) []value.Value {
	items := make([]value.Value, len(names))
	for i, name := range names {
		items[i] = name
	}
	return items
}
