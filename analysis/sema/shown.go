package sema

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/schema"
)

// Shown returns the ports that an editor offers: the Intended ones, and the inputs that a called board uses without declaring them.
func (n *Node) Shown() component.Ports {
	ports, callee := n.Intended(), n.Callee
	if n.Definition != nil && ports.OpenInputs != "" {
		for _, input := range n.Definition.Ports.Inputs {
			if callee == nil && input.Holds == component.BoardReference {
				callee = n.BoardIn(input.Name)
			}
		}
	}
	return n.graph.resolver.WithUsedInputs(ports, callee)
}

// WithUsedInputs adds to ports what the wires from a board's input nodes take: the ports that
// they name, and over "*" those that the target declares or needs. The board may be nil.
func (r *Resolver) WithUsedInputs(ports component.Ports, board *schema.Graph) component.Ports {
	if board == nil {
		return ports
	}
	ports.Inputs = slices.Clip(ports.Inputs)
	add := func(port component.Port) {
		if port.Required = false; len(ports.Inputs) < mostBoardPorts && ports.Input(port.Name) == nil {
			ports.Inputs = append(ports.Inputs, port)
		}
	}
	g, seen := r.Graph(board), map[int]bool{}
	for i := range g.Edges {
		switch edge := &g.Edges[i]; {
		case edge.FromNode < 0 || !g.Node(edge.FromNode).IsInput() || edge.Out == schema.ErrorPort:
		case edge.CarriesOne():
			add(component.Port{Name: edge.Out})
		case edge.CarriesAll() && edge.ToNode >= 0 && !seen[edge.ToNode]:
			seen[edge.ToNode] = true
			target := g.Node(edge.ToNode)
			for _, port := range target.Intended().Inputs {
				if (port.Schema != nil || port.Required) && target.Configured(port.Name) == nil && target.WireInto(port.Name) == nil {
					add(port)
				}
			}
		}
	}
	return ports
}
