package flow

import (
	"bgltools/analysis/internal/digraph"
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
)

// A wire is called sure if every visit of its source leads to a visit of its target, provided that the target has run at
// least once. A cycle never ends by itself if all its wires are sure under every label that fires them.

// trustSureWires adds one to sureRounds for each wire that is sure in the last round.
func (l *loopFinder) trustSureWires(live *digraph.Graph, tallies []tally) {
	needs, brought := make([]int32, len(l.ran)), make([]int32, len(l.ran))
	for position, index := range l.ran {
		needs[position] = l.needs(index, tallies[position])
	}
	for position, index := range l.ran {
		if !live.OnCycle(int32(position)) || l.mayAsk(index) {
			continue
		}
		out := live.From(int32(position))
		for _, arc := range out {
			if s := l.wires[arc.ID].into; l.alwaysCarries(arc.ID) && l.usesUp(s, tallies[arc.To]) && l.feed(s).sureFrom != index+1 {
				l.feed(s).sureFrom = index + 1
				brought[arc.To]++
			}
		}
		for _, arc := range out {
			alwaysFires := !l.nodes[index].catches || l.Edges[arc.ID].Out == schema.ErrorPort && needs[arc.To] == 0
			if alwaysFires && brought[arc.To] == needs[arc.To] {
				l.sureRounds[arc.ID]++
			}
		}
		for _, arc := range out {
			brought[arc.To] = 0
		}
	}
}

// endless returns one cycle from each group of endless ones, beginning at the node that is woken first.
func (l *loopFinder) endless() [][]int32 {
	var arcs []digraph.Arc
	for w, rounds := range l.sureRounds {
		if edge := &l.Edges[w]; rounds > 0 && rounds == l.liveRounds[edge.FromNode] {
			arcs = append(arcs, digraph.Arc{From: int32(edge.FromNode), To: int32(edge.ToNode), ID: int32(w)})
		}
	}
	if len(arcs) == 0 {
		return nil
	}
	sure := digraph.New(len(l.nodes), arcs)
	var cycles [][]int32
	for group := range sure.Groups() {
		if sure.OnCycle(group[0]) {
			cycles = append(cycles, sure.Cycle(l.flow.firstWoken(group)))
		}
	}
	return cycles
}

// needs counts the ports that a node must be brought afresh for every visit.
func (l *loopFinder) needs(index int32, t tally) (count int32) {
	for s, end := l.slotsOf(index); s < end; s++ {
		l.work++
		if l.usesUp(s, t) {
			count++
		}
	}
	return count
}

// usesUp reports whether a node waits for a slot that its last visit may have emptied.
func (l *loopFinder) usesUp(s int32, t tally) bool {
	return l.slots[s].required && !l.isEntry(l.slots[s].node) && (l.feed(s).queued || t.anyPort > 0)
}

// mayAsk reports whether a node may stop for the user: an input, or anything that could hold one.
func (l *loopFinder) mayAsk(index int32) bool {
	known := l.Node(int(index))
	if known.Definition == nil || known.IsInput() {
		return true
	}
	for _, input := range known.Definition.Ports.Inputs {
		if input.Holds.Calls() {
			return true
		}
	}
	return false
}

// alwaysCarries reports whether a wire queues a value on each visit of its source that does not fail.
func (l *loopFinder) alwaysCarries(w int32) bool {
	edge := &l.Edges[w]
	return edge.CarriesOne() && !edge.Constant && l.surelyGives(edge.FromNode, edge.Out)
}

// surelyGives reports whether a port has a value on each visit of a node that does not fail.
func (l *loopFinder) surelyGives(index int, port string) bool {
	source := l.Node(index)
	if !source.Forwards(port) {
		output := source.Output(port)
		return output != nil && (output.Always || codeSurelyGives(source, port))
	}
	if configured := source.Configured(port); configured != nil {
		return !configured.Is(jsontree.Null)
	}
	s := l.slotOf(int32(index), port)
	return s != none && l.slots[s].required && !l.isEntry(int32(index))
}

// codeSurelyGives reports whether a node's code gives a port a value other than null, for all the inputs that can reach the node.
func codeSurelyGives(node *sema.Node, port string) bool {
	if node.Code() == nil || node.Starred.Open {
		return false
	}
	field, listed := node.Results().Field(port)
	// A script that returns nothing fails, whereas an expression without a match just gives no port.
	isPresent := !field.Optional || node.Code().Program != nil && node.Code().Use.Result == port
	return listed && isPresent && field.Shape != shape.Never && !field.Shape.May(shape.Null)
}
