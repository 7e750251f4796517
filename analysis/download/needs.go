package download

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bgltools/analysis/sema"
	"bgltools/runtime/lang/javascript"
	"bgltools/runtime/lang/reading"
	"bgltools/schema"
	"bgltools/schema/lists"
)

// references lists what a graph names, in its JSON and in its modules.
func (p *planner) references(graph *schema.Graph) (targets []string) {
	targets = lists.Map(p.resolver.Graph(graph).References(), func(r sema.Reference) string { return r.Target })
	for _, module := range graph.Source.Get("modules").Members() {
		targets = append(targets, literalBoards(module.Get("code").Str())...)
	}
	return targets
}

// literalBoards finds "a.json" in invoke({$board: "a.json"}) and in describe({url: "a.json"}).
func literalBoards(code string) (targets []string) {
	if !strings.Contains(code, "$board") && !strings.Contains(code, "@describe") {
		return nil
	}
	literal := regexp.MustCompile("^['\"]?\\s*:\\s*['\"`]([^'\"`\\\\${]+)['\"`]\\s*[,}]")
	inDescribe := regexp.MustCompile(`\bdescribe\(\s*\{[^{}()]*$`)
	for _, key := range javascript.Module(code).Inspect("", nil).Names {
		namesBoard := key.Text == "$board" || key.Text == "url" && inDescribe.MatchString(code[max(key.Span.Start-200, 0):key.Span.Start])
		if key.Role != reading.Property || !namesBoard {
			continue
		}
		if match := literal.FindStringSubmatch(code[key.Span.End:]); match != nil {
			targets = append(targets, match[1])
		}
	}
	return targets
}

// refuseResolve fails for a board that works out URLs from its own, which in a copy is a path.
func refuseResolve(graph *schema.Graph) error {
	i := slices.IndexFunc(graph.Nodes, func(node schema.Node) bool {
		isWired := slices.ContainsFunc(node.In, func(edge int32) bool { return graph.Edges[edge].In == "$base" })
		return node.Type == "resolve" && !node.Config.Get("$base").Truthy() && !isWired
	})
	if i < 0 {
		return nil
	}
	return fmt.Errorf(`its node %q resolves URLs against the board's own, so a copy would give "file:" URLs`, graph.Nodes[i].ID)
}
