package report

import (
	"fmt"
	"strings"

	"bgltools/analysis"
	"bgltools/runtime/component"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// Explain returns a rule's documentation, as Markdown that also reads well in a terminal.
func Explain(rule *analysis.Rule) string {
	paragraphs := []string{fmt.Sprintf("%s (%s): %s", rule.Name, rule.Severities(), rule.Summary), rule.Explanation}
	for _, part := range [...]struct{ heading, text string }{
		{"Wrong:\n\n", codeBlock(rule.Wrong.String())},
		{"Right:\n\n", codeBlock(rule.Right.String())},
		{"Quick fix: ", rule.Fix},
		{"Safe, and applied by `--fix`: ", rule.SafeFix},
	} {
		if part.text != "" {
			paragraphs = append(paragraphs, part.heading+part.text)
		}
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}

func codeBlock(code string) string {
	if code == "" {
		return ""
	}
	return "    " + strings.ReplaceAll(strings.TrimSpace(code), "\n", "\n    ")
}

// ExplainComponent returns a component's documentation, with its ports.
func ExplainComponent(name, doc string, ports component.Ports) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s (component): %s\n", Inert(name), printable.Text(doc))
	list := func(heading string, ports []component.Port) {
		if len(ports) > 0 {
			fmt.Fprintf(&text, "\n%s:\n", heading)
		}
		for _, port := range ports {
			facts := port.Type.String()
			if port.Required {
				facts += ", required"
			}
			if port.Default != nil {
				facts += ", default " + value.JSON(port.Default)
			}
			fmt.Fprintf(&text, "  %s\n", Inert(strings.TrimSpace(fmt.Sprintf("%s (%s) %s", port.Name, facts, port.Doc))))
		}
	}
	list("Inputs", ports.Inputs)
	if ports.OpenInputs != "" {
		fmt.Fprintf(&text, "\nOther inputs %s.\n", ports.OpenInputs)
	}
	list("Outputs", ports.Outputs)
	return text.String()
}
