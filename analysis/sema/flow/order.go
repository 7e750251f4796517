package flow

import (
	"slices"

	"bgltools/schema"
)

// Late is a wire whose value arrives after the last visit of its target, which does not wait for it.
type Late struct {
	Wire int32
	// After is the wire that let the target run first.
	After int32
}

// LateWires follows one run, in the order of the real one, in which each node gives all its ports. It leaves out
// the nodes whose turn depends on the values: those on or after a loop, a failure or a meeting of branches.
func (f *Flow) LateWires() []Late {
	mayBeLate := func(w int32) bool {
		edge, into := &f.Edges[w], f.wires[w].into
		return edge.ToNode >= 0 && f.nodes[edge.ToNode].required > 0 && (edge.CarriesAll() || edge.CarriesOne() && !f.slots[into].required)
	}
	var candidates []int32
	for w := range int32(len(f.Edges)) {
		if mayBeLate(w) {
			candidates = append(candidates, w)
		}
	}
	if len(candidates) == 0 || len(f.Entries.Labels) != 1 {
		return nil
	}
	r := &rehearsal{census: f.census(), turns: make([]turn, len(f.Nodes)), held: make([]int32, len(f.slots)), firedAt: make([]int, len(f.Edges))}
	r.findPredictable()
	r.run()
	var late []Late
	for _, w := range candidates {
		if t := r.turns[f.Edges[w].ToNode]; t.visits == 1 && r.firedAt[w] >= t.at && r.mayDeliver(w) {
			late = append(late, Late{w, t.lastNeeded})
		}
	}
	return late
}

// rehearsal is a run without values.
type rehearsal struct {
	*census
	turns []turn
	// held counts the values that wait in each slot. A constant counts as many as can be used.
	held []int32
	// firedAt is the step at which each wire first fired, or 0.
	firedAt []int
}

type turn struct {
	predictable bool
	visits      int32
	// at is the step of the first visit, and lastNeeded is the last wire before it that brought a port that the node waits for.
	at         int
	lastNeeded int32
	// filled counts the required slots that hold a value.
	filled int32
}

func (r *rehearsal) findPredictable() {
	for node := range r.inOrder {
		r.turns[node].predictable = !r.onLoop(node) && !r.Node(node).Doubtful && (len(r.Nodes[node].In) == 0 || !r.isEntry(int32(node))) &&
			!slices.ContainsFunc(r.Nodes[node].In, func(w int32) bool {
				edge, into := &r.Edges[w], r.wires[w].into
				return !r.hasRun(edge.FromNode) || !r.turns[edge.FromNode].predictable || edge.Out == schema.ErrorPort || into != none && r.slots[into].suppliers > 1
			})
	}
}

func (r *rehearsal) run() {
	wakes := slices.Clone(r.Entries.For(r.Entries.Labels[0]))
	for step := 1; len(wakes) > 0; step, wakes = step+1, wakes[1:] {
		node, t := int32(wakes[0]), &r.turns[wakes[0]]
		if !t.predictable || t.visits == many || t.filled < r.nodes[node].required {
			continue
		}
		t.visits++
		if t.visits == 1 {
			t.at = step
		}
		for s, end := r.slotsOf(node); s < end; s++ {
			if r.held[s] = max(r.held[s]-1, 0); r.held[s] == 0 && r.slots[s].required {
				t.filled--
			}
		}
		for _, w := range r.Nodes[node].Out {
			if to := r.Edges[w].ToNode; to >= 0 {
				wakes = append(wakes, to)
				r.fireAt(w, step)
			}
		}
	}
}

func (r *rehearsal) fireAt(w int32, step int) {
	edge := &r.Edges[w]
	if r.firedAt[w] == 0 {
		r.firedAt[w] = step
	}
	deliver := func(s int32) {
		if s == none {
			return
		}
		if t := &r.turns[edge.ToNode]; r.held[s] == 0 && r.slots[s].required {
			t.filled++
			if t.visits == 0 {
				t.lastNeeded = w
			}
		}
		r.held[s]++
		if edge.Constant {
			r.held[s] += many
		}
	}
	if edge.CarriesAll() {
		for _, name := range r.nodes[edge.FromNode].stars.given.Names {
			deliver(r.slotOf(int32(edge.ToNode), name))
		}
	} else if r.carries(w) {
		deliver(r.wires[w].into)
	}
}

// mayDeliver reports whether a wire may bring a port that its target has a use for.
func (r *rehearsal) mayDeliver(w int32) bool {
	edge := &r.Edges[w]
	target := r.Node(edge.ToNode)
	isUsed := func(port string) bool {
		return target.Input(port) != nil || target.Ports().OpenInputs != "" && !target.IsInput()
	}
	if edge.CarriesOne() {
		return r.carries(w) && isUsed(edge.In)
	}
	given := r.nodes[edge.FromNode].stars.given
	return given.Open && !target.IsInput() || slices.ContainsFunc(given.Names, isUsed)
}

// Rivals lists pairs of wires that each bring a value to the same port, on every run in which nothing fails.
func (f *Flow) Rivals() [][2]int32 {
	if len(f.Entries.Labels) != 1 || !slices.ContainsFunc(f.slots, func(s slot) bool { return s.suppliers > 1 }) {
		return nil
	}
	var rivals [][2]int32
	c, surelyRuns := f.census(), make([]bool, len(f.Nodes))
	for node := range c.inOrder {
		first, woken, supplied := map[int32]int32{}, false, int32(0)
		for _, w := range f.Nodes[node].In {
			edge, into := &f.Edges[w], f.wires[w].into
			if edge.FromNode < 0 || !surelyRuns[edge.FromNode] || f.nodes[edge.FromNode].catches {
				continue
			}
			if woken = true; !edge.CarriesOne() || !c.surelyGives(edge.FromNode, edge.Out) {
				continue
			}
			if earlier, isFed := first[into]; !isFed {
				if first[into] = w; f.slots[into].required {
					supplied++
				}
			} else if other := &f.Edges[earlier]; other.FromNode != edge.FromNode || other.Out != edge.Out {
				rivals = append(rivals, [2]int32{earlier, w})
			}
		}
		surelyRuns[node] = c.runsOnce(node) && (c.isEntry(int32(node)) || woken && supplied == f.nodes[node].required)
	}
	return rivals
}
