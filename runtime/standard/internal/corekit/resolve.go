package corekit

import (
	"cmp"
	"context"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/runtime/weburl"
	"bgltools/schema/value"
)

func resolve() *component.Definition {
	return &component.Definition{
		Name:       "resolve",
		Deprecated: true,
		Doc:        "Turns relative URLs into absolute ones.",
		Ports: component.Ports{
			Inputs:       []component.Port{{Name: "$base", Type: component.String, Doc: "The URL to resolve against, by default the running board's."}},
			OpenInputs:   "are resolved, each becoming an output of the same name",
			OtherOutputs: component.ForwardedInputs,
		},
		Run: func(_ context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
			if base := inputs.Get("$base"); !value.Empty(base) && inputs.Text("$base") == "" {
				return nil, wrongType(inputs, "$base", "a string")
			}
			base := cmp.Or(inputs.Text("$base"), loader.URL(call.Graph().Doc.Location))
			resolved := inputs.Without("$base")
			for name, v := range resolved.All() {
				reference, ok := v.(string)
				if !ok {
					return nil, wrongType(inputs, name, "a string")
				}
				absolute, err := weburl.Parse(reference, base)
				if err != nil {
					return nil, fmt.Errorf("%q cannot be resolved: %w", name, err)
				}
				resolved.Set(name, absolute)
			}
			return resolved, nil
		},
	}
}
