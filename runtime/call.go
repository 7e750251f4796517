package runtime

import (
	"context"
	"fmt"
	"slices"

	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/value"
)

// Graph implements component.Call.
func (f *frame) Graph() *schema.Graph { return f.program.graph }

// Within implements component.Call.
func (f *frame) Within(graph *schema.Graph) component.Call {
	borrower := f.borrow()
	borrower.program = f.run.program(graph)
	return borrower
}

func (f *frame) borrow() *frame {
	return &frame{run: f.run, task: f.task, program: f.program, caller: f, depth: f.depth, item: f.item, invoked: true, borrowed: true, node: f.node, hooked: f.hooked}
}

// ForItem implements component.Call.
func (f *frame) ForItem(index int) component.Call { return f.forItem(index) }

func (f *frame) forItem(index int) *frame {
	borrower := f.borrow()
	borrower.item = Item{index, f.depth + 1}
	return borrower
}

// ForEachItem implements component.Call.
func (f *frame) ForEachItem(ctx context.Context, count int, do func(call component.Call, index int)) error {
	if f.run.limit <= 1 {
		for index := 0; index < count && ctx.Err() == nil; index++ {
			do(f.forItem(index), index)
		}
		return ctx.Err()
	}
	taken, path := 0, slices.Clip(f.task.path[:f.depth+1])
	f.run.runAll(ctx, f.task, func() func(*task) {
		if taken == count {
			return nil
		}
		index := taken
		taken++
		return func(t *task) {
			item := f.forItem(index)
			item.task, t.path = t, path
			do(item, index)
		}
	})
	return ctx.Err()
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
	callee := &frame{run: f.run, task: f.task, item: f.item, program: f.run.program(graph), caller: f, depth: f.depth + 1, invoked: true, supplied: inputs}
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
		f.noteSilentCall(callee)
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
	f.usingComponent = true
	defer func() { f.usingComponent = false }()
	return definition.Run(ctx, f, f.bindPaths(inputs))
}

// Log implements component.Call.
func (f *frame) Log(level, text string) {
	if f.run.OnLog != nil {
		f.report(f.place(), func(at Place) { f.run.OnLog(at, level, text) })
	}
}

// Setting implements component.Call.
func (f *frame) Setting(name string) string { return f.run.Settings[name] }

// Annotate implements component.Call.
func (f *frame) Annotate(key string, fact value.Value) {
	if f.hooked != nil {
		f.hooked.Facts = f.hooked.Facts.Overlay(value.ObjectOf(key, fact))
	}
}

// Store implements component.Call.
func (f *frame) Store() *component.Store { return f.run.store }
