package runtime

import (
	"slices"

	"bgltools/schema"
)

// Stall is a node that waits.
type Stall struct {
	Place
	WaitingFor []string
}

// stalled lists the nodes that were woken, never visited, and still lack a required port.
func (f *frame) stalled() []Stall {
	var stalls []Stall
	graph := f.program.graph
	handlers := map[int]bool{}
	for i := range f.inboxes {
		if box := &f.inboxes[i]; box.woken && !box.visited && !box.satisfies(f.step(i)) && !f.awaitsFailure(i, handlers) {
			node := &graph.Nodes[i]
			stalls = append(stalls, Stall{Place{Path: []string{node.ID}, Graph: graph, Node: node}, box.lacking(f.step(i))})
		}
	}
	return stalls
}

// awaitsFailure reports whether a node did not run just because no failure happened: it
// lacks a port that only "$error" wires, or other such nodes, could have filled.
func (f *frame) awaitsFailure(index int, known map[int]bool) bool {
	if awaits, seen := known[index]; seen || f.inboxes[index].visited {
		return awaits
	}
	known[index] = false // A loop proves nothing.
	graph, box := f.program.graph, &f.inboxes[index]
	ordinary, onFailure := map[string]bool{}, map[string]bool{}
	for _, wire := range graph.Nodes[index].In {
		if edge := &graph.Edges[wire]; edge.Out == schema.ErrorPort || edge.FromNode >= 0 && f.awaitsFailure(edge.FromNode, known) {
			onFailure[edge.In] = true
		} else {
			ordinary[edge.In] = true
		}
	}
	known[index] = len(onFailure) > 0 && len(ordinary) == 0 ||
		slices.ContainsFunc(box.lacking(f.step(index)), func(port string) bool { return onFailure[port] && !ordinary[port] })
	return known[index]
}
