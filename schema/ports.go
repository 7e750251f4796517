package schema

import "bgltools/schema/jsontree"

// BoardPort is a port that an input or an output node gives to its board.
type BoardPort struct {
	Name string
	// Schema is the property that declares it. It is nil for a port that only a wire names.
	Schema *jsontree.Node
	// Required is set if the node's schema lists it so.
	Required bool
}

// InputPorts lists the ports of an input node, each once: those that its schema declares, and then those that only its wires name.
// Where a "*" wire carries any others, open is set.
func (g *Graph) InputPorts(input *Node) (ports []BoardPort, open bool) {
	return g.portsOf(input, input.Out, ErrorPort, func(edge *Edge) string { return edge.Out })
}

// OutputPorts is InputPorts for an output node.
func (g *Graph) OutputPorts(output *Node) (ports []BoardPort, open bool) {
	return g.portsOf(output, output.In, "schema", func(edge *Edge) string { return edge.In })
}

// portsOf leaves out a wire's port if it is own, which belongs to the node and not to the board.
func (g *Graph) portsOf(node *Node, wires []int32, own string, portOf func(*Edge) string) (ports []BoardPort, open bool) {
	declared := node.Config.Get("schema")
	required, listed := map[string]bool{}, map[string]bool{}
	for _, name := range declared.Get("required").Items() {
		required[name.Str()] = true
	}
	add := func(name string, property *jsontree.Node) {
		if !listed[name] {
			listed[name], ports = true, append(ports, BoardPort{name, property, required[name]})
		}
	}
	for property := range declared.Get("properties").EachMember() {
		add(property.Key, property)
	}
	for _, wire := range wires {
		if edge := &g.Edges[wire]; edge.CarriesAll() {
			open = true
		} else if edge.CarriesOne() && portOf(edge) != own {
			add(portOf(edge), nil)
		}
	}
	return ports, open
}
