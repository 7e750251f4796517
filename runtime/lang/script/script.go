// Package script runs JavaScript in a sandbox, on JSON values. Each call has
// a fresh global scope, whose code reaches nothing but what its caller passes in.
// Calls may be made from several goroutines at once.
//
// Callbacks run on the caller's goroutine, and never after the call has
// returned. A call returns as soon as its context is cancelled, with the cause,
// which the code cannot catch. An engine that is stuck in native code is left
// behind until it comes out.
package script

import (
	"context"
	"fmt"

	"bgltools/schema/value"
)

// Function is a script that holds a function to call.
type Function struct {
	// Code is a sloppy-mode script, in a Markdown fence or not.
	Code string
	// Name is the function to call. If Code does not declare it, the function that Code begins with is called.
	Name string
	// Host may be nil, for the system's clock and random numbers and no log.
	Host Host
}

// Call calls the function with a copy of argument, and returns its awaited value, passed through JSON.
// A fault of the script is an *Error.
func (f Function) Call(ctx context.Context, argument value.Value) (value.Value, error) {
	return f.call(ctx, Prepare(f.Code), argument)
}

func (f Function) call(ctx context.Context, p Prepared, argument value.Value) (value.Value, error) {
	given, err := newArgument(argument, nil)
	if err != nil {
		return nil, err
	}
	return run(ctx, f.Host, func(s *sandbox) (value.Value, error) {
		start, err := s.begin(given, f.Name)
		if err != nil {
			return nil, err
		}
		if _, err := s.Run(scriptFile, p.Source); err != nil {
			return nil, err
		}
		arrow, err := s.String(p.arrow)
		if err != nil {
			return nil, err
		}
		return s.finish(start, unboundMessage(f.Name), s.global(f.Name), s.global(p.Leading), arrow)
	})
}

// Evaluate returns the awaited value of one expression, passed through JSON, with nil for undefined.
// The expression reads the members of variables by name. A fault of it is an *Error.
func Evaluate(ctx context.Context, expression string, variables *value.Object) (value.Value, error) {
	source := fmt.Sprintf("async function %s() { with (arguments[0]) return await (%s\n) ?? null }", anonymousName, expression)
	return Function{}.call(ctx, Prepared{Source: source, Leading: anonymousName}, variables)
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
	// Inflate, if set, gives the argument, or a member of it, as the module is to see it.
	Inflate func(value.Value) (value.Value, error)
	// Host may be nil, as a Function's may.
	Host Host
}

// Call calls the exported function with a copy of argument, and returns its awaited value, passed through JSON.
// A fault of the module is an *Error.
func (m Module) Call(ctx context.Context, export string, argument value.Value) (value.Value, error) {
	given, err := newArgument(argument, m.Inflate)
	if err != nil {
		return nil, err
	}
	return run(ctx, m.Host, func(s *sandbox) (value.Value, error) {
		s.link(m)
		start, err := s.begin(given, "")
		if err != nil {
			return nil, err
		}
		loading, err := s.Run(scriptFile, fmt.Sprintf(`import("").then((exports) => exports[%s])`, value.JSON(export)))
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
