// Package templatekit holds the built-in components that fill a template from their ports.
package templatekit

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/template"
	"bgltools/runtime/lang/uritemplate"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Components returns the kit's definitions.
func Components() []*component.Definition {
	return []*component.Definition{promptTemplate(), urlTemplate()}
}

func urlTemplate() *component.Definition {
	return &component.Definition{
		Name: "urlTemplate",
		Doc: "Builds a URL from a URI template (RFC 6570, level 4), escaping the values. " +
			"`{name}` escapes all but letters, digits and `-._~`, `{+name}` also keeps a URL's punctuation, and `{?a,b}` writes a query. " +
			"Arrays are lists and objects are maps. A variable without a value is left out.",
		Ports: component.Ports{
			Inputs:     []component.Port{templatePort(component.URITemplate, "The template, such as `https://example.com/search{?q,page}`.")},
			OpenInputs: "fill the variables of their names",
			Outputs:    []component.Port{{Name: "url", Type: component.String, Always: true, Doc: "The expanded template."}},
		},
		Refine: portsOfTemplate(uritemplate.Variables, component.Port{Doc: "A variable of the template."}),
		Relays: true,
		Run: func(_ context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
			text, err := templateOf(inputs)
			if err != nil {
				return nil, err
			}
			url, err := uritemplate.Expand(text, inputs)
			return value.ObjectOf("url", url), err
		},
	}
}

func templatePort(language component.Content, doc string) component.Port {
	return component.Port{Name: "template", Doc: doc, Type: component.String, Accepts: component.String, Required: true, Holds: language}
}

func templateOf(inputs *value.Object) (string, error) {
	switch text := inputs.Get("template").(type) {
	case string:
		return text, nil
	case nil:
		return "", errors.New(`the port "template" has no value`)
	default:
		return "", fmt.Errorf(`the port "template" must be a string, but its type is %s`, value.TypeName(text))
	}
}

// portsOfTemplate gives a node whose template is known one port like model for each name in it, and no others.
func portsOfTemplate(placeholders func(string) iter.Seq[template.Placeholder], model component.Port) func(component.Site, *component.Ports) {
	return func(site component.Site, ports *component.Ports) {
		text := component.Fixed(site, "template")
		if !text.Is(jsontree.String) {
			return
		}
		ports.OpenInputs = ""
		indexes := map[string]int{"template": 0}
		for placeholder := range placeholders(text.Text()) {
			index, seen := indexes[placeholder.Name]
			if !seen {
				index, indexes[placeholder.Name] = len(ports.Inputs), len(ports.Inputs)
				ports.Inputs = append(ports.Inputs, model)
			}
			if port := &ports.Inputs[index]; index > 0 {
				port.Name, port.Expected = placeholder.Name, port.Expected || !placeholder.Optional
				port.Mentions = append(port.Mentions, component.Mention{Text: text, Span: placeholder.Span})
			}
		}
	}
}
