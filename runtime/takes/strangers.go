package takes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bgltools/schema"
	"bgltools/schema/value"
)

// WithWiredPorts returns an input's schema, with a port of any type for each that only a wire names.
func WithWiredPorts(graph *schema.Graph, input *schema.Node, declared *value.Object) *value.Object {
	properties := declared.Object("properties").Clone()
	ports, _ := graph.InputPorts(input)
	for _, port := range ports {
		if port.Schema == nil && !properties.Has(port.Name) {
			properties.Set(port.Name, value.NewObject(0))
		}
	}
	return declared.Overlay(value.ObjectOf("properties", properties))
}

// Offer joins the schemas of some inputs into that of what a stranger may give them. Only the first few can require a port.
// It leaves out the board's args, and any port that steers, by choosing a board or code, unless that lists its choices.
func Offer(questions []*value.Object, first int, steers func(port string) bool, args *value.Object) *value.Object {
	properties := value.NewObject(0)
	offered := value.ObjectOf("type", "object", "properties", properties)
	var required []value.Value
	for i, question := range questions {
		for _, port := range PortsOf(question) {
			takesBoard := func(other *value.Object) bool { return TakesBoard(other.Object("properties").Object(port.Name)) }
			switch {
			case args.Has(port.Name):
			case properties.Object(port.Name).Len() > 0:
			case !slices.ContainsFunc(questions, takesBoard) && !steers(port.Name):
				properties.Set(port.Name, port.Schema.Clone())
			case len(port.Schema.List("enum")) > 0:
				// Each of these could let Check take a value that is no choice.
				properties.Set(port.Name, port.Schema.Without("behavior", "items", "default", "examples"))
			}
			if i < first && port.Required && properties.Has(port.Name) && !slices.Contains(required, value.Value(port.Name)) {
				required = append(required, port.Name)
			}
		}
		for _, key := range [...]string{"definitions", "$defs"} {
			if question.Has(key) {
				offered.Set(key, question.Object(key).Overlay(offered.Object(key)))
			}
		}
	}
	if required != nil {
		offered.Set("required", required)
	}
	offered.Set("additionalProperties", false)
	return offered
}

// TakesBoard reports whether a port says that it takes a board, or a list of such.
func TakesBoard(property *value.Object) bool {
	return property.Lists("behavior", "board") || property.Object("items").Lists("behavior", "board")
}

// CheckOffered holds a stranger's values to what Offer returned. Its error names the port.
func CheckOffered(ctx context.Context, offered, values *value.Object) error {
	properties := offered.Object("properties")
	for name := range values.All() {
		if properties.Has(name) {
			continue
		}
		if properties.Len() == 0 {
			return fmt.Errorf("there is no input %q: the board takes none", name)
		}
		return fmt.Errorf("there is no input %q: the board takes %s", name, strings.Join(properties.Keys(), ", "))
	}
	ports := PortsOf(offered)
	for _, port := range ports {
		if port.Required && values.Get(port.Name) == nil {
			return fmt.Errorf("the required input %q was not given", port.Name)
		}
	}
	return ports.Check(ctx, values)
}
