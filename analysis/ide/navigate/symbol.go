// Package navigate finds what a name in a board stands for, where that is declared, and where else it is used.
package navigate

import (
	"cmp"
	"slices"
	"strings"

	"bgltools/analysis/ide/internal/code"
	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/ide/internal/portflow"
	"bgltools/analysis/project/xref"
	"bgltools/schema"
)

// Kind is what a symbol is.
type Kind uint8

const (
	// None is for a cursor that is on no name.
	None Kind = iota
	// Node is a node's id.
	Node
	// Label is the label of a graph's start tags.
	Label
	// Board is a file's board, a subgraph, a module or a kit's component.
	Board
	// Port is a port of a node.
	Port
	// StrayPort is a port at a wire's end that names no node.
	StrayPort
	// Variable is one that a script or an expression declares.
	Variable
)

// Symbol is something with a name.
type Symbol struct {
	Kind Kind
	Name string
	// At is the name under the cursor.
	At xref.Place
	// Graph holds a Node or a Label, and is a Board itself.
	Graph *schema.Graph
	Port  portflow.Port

	// written holds, for a port that is named in code, that port on each node that runs the code.
	written []portflow.Port
	// uses are the places of a Variable, after that of its declaration.
	uses []xref.Place
}

// At returns the symbol at a byte offset of doc.
func At(w *xref.Workspace, doc *schema.Document, offset int) Symbol {
	p := cursor.At(w.Resolver(doc), doc, offset)
	s := Symbol{Name: p.Name, At: xref.Value(doc, p.Value)}
	if p.OnKey {
		s.At = xref.Key(doc, p.Value)
	}
	if p.InTestFile() {
		return inTests(w, &p, s, offset)
	}
	switch p.Role {
	case cursor.NodeID, cursor.WireEnd:
		s.Kind, s.Graph = Node, p.Graph.Graph
	case cursor.StartLabel:
		s.Kind, s.Graph = Label, p.Graph.Graph
	case cursor.SubgraphKey, cursor.ComponentKey, cursor.ModuleKey:
		if s.Graph = p.Named; s.Graph != nil {
			s.Kind = Board
		}
	case cursor.WirePort, cursor.ConfigKey, cursor.DeclaredPort:
		if p.Node == nil {
			s.Kind = StrayPort
		} else if p.Name != "" && p.Name != schema.AllPorts {
			s.Kind, s.Port = Port, portflow.Port{Graph: p.Graph, Node: p.Node, Side: sideOf(&p), Name: p.Name}
		}
	default:
		if reference, found := referenceAt(w, &p, offset); found {
			return reference
		}
		if text := code.At(&p, offset); text != nil {
			if name, found := inCode(doc, text, offset); found {
				return name
			}
		}
	}
	return s
}

func sideOf(p *cursor.Place) portflow.Side {
	isOutput := p.Role == cursor.WirePort && p.AtSource()
	if p.Role == cursor.DeclaredPort {
		ports := p.Node.Intended()
		input := ports.Input(p.Name)
		isOutput = !p.Node.IsOutput() && (input == nil || input.Schema != p.Configured[0].Get("properties").Get(p.Name)) || p.Node.IsInput()
	}
	if isOutput {
		return portflow.Outputs
	}
	return portflow.Inputs
}

func referenceAt(w *xref.Workspace, p *cursor.Place, offset int) (Symbol, bool) {
	if p.Graph == nil || p.OnKey {
		return Symbol{}, false
	}
	for _, r := range w.References(p.Graph.Graph) {
		if r.Board == nil || offset < r.Span.Start-1 || offset > r.Span.End+1 {
			continue
		}
		s := Symbol{Kind: Board, Name: r.Board.Name, At: r.Place, Graph: r.Board}
		if !r.ByName {
			_, s.At = r.AtHash()
		}
		if r.Board.IsModule() {
			s.Name = r.Board.Source.Key
			if strings.HasPrefix(p.Doc.Text[s.At.Span.Start:s.At.Span.End], r.Board.Name) {
				s.At.Span.Start += len(schema.ModulePrefix)
			}
		}
		return s, true
	}
	return Symbol{}, false
}

// Declarations returns where the symbol is declared. Those of a label are its tags.
func (s Symbol) Declarations(w *xref.Workspace) []xref.Place {
	var found []xref.Place
	switch s.Kind {
	case Node:
		for i := range s.Graph.Nodes {
			if node := &s.Graph.Nodes[i]; node.ID == s.Name && node.Source.Get("id") != nil {
				found = append(found, xref.NodeID(s.Graph.Doc, node))
			}
		}
	case Label:
		for i := range s.Graph.Nodes {
			for _, tag := range s.Graph.Nodes[i].Starts {
				if tag.Label == s.Name && !tag.Malformed {
					found = append(found, xref.Value(s.Graph.Doc, cmp.Or(tag.Source.Get("label"), tag.Source.Get("type"), tag.Source)))
				}
			}
		}
	case Board:
		found = append(found, xref.Declaration(s.Graph))
	case Port:
		found = portflow.Declarations(w, s.Port)
	case Variable:
		found = append(found, s.uses[0])
	}
	return sorted(found)
}

// Occurrences returns the symbol's declarations and uses, by file and position.
func (s Symbol) Occurrences(w *xref.Workspace) []xref.Place {
	found := s.Declarations(w)
	switch s.Kind {
	case Node:
		for i := range s.Graph.Edges {
			for _, key := range [...]string{"from", "to"} {
				if end := s.Graph.Edges[i].Source.Get(key); end != nil && s.Name != "" && end.Text() == s.Name {
					found = append(found, xref.Value(s.Graph.Doc, end))
				}
			}
		}
	case Board:
		for _, r := range w.ReferencesTo(s.Graph) {
			found = append(found, r.Place)
		}
	case Port:
		found = append(found, portflow.Places(w, s.Port)...)
	case Variable:
		found = append(found, s.uses...)
	}
	return sorted(found)
}

// IsLocal reports whether the symbol is only ever used in its own file.
func (s Symbol) IsLocal() bool { return s.Kind != Board && s.Kind != Port }

func sorted(places []xref.Place) []xref.Place {
	slices.SortFunc(places, func(a, b xref.Place) int {
		return cmp.Or(strings.Compare(a.Doc.Location, b.Doc.Location), a.Span.Start-b.Span.Start)
	})
	return slices.Compact(places)
}
