package runtime

import (
	"context"
	"errors"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/value"
)

var errNoHost = errors.New("this run has no access to the network or to secrets")

// Graph implements component.Call.
func (f *frame) Graph() *schema.Graph { return f.program.graph }

// Within implements component.Call.
func (f *frame) Within(graph *schema.Graph) component.Call {
	return &frame{run: f.run, program: f.run.program(graph), caller: f, depth: f.depth, invoked: true, borrowed: true, node: f.node}
}

// Invoke implements component.Call.
func (f *frame) Invoke(ctx context.Context, board component.Board, inputs *value.Object) (*value.Object, error) {
	return f.call(ctx, board.Graph, board.Args, inputs)
}

// call runs a board below this one. With nil args the board's own apply.
func (f *frame) call(ctx context.Context, graph *schema.Graph, args, inputs *value.Object) (*value.Object, error) {
	if f.depth >= MaxCallDepth {
		return nil, f.finish(Failed, "boards call boards more deeply than the limit of 1,000 levels")
	}
	callee := &frame{run: f.run, program: f.run.program(graph), caller: f, depth: f.depth + 1, invoked: true, supplied: inputs}
	if args == nil {
		args = callee.program.args
	}
	if args.Len() > 0 {
		callee.supplied = inputs.Overlay(args)
	}
	err := callee.traverse(ctx, schema.DefaultLabel)
	callee.count(-callee.queued)
	if err != nil {
		return nil, err
	}
	if callee.returned == nil {
		return value.NewObject(0), nil
	}
	if err := ownError(callee.returned); err != nil {
		return nil, err
	}
	return callee.returned, nil
}

// Use implements component.Call.
func (f *frame) Use(ctx context.Context, name string, inputs *value.Object) (*value.Object, error) {
	definition := f.run.components.Lookup(name)
	if definition == nil {
		return nil, fmt.Errorf("there is no built-in component %q", name)
	}
	return definition.Run(ctx, f, f.tie(inputs))
}

// Log implements component.Call.
func (f *frame) Log(level, text string) {
	if f.run.OnLog != nil {
		f.run.OnLog(f.place(), level, text)
	}
}

// Fetch implements component.Call.
func (f *frame) Fetch(ctx context.Context, request *component.Request) (*component.Response, error) {
	if f.run.Host == nil {
		return nil, errNoHost
	}
	if f.run.OnWait != nil {
		defer f.reportWait("a reply from " + request.URL.Host)()
	}
	response, err := f.run.Host.Fetch(ctx, request)
	return response, f.hostError(ctx, err)
}

// reportWait tells OnWait of a wait, and returns the function that tells it of the end.
func (f *frame) reportWait(what string) func() {
	f.run.OnWait(f.place(), what)
	return func() { f.run.OnWait(f.place(), "") }
}

// Secret implements component.Call.
func (f *frame) Secret(ctx context.Context, name string) (string, error) {
	if f.run.Host == nil {
		return "", errNoHost
	}
	secret, err := f.run.Host.Secret(ctx, name)
	return secret, f.hostError(ctx, err)
}

// hostError ends the run at once on a fatal error, so that no component can swallow it.
func (f *frame) hostError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	err = f.run.advised(err)
	if _, fatal := errors.AsType[*component.Fatal](err); fatal && ctx.Err() == nil {
		_ = f.finish(Failed, err.Error())
	}
	return err
}

// RejectSecret implements component.Call.
func (f *frame) RejectSecret(name string) {
	if f.run.Host != nil {
		f.run.Host.RejectSecret(name)
	}
}

// Setting implements component.Call.
func (f *frame) Setting(name string) string { return f.run.Settings[name] }

// Annotate implements component.Call.
func (f *frame) Annotate(key string, fact value.Value) { f.facts.Set(key, fact) }

// Store implements component.Call.
func (f *frame) Store() *component.Store { return f.run.store }
