package flow

import (
	"bgltools/analysis/internal/digraph"
)

// many stands for any count above one.
const many = 2

// loopFinder looks at the cycles among the nodes that ran in a growth's last round.
// Its graphs number those nodes by their position in that round.
type loopFinder struct {
	*growth
	flow *Flow

	feeds []feed
	// starved marks the wires that were already found to starve a loop, under an earlier label.
	starved []bool
	// liveRounds counts the rounds in which each node ran, and sureRounds those in which each wire was sure.
	liveRounds, sureRounds []int32
}

// feed is how a slot is filled in one round.
type feed struct {
	round int32
	// count bounds the values that may arrive by name, and wire is one that brings them.
	count, wire int32
	// queued is set when one of them is not constant.
	queued bool
	// sureFrom identifies the last node that was found to fill the slot on each of its
	// visits. It is that node's index plus one, so that 0 means none.
	sureFrom int32
}

func newLoopFinder(f *Flow, g *growth) *loopFinder {
	return &loopFinder{
		growth: g, flow: f, feeds: make([]feed, len(g.slots)), starved: make([]bool, len(g.wires)),
		liveRounds: make([]int32, len(g.nodes)), sureRounds: make([]int32, len(g.wires)),
	}
}

// search looks for starved and endless loops among the nodes that ran in the last round. A merged
// round follows several labels at once, so it cannot prove a loop. It still counts in liveRounds,
// which keeps the loops that it reaches from being called endless.
func (l *loopFinder) search(merged bool) {
	for _, index := range l.ran {
		l.liveRounds[index]++
	}
	if merged {
		return
	}
	if live := l.liveGraph(); live.HasCycle() {
		tallies := l.countVisits(live)
		l.findStarved(live, tallies)
		l.trustSureWires(live, tallies)
	}
}

// liveGraph returns the wires between the nodes that ran.
func (l *loopFinder) liveGraph() *digraph.Graph {
	var arcs []digraph.Arc
	for position, index := range l.ran {
		for _, w := range l.Nodes[index].Out {
			if to := l.Edges[w].ToNode; l.hasRun(to) {
				arcs = append(arcs, digraph.Arc{From: int32(position), To: l.states[to].position, ID: w})
			}
		}
	}
	return digraph.New(len(l.ran), arcs)
}

func (l *loopFinder) feed(s int32) *feed {
	if l.feeds[s].round != l.round {
		l.feeds[s] = feed{round: l.round}
	}
	return &l.feeds[s]
}

// tally bounds what reaches a node in a whole run.
type tally struct {
	wakes, visits int32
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
		tallies[position].visits = visits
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
		if l.slots[s].required {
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
			if f := l.feed(s); l.slots[s].required && !l.slots[s].impossible && f.count == 1 && !l.starved[f.wire] && l.Edges[f.wire].CarriesOne() {
				l.starved[f.wire] = true
				l.flow.Starved = append(l.flow.Starved, f.wire)
			}
		}
	}
}
