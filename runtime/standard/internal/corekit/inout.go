package corekit

import (
	"context"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func input() *component.Definition {
	return &component.Definition{
		Name: "input",
		Doc: "Brings values into the board. In run mode each visit asks for an answer; in invoke mode every input gets the caller's values. " +
			"In a called board, a declared port that the caller left out fails the board if it is required, or else takes its default, or else is asked of the caller.",
		Ports: component.Ports{
			Boundary:     component.Entrance,
			Inputs:       []component.Port{{Name: "schema", Type: component.Object, Holds: component.PortSchema, Doc: "Declares the ports that are asked for."}},
			OpenInputs:   "only make the node wait",
			OtherOutputs: component.AnyOthers,
		},
		Refine: func(site component.Site, ports *component.Ports) {
			declared := component.Fixed(site, "schema")
			ports.Outputs = component.Declared(declared)
			for i, isRequired := range requiredAmong(ports.Outputs, declared) {
				port := &ports.Outputs[i]
				port.Always = isRequired && !port.Type.Overlaps(component.Null)
			}
			if len(ports.Outputs) > 0 {
				ports.OtherOutputs = component.UndeclaredOthers
			}
		},
		Gives: inputGives,
		Run: func(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
			return call.Receive(ctx, inputs)
		},
	}
}

func output() *component.Definition {
	return &component.Definition{
		Name: "output",
		Doc: "Reports its values. In invoke mode the first output ends the board. " +
			"In a called board, an output whose `schema.behavior` lists `\"bubble\"` is reported at the top of the run instead, and its board goes on.",
		Ports: component.Ports{
			Boundary:   component.Exit,
			Inputs:     []component.Port{{Name: "schema", Type: component.Object, Holds: component.PortSchema, Doc: "Declares the ports that are reported."}},
			OpenInputs: "are reported",
		},
		Refine: func(site component.Site, ports *component.Ports) {
			declared := component.Fixed(site, "schema")
			reported := component.Declared(declared)
			for i, isRequired := range requiredAmong(reported, declared) {
				reported[i].Expected = isRequired && reported[i].Name != ""
			}
			ports.Inputs = append(ports.Inputs, reported...)
		},
		Run: func(_ context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
			return nil, call.Report(inputs)
		},
	}
}

// requiredAmong tells for each port whether a schema lists it as required.
func requiredAmong(ports []component.Port, declared *jsontree.Node) []bool {
	required, among := map[string]bool{}, make([]bool, len(ports))
	for _, name := range declared.Get("required").Items() {
		required[name.Str()] = true
	}
	for i := range ports {
		among[i] = required[ports[i].Name]
	}
	return among
}
