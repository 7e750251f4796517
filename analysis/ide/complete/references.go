package complete

import (
	"strings"

	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/schema"
)

func (r *request) references() []choice {
	file, _, hasFragment := strings.Cut(r.typed, "#")
	switch {
	case r.Reference.Target != blank:
		return r.modules("", r.Graph.Graph)
	case r.Reference.Use == sema.Listed && r.Parent().Key == "exports":
		return r.unlisted(r.fragments("", r.Graph.Graph))
	case r.Reference.Use == sema.Listed && r.Value.Key == "url", !hasFragment && strings.Contains(file, "/"):
		return r.entries(boardFile)
	case hasFragment && file != "":
		r.walksFolders = true
		if board, _ := r.resolver.Resolve(r.Graph.Graph, file); board != nil {
			return r.fragments(file, board)
		}
		return nil
	}
	choices := append(r.fragments("", r.Graph.Graph), r.entries(boardFile)...)
	if len(r.Configured) == 1 {
		for _, inline := range snippets(schema.BoardSchema()) {
			inline.rank = last
			choices = append(choices, inline)
		}
	}
	return choices
}

// fragments returns the subgraphs and modules that can follow file, which is "" for those in scope.
func (r *request) fragments(file string, scope *schema.Graph) []choice {
	var choices []choice
	for _, name := range scope.SubgraphNames() {
		choices = append(choices, r.board(file+"#"+name, Subgraph, scope.FindSubgraph(name)))
	}
	return append(choices, r.modules(file+"#"+schema.ModulePrefix, scope)...)
}

func (r *request) modules(prefix string, scope *schema.Graph) []choice {
	var choices []choice
	for _, id := range scope.ModuleNames() {
		choices = append(choices, choice{name: prefix + id, kind: Module, doc: func() markup.Page { return hover.Board(r.resolver, scope.ModuleBoard(id)) }})
	}
	return choices
}

func (r *request) board(name string, kind Kind, board *schema.Graph) choice {
	return choice{name: name, title: board.Source.Get("title").Str(), kind: kind, doc: func() markup.Page { return hover.Board(r.resolver, board) }}
}
