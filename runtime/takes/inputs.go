package takes

import (
	"slices"

	"bgltools/schema"
	"bgltools/schema/value"
)

// Question returns the schema of what one input asks for. That is the declared one, which a wire may have
// brought, or else the ports that the input's wires carry. It is nil where a "*" wire takes any port.
func Question(graph *schema.Graph, input *schema.Node, declared *value.Object) *value.Object {
	if declared.Object("properties").Len() > 0 {
		return declared
	}
	ports, open := graph.InputPorts(input)
	if open {
		return nil
	}
	properties := value.NewObject(len(ports))
	for _, port := range ports {
		properties.Set(port.Name, value.NewObject(0))
	}
	return value.ObjectOf("properties", properties)
}

// Invocation returns the schema of the one set of values that all these inputs get in invoke mode, less the board's args.
// Only the first input's ports can be required, since a later one may never be visited. open is set if any further port is taken too.
func Invocation(graph *schema.Graph, inputs []*schema.Node) (wanted *value.Object, open bool) {
	properties, args := value.NewObject(0), graph.Source.Get("args")
	wanted = value.ObjectOf("properties", properties)
	for i, input := range inputs {
		question := Question(graph, input, input.Config.Get("schema").ObjectValue())
		open = open || question == nil
		for name, property := range question.Object("properties").All() {
			if !properties.Has(name) && args.Get(name) == nil {
				properties.Set(name, property)
			}
		}
		if i == 0 {
			wanted = question.Without("title", "description").Overlay(wanted)
		}
	}
	return wanted, open
}

// Reachable returns the nodes of a type that wires lead to from those entry points, nearest first.
func Reachable(graph *schema.Graph, entries []int, nodeType string) (nodes []*schema.Node) {
	seen := make([]bool, len(graph.Nodes))
	for pending := slices.Clone(entries); len(pending) > 0; pending = pending[1:] {
		index := pending[0]
		if index < 0 || seen[index] {
			continue
		}
		seen[index] = true
		node := &graph.Nodes[index]
		if node.Type == nodeType {
			nodes = append(nodes, node)
		}
		for _, edge := range node.Out {
			pending = append(pending, graph.Edges[edge].ToNode)
		}
	}
	return nodes
}
