package runtime

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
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

// steers returns the test of whether a value that those inputs are given can choose the board or the code that runs.
func (s *shared) steers(graph *schema.Graph, inputs []*schema.Node) func(port string) bool {
	return func(port string) bool {
		search := steerSearch{changeSearch{shared: s}, map[outlet]bool{}, map[*schema.Graph][]nodeSite{}, map[*schema.Graph][]string{}}
		return slices.ContainsFunc(inputs, func(input *schema.Node) bool {
			return search.from(nodeSite{program: s.program(graph), index: graph.NodeIndex(input.ID)}, port)
		})
	}
}

// steerSearch follows one value along wires, through the nodes that pass it on or put it in a text, and into and out of called boards.
// It ends at a script or a query, of which it cannot tell what they do with the value.
type steerSearch struct {
	changeSearch
	seen map[outlet]bool
	// callers has the nodes through which the value has entered each board, and exits the ports by which it leaves.
	callers map[*schema.Graph][]nodeSite
	exits   map[*schema.Graph][]string
}

type outlet struct {
	node *schema.Node
	port string
}

// from follows the value out of a node. The port "*" stands for each that a wire names.
func (s steerSearch) from(site nodeSite, port string) bool {
	if s.seen[outlet{site.node(), port}] {
		return false
	}
	s.seen[outlet{site.node(), port}] = true
	return slices.ContainsFunc(site.node().Out, func(wire int32) bool {
		edge := &site.graph.Edges[wire]
		target := nodeSite{program: site.program, index: edge.ToNode}
		switch {
		case edge.ToNode < 0:
			return false
		case edge.CarriesAll():
			return port != schema.AllPorts && s.into(target, port)
		}
		return edge.CarriesOne() && (edge.Out == port || port == schema.AllPorts) && s.into(target, edge.In)
	})
}

func (s steerSearch) into(site nodeSite, port string) bool {
	step := site.step(site.index)
	switch {
	case step.kitBoard != nil:
		return s.enter(site, step.kitBoard, port)
	case step.definition == nil:
		return loader.IsURLLike(site.node().Type) && s.enter(site, s.named(site.graph, site.node().Type), port)
	case step.isExit():
		s.exits[site.graph] = append(s.exits[site.graph], port)
		return slices.ContainsFunc(s.callers[site.graph], func(caller nodeSite) bool { return s.from(caller, port) })
	}
	ports := step.definition.PortsAt(site)
	own := ports.Input(port)
	switch {
	case own != nil && own.Holds.Runs():
		return true
	case own == nil && ports.OtherOutputs == component.ForwardedInputs:
		return s.from(site, port)
	case step.definition.Relays:
		return s.from(site, schema.AllPorts) || slices.ContainsFunc(ports.Outputs, func(out component.Port) bool { return s.from(site, out.Name) })
	}
	return slices.ContainsFunc(ports.Inputs, func(boardPort component.Port) bool {
		given := boardPort.CallsWith
		if own == nil {
			given = []string{port}
		}
		if boardPort.Holds != component.BoardReference {
			return false
		}
		board := s.written(site, site.Configured(boardPort.Name)) // A "*" wire could replace it, but not with a stranger's value.
		return slices.ContainsFunc(given, func(name string) bool { return s.enter(site, board, name) })
	})
}

// enter takes nil for a board that is not known.
func (s steerSearch) enter(caller nodeSite, board *schema.Graph, port string) bool {
	if board == nil {
		return false
	}
	s.callers[board] = append(s.callers[board], caller)
	for index := range board.Nodes {
		node := &board.Nodes[index]
		takesBoard := takes.TakesBoard(node.Config.Get("schema").Get("properties").Get(port).ObjectValue())
		if node.Type == "input" && (takesBoard || s.from(nodeSite{program: s.program(board), index: index}, port)) {
			return true
		}
	}
	return slices.ContainsFunc(s.exits[board], func(exit string) bool { return s.from(caller, exit) })
}
