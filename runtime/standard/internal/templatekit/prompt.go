package templatekit

import (
	"context"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/template"
	"bgltools/schema/value"
)

func promptTemplate() *component.Definition {
	return &component.Definition{
		Name: "promptTemplate",
		Doc: "Fills the `{{name}}` placeholders of a text from the ports of those names. " +
			"A name is made of ASCII letters, digits, `_` and `-`; other braces are text. " +
			"A string goes in as it is, and any other value as indented JSON. A placeholder without a value fails the node.",
		Ports: component.Ports{
			Inputs:     []component.Port{templatePort(component.Template, "The text, with its placeholders.")},
			OpenInputs: "fill the placeholders of their names",
			Outputs: []component.Port{
				{Name: "prompt", Type: component.String, Always: true, Doc: "The filled text."},
				{Name: "text", Type: component.String, Always: true, Doc: "The same as `prompt`."},
			},
		},
		Refine: portsOfTemplate(template.Placeholders, component.Port{Doc: "A placeholder of the template.", Required: true}),
		Relays: true,
		Run: func(_ context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
			source, err := templateOf(inputs)
			if err != nil {
				return nil, err
			}
			text, err := template.Fill(source, inputs)
			return value.ObjectOf("prompt", text, "text", text), err
		},
	}
}
