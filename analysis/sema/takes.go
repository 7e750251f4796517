package sema

import (
	"slices"

	"bgltools/runtime/component"
)

// Ignores reports whether the graph, as a called board, declares its ports and surely has no use for one of that name.
func (g *Graph) Ignores(port string) bool {
	hasInput := false
	for i := range g.nodes {
		node := &g.nodes[i]
		if !node.IsInput() {
			continue
		}
		hasInput = true
		if len(node.Intended().Outputs) == 0 || slices.ContainsFunc(node.Out, func(wire int32) bool { return g.Edges[wire].Out == port }) {
			return false
		}
	}
	return hasInput && g.Whole() && !g.mayAskFor(port, map[*Graph]bool{}) &&
		!slices.ContainsFunc(Memo(g, findInputUses).receivers, func(target *Node) bool { return target.mayUse(port) })
}

// mayUse reports whether a port would matter to the node.
func (n *Node) mayUse(port string) bool {
	if code := n.Code(); code != nil && code.TakesPorts() && !code.AnyReading().Whole {
		return code.AnyReading().ReadOf(port) != nil || n.Input(port) != nil
	}
	ports := n.Intended()
	return ports.OpenInputs != "" || ports.Input(port) != nil
}

// mayAskFor reports whether an input of the graph, or of a board below it, may declare a port. One below asks its callers for what it lacks.
func (g *Graph) mayAskFor(port string, seen map[*Graph]bool) bool {
	if seen[g] {
		return false
	}
	seen[g] = true
	if len(seen) > mostSearchedGraphs {
		return true
	}
	for i := range g.nodes {
		node := &g.nodes[i]
		switch board := node.Board(); {
		case node.IsInput():
			if ports := node.Intended(); ports.Output(port) != nil || node.WiredByName("schema") {
				return true
			}
		case node.mayCallUnknownBoard(), board != nil && g.resolver.Graph(board).mayAskFor(port, seen):
			return true
		}
	}
	return false
}

func (n *Node) mayCallUnknownBoard() bool {
	if n.Definition == nil {
		return n.Callee == nil
	}
	return slices.ContainsFunc(n.Definition.Ports.Inputs, func(port component.Port) bool {
		switch port.Holds {
		case component.ModuleID:
			return true
		case component.Data, component.JavaScript, component.JSONata, component.Template, component.URITemplate, component.PortSchema, component.ValueSchema:
			return false
		}
		return n.WiredByName(port.Name) || n.Configured(port.Name) != nil && n.BoardIn(port.Name) == nil
	})
}
