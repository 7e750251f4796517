package flow

import (
	"bgltools/analysis/digraph"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// many stands for any count above one.
const many = 2

// loopFinder looks at the cycles among the nodes that ran in a growth's last round.
// Its graphs number those nodes by their position in that round.
type loopFinder struct {
	*growth
	flow *Flow

	feeds []feed
	// starved marks the wires, and looping the nodes, that an earlier label's findings hold.
	starved, looping []bool
}

// feed is how a slot is filled in one round.
type feed struct {
	round int32
	// count bounds the values that may arrive by name, and wire is one that brings them.
	count, wire int32
	// queued is set when one of them is not constant.
	queued bool
	// sureFrom is one more than the last node found to fill the slot on each of its visits.
	sureFrom int32
}

func newLoopFinder(f *Flow, g *growth) *loopFinder {
	return &loopFinder{growth: g, flow: f, feeds: make([]feed, len(g.slots)), starved: make([]bool, len(g.wires)), looping: make([]bool, len(g.nodes))}
}

func (l *loopFinder) search() {
	var arcs []digraph.Arc
	for position, index := range l.ran {
		for _, w := range l.Nodes[index].Out {
			if to := l.Edges[w].ToNode; l.hasRun(to) {
				arcs = append(arcs, digraph.Arc{From: int32(position), To: l.states[to].position, ID: w})
			}
		}
	}
	if live := digraph.New(len(l.ran), arcs); live.HasCycle() {
		tallies := l.countVisits(live)
		l.findStarved(live, tallies)
		l.findEndless(live, tallies)
	}
}

func (l *loopFinder) feed(s int32) *feed {
	if l.feeds[s].round != l.round {
		l.feeds[s] = feed{round: l.round}
	}
	return &l.feeds[s]
}

// tally bounds what reaches a node in a whole run.
type tally struct {
	wakes int32
	// anyPort counts the values that "*" wires from open nodes may add to each port.
	anyPort int32
}

// countVisits bounds each node's visits, sources first, and fills in the feeds.
func (l *loopFinder) countVisits(live *digraph.Graph) []tally {
	tallies := make([]tally, len(l.ran))
	for _, position := range live.Order {
		visits := int32(many)
		if !live.OnCycle(position) {
			visits = l.mostVisits(l.ran[position], tallies[position])
		}
		for _, arc := range live.From(position) {
			target := &tallies[arc.To]
			target.wakes = min(target.wakes+visits, many)
			l.countValues(arc.ID, visits, target)
		}
	}
	return tallies
}

func (l *loopFinder) mostVisits(index int32, t tally) int32 {
	if l.isEntry(index) {
		return min(t.wakes+1, many)
	}
	visits := t.wakes
	for s, end := l.slotsOf(index); s < end && visits > 1; s++ {
		if l.work++; l.slots[s].required {
			visits = min(visits, l.feed(s).count+t.anyPort)
		}
	}
	return visits
}

func (l *loopFinder) countValues(w, visits int32, target *tally) {
	edge := &l.Edges[w]
	if edge.Constant {
		visits = many
	}
	add := func(s int32) {
		f := l.feed(s)
		f.count, f.wire, f.queued = min(f.count+visits, many), w, f.queued || !edge.Constant
	}
	if !edge.CarriesAll() {
		if l.carries(w) {
			add(l.wires[w].into)
		}
		return
	}
	given := l.nodes[edge.FromNode].stars.given
	if given.Open {
		target.anyPort = min(target.anyPort+visits, many)
		return
	}
	for _, name := range given.Names {
		if s := l.slotOf(int32(edge.ToNode), name); s != none {
			add(s)
		}
	}
}

func (l *loopFinder) findStarved(live *digraph.Graph, tallies []tally) {
	for position, index := range l.ran {
		if !live.OnCycle(int32(position)) || l.isEntry(index) || tallies[position].anyPort > 0 {
			continue
		}
		for s, end := l.slotsOf(index); s < end; s++ {
			l.work++
			if f := l.feed(s); l.slots[s].required && !l.slots[s].impossible && f.count == 1 && !l.starved[f.wire] && l.Edges[f.wire].CarriesOne() {
				l.starved[f.wire] = true
				l.flow.Starved = append(l.flow.Starved, f.wire)
			}
		}
	}
}

// findEndless looks for cycles of sure wires: those after whose source's visit the target is always visited.
func (l *loopFinder) findEndless(live *digraph.Graph, tallies []tally) {
	// needs counts the ports that each node must be brought afresh for every visit.
	needs, brought := make([]int32, len(l.ran)), make([]int32, len(l.ran))
	for position, index := range l.ran {
		for s, end := l.slotsOf(index); s < end; s++ {
			if l.usesUp(s, tallies[position]) {
				needs[position]++
			}
		}
	}
	var arcs []digraph.Arc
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
			if brought[arc.To] == needs[arc.To] && (!l.nodes[index].catches || l.Edges[arc.ID].Out == schema.ErrorPort && needs[arc.To] == 0) {
				arcs = append(arcs, arc)
			}
		}
		for _, arc := range out {
			brought[arc.To] = 0
		}
	}
	l.addEndless(digraph.New(len(l.ran), arcs))
}

// addEndless reports one cycle of each component, from its first node to run, unless an earlier label has.
func (l *loopFinder) addEndless(sure *digraph.Graph) {
	reported := make([]bool, len(l.ran))
	for position, index := range l.ran {
		if sure.OnCycle(int32(position)) && l.looping[index] {
			reported[sure.Component[position]] = true
		}
	}
	for position, index := range l.ran {
		if !sure.OnCycle(int32(position)) {
			continue
		}
		if l.looping[index] = true; !reported[sure.Component[position]] {
			reported[sure.Component[position]] = true
			var wires []int32
			for _, arc := range sure.Cycle(int32(position)) {
				wires = append(wires, arc.ID)
			}
			l.flow.Endless = append(l.flow.Endless, wires)
		}
	}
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
		if input.Holds == component.BoardReference || input.Holds == component.ModuleID {
			return true
		}
	}
	return false
}

// alwaysCarries reports whether a wire queues a value on each visit of its source that does not fail.
func (l *loopFinder) alwaysCarries(w int32) bool {
	edge := &l.Edges[w]
	if !edge.CarriesOne() || edge.Constant {
		return false
	}
	source := l.Node(edge.FromNode)
	if !source.Forwards(edge.Out) {
		output := source.Output(edge.Out)
		return output != nil && output.Always
	}
	if configured := source.Configured(edge.Out); configured != nil {
		return !configured.Is(jsontree.Null)
	}
	from := l.wires[w].from
	return from != none && l.slots[from].required && !l.isEntry(int32(edge.FromNode))
}
