package testrun

import (
	"slices"

	"bgltools/runtime"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/value"
)

// Counts tell how often each node of one graph was visited, and each of its wires carried a value.
type Counts struct {
	File string
	// Graph indexes the file's Graphs.
	Graph        int
	Nodes, Wires []int
}

type counters map[*schema.Graph]*Counts

// of returns nil for a node that is written in no local file.
func (c counters) of(visit *runtime.Visit) *Counts {
	graph := visit.Graph
	// In a board that the run made from a value, Node is the caller.
	if !visit.IsWritten() {
		return nil
	}
	counts, known := c[graph]
	if !known {
		if index := slices.Index(graph.Doc.Graphs, graph); index >= 0 && !loader.IsRemote(graph.Doc.Location) {
			counts = &Counts{graph.Doc.Location, index, make([]int, len(graph.Nodes)), make([]int, len(graph.Edges))}
		}
		c[graph] = counts
	}
	return counts
}

func (c counters) countNode(visit *runtime.Visit) {
	if counts := c.of(visit); counts != nil {
		counts.Nodes[visit.Graph.NodeIndex(visit.Node.ID)]++
	}
}

func (c counters) countWires(visit *runtime.Visit, results *value.Object) {
	counts := c.of(visit)
	if counts == nil || results == nil {
		return
	}
	for _, index := range visit.Node.Out {
		if runtime.WireIsUsed(&visit.Graph.Edges[index], results) {
			counts.Wires[index]++
		}
	}
}

func (c counters) list() (all []Counts) {
	for _, counts := range c {
		if counts != nil {
			all = append(all, Counts{counts.File, counts.Graph, slices.Clone(counts.Nodes), slices.Clone(counts.Wires)})
		}
	}
	return all
}
