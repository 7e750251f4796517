package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bgltools/runtime"
	"bgltools/runtime/host/mask"
	"bgltools/schema/value"
)

// Frame is one node of a stop's path, with its board as it was at the stop.
type Frame struct {
	// Place is not masked.
	runtime.Place

	debugger              *Debugger
	inputs, configuration *value.Object
	// supplied is what the caller gives an input node.
	supplied *value.Object
	nodes    []runtime.NodeState
	// Editable is set if the visit is still to come, so that its inputs can be set.
	Editable bool
}

func (d *Debugger) newFrame(visit *runtime.Visit) *Frame {
	return &Frame{Place: visit.Place, debugger: d, inputs: visit.Inputs, configuration: visit.Configuration, supplied: visit.Supplied(), nodes: visit.Nodes()}
}

// Name returns the node's title or else its id, with its item.
func (f *Frame) Name() string {
	name := f.ID()
	if f.IsWritten() {
		name = cmp.Or(f.Node.Source.Get("metadata").Get("title").Str(), name)
	}
	if f.Item.Depth > 0 {
		name += fmt.Sprintf(" [item %d]", f.Item.Index)
	}
	return f.debugger.maskText(name)
}

// Inputs returns what came by wire, and for an input of a called board, from its caller.
func (f *Frame) Inputs() *value.Object { return f.debugger.maskObject(f.supplied.Overlay(f.inputs)) }

// Configuration returns the node's own values.
func (f *Frame) Configuration() *value.Object { return f.debugger.maskObject(f.configuration) }

// Waiting returns the "queues", the "constants" and what it "lacks", for each node of the board that has any.
func (f *Frame) Waiting() *value.Object {
	waiting := value.NewObject(0)
	for _, node := range f.nodes {
		held := value.NewObject(0)
		if len(node.Lacks) > 0 {
			held.Set("lacks", value.Strings(node.Lacks))
		}
		if node.Queues.Len() > 0 {
			held.Set("queues", node.Queues)
		}
		if node.Constants.Len() > 0 {
			held.Set("constants", node.Constants)
		}
		if held.Len() > 0 {
			waiting.Set(node.ID(), held)
		}
	}
	return f.debugger.maskObject(waiting)
}

// Results returns the last results of each node of the board that has run.
func (f *Frame) Results() *value.Object {
	results := value.NewObject(0)
	for _, node := range f.nodes {
		if node.Results != nil {
			results.Set(node.ID(), node.Results)
		}
	}
	return f.debugger.maskObject(results)
}

// Evaluator returns a function that evaluates JavaScript on the node's ports as they are now. Any goroutine may call it.
func (f *Frame) Evaluator() func(ctx context.Context, expression string) (Result, error) {
	ports := f.configuration.Overlay(f.supplied).Overlay(f.inputs)
	return func(ctx context.Context, expression string) (Result, error) {
		return f.debugger.evaluate(ctx, expression, ports)
	}
}

// SetInput replaces an input for this visit, or a part of one: path holds the port, and then keys and indexes.
// It returns the new value as it may be shown.
func (f *Frame) SetInput(path []string, v value.Value) (value.Value, error) {
	if !f.Editable {
		return nil, errors.New("only the inputs of the visit that is about to be made can be changed")
	}
	if f.supplied.Has(path[0]) && !f.inputs.Has(path[0]) {
		return nil, errors.New("this value is the caller's: change it at the node that it goes to next")
	}
	inputs, err := replaced(f.inputs, path, func(old value.Value) (value.Value, error) {
		if strings.Contains(value.JSON(v), mask.Hidden) && !value.Equal(f.debugger.options.Mask(old), old) {
			return nil, fmt.Errorf("this value holds a secret, which %s would replace: change one of its parts, or give a value without %[1]s", mask.Hidden)
		}
		return v, nil
	})
	if err != nil {
		return nil, err
	}
	f.inputs = inputs.(*value.Object)
	return f.debugger.options.Mask(v), nil
}

// replaced copies what lies along the path, since other nodes share the value.
func replaced(whole value.Value, path []string, replace func(old value.Value) (value.Value, error)) (_ value.Value, err error) {
	if len(path) == 0 {
		return replace(whole)
	}
	switch whole := whole.(type) {
	case *value.Object:
		if part, found := whole.Lookup(path[0]); found {
			part, err = replaced(part, path[1:], replace)
			return whole.Overlay(value.ObjectOf(path[0], part)), err
		}
	case []value.Value:
		if i, notIndex := strconv.Atoi(path[0]); notIndex == nil && 0 <= i && i < len(whole) {
			items := slices.Clone(whole)
			items[i], err = replaced(items[i], path[1:], replace)
			return items, err
		}
	}
	return nil, fmt.Errorf("there is no %q to change", path[0])
}
