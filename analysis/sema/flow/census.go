package flow

import (
	"slices"

	"bgltools/analysis/internal/digraph"
)

// census bounds the visits of each node and the values at each port, with the entries of all labels together.
// It is taken only when some question needs it.
type census struct {
	*loopFinder
	live    *digraph.Graph
	tallies []tally
	// stoppable is filled in by CanStop.
	stoppable []bool
	// unconditional marks the nodes that run whenever nothing fails. It is filled in by alwaysFires.
	unconditional []bool
}

func (f *Flow) census() *census {
	if f.counted == nil {
		growth := newGrowth(f.network)
		growth.grow(f.entriesFrom(0))
		c := &census{loopFinder: newLoopFinder(f, growth)}
		c.live = c.liveGraph()
		c.tallies = c.countVisits(c.live)
		f.counted = c
	}
	return f.counted
}

// inOrder yields the nodes that may run, each after those that lead to it, except around a loop.
func (c *census) inOrder(yield func(int) bool) {
	for _, position := range c.live.Order {
		if !yield(int(c.ran[position])) {
			return
		}
	}
}

func (c *census) tally(node int) tally { return c.tallies[c.states[node].position] }

// runsOnce reports whether a node may run, and never twice.
func (c *census) runsOnce(node int) bool { return c.hasRun(node) && c.tally(node).visits == 1 }

func (c *census) onLoop(node int) bool {
	return c.hasRun(node) && c.live.OnCycle(c.states[node].position)
}

func (c *census) onOneLoop(a, b int) bool {
	return c.onLoop(a) && c.onLoop(b) && c.live.Joins(c.states[a].position, c.states[b].position)
}

// awaited lists the wires that a node cannot run without: each is the only one that can bring a port that it waits for.
func (c *census) awaited(node int) []int32 {
	if len(c.Nodes[node].Starts) > 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Nodes[node].In), func(w int32) bool {
		edge := &c.Edges[w]
		return !edge.CarriesOne() || !c.hasRun(edge.FromNode) || !c.Node(edge.FromNode).Gives(edge.Out) || !c.flow.IsOnlySupply(w)
	})
}
