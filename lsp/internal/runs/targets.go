package runs

import (
	"cmp"
	"context"
	"slices"

	"bgltools/analysis/ide/outline"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/server"
	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// target is a graph and a label that can be run.
type target struct {
	graph *schema.Graph
	label string
	// entry is the first node of such a run.
	entry *schema.Node
}

// targetsOf lists a graph's targets, the default label first.
func targetsOf(graph *schema.Graph) []target {
	if graph.Kind == schema.Subgraph && graph.Outer.OwnSubgraph(graph.Name) != graph {
		return nil // A later subgraph has taken its key, and with that its pointer.
	}
	entries := runtime.EntryPoints(graph)
	var targets []target
	for _, label := range entries.Labels {
		next := target{graph, label, &graph.Nodes[entries.For(label)[0]]}
		if label == schema.DefaultLabel {
			targets = slices.Insert(targets, 0, next)
		} else {
			targets = append(targets, next)
		}
	}
	return targets
}

// anchor is where a target's lenses stand: at the start of its entry node.
func (t target) anchor() jsontree.Span { return t.entry.Source.Span().Head() }

func listTargets(_ context.Context, v *server.View, params *custom.BoardParams) ([]custom.Target, error) {
	doc := v.Board(v.Path(params.URI))
	if doc == nil || len(doc.Graphs) == 0 {
		return nil, nil
	}
	current := doc.Graphs[0]
	if params.Position != nil {
		current = cmp.Or(doc.GraphAt(v.Offset(doc, *params.Position)), current)
	}
	var listed []custom.Target
	for _, graph := range doc.Graphs {
		pointer, title := graph.Pointer(), outline.GraphTitle(graph)
		for _, t := range targetsOf(graph) {
			listed = append(listed, custom.Target{Graph: pointer, Title: title, Start: t.label, Range: v.Range(doc, t.anchor()), Current: graph == current})
		}
	}
	return listed, nil
}
