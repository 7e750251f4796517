package flow

import (
	"slices"

	"bgltools/analysis/internal/digraph"
	"bgltools/schema"
)

// Rounds lists the wires that mishandle the values which a loop gives in each round. Each number is the index of a wire.
type Rounds struct {
	// Starved bring a value once, to a node that a loop feeds in each round.
	Starved []int32
	// Frozen are constant, and so keep the first value of a port that goes round the loop.
	Frozen []int32
	// Stranded pairs a wire that queues a value in each round with one, into the same node, that comes only when the loop ends.
	Stranded [][2]int32
	// Unstoppable pairs a wire that wakes the loop again with one that leaves it, from the same visit.
	Unstoppable [][2]int32
}

// A node with more wires than this is not looked at, since they are compared in pairs.
const mostComparedWires = 64

// Rounds looks at the loops of the graph.
func (f *Flow) Rounds() Rounds {
	if !f.Cyclic {
		return Rounds{}
	}
	if f.rounds == nil {
		f.rounds = &Rounds{}
		c := f.census()
		for node := range c.inOrder {
			if !c.onLoop(node) {
				c.lookAfterLoop(node, f.rounds)
			} else if len(f.Nodes[node].Out) <= mostComparedWires {
				c.findFrozen(node, f.rounds)
				c.findUnstoppable(node, f.rounds)
			}
		}
	}
	return *f.rounds
}

// waysRound lists a node's wires that stay on its loop.
func (c *census) waysRound(node int) []int32 {
	if len(c.Nodes[node].Out) > mostComparedWires {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Nodes[node].Out), func(w int32) bool { return !c.onOneLoop(node, c.Edges[w].ToNode) })
}

// goesRound reports whether the port that a wire reads is also what keeps its source's loop going.
func (c *census) goesRound(w int32) bool {
	edge := &c.Edges[w]
	return slices.ContainsFunc(c.waysRound(edge.FromNode), func(way int32) bool {
		return c.Edges[way].Out == edge.Out && c.Edges[way].CarriesOne() && c.slots[c.wires[way].into].required
	})
}

// comesEachRound reports whether a wire from a loop queues a value in each round that is followed by another.
func (c *census) comesEachRound(w int32) bool {
	edge := &c.Edges[w]
	return !edge.Constant && c.onLoop(edge.FromNode) && (c.goesRound(w) || c.surelyGives(edge.FromNode, edge.Out) && c.comesBeforeChoice(edge.FromNode))
}

// comesBeforeChoice reports whether every visit of a node continues its loop. If
// not, the node may be the one that decides to leave the loop.
func (c *census) comesBeforeChoice(node int) bool {
	return slices.ContainsFunc(c.waysRound(node), func(way int32) bool {
		return c.Edges[way].Out == "" || c.surelyGives(node, c.Edges[way].Out)
	})
}

// comesAtTheEnd reports whether a wire carries a value only from a visit that gives the loop nothing.
func (c *census) comesAtTheEnd(w int32) bool {
	edge := &c.Edges[w]
	ways := c.waysRound(edge.FromNode)
	return len(ways) > 0 && !slices.ContainsFunc(ways, func(way int32) bool {
		return !c.Edges[way].CarriesOne() || !c.Node(edge.FromNode).Excludes(edge.Out, c.Edges[way].Out)
	})
}

func (c *census) lookAfterLoop(node int, found *Rounds) {
	if !slices.ContainsFunc(c.Nodes[node].In, func(w int32) bool { return c.onLoop(c.Edges[w].FromNode) }) {
		return
	}
	var eachRound, once, atTheEnd, constant []int32
	for _, w := range c.awaited(node) {
		switch edge := &c.Edges[w]; {
		case c.comesEachRound(w):
			eachRound = append(eachRound, w)
		case c.comesAtTheEnd(w):
			atTheEnd = append(atTheEnd, w)
		case c.runsOnce(edge.FromNode) && edge.Constant:
			constant = append(constant, w)
		case c.runsOnce(edge.FromNode):
			once = append(once, w)
		}
	}
	for _, w := range eachRound {
		// A "$error" wire is not reported: when a loop gives up, its first failure is as useful as its last.
		if len(atTheEnd) > 0 && c.Edges[w].Out != schema.ErrorPort && c.onOneLoop(c.Edges[w].FromNode, c.Edges[atTheEnd[0]].FromNode) {
			found.Stranded = append(found.Stranded, [2]int32{w, atTheEnd[0]})
		}
	}
	if len(eachRound) > 0 && len(eachRound)+len(once)+len(constant) == int(c.nodes[node].required) {
		found.Starved = append(found.Starved, once...)
	}
}

func (c *census) findFrozen(node int, found *Rounds) {
	// An input's first answer is often meant to last, and a node that forwards a port may give the same value each time.
	if c.Node(node).IsInput() || c.nodes[node].forwards {
		return
	}
	for _, w := range c.Nodes[node].Out {
		edge := &c.Edges[w]
		if edge.Constant && edge.CarriesOne() && c.hasRun(edge.ToNode) && slices.ContainsFunc(c.waysRound(node), func(way int32) bool {
			return c.Edges[way].Out == edge.Out && !c.Edges[way].Constant
		}) {
			found.Frozen = append(found.Frozen, w)
		}
	}
}

// findUnstoppable looks for a node that has a way out of its loop, but whose wires wake the loop again even
// when it takes that way, because no node on the loop waits for the port that it withholds.
func (c *census) findUnstoppable(node int, found *Rounds) {
	ways := c.waysRound(node)
	again := slices.IndexFunc(ways, func(way int32) bool { return c.Edges[way].ToNode != node })
	exit := slices.IndexFunc(c.Nodes[node].Out, func(w int32) bool {
		return c.Edges[w].CarriesOne() && c.hasRun(c.Edges[w].ToNode) && !slices.Contains(ways, w) && c.comesAtTheEnd(w)
	})
	if again < 0 || exit < 0 || c.nodes[node].catches {
		return
	}
	for _, way := range ways {
		target := c.Edges[way].ToNode
		if c.usesUp(c.wires[way].into, c.tally(target)) || target != node && c.needs(int32(target), c.tally(target)) > 0 {
			return
		}
	}
	found.Unstoppable = append(found.Unstoppable, [2]int32{ways[again], c.Nodes[node].Out[exit]})
}

// MayWithhold reports whether a wire's target waits for a port that its source may not give.
func (f *Flow) MayWithhold(w int32) bool {
	edge := &f.Edges[w]
	return edge.CarriesOne() && !edge.Constant && f.slots[f.wires[w].into].required && !f.census().surelyGives(edge.FromNode, edge.Out)
}

// CanStop reports whether the loop that a node is on has anything to stop it but a value that is used up:
// a node that asks the user, a wire that waits for a failure, or a port that may be withheld.
func (f *Flow) CanStop(node int) bool {
	c := f.census()
	if c.stoppable == nil {
		c.stoppable = make([]bool, len(f.Nodes))
		for group := range c.live.Groups() {
			stops := slices.ContainsFunc(group, func(position int32) bool {
				index := c.ran[position]
				return c.mayAsk(index) || f.nodes[index].catches || slices.ContainsFunc(c.live.From(position), func(arc digraph.Arc) bool {
					return c.live.Joins(arc.From, arc.To) && (f.Edges[arc.ID].CarriesAll() || f.MayWithhold(arc.ID))
				})
			})
			for _, position := range group {
				c.stoppable[c.ran[position]] = stops
			}
		}
	}
	return c.stoppable[node]
}
