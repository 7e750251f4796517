// Package templatekit holds the built-in components that fill a template from their ports.
package templatekit

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"bgltools/runtime/component"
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
			Inputs:     []component.Port{templatePort("The template, such as `https://example.com/search{?q,page}`.")},
			OpenInputs: "fill the variables of their names",
			Outputs:    []component.Port{{Name: "url", Type: component.String, Always: true, Doc: "The expanded template."}},
		},
		Refine: portsOfTemplate(uritemplate.Variables, component.Port{Doc: "A variable of the template."}),
		Run: func(_ context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
			template, err := templateOf(inputs)
			if err != nil {
				return nil, err
			}
			url, err := uritemplate.Expand(template, inputs)
			return value.ObjectOf("url", url), err
		},
	}
}

func templatePort(doc string) component.Port {
	return component.Port{Name: "template", Doc: doc, Type: component.String, Accepts: component.String, Required: true, Holds: component.Template}
}

func templateOf(inputs *value.Object) (string, error) {
	switch template := inputs.Get("template").(type) {
	case string:
		return template, nil
	case nil:
		return "", errors.New(`the port "template" has no value`)
	default:
		return "", fmt.Errorf(`the port "template" must be a string, but its type is %s`, value.TypeName(template))
	}
}

// portsOfTemplate gives a node whose template is known one port like model for each name in it, and no others.
func portsOfTemplate(names func(template string) iter.Seq[string], model component.Port) func(component.Site, *component.Ports) {
	return func(site component.Site, ports *component.Ports) {
		template := component.Fixed(site, "template")
		if !template.Is(jsontree.String) {
			return
		}
		ports.OpenInputs = ""
		seen := map[string]bool{"template": true}
		for name := range names(template.Str()) {
			if !seen[name] {
				seen[name] = true
				port := model
				port.Name = name
				ports.Inputs = append(ports.Inputs, port)
			}
		}
	}
}
