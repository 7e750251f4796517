package sema

import (
	"cmp"
	"slices"

	"bgltools/runtime/component"
	"bgltools/schema"
)

// Shown returns the ports that an editor offers: the Intended ones, and the inputs that a called board uses without declaring them.
func (n *Node) Shown() component.Ports {
	ports := n.Intended()
	if ports.OpenInputs == "" {
		return ports
	}
	fallback, _ := n.DefaultBoard()
	return n.graph.resolver.WithUsedInputs(ports, cmp.Or(n.Board(), fallback.Board))
}

// WithUsedInputs adds to ports what the wires from a board's input nodes take: the ports that
// they name, and over "*" those that the target declares or needs. The board may be nil.
func (r *Resolver) WithUsedInputs(ports component.Ports, board *schema.Graph) component.Ports {
	if board == nil {
		return ports
	}
	ports.Inputs = slices.Clip(ports.Inputs)
	for _, port := range Memo(r.Graph(board), findInputUses).ports {
		if ports.Input(port.Name) == nil {
			ports.Inputs = append(ports.Inputs, port)
		}
	}
	return ports
}

// inputUses is what a board does with the values that it is given.
type inputUses struct {
	ports []component.Port
	// receivers are the nodes that get all of them, over a "*" wire.
	receivers []*Node
}

func findInputUses(g *Graph) *inputUses {
	uses, listed, seen := &inputUses{}, map[string]bool{}, map[int]bool{}
	add := func(port component.Port) {
		if len(uses.ports) < mostBoardPorts && !listed[port.Name] {
			port.Required, port.Expected, port.Mentions = false, false, nil
			listed[port.Name], uses.ports = true, append(uses.ports, port)
		}
	}
	for i := range g.nodes {
		if !g.Node(i).IsInput() {
			continue
		}
		own, _ := g.InputPorts(&g.Nodes[i])
		for _, port := range own {
			add(component.Port{Name: port.Name})
		}
		for _, wire := range g.Nodes[i].Out {
			if edge := &g.Edges[wire]; edge.CarriesAll() && edge.ToNode >= 0 && !seen[edge.ToNode] {
				seen[edge.ToNode], uses.receivers = true, append(uses.receivers, g.Node(edge.ToNode))
			}
		}
	}
	for _, target := range uses.receivers {
		for _, port := range declaredIn(g.Doc, target.Intended().Inputs) {
			if (port.Schema != nil || port.Required || port.Expected) && target.Configured(port.Name) == nil && target.WireInto(port.Name) == nil {
				add(port)
			}
		}
	}
	return uses
}
