package corekit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

func passthrough() *component.Definition {
	return &component.Definition{
		Name:  "passthrough",
		Doc:   "Gives each of its inputs, wired or configured, as an output of the same name. An input named `$error` therefore fails it.",
		Ports: component.Ports{OpenInputs: "become outputs", OtherOutputs: component.ForwardedInputs},
		Run:   pure(func(inputs *value.Object) (*value.Object, error) { return inputs, nil }),
	}
}

func cast() *component.Definition {
	return &component.Definition{
		Name: "cast",
		Doc:  "Declares the type of a value, and passes the value on unchanged and unchecked.",
		Ports: component.Ports{
			Inputs: []component.Port{
				{Name: "value", Idle: true, Doc: "The value."},
				{Name: "type", Type: component.Object, Holds: component.ValueSchema, Doc: "A JSON Schema, for the checker."},
			},
			Outputs: []component.Port{{Name: "value", Doc: "The same value."}},
		},
		Refine: func(site component.Site, ports *component.Ports) {
			declared := component.Fixed(site, "type")
			ports.Outputs[0].Type, ports.Outputs[0].Schema = component.TypesOf(declared), declared
		},
		Gives:  castGives,
		Relays: true,
		Run:    pure(func(inputs *value.Object) (*value.Object, error) { return only(inputs, "value"), nil }),
	}
}

func unnest() *component.Definition {
	return &component.Definition{
		Name: "unnest",
		Doc:  "Gives each property of an object as an output.",
		Ports: component.Ports{
			Inputs:       []component.Port{{Name: "nested", Type: component.Object, Accepts: component.Object, Required: true, Doc: "The object."}},
			OtherOutputs: component.AnyOthers,
		},
		Refine: func(site component.Site, ports *component.Ports) {
			ports.Outputs = component.Declared(site.Incoming("nested"))
		},
		Gives:  unnestGives,
		Relays: true,
		Run: pure(func(inputs *value.Object) (*value.Object, error) {
			if nested := inputs.Object("nested"); nested != nil {
				return nested, nil
			}
			return nil, wrongType(inputs, "nested", "an object")
		}),
	}
}

func batch() *component.Definition {
	return &component.Definition{
		Name:       "batch",
		Deprecated: true,
		Doc:        "Cuts a list into lists of a given size. The last may be shorter, and an empty list gives one empty list.",
		Ports: component.Ports{
			Inputs: []component.Port{
				{Name: "list", Type: component.Array, Accepts: component.Array, Required: true, Doc: "The list to cut."},
				{Name: "size", Type: component.Number, Accepts: component.Number, Required: true, Doc: "How many items go in each batch."},
			},
			Outputs: []component.Port{{Name: "list", Type: component.Array, Doc: "The batches."}},
		},
		Gives: batchGives,
		Run: pure(func(inputs *value.Object) (*value.Object, error) {
			list, ok := inputs.Get("list").([]value.Value)
			if !ok {
				return nil, wrongType(inputs, "list", "a list")
			}
			size, ok := inputs.Get("size").(float64)
			if !ok {
				return nil, wrongType(inputs, "size", "a number")
			}
			if size < 1 {
				return nil, errors.New(`"size" must be at least 1`)
			}
			if float64(len(list)) <= size {
				return value.ObjectOf("list", []value.Value{list}), nil
			}
			var batches []value.Value
			for chunk := range slices.Chunk(list, int(size)) {
				batches = append(batches, chunk)
			}
			return value.ObjectOf("list", batches), nil
		}),
	}
}

func appendPorts() *component.Definition {
	return &component.Definition{
		Name:       "append",
		Deprecated: true,
		Doc: "Adds its other inputs to an accumulator. A list gains one object of them, with the properties of `$flatten` spread into it; " +
			"an object is merged with them; anything else becomes text, with a `name: value` line for each.",
		Ports: component.Ports{
			Inputs:     []component.Port{{Name: "accumulator", Doc: "What has been gathered so far."}},
			OpenInputs: "are added",
			Outputs:    []component.Port{{Name: "accumulator", Doc: "The accumulator with the additions."}},
		},
		Run: pure(func(inputs *value.Object) (*value.Object, error) {
			added := inputs.Without("accumulator")
			if added.Len() == 0 {
				return only(inputs, "accumulator"), nil
			}
			return value.ObjectOf("accumulator", accumulate(inputs.Get("accumulator"), added)), nil
		}),
	}
}

func accumulate(accumulator value.Value, added *value.Object) value.Value {
	var lines []string
	switch accumulator := accumulator.(type) {
	case []value.Value:
		if spread := added.Object("$flatten"); spread != nil {
			added = added.Without("$flatten").Overlay(spread)
		}
		return append(slices.Clip(accumulator), added)
	case *value.Object:
		return accumulator.Overlay(added)
	case nil:
	default:
		lines = append(lines, value.Text(accumulator))
	}
	for name, v := range added.All() {
		lines = append(lines, name+": "+value.Text(v))
	}
	return strings.Join(lines, "\n")
}

func wrongType(inputs *value.Object, port, wanted string) error {
	if inputs.Get(port) == nil {
		return fmt.Errorf("%q has no value: it needs %s", port, wanted)
	}
	return fmt.Errorf("%q must be %s, but its type is %s", port, wanted, value.TypeName(inputs.Get(port)))
}
