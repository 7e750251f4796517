package debuggee

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/google/go-dap"

	"bgltools/runtime"
	"bgltools/runtime/debugger"
	"bgltools/schema"
	"bgltools/schema/lists"
	"bgltools/schema/printable"
)

// Capabilities tells a client what these handlers and the adapter can do.
var Capabilities = dap.Capabilities{
	SupportsConfigurationDoneRequest: true, SupportsTerminateRequest: true,
	SupportsConditionalBreakpoints: true, SupportsHitConditionalBreakpoints: true, SupportsLogPoints: true,
	SupportsSetVariable: true, SupportsClipboardContext: true, SupportsExceptionInfoRequest: true, SupportsDelayedStackTraceLoading: true,
	ExceptionBreakpointFilters: []dap.ExceptionBreakpointsFilter{
		{Filter: string(debugger.Uncaught), Label: "Uncaught failures", Description: "A node fails, and no $error wire will catch it", Default: true},
		{Filter: string(debugger.Caught), Label: "Caught failures", Description: "A node fails, and an $error wire will catch it"},
		{Filter: string(debugger.Stalled), Label: "Stalls", Description: "A board ends while a node still waits for a port"},
	},
}

// handler takes a request's arguments as JSON text, and returns the body of its response.
type handler func(d *Debuggee, arguments string) (any, error)

var handlers = map[string]handler{
	"setBreakpoints":          typed((*Debuggee).setBreakpoints),
	"setExceptionBreakpoints": typed((*Debuggee).setFilters),
	"configurationDone":       (*Debuggee).configurationDone,
	"continue":                resume(debugger.Continue),
	"next":                    resume(debugger.Over),
	"stepIn":                  resume(debugger.In),
	"stepOut":                 resume(debugger.Out),
	"pause":                   (*Debuggee).pause,
	"stackTrace":              typed((*Debuggee).stackTrace),
	"exceptionInfo":           (*Debuggee).exceptionInfo,
	"source":                  typed((*Debuggee).source),
	"scopes":                  typed((*Debuggee).scopes),
	"variables":               typed((*Debuggee).variables),
	"setVariable":             typed((*Debuggee).setVariable),
	"evaluate":                typed((*Debuggee).evaluate),
}

func typed[A any](handle func(*Debuggee, *A) (any, error)) handler {
	return func(d *Debuggee, text string) (any, error) {
		arguments := new(A)
		if err := json.Unmarshal([]byte(text), arguments); err != nil {
			return nil, fmt.Errorf("the arguments are wrong: %w", err)
		}
		return handle(d, arguments)
	}
}

var errRunning = errors.New("the run has not stopped at a node")

func (d *Debuggee) configurationDone(string) (any, error) {
	d.configure()
	return nil, nil
}

func (d *Debuggee) setBreakpoints(arguments *dap.SetBreakpointsArguments) (any, error) {
	file, doc, err := d.sources.named(arguments.Source)
	placed := make([]dap.Breakpoint, len(arguments.Breakpoints))
	var set []*debugger.Breakpoint
	var ids []*int
	for i, wanted := range arguments.Breakpoints {
		d.lastBreakpoint++
		placed[i] = dap.Breakpoint{Id: d.lastBreakpoint, Line: wanted.Line}
		if err != nil {
			placed[i].Message = printable.Line(d.session.MaskText(err.Error()))
			continue
		}
		graph, node := d.sources.nodeAt(doc, wanted.Line, wanted.Column)
		if node == nil {
			placed[i].Message = "This line belongs to no node, and to no wire into one."
			continue
		}
		placed[i].Verified = true
		placed[i].Line, placed[i].Column = d.sources.position(doc, node)
		if wanted.Column == 0 {
			placed[i].Column = 0 // With a column, VS Code would draw an inline breakpoint too.
		}
		set, ids = append(set, &debugger.Breakpoint{
			ID: placed[i].Id, Node: schema.NodeName{File: file, Graph: graph.Route(), ID: node.ID},
			Condition: wanted.Condition, HitCondition: wanted.HitCondition, LogMessage: wanted.LogMessage,
		}), append(ids, &placed[i].Id)
	}
	d.debugger.SetBreakpoints(file, set)
	for i, breakpoint := range set {
		*ids[i] = breakpoint.ID
	}
	return dap.SetBreakpointsResponseBody{Breakpoints: placed}, nil
}

