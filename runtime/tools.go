package runtime

import (
	"context"
	"errors"
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/takes"
	"bgltools/schema"
	"bgltools/schema/value"
)

// A tool is a board that a model calls. Its arguments go only to its entry points, and its other questions
// only to the user, so that neither the model nor an earlier answer can approve what the tool does.

// toolCall is what a frame knows if it is a tool.
type toolCall struct {
	arguments *value.Object
	// args are the board's own.
	args    *value.Object
	entries []int
}

// errNoUser fails a tool's call, and not the run.
var errNoUser = errors.New("it has a question for the user, and this run can ask none")

// CallTool runs a board as an agent calls a tool. It is Invoke, but only the entry points get the arguments, and any
// other question goes to OnInput. The arguments are not checked: see Offer.
func (r *Runner) CallTool(ctx context.Context, board *schema.Graph, arguments *value.Object) End {
	return r.newShared().start(ctx, &task{}, r.own(), board, func(ctx context.Context, top *frame) error {
		top.invoked, top.supplied = true, arguments.Overlay(top.args)
		top.tool = &toolCall{arguments, top.args, top.entries.For(r.Start)}
		return top.traverse(ctx, r.Start)
	})
}

// ToolParameters implements component.Call.
func (c *call) ToolParameters(ctx context.Context, board component.Board) (*value.Object, error) {
	return c.offer(ctx, board, EntryInputs(board.Graph, schema.DefaultLabel))
}

// EntryInputs returns the input nodes that are entry points of a label.
func EntryInputs(board *schema.Graph, label string) (inputs []*schema.Node) {
	for _, index := range EntryPoints(board).For(label) {
		if node := &board.Nodes[index]; node.Type == "input" {
			inputs = append(inputs, node)
		}
	}
	return inputs
}

// CallTool implements component.Call.
func (c *call) CallTool(ctx context.Context, board component.Board, parameters, arguments *value.Object) (*value.Object, error) {
	if err := takes.CheckOffered(ctx, parameters, arguments); err != nil {
		return nil, err
	}
	caller := *c
	caller.inCode = true // The model gets a failure as a value.
	outputs, err := caller.invoke(ctx, board, arguments, &toolCall{arguments: arguments})
	host, masks := c.run.Host.(maskingHost)
	switch {
	case err == nil && caller.silentCall != c.silentCall:
		return nil, errors.New("the tool ended with no output")
	case !masks || c.run.end != nil:
		return outputs, err
	case err != nil:
		return nil, errors.New(host.MaskText(err.Error()))
	}
	return host.MaskValue(outputs).(*value.Object), nil
}

// maskingHost is a Host that can hide its secrets. What a tool gives goes to a model's provider, which must see none.
type maskingHost interface {
	MaskValue(v value.Value) value.Value
	MaskText(text string) string
}

// asksUser reports whether the visited input is put to the user, and is not given the values of its board's call.
func (c *call) asksUser() bool {
	tool := c.frame.tool
	return !c.frame.invoked || tool != nil && !slices.Contains(tool.entries, c.index)
}

// canAsk reports whether a user stands behind the run.
func (c *call) canAsk() bool {
	top := c.frame.top()
	return !top.invoked || top.tool != nil && c.run.OnInput != nil
}

// given returns the value that the board's call gives to a question from below it. Within a tool, no argument does.
func (f *frame) given(name string) (value.Value, bool) {
	if f.tool != nil {
		return f.tool.args.Lookup(name)
	}
	for above := f.above(); above != nil; above = above.above() {
		if above.tool != nil && above.tool.arguments.Has(name) {
			return nil, false
		}
	}
	return f.supplied.Lookup(name)
}
