package flow

import "bgltools/schema"

// growth works out which nodes may run from some entries, and which ports may reach them. Each such search is a round.
// A mark holds the number of the round that set it, so nothing has to be cleared between rounds.
//
// Take this graph, where "keep" is a passthrough and "say" waits for both of its ports:
//
//	ask.topic > keep.topic     keep.topic > write.topic     write.text > keep.text
//	keep.topic > say.topic     keep.text > say.text
//
// With the wire into keep.text optional, a round from "ask" goes so:
//
//  1. fire(ask) wakes "keep" and fills keep.topic. Nothing is missing, so "keep" runs, and gets a task.
//  2. fire(keep) fills write.topic and say.topic, so "write" runs. "say" is woken, but still misses its text:
//     a passthrough gives only what has reached it.
//  3. fire(write) fills keep.text. "keep" has run already, so it gets a task for that one slot.
//  4. forward(keep, text) fills say.text, and "say" runs.
//
// Marks are only ever added, so each node fires once and each slot is forwarded once, even around a loop.
type growth struct {
	*network
	round int32
	// stopAtOutputs gives invoke mode, where an output's wires never fire.
	stopAtOutputs bool

	states []state
	filled []int32
	// woken and ran list the round's nodes, in the order in which a run would first meet them.
	woken, ran []int32
	tasks      []task
	// work counts the wires and slots looked at in all rounds.
	work int
}

type state struct {
	touched, entry, woken, ran int32
	// open marks a node that a "*" wire may bring any port.
	open int32
	// missing counts the required slots that are not filled.
	missing int32
	// position is the node's index in ran.
	position int32
}

// task asks to follow a node's wires: all of them, or those that forward one slot.
type task struct{ node, slot int32 }

func newGrowth(n *network) *growth {
	room := make([]int32, 2*len(n.nodes))
	return &growth{
		network: n, states: make([]state, len(n.nodes)), filled: make([]int32, len(n.slots)),
		woken: room[:0:len(n.nodes)], ran: room[len(n.nodes):][:0], tasks: make([]task, 0, len(n.nodes)),
	}
}

func (g *growth) grow(entries []int) {
	g.round++
	g.woken, g.ran, g.tasks = g.woken[:0], g.ran[:0], g.tasks[:0]
	for _, index := range entries {
		g.state(int32(index)).entry = g.round
		g.wake(int32(index))
	}
	for i := 0; i < len(g.tasks); i++ {
		switch t := g.tasks[i]; {
		case g.stopAtOutputs && g.Node(int(t.node)).EndsCall():
		case t.slot == none:
			g.fire(t.node)
		default:
			g.forward(t.node, t.slot)
		}
	}
}

func (g *growth) state(index int32) *state {
	s := &g.states[index]
	if s.touched != g.round {
		s.touched, s.missing = g.round, g.nodes[index].required
	}
	return s
}

func (g *growth) hasRun(index int) bool    { return index >= 0 && g.states[index].ran == g.round }
func (g *growth) isEntry(index int32) bool { return g.states[index].entry == g.round }

// has reports whether a slot may be filled. No "*" wire is taken to bring a port that is itself named "*".
func (g *growth) has(s int32) bool {
	return g.filled[s] == g.round || g.states[g.slots[s].node].open == g.round && g.slots[s].name != schema.AllPorts
}

// carries reports whether a wire that names its ports may deliver a value when it fires.
func (g *growth) carries(w int32) bool {
	edge, compiled := &g.Edges[w], &g.wires[w]
	if compiled.carries || compiled.from != none && g.has(compiled.from) {
		return true
	}
	return edge.CarriesOne() && g.states[edge.FromNode].open == g.round && g.nodes[edge.FromNode].forwards && g.Node(edge.FromNode).Gives(edge.Out)
}

func (g *growth) fire(index int32) {
	out := g.Nodes[index].Out
	g.work += len(out) + 1
	for _, w := range out {
		if to := int32(g.Edges[w].ToNode); to >= 0 {
			g.wake(to)
			if g.carries(w) {
				g.fill(g.wires[w].into)
			}
		}
	}
	if stars := g.nodes[index].stars; stars != nil {
		g.fireStars(index, stars)
	}
}

func (g *growth) fireStars(index int32, stars *stars) {
	isOpen := stars.own.Open || g.nodes[index].forwards && g.states[index].open == g.round
	for _, w := range stars.wires {
		to := int32(g.Edges[w].ToNode)
		if isOpen {
			g.open(to)
			continue
		}
		for _, name := range stars.own.Names {
			g.fillByName(to, name)
		}
	}
	if len(stars.own.Names) < len(stars.given.Names) {
		for s, end := g.slotsOf(index); s < end; s++ {
			g.work++
			if g.filled[s] == g.round {
				g.forwardOverStars(index, s)
			}
		}
	}
}

// forward passes on a port that reached a node after it was known to run.
func (g *growth) forward(index, s int32) {
	for w := g.slots[s].firstDependent; w != none; w = g.wires[w].nextDependent {
		g.fill(g.wires[w].into)
	}
	if stars := g.nodes[index].stars; stars != nil && len(stars.own.Names) < len(stars.given.Names) {
		g.forwardOverStars(index, s)
	}
}

func (g *growth) forwardOverStars(index, s int32) {
	for _, w := range g.nodes[index].stars.wires {
		g.fillByName(int32(g.Edges[w].ToNode), g.slots[s].name)
	}
}

func (g *growth) fillByName(index int32, name string) {
	if s := g.slotOf(index, name); s != none {
		g.fill(s)
	} else if g.nodes[index].forwards && g.Node(int(index)).Starred.Full() {
		g.open(index)
	}
}

func (g *growth) fill(s int32) {
	if g.filled[s] == g.round {
		return
	}
	g.filled[s] = g.round
	index := g.slots[s].node
	state := g.state(index)
	if g.slots[s].required {
		state.missing--
	}
	g.gained(index, s)
}

func (g *growth) open(index int32) {
	if state := g.state(index); state.open != g.round {
		state.open = g.round
		g.gained(index, none)
	}
}

func (g *growth) gained(index, s int32) {
	if !g.hasRun(int(index)) {
		g.tryRun(index)
	} else if g.nodes[index].forwards {
		g.tasks = append(g.tasks, task{index, s})
	}
}

func (g *growth) wake(index int32) {
	if state := g.state(index); state.woken != g.round {
		state.woken = g.round
		g.woken = append(g.woken, index)
		g.tryRun(index)
	}
}

func (g *growth) tryRun(index int32) {
	state := &g.states[index]
	ready := state.missing == 0 || state.entry == g.round
	if !ready && state.open == g.round {
		star := g.slotOf(index, schema.AllPorts)
		ready = star == none || !g.slots[star].required || g.has(star)
	}
	if ready && state.woken == g.round {
		state.ran, state.position = g.round, int32(len(g.ran))
		g.ran = append(g.ran, index)
		g.tasks = append(g.tasks, task{index, none})
	}
}
