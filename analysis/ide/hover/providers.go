package hover

import (
	"cmp"
	"path/filepath"
	"strings"

	"bgltools/analysis/foreign"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

// Component describes a built-in component that has those ports.
func Component(definition *component.Definition, ports component.Ports) markup.Page {
	kind := "built-in component"
	if definition.Deprecated {
		kind += ", deprecated"
	}
	page := heading(markup.Name(definition.Name), markup.Own(kind))
	page.Paragraph(markup.Own(definition.Doc))
	addPorts(&page, ports)
	return page
}

// Board describes a board as its callers see it, or the module that it stands for.
func Board(resolver *sema.Resolver, board *schema.Graph) markup.Page {
	if board.IsModule() {
		return module(board)
	}
	page := boardHeading(board)
	if ports, known := resolver.BoardPorts(board); known {
		addPorts(&page, resolver.WithUsedInputs(ports, board))
	} else if board.Runnable() && len(resolver.Graph(board).Entries.For("")) == 0 {
		page.Paragraph(markup.Own("It has no entry point for the label `default`, so a call fails."))
	}
	return page
}

// IsDeprecated reports whether a board's metadata says so, in either way.
func IsDeprecated(board *schema.Graph) bool {
	metadata := board.Source.Get("metadata")
	return metadata.Get("tags").Lists("deprecated") || metadata.Get("deprecated").Truthy()
}

func boardHeading(board *schema.Graph) markup.Page {
	file := markup.Name(filepath.Base(board.Doc.Location))
	var place markup.Phrase
	switch board.Kind {
	case schema.Top:
		place = markup.Join(" ", markup.Own("board"), file)
	case schema.Subgraph:
		place = markup.Join(" ", markup.Own("subgraph"), markup.Name("#"+board.Name), markup.Own("of"), file)
	case schema.Inline:
		place = markup.Join(" ", markup.Own("board within"), markup.Name(board.Name))
	case schema.Component:
		place = markup.Join(" ", markup.Own("component"), markup.Name(board.Name), markup.Own("of"), file)
	}
	if IsDeprecated(board) {
		place = markup.Join(", ", place, markup.Own("deprecated"))
	}
	page := heading(markup.Title(board.Source.Get("title").Str()), place)
	page.Paragraph(markup.Text(board.Source.Get("description").Str()))
	return page
}

func module(board *schema.Graph) markup.Page {
	metadata := board.Source.Get("metadata")
	page := heading(markup.Title(metadata.Get("title").Str()), markup.Join(" ", markup.Own("module"), markup.Name(board.Source.Key)))
	page.Paragraph(markup.Text(metadata.Get("description").Str()))
	if text := board.Source.Get("code").Str(); strings.TrimSpace(text) != "" {
		page.Code("javascript", text)
	}
	return page
}

func reference(resolver *sema.Resolver, r *sema.Reference) (page markup.Page) {
	if r.Board != nil {
		return Board(resolver, r.Board)
	}
	if r.Err.Problem == loader.Remote {
		page.Paragraph(markup.Own("A remote board. Only a run fetches it, so its ports are not known here."))
	} else {
		page.Paragraph(markup.Own("No board can be shown: "), markup.Text(r.Err.Error()))
	}
	return page
}

func nodeType(node *sema.Node) (page markup.Page) {
	switch {
	case node.Definition != nil:
		return Component(node.Definition, node.Shown())
	case node.Callee != nil:
		page = boardHeading(node.Callee)
		addPorts(&page, node.Shown())
	case node.Provider == sema.OtherHost:
		page.Paragraph(markup.Name(node.Type), markup.Own(" is listed under `types` in `bgl.config.json`: another host provides it, and it may have any ports."))
	default:
		origin := cmp.Or(foreign.Lookup(node.Type).Origin, "is not built in, and no loaded kit has it")
		page.Paragraph(markup.Name(node.Type), markup.Own(" "+origin+"."))
	}
	return page
}
