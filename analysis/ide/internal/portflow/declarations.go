package portflow

import (
	"cmp"

	"bgltools/analysis/project/xref"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
)

// Declarations returns where a port is declared: in a schema of its node, in the board that the
// node calls, or in its code or template. For a port that only passes through, they are where it comes from.
func Declarations(w *xref.Workspace, port Port) []xref.Place {
	s := declarationSearch{Workspace: w, name: port.Name, seen: map[*sema.Node]bool{}}
	if port.Side == Inputs {
		s.ofInput(port.Graph, port.Node)
	} else {
		s.sources = append(s.sources, scope{port.Graph, port.Node, Outputs})
	}
	return s.finish()
}

// IsAuthors reports whether a port's name is one that the author chose, for a board, for code or for a template.
func IsAuthors(w *xref.Workspace, port Port) bool {
	node, call := port.Node, w.Call(port.Graph, port.Node)
	if port.Side == Outputs {
		return node.IsInput() || returnsPorts(node) || call.Kind == xref.Direct && call.Board != nil
	}
	ports := node.Intended()
	isPlaceholder := ports.Input(port.Name) != nil && len(ports.Input(port.Name).Mentions) > 0
	return !isOwnInput(call, port.Name) && (node.IsOutput() || readsPorts(node) || isPlaceholder || call.Kind != xref.PerItem && call.Board != nil)
}

type declarationSearch struct {
	*xref.Workspace
	name  string
	seen  map[*sema.Node]bool
	found []xref.Place
	// sources are the nodes whose results may have the port.
	sources []scope
}

// finish searches the sources, and returns all that is found.
func (s *declarationSearch) finish() []xref.Place {
	for i := 0; i < len(s.sources); i++ {
		s.ofOutput(s.sources[i].graph, s.sources[i].node)
	}
	return s.found
}

func (s *declarationSearch) ofInput(g *sema.Graph, node *sema.Node) {
	ports, call, reads := node.Intended(), s.Call(g, node), readsOf(g, node, s.name)
	switch port := ports.Input(s.name); {
	case call.Board != nil && call.Kind != xref.PerItem && !isOwnInput(call, s.name):
		callee := s.Graph(call.Board)
		for input := range callee.AllNodes {
			if input.IsInput() {
				s.inSchema(callee, input)
			}
		}
	case len(reads) > 0:
		s.found = append(s.found, reads[0])
	case port == nil:
	case port.Schema != nil:
		s.addDeclared(g, port)
	case len(port.Mentions) > 0:
		s.found = append(s.found, xref.Part(g.Doc, port.Mentions[0].Text, port.Mentions[0].Span))
	}
}

func (s *declarationSearch) ofOutput(g *sema.Graph, node *sema.Node) {
	if s.seen[node] {
		return
	}
	s.seen[node] = true
	ports, call := node.Intended(), s.Call(g, node)
	switch port := ports.Output(s.name); {
	case node.IsInput():
		s.inSchema(g, node)
	case call.Board != nil && call.Kind == xref.Direct:
		callee := s.Graph(call.Board)
		for output := range callee.AllNodes {
			if output.EndsCall() && !s.inSchema(callee, output) {
				s.addSuppliers(callee, output)
			}
		}
	case port != nil && len(port.Mentions) > 0:
		for _, mention := range port.Mentions {
			s.found = append(s.found, xref.Part(g.Doc, mention.Text, mention.Span))
		}
	case port != nil && port.Schema != nil:
		s.addDeclared(g, port)
	case node.Forwards(s.name):
		s.addSuppliers(g, node)
	}
}

func (s *declarationSearch) inSchema(g *sema.Graph, node *sema.Node) bool {
	property := node.Configured("schema").Get("properties").Get(s.name)
	if property != nil {
		s.found = append(s.found, xref.Key(g.Doc, property))
	}
	return property != nil
}

func (s *declarationSearch) addDeclared(g *sema.Graph, port *component.Port) {
	s.found = append(s.found, xref.Key(cmp.Or(port.SchemaIn, g.Doc), port.Schema))
}

// addSuppliers adds the places where a node's input gets its name.
func (s *declarationSearch) addSuppliers(g *sema.Graph, node *sema.Node) {
	if configured := node.Configured(s.name); configured != nil && g.Main == nil {
		s.found = append(s.found, xref.Key(g.Doc, configured))
	}
	for edge := range g.Wires(node.In) {
		if edge.CarriesOne() && edge.In == s.name {
			s.found = append(s.found, xref.Value(g.Doc, edge.Source.Get("in")))
		} else if edge.CarriesAll() && edge.FromNode >= 0 {
			s.sources = append(s.sources, scope{g, g.Node(edge.FromNode), Outputs})
		}
	}
}

// Wires returns where a port of a node is wired: the wires that take an output, or the wires, keys and schemas that supply an input.
func Wires(w *xref.Workspace, port Port) []xref.Place {
	s := declarationSearch{Workspace: w, name: port.Name, seen: map[*sema.Node]bool{}}
	if port.Side == Inputs {
		s.addSuppliers(port.Graph, port.Node)
		return s.finish()
	}
	for edge := range port.Graph.Wires(port.Node.Out) {
		if (edge.Out == port.Name || edge.Out == schema.AllPorts) && port.Graph.Main == nil {
			s.found = append(s.found, xref.Value(port.Graph.Doc, edge.Source.Get("out")))
		}
	}
	return s.found
}