func (d *Debuggee) setFilters(arguments *dap.SetExceptionBreakpointsArguments) (any, error) {
	on := func(reason debugger.Reason) bool { return slices.Contains(arguments.Filters, string(reason)) }
	d.debugger.SetFilters(debugger.Filters{Uncaught: on(debugger.Uncaught), Caught: on(debugger.Caught), Stall: on(debugger.Stalled)})
	return nil, nil
}

// stopped is called on the run's goroutine.
func (d *Debuggee) stopped(stop *debugger.Stop) {
	d.onStop(lists.Map(stop.Frames, func(frame *debugger.Frame) runtime.Place { return d.session.MaskPlace(frame.Place) }))

	d.mu.Lock()
	defer d.mu.Unlock()
	d.stop = stop
	body := dap.StoppedEventBody{Reason: string(stop.Reason), ThreadId: ThreadID, AllThreadsStopped: true, HitBreakpointIds: stop.Breakpoints}
	if troubleNames[stop.Reason] != "" {
		body.Reason, body.Description, body.Text = "exception", "Paused on "+troubleNames[stop.Reason], shownText(stop.Message)
	}
	d.event("stopped", body)
}

var troubleNames = map[debugger.Reason]string{
	debugger.Uncaught: "an uncaught failure", debugger.Caught: "a caught failure", debugger.Stalled: "a stall", debugger.ConditionFailed: "a condition that failed",
}

func resume(step debugger.Step) handler {
	return func(d *Debuggee, _ string) (any, error) {
		if d.stop == nil {
			return nil, errRunning
		}
		d.stop.Resume(step)
		d.stop = nil
		d.handles.clear()
		if step == debugger.Continue {
			return dap.ContinueResponseBody{AllThreadsContinued: true}, nil
		}
		return nil, nil
	}
}

func (d *Debuggee) pause(string) (any, error) {
	if d.stop == nil {
		d.debugger.StopAtNextVisit(debugger.Paused)
	}
	return nil, nil
}

func (d *Debuggee) stackTrace(arguments *dap.StackTraceArguments) (any, error) {
	if d.stop == nil {
		return nil, errRunning
	}
	body := dap.StackTraceResponseBody{StackFrames: []dap.StackFrame{}, TotalFrames: len(d.stop.Frames)}
	start, end := window(len(d.stop.Frames), arguments.StartFrame, arguments.Levels)
	refreshed := map[string]bool{}
	for i := start; i < end; i++ {
		frame := d.stop.Frames[i]
		if location := frame.Graph.Doc.Location; !refreshed[location] {
			refreshed[location] = true
			_, _ = d.sources.refresh(location) // A file that is gone keeps the lines that it had.
		}
		shown := dap.StackFrame{Id: i + 1, Name: printable.Line(printable.Cut(frame.Name(), longestName))}
		shown.Source, shown.Line, shown.Column = d.sources.locate(frame.Place)
		body.StackFrames = append(body.StackFrames, shown)
	}
	return body, nil
}

// window returns the part of a list that a client asks for. A count of 0 means all the rest.
func window(length, start, count int) (from, to int) {
	from = min(max(start, 0), length)
	if count <= 0 {
		return from, length
	}
	return from, from + min(count, length-from)
}

// frame takes 0 for the innermost.
func (d *Debuggee) frame(id int) (*debugger.Frame, error) {
	switch {
	case d.stop == nil:
		return nil, errRunning
	case id < 0 || id > len(d.stop.Frames):
		return nil, fmt.Errorf("there is no frame %d", id)
	}
	return d.stop.Frames[max(id-1, 0)], nil
}

func (d *Debuggee) exceptionInfo(string) (any, error) {
	if d.stop == nil || troubleNames[d.stop.Reason] == "" {
		return nil, errors.New("the run has not stopped at a failure or a stall")
	}
	body := dap.ExceptionInfoResponseBody{ExceptionId: troubleNames[d.stop.Reason], Description: shownText(d.stop.Message), BreakMode: "always"}
	if d.stop.Reason == debugger.Uncaught {
		body.BreakMode = "unhandled"
	}
	return body, nil
}

func (d *Debuggee) source(arguments *dap.SourceArguments) (any, error) {
	doc, err := d.sources.remote(arguments.SourceReference)
	if err != nil {
		return nil, err
	}
	return dap.SourceResponseBody{Content: d.session.MaskText(doc.Text), MimeType: "application/json"}, nil
}
