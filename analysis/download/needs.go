package download

import (
	"fmt"
	"slices"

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

// boardKeys has, for each capability that takes a board, the keys that may name it.
var boardKeys = map[string][]string{"invoke": {"$board", "board", "path"}, "describe": {"url"}}

// literalBoards finds "a.json" in invoke({$board: "a.json"}) and in describe({url: "a.json"}).
func literalBoards(code string) (targets []string) {
	for _, call := range javascript.Module(code).WrittenCalls() {
		for _, name := range boardKeys[call.Capability] {
			if i := slices.IndexFunc(call.Keys, func(key reading.CallKey) bool { return key.Text == name }); i >= 0 {
				if target, isText := call.Keys[i].Constant.(string); isText {
					targets = append(targets, target)
				}
				break // Any later one is an input of that board.
			}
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
