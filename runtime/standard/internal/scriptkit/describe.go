package scriptkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/javascript"
	"bgltools/schema"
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
	return mainModule(graph), true
}

func mainModule(graph *schema.Graph) string {
	return graph.Nodes[graph.NodeIndex("run-module")].Config.Get("$module").Str()
}

// inputSchema joins the ports of all input nodes, since a called board gives each the same values.
func inputSchema(graph *schema.Graph) *value.Object {
	var ports []schema.BoardPort
	for i := range graph.Nodes {
		if node := &graph.Nodes[i]; node.Type == "input" && !node.Shadowed {
			own, _ := graph.InputPorts(node)
			ports = append(ports, own...)
		}
	}
	var required []value.Value
	listed := map[string]bool{}
	for _, port := range ports {
		if port.Required && !listed[port.Name] {
			listed[port.Name], required = true, append(required, port.Name)
		}
	}
	joined := schemaOf(ports)
	if required != nil {
		joined.Set("required", required)
	}
	return joined
}

// outputSchema joins the ports of the output nodes that can end the board.
func outputSchema(graph *schema.Graph) *value.Object {
	var ports []schema.BoardPort
	for i := range graph.Nodes {
		if node := &graph.Nodes[i]; node.Type == "output" && !node.Shadowed && !node.Bubbles() {
			own, _ := graph.OutputPorts(node)
			ports = append(ports, own...)
		}
	}
	return schemaOf(ports)
}

// schemaOf gives each port its last declaration, and no type if only a wire names it.
func schemaOf(ports []schema.BoardPort) *value.Object {
	properties := value.NewObject(len(ports))
	for _, port := range ports {
		if port.Schema != nil {
			properties.Set(port.Name, port.Schema.Value())
		} else if !properties.Has(port.Name) {
			properties.Set(port.Name, value.NewObject(0))
		}
	}
	return value.ObjectOf("type", "object", "properties", properties)
}

// describeMain returns the schema of what a board's main module takes: what its describer says, or else the keys that it reads.
func describeMain(ctx context.Context, call component.Call) (*value.Object, error) {
	graph := call.Graph()
	id, _ := describer(graph)
	empty := value.ObjectOf("type", "object", "properties", value.NewObject(0))
	answer, err := callModule(ctx, call, id, "describe", value.ObjectOf("inputs", value.NewObject(0), "inputSchema", empty, "outputSchema", empty))
	if isFatal(err) {
		return nil, err
	}
	if described, _ := answer.(*value.Object); described.Object("inputSchema") != nil {
		return described.Object("inputSchema"), nil
	}
	module, _ := graph.FindModule(mainModule(graph))
	properties := value.NewObject(0)
	if program := javascript.Module(module.Get("code").Str()); program.Parsed() {
		for _, read := range program.Read("", nil).Reads {
			properties.Set(read.Text, value.NewObject(0))
		}
	}
	return value.ObjectOf("properties", properties), nil
}
