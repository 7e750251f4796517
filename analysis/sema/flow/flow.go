// Package flow works out how a graph may run, one label at a time, by growing
// from the label's entries the nodes that may run and the ports that may reach
// them. It errs towards "may": what it calls impossible happens on no run.
package flow

import (
	"cmp"
	"math"
	"slices"

	"bgltools/analysis/internal/digraph"
	"bgltools/analysis/sema"
	"bgltools/schema"
)

// Labels are followed one at a time until the work exceeds this multiple of the graph's size, plus a fixed
// allowance. The remaining labels are then followed all at once, which proves less.
const (
	workPerItem = 16
	freeWork    = 1 << 18
)

// Flow is what holds for a graph under all of its labels. Nodes and wires are indexes of its Nodes and Edges.
type Flow struct {
	// Starved lists the wires whose one value leaves a node on a loop without its port in the second round.
	Starved []int32
	// Endless lists the cycles that cannot stop by themselves once they have gone round, under any label that reaches them.
	// Each is a list of wires.
	Endless [][]int32

	*network
	fates []Fate
	// lacked marks the slots that their node was without, under the first label that woke it.
	lacked []bool
	woken  int32

	// These are worked out when first needed.
	dependence *digraph.Graph
	counted    *census
	rounds     *Rounds
}

// Fate is what becomes of one node.
type Fate struct {
	// Runs is set if the node may run under some label.
	Runs bool
	// Invoked is set if it may also run in invoke mode, which ends at an output.
	Invoked bool
	// Rank counts from 1 in the order in which nodes are first woken. It is 0 for one that never is.
	Rank int32
	// label indexes the first label under which the node runs or, if it never does, is woken.
	label int32
}

// Of returns the flow of a graph. It is incomplete if the graph's resolver is cancelled.
func Of(g *sema.Graph) *Flow { return sema.Memo(g, analyze) }

func analyze(g *sema.Graph) *Flow {
	n := compile(g)
	f := &Flow{network: n, fates: make([]Fate, len(n.nodes)), lacked: make([]bool, len(n.slots))}
	growth := newGrowth(n)
	var loops *loopFinder
	if g.Cyclic {
		loops = newLoopFinder(f, growth)
	}
	outputsFire := f.outputsHaveWires()
	budget := freeWork + workPerItem*(len(g.Nodes)+len(g.Edges))
	for label, merged := 0, false; label < len(g.Entries.Labels) && !merged && !g.Resolver().Cancelled(); label++ {
		entries := g.Entries.For(g.Entries.Labels[label])
		if merged = growth.work > budget; merged {
			entries = f.entriesFrom(label)
		}
		growth.stopAtOutputs = false
		growth.grow(entries)
		f.record(growth, int32(label))
		if loops != nil {
			loops.search(merged)
		}
		if growth.stopAtOutputs = outputsFire; outputsFire {
			growth.grow(entries)
		}
		for _, index := range growth.ran {
			f.fates[index].Invoked = true
		}
	}
	if loops != nil {
		f.Endless = loops.endless()
	}
	return f
}

func (f *Flow) entriesFrom(label int) []int {
	var entries []int
	for _, name := range f.Entries.Labels[label:] {
		entries = append(entries, f.Entries.For(name)...)
	}
	return entries
}

func (f *Flow) outputsHaveWires() bool {
	for i := range f.Nodes {
		if len(f.Nodes[i].Out) > 0 && f.Node(i).EndsCall() {
			return true
		}
	}
	return false
}

func (f *Flow) record(g *growth, label int32) {
	for _, index := range g.woken {
		fate, runs := &f.fates[index], g.hasRun(int(index))
		if runs && !fate.Runs {
			fate.Runs, fate.label = true, label
		}
		if fate.Rank > 0 {
			continue
		}
		f.woken++
		fate.Rank, fate.label = f.woken, label
		for s, end := f.slotsOf(index); s < end && !runs; s++ {
			f.lacked[s] = f.slots[s].required && !g.has(s)
		}
	}
}

// Fate returns what becomes of a node.
func (f *Flow) Fate(node int) Fate { return f.fates[node] }

// firstWoken returns the first of some nodes to be woken or, if none ever is, the first in the file.
func (f *Flow) firstWoken(nodes []int32) int32 {
	return slices.MinFunc(nodes, func(a, b int32) int {
		return cmp.Or(cmp.Compare(cmp.Or(f.fates[a].Rank, math.MaxInt32), cmp.Or(f.fates[b].Rank, math.MaxInt32)), cmp.Compare(a, b))
	})
}

// FirstLabel returns the first label under which a node runs or, if it never does, is woken.
func (f *Flow) FirstLabel(node int) string { return f.Entries.Labels[f.fates[node].label] }

// Lacks reports whether a wire's target never runs, and was woken without the port that the wire names.
func (f *Flow) Lacks(wire int32) bool {
	s := f.wires[wire].into
	return s != none && f.lacked[s] && !f.fates[f.slots[s].node].Runs
}

// Blocks reports whether a wire's target waits for the port that it names, which no wire can bring.
func (f *Flow) Blocks(wire int32) bool { return f.waitsOn(wire, 0) }

// IsOnlySupply reports whether a wire's target waits for the port that it brings, and no other wire can.
func (f *Flow) IsOnlySupply(wire int32) bool { return f.waitsOn(wire, 1) }

func (f *Flow) waitsOn(wire, suppliers int32) bool {
	edge, s := &f.Edges[wire], f.wires[wire].into
	if s == none || !f.slots[s].required || f.slots[s].suppliers != suppliers {
		return false
	}
	target := f.Node(edge.ToNode)
	return len(target.Starts) == 0 && (edge.In == schema.AllPorts || !target.Starred.Has(edge.In))
}

// Matters reports whether a wire could be the reason why a node never runs, because it fails to wake its target or to
// bring it a value. That node is the target, or one to which the target passes the value on.
func (f *Flow) Matters(wire int32) bool {
	edge := &f.Edges[wire]
	switch {
	case edge.ToNode < 0:
		return false
	case f.fates[edge.ToNode].Runs:
		return f.nodes[edge.ToNode].forwards && edge.Out != ""
	}
	return f.fates[edge.ToNode].Rank == 0 || edge.CarriesAll() || f.Lacks(wire)
}
