package scriptkit

import (
	"context"
	"errors"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/script"
	"bgltools/schema/value"
)

const defaultFunction = "run"

// scriptPorts steer the component, and are not passed to the function.
var scriptPorts = []string{"code", "name", "raw", "inputSchema", "outputSchema", "schema"}

func runJavascript() *component.Definition {
	return &component.Definition{
		Name: "runJavascript",
		Doc: "Calls a JavaScript function with one object of the node's other inputs. " +
			"The function is the one that `name` names, or else the one that the code begins with. " +
			"It runs in a fresh sandbox with no files or network, and its value is awaited and passed through JSON. " +
			"A promise that is rejected and never handled fails the node.",
		Ports: component.Ports{
			Inputs: []component.Port{
				{Name: "code", Type: component.String, Accepts: component.String, Required: true, Holds: component.JavaScript, Doc: "The script, which may be in a Markdown fence."},
				{Name: "name", Type: component.String, Default: defaultFunction, Doc: "The function to call."},
				{Name: "raw", Type: component.Boolean, Default: false, Doc: "Makes each property of the returned object an output, in place of `result`."},
				schemaPort("inputSchema", "Declares the inputs that the function takes."),
				schemaPort("outputSchema", "Declares the outputs."),
				schemaPort("schema", "An older name of `outputSchema`."),
			},
			OpenInputs:   "form the function's argument",
			Outputs:      []component.Port{{Name: "result", Doc: "The function's value, unless `raw` is set."}},
			OtherOutputs: component.AnyOthers,
		},
		Refine: refineJavascript,
		Run:    callFunction,
	}
}

func refineJavascript(site component.Site, ports *component.Ports) {
	declareInputs(ports, component.Declared(component.Fixed(site, "inputSchema")))
	outputSchema := "outputSchema"
	if component.Absent(site, outputSchema) {
		outputSchema = "schema"
	}
	declared := component.Ports{Outputs: component.Declared(component.Fixed(site, outputSchema))}
	ports.Code = &component.Code{Port: "code", SpreadPort: "raw", Function: component.Fixed(site, "name").Str(), Withheld: scriptPorts}
	if component.Absent(site, "name") {
		ports.Code.Function = defaultFunction
	}
	switch raw := component.Fixed(site, "raw"); {
	case raw.Truthy():
		ports.Code.Spread = true
		if ports.Outputs = declared.Outputs; len(ports.Outputs) > 0 {
			ports.OtherOutputs = component.UndeclaredOthers
		}
	case raw != nil || component.Absent(site, "raw"):
		ports.OtherOutputs, ports.Code.Result = component.NoOthers, "result"
		if result := declared.Output("result"); result != nil {
			ports.Outputs[0] = *result
		}
	}
}

// declareInputs adds the ports that a schema declares, but for those that are the component's own.
func declareInputs(ports *component.Ports, declared []component.Port) {
	own := *ports
	ports.Inputs = slices.Grow(ports.Inputs, len(declared))
	for _, port := range declared {
		if own.Input(port.Name) == nil {
			ports.Inputs = append(ports.Inputs, port)
		}
	}
}

func callFunction(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
	function := script.Function{Code: inputs.Text("code"), Name: defaultFunction}
	if strings.TrimSpace(function.Code) == "" {
		return nil, errors.New(`it was given no code: wire or configure "code", as text`)
	}
	if name := inputs.Get("name"); name != nil {
		function.Name = value.Text(name)
	}
	return withShortcut(ctx, call, inputs, func(host script.Host) (*value.Object, error) {
		function.Host = host
		returned, err := function.Call(ctx, inputs.Without(scriptPorts...))
		if err != nil {
			return nil, failure(err)
		}
		if value.Empty(inputs.Get("raw")) {
			return value.ObjectOf("result", returned), nil
		}
		return spread(returned)
	})
}
