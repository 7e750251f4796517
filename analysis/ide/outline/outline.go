// Package outline lists what is in a file: its symbols, and its entry points.
package outline

import (
	"cmp"
	"slices"
	"strings"

	"bgltools/analysis/ide/markup"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

// Kind is what a symbol names.
type Kind uint8

// The kinds of symbol.
const (
	Board Kind = iota
	Subgraph
	Component
	Module
	Node
	Port
	// Wires is a graph's list of wires.
	Wires
	Wire
)

// Symbol is one named part of a file. Its texts are short, single lines, and its Name is never blank.
type Symbol struct {
	Name, Detail string
	Kind         Kind
	// id and title are the parts of a Name that has both. A search for either finds it as well as by a whole name.
	id, title string
	// Span is the whole of it, and Selection its name.
	Span, Selection jsontree.Span
	Children        []Symbol
}

// Of returns the symbols of a file, in the order in which they are written.
func Of(components *component.Registry, doc *schema.Document) []Symbol {
	if doc.Board != nil {
		return contents(components, doc.Board)
	}
	return lists.Map(doc.Components, func(g *schema.Graph) Symbol { return graph(components, g, Component) })
}

func contents(components *component.Registry, g *schema.Graph) []Symbol {
	var symbols []Symbol
	if g.Main == nil {
		for i := range g.Nodes {
			symbols = append(symbols, node(components, &g.Nodes[i]))
		}
		if len(g.Edges) > 0 {
			symbols = append(symbols, wires(g))
		}
	}
	for _, sub := range g.Subgraphs {
		symbols = append(symbols, graph(components, sub, Subgraph))
	}
	for _, module := range g.Source.Get("modules").Members() {
		symbols = append(symbols, member(&module, Module, "").titled(module.Get("metadata").Get("title").Str()))
	}
	return inOrder(symbols)
}

func graph(components *component.Registry, g *schema.Graph, kind Kind) Symbol {
	symbol, title := member(g.Source, kind, ""), g.Source.Get("title").Str()
	if g.Source.IsMember() {
		symbol = symbol.titled(title)
	} else {
		symbol.Name = nameOr(title, "(board)")
	}
	symbol.Children = contents(components, g)
	return symbol
}

func node(components *component.Registry, n *schema.Node) Symbol {
	symbol := Symbol{Name: nameOr(n.ID, "(no id)"), Detail: markup.Label(n.Type), Kind: Node, Span: n.Source.Span(), Selection: idSpan(n)}.titled(n.Title())
	if definition := components.Lookup(n.Type); definition != nil {
		for _, input := range definition.Ports.Inputs {
			if input.Holds != component.PortSchema {
				continue
			}
			for _, port := range component.Declared(n.Config.Get(input.Name)) {
				symbol.Children = append(symbol.Children, member(port.Schema, Port, port.Type.String()))
			}
		}
	}
	for _, inline := range n.Inline {
		symbol.Children = append(symbol.Children, graph(components, inline, Board))
	}
	symbol.Children = inOrder(symbol.Children)
	return symbol
}

// titled puts a title in the name, since that is all that an editor filters an outline by.
func (s Symbol) titled(title string) Symbol {
	if title = nameOr(title, ""); title != "" && !strings.EqualFold(title, s.Name) {
		s.id, s.title, s.Name = s.Name, title, s.Name+" ("+title+")"
	}
	return s
}

func wires(g *schema.Graph) Symbol {
	list := member(g.Source.Get("edges"), Wires, "")
	for i := range g.Edges {
		edge := &g.Edges[i]
		name := markup.Label(schema.EndName(cmp.Or(edge.From, "?"), edge.Out) + " → " + schema.EndName(cmp.Or(edge.To, "?"), edge.In))
		list.Children = append(list.Children, Symbol{Name: name, Detail: wireTitles(g, edge), Kind: Wire, Span: edge.Source.Span(), Selection: edge.Source.Span().Head()})
	}
	return list
}

// wireTitles gives a wire's ends by their titles, if either has one.
func wireTitles(g *schema.Graph, edge *schema.Edge) string {
	title := func(index int) string {
		if index < 0 {
			return ""
		}
		return g.Nodes[index].Title()
	}
	from, to := title(edge.FromNode), title(edge.ToNode)
	if from == "" && to == "" {
		return ""
	}
	return markup.Label(cmp.Or(from, edge.From) + " → " + cmp.Or(to, edge.To))
}

func member(source *jsontree.Node, kind Kind, detail string) Symbol {
	symbol := Symbol{Name: nameOr(source.Key, "(no name)"), Detail: markup.Label(detail), Kind: kind, Span: source.Extent(), Selection: source.Span().Head()}
	if source.IsMember() {
		symbol.Selection = source.KeySpan()
	}
	return symbol
}

// idSpan returns the place of a node's id, or of its start if it has none.
func idSpan(n *schema.Node) jsontree.Span {
	if n.Source.Is(jsontree.Object) && n.Source.Get("id") == nil {
		return n.Source.Span().Head()
	}
	return schema.NameSpan(n.Source)
}

func nameOr(name, standIn string) string {
	if name = markup.Label(name); strings.Trim(strings.TrimSpace(name), "\uFEFF") == "" {
		return standIn
	}
	return name
}

func inOrder(symbols []Symbol) []Symbol {
	slices.SortStableFunc(symbols, func(a, b Symbol) int { return a.Span.Start - b.Span.Start })
	return symbols
}
