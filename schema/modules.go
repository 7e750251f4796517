package schema

import (
	"strings"

	"bgltools/schema/jsontree"
)

// ModulePrefix begins the fragment of a reference to a module, as in "#module:id".
const ModulePrefix = "module:"

// FindModule returns the member of "modules" with that id, in this graph or
// the nearest enclosing one that has it, together with that graph. Both are nil where none does.
func (g *Graph) FindModule(id string) (*jsontree.Node, *Graph) {
	for ; g != nil; g = g.Outer {
		if module := g.moduleByID[id]; module != nil {
			return module, g
		}
	}
	return nil, nil
}

// ModuleNames lists the ids that FindModule knows, innermost first.
func (g *Graph) ModuleNames() []string { return g.keysOf("modules") }

func (g *Graph) keysOf(section string) []string {
	var names []string
	for ; g != nil; g = g.Outer {
		names = append(names, g.Source.Get(section).Keys()...)
	}
	return names
}

// ImportTarget returns the id of the module that an import means here. The specifier is "id" or "alias/id",
// with or without "./" and ".js". With an alias, the id is still to be looked up by that board's ImportTarget.
func (g *Graph) ImportTarget(specifier string) (alias, id string) {
	path := strings.TrimPrefix(specifier, "./")
	bare := strings.TrimSuffix(path, ".js")
	for _, id := range [...]string{path, bare} {
		if module, _ := g.FindModule(id); module != nil {
			return "", id
		}
	}
	if slash := strings.LastIndexByte(path, '/'); slash > 0 {
		return path[:slash], path[slash+1:]
	}
	return "", bare
}

// FindImport is FindModule for a member of "imports".
func (g *Graph) FindImport(alias string) (*jsontree.Node, *Graph) {
	for ; g != nil; g = g.Outer {
		if imported := g.Source.Get("imports").Get(alias); imported != nil {
			return imported, g
		}
	}
	return nil, nil
}

// ImportAliases lists the aliases that FindImport knows, innermost first.
func (g *Graph) ImportAliases() []string { return g.keysOf("imports") }

// ModuleBoard returns a new graph that runs the module with that id, or nil if there is none.
// Its Source is the module, and it is not among its document's Graphs.
func (g *Graph) ModuleBoard(id string) *Graph {
	module, owner := g.FindModule(id)
	if module == nil {
		return nil
	}
	board := &Graph{Doc: owner.Doc, Source: module, Kind: Subgraph, Name: ModulePrefix + id, Outer: owner}
	board.runModule(module, id)
	return board
}

// IsModule reports whether the graph is one that ModuleBoard made.
func (g *Graph) IsModule() bool { return g.Main == g.Source }

// runModule gives the graph the three nodes that a module runs as, all placed at source.
func (g *Graph) runModule(source *jsontree.Node, id string) {
	g.Main = source
	g.Nodes = []Node{
		{Source: source, ID: "input", Type: "input"},
		{Source: source, ID: "run-module", Type: "runModule", Config: source.AsObject("$module", id)},
		{Source: source, ID: "output", Type: "output"},
	}
	g.Edges = []Edge{
		{Source: source, From: "input", To: "run-module", Out: AllPorts},
		{Source: source, From: "run-module", To: "output", Out: AllPorts},
	}
	g.link()
}
