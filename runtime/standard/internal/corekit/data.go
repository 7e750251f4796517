package corekit

import (
	"context"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

func inflate() *component.Definition {
	const doc = "Replaces each stored data part in a value, at any depth, with an inline one. A part whose handle starts with `https://` stays."
	return partConverter("inflate", doc, (*component.Store).Inflate)
}

func deflate() *component.Definition {
	const doc = "Replaces each inline data part in a value, at any depth, with a stored one, whose handle belongs to this run."
	return partConverter("deflate", doc, (*component.Store).Deflate)
}

func partConverter(name, doc string, convert func(*component.Store, value.Value) (value.Value, error)) *component.Definition {
	return &component.Definition{
		Name: name,
		Doc:  doc,
		Ports: component.Ports{
			Inputs:  []component.Port{{Name: "data", Idle: true, Doc: "A value that holds data parts."}},
			Outputs: []component.Port{{Name: "data", Doc: "The value with its parts replaced."}},
		},
		Run: func(_ context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
			data, err := convert(call.Store(), inputs.Get("data"))
			return value.ObjectOf("data", data), err
		},
	}
}

func storeData() *component.Definition {
	return &component.Definition{
		Name: "storeData",
		Doc:  "Keeps values by name for the rest of the run, for `retrieveData` in any of its boards.",
		Ports: component.Ports{
			Inputs: []component.Port{
				storeSchemaPort("$schema", "Its properties name the ports to keep."),
				{Name: "$scope", Type: component.String, Default: "session", Choices: []string{"run", "session", "client"}, Doc: "Has no effect: values last for the run."},
			},
			OpenInputs:   "are kept if `$schema` names them, and all become outputs",
			OtherOutputs: component.ForwardedInputs,
		},
		Refine: func(site component.Site, ports *component.Ports) {
			ports.Outputs = component.Declared(component.Fixed(site, "$schema"))
			ports.Inputs = append(ports.Inputs, ports.Outputs...)
		},
		Run: func(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
			if err := call.AwaitTurn(ctx); err != nil {
				return nil, err
			}
			properties, err := storeProperties(inputs, "$schema")
			values := inputs.Without("$schema", "$scope")
			for name := range properties.All() {
				if v, ok := values.Lookup(name); ok {
					call.Store().Values.Set(name, v)
				}
			}
			return values, err
		},
	}
}

func retrieveData() *component.Definition {
	return &component.Definition{
		Name: "retrieveData",
		Doc:  "Gives the values that `storeData` kept, each as an output of its name.",
		Ports: component.Ports{
			Inputs:       []component.Port{storeSchemaPort("schema", "Its properties name the values to give.")},
			Outputs:      []component.Port{{Name: "$notFound", Type: component.Object, Doc: "A schema of the properties that were not found, if there are any."}},
			OtherOutputs: component.AnyOthers,
		},
		Refine: func(site component.Site, ports *component.Ports) {
			if declared := component.Declared(component.Fixed(site, "schema")); len(declared) > 0 {
				ports.Outputs, ports.OtherOutputs = append(declared, ports.Outputs...), component.NoOthers
			}
		},
		Run: func(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
			if err := call.AwaitTurn(ctx); err != nil {
				return nil, err
			}
			properties, err := storeProperties(inputs, "schema")
			found, absent := value.NewObject(properties.Len()), value.NewObject(0)
			var absentNames []value.Value
			for name, property := range properties.All() {
				if v, ok := call.Store().Values.Lookup(name); ok {
					found.Set(name, v)
				} else {
					absent.Set(name, property)
					absentNames = append(absentNames, name)
				}
			}
			if absent.Len() > 0 {
				found.Set("$notFound", value.ObjectOf("type", "object", "properties", absent, "required", absentNames))
			}
			return found, err
		},
	}
}

func storeSchemaPort(name, doc string) component.Port {
	return component.Port{Name: name, Doc: doc, Type: component.Object, Accepts: component.Object, Required: true, Holds: component.PortSchema}
}

func storeProperties(inputs *value.Object, port string) (*value.Object, error) {
	properties := inputs.Object(port).Object("properties")
	if properties.Len() == 0 {
		return nil, fmt.Errorf(`%q must be a schema whose "properties" name at least one value`, port)
	}
	return properties, nil
}
