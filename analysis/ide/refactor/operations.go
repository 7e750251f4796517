package refactor

import (
	"fmt"

	"bgltools/analysis/ide/draw"
	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// mostWires is how many connections or insertions are offered at once.
const mostWires = 5

// Offer is an operation on a graph. Its edits are worked out only if the user chooses it.
type Offer struct {
	Title string
	// Graph is a JSON pointer.
	Graph string
	draw.Operation
}

// Operations returns what is on offer for a selection: to connect the node at its start, to lead the wire there through a node, or to extract its nodes.
func Operations(resolver *sema.Resolver, doc *schema.Document, selection jsontree.Span) (offers []Offer) {
	p := cursor.At(resolver, doc, selection.Start)
	if p.Graph == nil || draw.ReadOnly(p.Graph.Graph) != nil {
		return nil
	}
	offer := func(op draw.Operation, format string, args ...any) {
		offers = append(offers, Offer{fmt.Sprintf(format, args...), p.Graph.Pointer(), op})
	}
	for i := range p.Graph.Edges {
		if edge := &p.Graph.Edges[i]; edge == p.Edge && edge.FromNode >= 0 && edge.ToNode >= 0 {
			for _, id := range draw.Insertable(p.Graph, edge, mostWires) {
				offer(draw.Operation{Kind: draw.Insert, Wires: []int{i}, Nodes: []string{id}}, "Insert %s into this wire", quoted(id))
			}
			offer(draw.Operation{Kind: draw.Insert, Wires: []int{i}, Type: draw.PlainType}, "Insert a new node into this wire")
			return offers
		}
	}
	selected := selectedNodes(p.Graph, selection)
	if len(selected) <= 1 && p.Node != nil && p.Edge == nil && !p.Node.Shadowed {
		for _, wire := range draw.Connections(p.Graph, p.NodeIndex, mostWires) {
			offer(draw.Operation{Kind: draw.Connect, Wire: &wire}, "Connect %s to %s", wireEnd(wire.From, wire.Out), wireEnd(wire.To, wire.In))
		}
	}
	if len(selected) == 1 {
		offer(draw.Operation{Kind: draw.Extract, Nodes: selected}, "Extract %s into a subgraph", quoted(selected[0]))
	} else if len(selected) > 1 {
		offer(draw.Operation{Kind: draw.Extract, Nodes: selected}, "Extract %d nodes into a subgraph", len(selected))
	}
	return offers
}

// selectedNodes returns the ids of the nodes that a selection reaches into. One that lies within a single node selects none.
func selectedNodes(g *sema.Graph, selection jsontree.Span) (ids []string) {
	for i := range g.Nodes {
		span := g.Nodes[i].Source.Span()
		isWithin := span.Start < selection.Start && selection.End < span.End
		if !isWithin && span.Start < selection.End && selection.Start < span.End {
			ids = append(ids, g.Nodes[i].ID)
		}
	}
	return ids
}

func wireEnd(id, port string) string { return markup.Label(schema.EndName(id, port)) }
