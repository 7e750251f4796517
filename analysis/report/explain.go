package report

import (
	"fmt"
	"strings"

	"bgltools/analysis"
)

// Explain returns a rule's documentation, as Markdown that also reads well in a terminal.
func Explain(rule *analysis.Rule) string {
	paragraphs := []string{fmt.Sprintf("%s (%s): %s", rule.Name, rule.Severities(), rule.Summary), rule.Explanation}
	for _, part := range [...]struct{ heading, text string }{
		{"Wrong:\n\n", codeBlock(rule.Wrong)},
		{"Right:\n\n", codeBlock(rule.Right)},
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
