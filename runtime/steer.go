package runtime

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/runtime/takes"
	"bgltools/schema"
)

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
