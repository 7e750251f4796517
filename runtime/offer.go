package runtime

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/takes"
	"bgltools/schema"
	"bgltools/schema/value"
)

// Offer returns the JSON Schema of what a stranger, such as a model or a server's caller, may give to these inputs of a board.
// takes.CheckOffered holds values to it.
func (r *Runner) Offer(ctx context.Context, board *schema.Graph, inputs []*schema.Node) (offered *value.Object, err error) {
	end := r.newShared().start(ctx, &task{}, own{}, board, func(ctx context.Context, top *frame) error {
		if len(board.Nodes) > 0 {
			top.enter(0) // A module's describe runs as a part of some visit.
		}
		offered, err = top.visit.offer(ctx, component.Board{Graph: board}, inputs)
		return nil
	})
	if err == nil && end.Reason != Done {
		err = errors.New(cmp.Or(end.Message, string(end.Reason)))
	}
	return offered, err
}

// OfferQuestion is Offer for one question that OnInput was given.
func (r *Runner) OfferQuestion(at Place, wanted *value.Object) *value.Object {
	s := r.newShared()
	if !at.IsWritten() { // The input is in a board that the run made, whose wires are not known here.
		return takes.Offer([]*value.Object{wanted}, 1, func(string) bool { return false }, nil)
	}
	questions := []*value.Object{takes.WithWiredPorts(at.Graph, at.Node, wanted)}
	return takes.Offer(questions, 1, s.steers(at.Graph, []*schema.Node{at.Node}), nil)
}

func (c *call) offer(ctx context.Context, board component.Board, inputs []*schema.Node) (*value.Object, error) {
	graph := board.Graph
	p := c.run.program(graph)
	// The ports of the entry points come first, since only those can be required.
	entries := slices.Concat(p.entries.For(c.run.Start), p.entries.For(schema.DefaultLabel))
	var first, later []*value.Object
	for _, input := range inputs {
		question := takes.WithWiredPorts(graph, input, input.Config.Get("schema").ObjectValue())
		if slices.Contains(entries, graph.NodeIndex(input.ID)) {
			first = append(first, question)
		} else {
			later = append(later, question)
		}
	}
	if runner := c.run.components.Lookup("runModule"); graph.Main != nil && runner != nil && runner.DescribeMain != nil {
		described, err := runner.DescribeMain(ctx, c.Within(graph))
		if err != nil {
			return nil, err
		}
		first = append(first, described)
	}
	return takes.Offer(append(first, later...), len(first), c.run.steers(graph, inputs), cmp.Or(board.Args, p.args)), nil
}
