// Package cursor says what a place in a board's text is: in which graph, node
// or wire it stands, and in which role. Every editor feature starts from it.
package cursor

import (
	"slices"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Role is what a key or a value means to its board.
type Role uint8

const (
	// Other means no more than its JSON.
	Other Role = iota
	// NodeID is the value of a node's "id".
	NodeID
	// Type is the value of a node's "type". One that names a board also has a Reference.
	Type
	// WireEnd is the value of "from" or "to".
	WireEnd
	// WirePort is the value of "out" or "in".
	WirePort
	// ConfigKey is a key of a node's "configuration".
	ConfigKey
	// DeclaredPort is a key of "properties", or an item of "required", in a schema that declares a node's ports.
	DeclaredPort
	// Reference is a string that names a board or a module.
	Reference
	// StartLabel is the label of a start tag, or the "start" of a tag that leaves its label out.
	StartLabel
	// SubgraphKey is a key of a board's "graphs".
	SubgraphKey
	// ComponentKey is a key of a kit manifest's "nodes".
	ComponentKey
	// ModuleKey is a key of a board's "modules".
	ModuleKey
	// Code is a script, an expression or a template, as Holds tells.
	Code
)

// Place is what a cursor is on. Fields that do not apply are zero.
type Place struct {
	Doc *schema.Document
	// Path leads from the root to Value, the narrowest node whose key or value the cursor touches.
	Path  []*jsontree.Node
	Value *jsontree.Node
	OnKey bool

	Role Role
	// Name is the key or the scalar under the cursor, decoded. For a StartLabel it is the label.
	Name string

	// Graph is the innermost graph around the cursor. The key of a graph is outside it.
	Graph *sema.Graph
	// Edge is the wire around the cursor.
	Edge *schema.Edge
	// Node is the node around the cursor or, for a WireEnd or WirePort, the one at that end if it exists.
	Node *sema.Node
	// NodeIndex is Node's index in Graph, and -1 without one.
	NodeIndex int
	// Configured leads from the member of the node's "configuration" that holds the cursor to Value.
	Configured []*jsontree.Node
	// Holds is the kind of content of that member, or of a module's code.
	Holds component.Content

	Reference *sema.Reference
	// Named is the graph that a SubgraphKey, ComponentKey or ModuleKey names, if its value is one.
	Named *schema.Graph
}

// At returns what is at a byte offset of doc.
func At(resolver *sema.Resolver, doc *schema.Document, offset int) Place {
	p := Place{Doc: doc, Path: doc.Root.PathAt(offset), NodeIndex: -1}
	p.Value = p.Path[len(p.Path)-1]
	if p.OnKey = p.Value.IsMember() && p.Value.KeySpan().Touches(offset); p.OnKey {
		p.Name = p.Value.Key
	} else {
		p.Name = p.Value.Text()
	}

	around := p.Path
	if p.OnKey {
		around = around[:len(around)-1]
	}
	g := doc.GraphAt(around[len(around)-1].Span().Start)
	for g != nil && !slices.Contains(around, g.Source) {
		g = g.Outer
	}
	if g != nil {
		p.Graph = resolver.Graph(g)
		p.inGraph(p.Path[slices.Index(p.Path, g.Source)+1:])
	} else if doc.IsKit && p.OnKey && Leads(p.Path[1:], "nodes", AnyKey) {
		p.Role, p.Named = ComponentKey, p.graphAmong(doc.Components)
	}
	return p
}

// Span returns where the key or the value under the cursor stands, with any quotes.
func (p *Place) Span() jsontree.Span {
	if p.OnKey {
		return p.Value.KeySpan()
	}
	return p.Value.Span()
}

// Parent returns the object or array that holds Value, or nil for the root.
func (p *Place) Parent() *jsontree.Node {
	if len(p.Path) < 2 {
		return nil
	}
	return p.Path[len(p.Path)-2]
}

// AtSource reports whether a WireEnd or WirePort is at the end that the wire comes from.
func (p *Place) AtSource() bool { return p.Value.Key == "from" || p.Value.Key == "out" }

// Steps of a path that are no particular key.
const (
	AnyKey  = "{}"
	AnyItem = "[]"
)

// Leads reports whether path takes exactly these steps.
func Leads(path []*jsontree.Node, steps ...string) bool {
	return slices.EqualFunc(path, steps, func(node *jsontree.Node, step string) bool {
		if !node.IsMember() {
			return step == AnyItem
		}
		return step == AnyKey || step != AnyItem && step == node.Key
	})
}
