package debugger

import (
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// NodeOn returns the node that a line, counted from 0, stands for: the one that is written there, or a wire's
// target. Where the line holds several, offset picks one, unless it is -1. The node is nil if there is none.
func NodeOn(doc *schema.Document, line, offset int) (*schema.Graph, *schema.Node) {
	if line < 0 || line >= doc.Lines().Count() {
		return nil, nil
	}
	if offset >= 0 {
		if graph, node := nodeIn(doc, jsontree.Span{Start: offset, End: offset}); node != nil {
			return graph, node
		}
	}
	return nodeIn(doc, doc.Lines().Span(line))
}

// nodeIn takes the first node whose id begins in a span, or else the last and innermost node or wire that reaches into it.
func nodeIn(doc *schema.Document, wanted jsontree.Span) (graph *schema.Graph, node *schema.Node) {
	for _, g := range doc.Graphs {
		for _, stand := range standIns(g) {
			if span := stand.source.Span(); span.End <= wanted.Start || wanted.End < span.Start {
				continue
			}
			graph, node = g, &g.Nodes[stand.node]
			if wanted.Touches(schema.NameSpan(node.Source).Start) {
				return graph, node
			}
		}
	}
	return graph, node
}

// standIn is a piece of text that stands for the node with that index.
type standIn struct {
	source *jsontree.Node
	node   int
}

func standIns(g *schema.Graph) (all []standIn) {
	if g.Main != nil {
		running := g.Edges[0].ToNode // The node between the module's input and its output.
		if module, _ := g.FindModule(g.Main.Str()); module != nil {
			all = append(all, standIn{module, running})
		}
		return append(all, standIn{g.Main, running})
	}
	for i := range g.Nodes {
		if running := g.NodeIndex(g.Nodes[i].ID); running >= 0 {
			all = append(all, standIn{g.Nodes[i].Source, running})
		}
	}
	for i := range g.Edges {
		if edge := &g.Edges[i]; edge.ToNode >= 0 {
			all = append(all, standIn{edge.Source, edge.ToNode})
		}
	}
	return all
}
