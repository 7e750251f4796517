package templatekit

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

const maxPromptBytes = 128 << 20

func promptTemplate() *component.Definition {
	return &component.Definition{
		Name: "promptTemplate",
		Doc: "Fills the `{{name}}` placeholders of a text from the ports of those names. " +
			"A name is made of ASCII letters, digits, `_` and `-`; other braces are text. " +
			"A string goes in as it is, and any other value as indented JSON. A placeholder without a value fails the node.",
		Ports: component.Ports{
			Inputs:     []component.Port{templatePort("The text, with its placeholders.")},
			OpenInputs: "fill the placeholders of their names",
			Outputs: []component.Port{
				{Name: "prompt", Type: component.String, Always: true, Doc: "The filled text."},
				{Name: "text", Type: component.String, Always: true, Doc: "The same as `prompt`."},
			},
		},
		Refine: portsOfTemplate(placeholders, component.Port{Doc: "A placeholder of the template.", Required: true}),
		Run: func(_ context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
			template, err := templateOf(inputs)
			if err != nil {
				return nil, err
			}
			text, err := fill(template, inputs)
			return value.ObjectOf("prompt", text, "text", text), err
		},
	}
}

func fill(template string, values *value.Object) (string, error) {
	var out strings.Builder
	for template != "" {
		var before, name string
		before, name, template = cutPlaceholder(template)
		if out.WriteString(before); name == "" {
			break
		}
		v, ok := values.Lookup(name)
		if !ok {
			return "", fmt.Errorf("the placeholder {{%s}} has no value: wire or configure the port %[1]q", name)
		}
		text, ok := v.(string)
		if !ok {
			text = value.IndentedJSON(v)
		}
		if out.Len()+len(text) > maxPromptBytes {
			return "", fmt.Errorf("the text would be longer than the limit of %d MB", maxPromptBytes>>20)
		}
		out.WriteString(text)
	}
	return out.String(), nil
}

func placeholders(template string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name, rest := cutPlaceholder(template); name != "" && yield(name); {
			_, name, rest = cutPlaceholder(rest)
		}
	}
}

// cutPlaceholder splits a template around its first placeholder. The name is "" if there is none.
func cutPlaceholder(template string) (before, name, after string) {
	for from := 0; ; {
		found := strings.Index(template[from:], "{{")
		if found < 0 {
			return template, "", ""
		}
		start := from + found
		inside := template[start+len("{{"):]
		rest := strings.TrimLeftFunc(inside, isNamePart)
		if after, closed := strings.CutPrefix(rest, "}}"); closed && len(rest) < len(inside) {
			return template[:start], inside[:len(inside)-len(rest)], after
		}
		from = start + 1
	}
}

func isNamePart(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}
