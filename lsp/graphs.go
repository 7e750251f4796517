package lsp

import (
	"context"

	"bgltools/analysis"
	"bgltools/lsp/custom"
	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

func graphPreview() feature {
	return feature{routes: routes{custom.MethodGraphs: onWorkspace(describeGraphs)}}
}

// findingLists holds, for the source of each graph, node and wire, where its findings go.
type findingLists map[*jsontree.Node]*[]custom.Finding

func describeGraphs(ctx context.Context, v *view, params *custom.BoardParams) (*custom.Graphs, error) {
	path, described := v.Path(params.URI), &custom.Graphs{}
	if open := v.Document(path); open != nil {
		described.Version = open.Version
	}
	if v.doc = v.Board(path); v.doc == nil {
		return described, nil
	}
	result, err := v.check(ctx, path)
	if err != nil {
		return nil, err
	}
	lists := findingLists{}
	described.Graphs = make([]custom.Graph, len(v.doc.Graphs))
	for i, graph := range v.doc.Graphs {
		v.describeGraph(&described.Graphs[i], graph, lists)
	}
	for _, finding := range result.findings {
		if list := lists.innermost(v.doc, finding.Span); list != nil && finding.Severity >= analysis.Warning {
			*list = append(*list, custom.Finding{Rule: finding.Rule, Severity: finding.Severity.String(), Message: finding.Message, Range: v.Range(v.doc, finding.Span)})
		}
	}
	return described, nil
}

func (v *view) describeGraph(into *custom.Graph, graph *schema.Graph, lists findingLists) {
	root := v.doc.Root
	*into = custom.Graph{
		Pointer: graph.Pointer(), Title: graphTitle(graph), Range: v.Range(v.doc, graph.Source.Span()),
		Nodes: make([]custom.GraphNode, 0, len(graph.Nodes)), Wires: make([]custom.GraphWire, len(graph.Edges)),
	}
	lists[graph.Source] = &into.Findings
	for i, edge := range graph.Edges {
		into.Wires[i] = custom.GraphWire{
			From: edge.From, To: edge.To, Out: edge.Out, In: edge.In, Optional: edge.Optional, Constant: edge.Constant,
			Pointer: root.Pointer(edge.Source), Range: v.Range(v.doc, edge.Source.Span()),
		}
		lists[edge.Source] = &into.Wires[i].Findings
	}

	entries, entriesOf := runtime.EntryPoints(graph), map[int][]custom.EntryPoint{}
	for _, label := range entries.Labels {
		for order, index := range entries.For(label) {
			entriesOf[index] = append(entriesOf[index], custom.EntryPoint{Label: label, Order: order + 1})
		}
	}
	for i, node := range graph.Nodes {
		if !node.Shadowed {
			into.Nodes = append(into.Nodes, custom.GraphNode{
				ID: node.ID, Type: node.Type, Title: node.Source.Get("metadata").Get("title").Str(), Pointer: root.Pointer(node.Source),
				Range: v.Range(v.doc, node.Source.Span()), Selection: v.Range(v.doc, schema.NameSpan(node.Source)), Entries: entriesOf[i],
			})
			lists[node.Source] = &into.Nodes[len(into.Nodes)-1].Findings
		}
	}
}

func (l findingLists) innermost(doc *schema.Document, span jsontree.Span) (list *[]custom.Finding) {
	for _, around := range doc.Root.PathAt(span.Start) {
		if l[around] != nil {
			list = l[around]
		}
	}
	return list
}
