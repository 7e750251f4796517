// Package script runs JavaScript in a sandbox, on JSON values. Each call has
// an engine of its own, whose code reaches nothing but what its caller passes in.
//
// Callbacks run on the caller's goroutine, and never after the call has
// returned. A call returns as soon as its context is cancelled; an engine that
// is stuck in native code is left behind until it comes out.
package script

import (
	"context"
	"fmt"

	"modernc.org/quickjs"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Logger takes what a script logs. The level is "log", "info", "debug", "warn" or "error".
type Logger func(level, text string)

// Function is a script that holds a function to call.
type Function struct {
	// Code is a sloppy-mode script, in a Markdown fence or not.
	Code string
	// Name is the function to call. If Code does not declare it, the function that Code begins with is called.
	Name string
	// Log may be nil.
	Log Logger
}

// Call calls the function with a copy of argument, and returns its awaited value, passed through JSON.
// A fault of the script is an *Error.
func (f Function) Call(ctx context.Context, argument value.Value) (value.Value, error) {
	return run(ctx, f.Log, func(s *sandbox) (value.Value, error) {
		p := prepare(f.Code)
		script := compile(p.source, quickjs.EvalGlobal)
		if fault := script.fault; fault != nil {
			line := jsontree.NewLines(p.source).Line(fault.Offset) + 1
			return nil, &Error{Name: "SyntaxError", Message: fault.Message, Line: line}
		}
		start, err := s.boot(argument, f.Name)
		if err != nil {
			return nil, err
		}
		if _, err := s.hold(s.vm.EvalBytecodeValue(script.bytecode)); err != nil {
			return nil, err
		}
		return s.finish(start, unboundMessage(f.Name), s.global(f.Name), s.global(p.leading), p.arrow)
	})
}

// Source is the code of an ES module.
type Source struct {
	// Name tells the module from all others of the call, and is shown in errors.
	Name string
	Code string
}

// Module is an ES module, with what it may reach.
type Module struct {
	Source
	// Import returns the module that specifier means to the module named importer.
	Import func(ctx context.Context, importer, specifier string) (Source, error)
	// Capability answers a call of the module "@name". It gives a failure as an object with "$error".
	// Any script that it runs must be given ctx.
	Capability func(ctx context.Context, name string, argument *value.Object) *value.Object
	// Log may be nil.
	Log Logger
}

// Call calls the exported function with a copy of argument, and returns its awaited value, passed through JSON.
// A fault of the module is an *Error.
func (m Module) Call(ctx context.Context, export string, argument value.Value) (value.Value, error) {
	return run(ctx, m.Log, func(s *sandbox) (value.Value, error) {
		s.link(m)
		start, err := s.boot(argument, "")
		if err != nil {
			return nil, err
		}
		loading, err := s.hold(s.vm.EvalValue(fmt.Sprintf(`import("").then((exports) => exports[%s])`, value.JSON(export)), quickjs.EvalGlobal))
		if err != nil {
			return nil, err
		}
		exported, err := s.await(loading)
		if err != nil {
			return nil, err
		}
		return s.finish(start, fmt.Sprintf("the module %q has no function as its %q export", m.Name, export), exported)
	})
}
