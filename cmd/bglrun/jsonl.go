package main

import (
	"cmp"
	"strings"

	"bgltools/cmd/internal/cli"
	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/session"
	"bgltools/schema/value"
)

// printer is an output format.
type printer interface {
	event(session.Event)
	end(session.Result)
}

// jsonlPrinter adds no field to a run without a trace, since users compare those with saved files.
type jsonlPrinter struct {
	textPrinter
	traces bool
}

func (p jsonlPrinter) event(e session.Event) {
	line := value.ObjectOf("event", string(e.Kind), "node", e.ID(), "path", value.Strings(e.Path))
	if e.Unmasked != nil && e.Item.Depth > 0 {
		line.Set("item", float64(e.Item.Index))
	}
	switch e.Kind {
	case session.Visit:
		line.Set("inputs", e.Masked(e.Unmasked.Values))
	case session.VisitEnd:
		line.Set("values", e.Masked(e.Unmasked.Values))
		line = line.Overlay(e.Masked(e.Unmasked.Visit.Facts))
	case session.Answer:
		return
	case session.Input:
		line.Set("schema", cmp.Or(e.Schema, value.NewObject(0)))
		if p.traces && e.Wired.Len() > 0 {
			line.Set("values", e.Wired)
		}
		p.textPrinter.event(e)
	case session.Delta:
		if e.Delta.Step == component.Completed || e.Delta.Step == component.Abandoned {
			return
		}
		line.Set("text", e.Delta.Text)
		if e.Delta.Step == component.Withdrawn {
			line.Set("reset", true)
		}
	case session.Output:
		line.Set("values", e.Values)
	case session.Log:
		line.Set("level", e.Level)
		line.Set("text", e.Text)
	}
	p.resultLine(line)
}

func (p jsonlPrinter) end(result session.Result) {
	line := value.ObjectOf("event", "end", "reason", string(result.Reason))
	if result.Message != "" {
		line.Set("message", result.Message)
	}
	if len(result.Trace) > 0 {
		line = line.Overlay(placeFields(result.Trace[0]))
	}
	stalled := make([]value.Value, len(result.Stalled))
	for i, stall := range result.Stalled {
		stalled[i] = value.ObjectOf("node", stall.ID(), "waitingFor", value.Strings(stall.WaitingFor))
	}
	line.Set("stalled", stalled)
	p.resultLine(line)
	for _, waits := range result.Explanations {
		if waits[0].Items > 0 { // No field tells of an item that gave nothing.
			p.note(strings.TrimPrefix(session.Remarks(session.ExplainStall(waits, cli.ShortPath)).Indented(""), "\n"))
		}
	}
}

func placeFields(at runtime.Place) *value.Object {
	return value.ObjectOf("node", at.ID(), "path", value.Strings(at.Path), "file", cli.ShortPath(at.Graph.Doc.Location), "line", float64(at.Line()))
}
