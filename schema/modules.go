package schema

import "bgltools/schema/jsontree"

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

func (g *Graph) readModules(modules []jsontree.Node) {
	if len(modules) > 0 {
		g.moduleByID = make(map[string]*jsontree.Node, len(modules))
	}
	for i := range modules {
		g.moduleByID[modules[i].Key] = &modules[i]
	}
}

// ModuleNames lists the ids that FindModule knows, innermost first.
func (g *Graph) ModuleNames() []string {
	var names []string
	for ; g != nil; g = g.Outer {
		for _, module := range g.Source.Get("modules").Members() {
			names = append(names, module.Key)
		}
	}
	return names
}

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

// runModule gives the graph the three nodes that a module runs as, all placed at source.
func (g *Graph) runModule(source *jsontree.Node, id string) {
	port := *source
	port.Kind, port.Key, port.Text, port.Children = jsontree.String, "$module", id, nil
	config := *source
	config.Kind, config.Text, config.Children = jsontree.Object, "", []jsontree.Node{port}

	g.Main = source
	g.Nodes = []Node{
		{Source: source, ID: "input", Type: "input"},
		{Source: source, ID: "run-module", Type: "runModule", Config: &config},
		{Source: source, ID: "output", Type: "output"},
	}
	g.Edges = []Edge{
		{Source: source, From: "input", To: "run-module", Out: AllPorts},
		{Source: source, From: "run-module", To: "output", Out: AllPorts},
	}
	g.link()
}
