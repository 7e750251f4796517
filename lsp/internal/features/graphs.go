package features

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"bgltools/analysis"
	"bgltools/analysis/ide/draw"
	"bgltools/analysis/ide/outline"
	"bgltools/analysis/sema"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/server"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

// Past these, a drawing is slow to lay out and to drag in.
const mostDrawnNodes, mostDrawnWires = 300, 600

func graphPreview() server.Feature {
	return server.Feature{Routes: server.Routes{custom.MethodGraphs: server.OnWorkspace(describeGraphs)}}
}

// findingLists holds, for the source of each graph, node and wire, where its findings go.
type findingLists map[*jsontree.Node]*[]custom.Finding

func describeGraphs(ctx context.Context, v *server.View, params *custom.BoardParams) (*custom.Graphs, error) {
	path := v.Path(params.URI)
	described := &custom.Graphs{Version: versionOf(v, path)}
	if v.Doc = v.Board(path); v.Doc == nil {
		return described, nil
	}
	result, err := v.Check(ctx, path)
	if err != nil {
		return nil, err
	}
	found, resolver := findingLists{}, v.Resolver()
	described.Graphs = make([]custom.Graph, len(v.Doc.Graphs))
	for i, graph := range v.Doc.Graphs {
		describeGraph(v, &described.Graphs[i], resolver.Graph(graph), found)
	}
	for _, finding := range result.Findings {
		if list := found.innermost(v.Doc, finding.Span); list != nil && finding.Severity >= analysis.Warning {
			*list = append(*list, describeFinding(v, &finding))
		}
	}
	return described, nil
}

func describeFinding(v *server.View, finding *analysis.Finding) custom.Finding {
	described := custom.Finding{Rule: finding.Rule, Severity: finding.Severity.String(), Message: finding.Message, Range: v.Range(v.Doc, finding.Span)}
	described.Fixes = lists.Map(finding.Fixes, func(fix analysis.Fix) string { return fix.Title })
	return described
}

func describeGraph(v *server.View, into *custom.Graph, graph *sema.Graph, found findingLists) {
	root := v.Doc.Root
	*into = custom.Graph{
		Pointer: graph.Pointer(), Title: outline.GraphTitle(graph.Graph), Range: v.Range(v.Doc, graph.Source.Span()),
		Nodes: make([]custom.GraphNode, 0, len(graph.Nodes)), Wires: make([]custom.GraphWire, len(graph.Edges)),
	}
	found[graph.Source] = &into.Findings
	if err := draw.ReadOnly(graph.Graph); err != nil {
		into.ReadOnly = err.Error()
	}
	if len(graph.Nodes) > mostDrawnNodes || len(graph.Edges) > mostDrawnWires {
		into.TooLarge = fmt.Sprintf("This graph has %d nodes and %d wires. Up to %d nodes and %d wires are drawn.", len(graph.Nodes), len(graph.Edges), mostDrawnNodes, mostDrawnWires)
	}
	for _, comment := range draw.Comments(graph.Graph) {
		into.Comments = append(into.Comments, custom.GraphComment{Text: comment.Get("text").Str(), Range: v.Range(v.Doc, comment.Span()), At: draw.PositionOf(&comment)})
	}
	for i, edge := range graph.Edges {
		into.Wires[i] = custom.GraphWire{Wire: draw.WireOf(&edge), Pointer: root.Pointer(edge.Source), Range: v.Range(v.Doc, edge.Source.Span())}
		found[edge.Source] = &into.Wires[i].Findings
	}

	entries, entriesOf := graph.Entries, map[int][]custom.EntryPoint{}
	for _, label := range entries.Labels {
		for order, index := range entries.For(label) {
			entriesOf[index] = append(entriesOf[index], custom.EntryPoint{Label: label, Order: order + 1})
		}
	}
	for i, node := range graph.Nodes {
		if node.Shadowed {
			continue
		}
		described := custom.GraphNode{
			ID: node.ID, Type: node.Type, Title: node.Source.Get("metadata").Get("title").Str(), Pointer: root.Pointer(node.Source),
			Range: v.Range(v.Doc, node.Source.Span()), Selection: v.Range(v.Doc, schema.NameSpan(node.Source)), Entries: entriesOf[i],
			Calls: callees(v, graph, i), At: draw.PositionOf(node.Source),
		}
		described.Tags = lists.Map(node.Starts, func(tag schema.StartTag) string { return tag.Label })
		if into.TooLarge == "" {
			described.Ports = draw.PortsOf(graph, i)
		}
		into.Nodes = append(into.Nodes, described)
		found[node.Source] = &into.Nodes[len(into.Nodes)-1].Findings
	}
}

// callees lists the boards that a node runs or is given: a kit's component, those that it refers to, and those written inside it.
func callees(v *server.View, graph *sema.Graph, index int) (callees []custom.Callee) {
	var boards []*schema.Graph
	add := func(name string, board *schema.Graph) {
		if board == nil {
			callees = append(callees, custom.Callee{Name: name})
		} else if !slices.Contains(boards, board) {
			callee := custom.Callee{Name: name, Location: new(v.Location(board.Doc, board.Source.Span()))}
			if !board.IsModule() {
				callee.Graph = new(board.Pointer())
			}
			boards, callees = append(boards, board), append(callees, callee)
		}
	}
	node := graph.Node(index)
	if node.Provider == sema.Kit && node.Callee != nil {
		add(node.Type+" in "+filepath.Base(node.Callee.Doc.Location), node.Callee)
	}
	for _, reference := range graph.NodeReferences(index) {
		add(reference.Target, reference.Board)
	}
	for _, board := range node.Inline {
		add("an inline board", board)
	}
	return callees
}

func (l findingLists) innermost(doc *schema.Document, span jsontree.Span) (list *[]custom.Finding) {
	for _, around := range doc.Root.PathAt(span.Start) {
		if l[around] != nil {
			list = l[around]
		}
	}
	return list
}
