package scriptkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// maxDescribeDepth stops a describer that asks for its own board. No board is called, so the limit on that does not apply.
const maxDescribeDepth = 32

type describeDepthKey struct{}

// describe returns the "inputSchema" and "outputSchema" of the board at the argument's "url".
func describe(ctx context.Context, call component.Call, argument *value.Object) (*value.Object, error) {
	url := argument.Text("url")
	if url == "" {
		return nil, errors.New(`the capability @describe needs the "url" of a board`)
	}
	depth, _ := ctx.Value(describeDepthKey{}).(int)
	if depth >= maxDescribeDepth {
		return nil, fmt.Errorf("calls of @describe passed the limit of %d deep", maxDescribeDepth)
	}
	board, err := call.Load(ctx, url)
	if err != nil {
		return nil, err
	}
	declared := value.ObjectOf("inputSchema", inputSchema(board.Graph), "outputSchema", outputSchema(board.Graph))
	id, ok := describer(board.Graph)
	if !ok {
		return declared, nil
	}
	ctx = context.WithValue(ctx, describeDepthKey{}, depth+1)
	question := value.ObjectOf("inputs", argument.Object("inputs")).Overlay(declared).Overlay(argument.Without("url", "inputs"))
	// The export is optional, and one that throws counts as absent.
	answer, err := callModule(ctx, call.Within(board.Graph), id, "describe", question)
	if isFatal(err) {
		return nil, err
	}
	described, _ := answer.(*value.Object)
	return declared.Overlay(described), nil
}

// describer returns the id of the module whose "describe" export speaks for a board.
func describer(graph *schema.Graph) (id string, ok bool) {
	reference := cmp.Or(graph.Source.Get("metadata").Get("describer"), graph.Source.Get("describer"))
	if id, ok := strings.CutPrefix(reference.Str(), schema.ModulePrefix); ok || graph.Main == nil {
		return id, ok
	}
	return graph.Nodes[graph.NodeIndex("run-module")].Config.Get("$module").Str(), true
}

// inputSchema joins the schemas of all input nodes, since a called board gives each the same values.
func inputSchema(graph *schema.Graph) *value.Object {
	joined := joinedSchema{properties: value.NewObject(0), required: value.NewObject(0)}
	for i := range graph.Nodes {
		if node := &graph.Nodes[i]; node.Type == "input" && !node.Shadowed {
			declared := node.Config.Get("schema")
			joined.declare(declared)
			for _, name := range declared.Get("required").Items() {
				joined.required.Set(name.Str(), true)
			}
			for _, edge := range node.Out {
				joined.wire(&graph.Edges[edge], graph.Edges[edge].Out)
			}
		}
	}
	return joined.value()
}

// outputSchema joins the schemas of the output nodes that can end the board.
func outputSchema(graph *schema.Graph) *value.Object {
	joined := joinedSchema{properties: value.NewObject(0)}
	for i := range graph.Nodes {
		node := &graph.Nodes[i]
		if declared := node.Config.Get("schema"); node.Type == "output" && !node.Shadowed && !node.Bubbles() {
			joined.declare(declared)
			for _, edge := range node.In {
				joined.wire(&graph.Edges[edge], graph.Edges[edge].In)
			}
		}
	}
	return joined.value()
}

// joinedSchema gathers the ports of several nodes. Only the keys of required count.
type joinedSchema struct{ properties, required *value.Object }

func (j joinedSchema) declare(portSchema *jsontree.Node) {
	for name, property := range portSchema.Get("properties").ObjectValue().All() {
		j.properties.Set(name, property)
	}
}

// wire adds, with no type, a port that only a wire names.
func (j joinedSchema) wire(edge *schema.Edge, port string) {
	if edge.CarriesOne() && port != "schema" && !j.properties.Has(port) {
		j.properties.Set(port, value.NewObject(0))
	}
}

func (j joinedSchema) value() *value.Object {
	joined := value.ObjectOf("type", "object", "properties", j.properties)
	var required []value.Value
	for name := range j.required.All() {
		required = append(required, name)
	}
	if required != nil {
		joined.Set("required", required)
	}
	return joined
}
