package flow

import (
	"slices"

	"bgltools/analysis/internal/digraph"
)

// IsDead reports whether a node runs under no label. One that another node replaces by its id does not count.
func (f *Flow) IsDead(node int) bool { return !f.fates[node].Runs && !f.Nodes[node].Shadowed }

// HasDeadNode reports whether any node is dead.
func (f *Flow) HasDeadNode() bool {
	for i := range f.Nodes {
		if f.IsDead(i) {
			return true
		}
	}
	return false
}

// Dependence returns the graph of the wires that Matter. An arc's ID is the index of its wire.
func (f *Flow) Dependence() *digraph.Graph {
	if f.dependence == nil {
		var arcs []digraph.Arc
		for i := range f.Edges {
			if edge := &f.Edges[i]; edge.FromNode >= 0 && f.Matters(int32(i)) {
				arcs = append(arcs, digraph.Arc{From: int32(edge.FromNode), To: int32(edge.ToNode), ID: int32(i)})
			}
		}
		f.dependence = digraph.New(len(f.Nodes), arcs)
	}
	return f.dependence
}

// FirstDeadNodes lists the dead nodes that depend on no other dead node. Of those that wait for each other, it lists the first that is woken.
func (f *Flow) FirstDeadNodes() []int32 {
	if !f.HasDeadNode() {
		return nil
	}
	var first []int32
	afterDead := make([]bool, len(f.Nodes))
	for group := range f.Dependence().Groups() {
		dead := slices.DeleteFunc(slices.Clone(group), func(index int32) bool { return !f.IsDead(int(index)) })
		follows := slices.ContainsFunc(group, func(index int32) bool { return afterDead[index] })
		if !follows && len(dead) > 0 {
			first = append(first, f.firstWoken(dead))
		}
		for _, index := range group {
			for _, arc := range f.Dependence().From(index) {
				afterDead[arc.To] = afterDead[arc.To] || follows || len(dead) > 0
			}
		}
	}
	return first
}
