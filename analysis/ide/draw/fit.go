package draw

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"bgltools/analysis/ide/hover"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
)

// fit says how well a port suits a wire. Less is better.
type fit int

const (
	sameName fit = iota
	needed
	declared
	// unlisted is a port that a node takes or gives only because it does so for any name.
	unlisted
	possible
	unfit
)

// taken returns the types that an input takes without a finding.
func taken(port *component.Port) component.Types {
	return cmp.Or(port.Type&port.Accepts, port.Accepts, port.Type)
}

// kindsOf returns the names of JSON types. It is empty for any type.
func kindsOf(types component.Types) []string {
	if types == component.Any {
		return nil
	}
	return strings.Split(types.String(), " or ")
}

// givenBy returns the types that the source of a wire gives it.
func givenBy(g *sema.Graph, wire Wire) component.Types {
	if wire.Out == schema.ErrorPort {
		return component.Object
	}
	if index := g.NodeIndex(wire.From); index >= 0 {
		ports := component.Ports{Outputs: hover.OutputsOf(g.Node(index))}
		if port := ports.Output(wire.Out); port != nil {
			return port.Type
		}
	}
	return component.Any
}

// takenBy returns the types that the target of a wire takes from it.
func takenBy(g *sema.Graph, wire Wire) component.Types {
	if index := g.NodeIndex(wire.To); index >= 0 {
		ports := g.Node(index).Shown()
		if port := ports.Input(wire.In); port != nil {
			return taken(port)
		}
	}
	return component.Any
}

// bestInput returns the free input that best suits an output of that name and those types.
// It passes over those that hold code, a template or a schema, which are written and seldom wired.
func bestInput(ports component.Ports, isFree func(name string) bool, name string, types component.Types) (string, fit) {
	if name == schema.ErrorPort {
		name = "error" // A port named "$error" would fail a node that forwards it.
	}
	best, bestFit := "", unfit
	if ports.OpenInputs != "" && ports.Boundary != component.Entrance && ports.Input(name) == nil && isFree(name) {
		best, bestFit = name, unlisted
	}
	for i := range ports.Inputs {
		port, f := &ports.Inputs[i], possible
		switch {
		case port.Holds != component.Data || !isFree(port.Name) || !taken(port).Overlaps(types):
			continue
		case port.Name == name:
			f = sameName
		case port.Required || port.Expected || port.Idle:
			f = needed
		case port.Schema != nil:
			f = declared
		}
		if f < bestFit {
			best, bestFit = port.Name, f
		}
	}
	return best, bestFit
}

// bestOutput returns the output that best suits an input of that name and those types.
func bestOutput(ports component.Ports, name string, types component.Types) (string, fit) {
	fits := func(port component.Port) bool { return port.Type.Overlaps(types) }
	if port := ports.Output(name); port != nil && fits(*port) {
		return name, sameName
	}
	// An input's ports are its author's, so a wire that none of them is named for wants a new one.
	if i := slices.IndexFunc(ports.Outputs, fits); i >= 0 && ports.Boundary != component.Entrance {
		return ports.Outputs[i].Name, declared
	}
	if ports.OtherOutputs != component.NoOthers && ports.Output(name) == nil {
		return name, unlisted
	}
	return "", unfit
}

func inputFor(node *sema.Node, name string, types component.Types) (string, fit) {
	return bestInput(node.Shown(), func(port string) bool { return !node.Brought(port) }, name, types)
}

func outputFor(node *sema.Node, name string, types component.Types) (string, fit) {
	ports := node.Intended()
	ports.Outputs = hover.OutputsOf(node)
	return bestOutput(ports, name, types)
}

// joined puts the end of a loose wire that has no id on the port of a node that fits best.
func joined(g *sema.Graph, wire Wire, index int) (Wire, error) {
	node, how := g.Node(index), sameName
	if wire.From == "" {
		if wire.From = node.ID; wire.In != "" {
			wire.Out, how = outputFor(node, wire.In, takenBy(g, wire))
		}
	} else if wire.To = node.ID; wire.Out != "" && wire.Out != schema.AllPorts {
		wire.In, how = inputFor(node, wire.Out, givenBy(g, wire))
	}
	if how == unfit {
		return wire, errors.New("the node has no free port that fits the wire")
	}
	return wire, nil
}

// nearby is how far from a node, in the order of the file, Connections looks.
const nearby = 20

// Connections returns the likeliest new wires from a node, the best first: one to each node that it has no wire to, and that has a port for it.
func Connections(g *sema.Graph, index, most int) []Wire {
	type candidate struct {
		Wire
		fit
		hasWire bool
	}
	source := g.Node(index)
	outputs := hover.OutputsOf(source)
	var candidates []candidate
	for i := max(index-nearby, 0); i < min(index+nearby, len(g.Nodes)); i++ {
		target, best := g.Node(i), candidate{fit: unfit}
		if i == index || target.Shadowed || slices.ContainsFunc(source.Out, func(wire int32) bool { return g.Edges[wire].ToNode == i }) {
			continue
		}
		for _, out := range outputs {
			if in, f := inputFor(target, out.Name, out.Type); f < best.fit {
				best = candidate{Wire{From: source.ID, To: target.ID, Out: out.Name, In: in}, f, len(target.In) > 0}
			}
		}
		if len(outputs) == 0 && source.GivesAny() && target.Shown().Boundary != component.Entrance {
			best = candidate{Wire{From: source.ID, To: target.ID, Out: schema.AllPorts}, possible, len(target.In) > 0}
		}
		if best.fit < unfit {
			candidates = append(candidates, best)
		}
	}
	// Of two that fit alike, a node that nothing feeds yet comes first.
	rank := func(c candidate) int {
		if c.hasWire {
			return 2*int(c.fit) + 1
		}
		return 2 * int(c.fit)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return rank(a) - rank(b) })
	var wires []Wire
	for _, c := range candidates[:min(len(candidates), most)] {
		wires = append(wires, c.Wire)
	}
	return wires
}

// Insertable returns the ids of some nodes that have no wire, and that a wire could be led through.
func Insertable(g *sema.Graph, edge *schema.Edge, most int) (ids []string) {
	for i := 0; i < len(g.Nodes) && len(ids) < most; i++ {
		node := g.Node(i)
		if node.Shadowed || len(node.In)+len(node.Out) > 0 || node.IsInput() || node.IsOutput() {
			continue
		}
		if _, err := joined(g, Wire{From: edge.From, Out: edge.Out}, i); err == nil {
			ids = append(ids, node.ID)
		}
	}
	return ids
}
