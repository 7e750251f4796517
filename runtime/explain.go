package runtime

import (
	"slices"

	"bgltools/schema"
	"bgltools/schema/lists"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// Wait is one step from a stall back to its cause: a node waited for a wire, and this is what the wire's source did.
type Wait struct {
	// Place is the node that waited. Port is what it lacked, or "" if nothing woke it.
	Place
	Port string
	// Source is the node that the wire comes from, and SourceID its id, which may be that of no node.
	Source   Place
	SourceID string
	// Out is the result that the wire takes, or "" for a wire that carries none.
	Out string

	Conduct Conduct
	// Gave lists the source's last results, where it ran.
	Gave []string
	// Called is the board that the source called, if that reached no output. The next step, if there is one, is in that board.
	Called *schema.Graph
	// Items is set on the first step about an item of a list that gave no output. It counts the items that stalled at this node.
	Items int
}

// unwired returns the results that the source gave and that no wire names.
func (w Wait) unwired() []string {
	return lists.Filter(w.Gave, func(name string) bool {
		return !slices.ContainsFunc(w.Source.Node.Out, func(wire int32) bool { return w.Source.Graph.Edges[wire].Out == name })
	})
}

// Conduct is what the source of a wire did.
type Conduct uint8

const (
	// SourceRan means that it ran, and did not give the result.
	SourceRan Conduct = iota
	// SourceFailed means that it failed, and a "$error" wire took the failure.
	SourceFailed
	// SourceNeverRan means that it waited too.
	SourceNeverRan
	// SourceIsNoEntry means that no wire leads to it, and the run did not start there.
	SourceIsNoEntry
	// SourceIsMissing means that no node has its id.
	SourceIsMissing
	// WireCarriesNothing means that the wire has no "out".
	WireCarriesNothing
	// SourceGaveNull means that the result was null, which no wire carries.
	SourceGaveNull
)

const (
	mostExplanations = 10
	// mostInnerWaits bounds what a board keeps of a call that gave nothing.
	mostInnerWaits = 50
)

// shortfall is what a visit gave, when that left a wire to a waiting node empty. It holds no values, so it keeps none alive.
type shortfall struct {
	gave, nulls []string
	failed      bool
	call        *silentCall
}

// silentCall is a call of a board that reached no output.
type silentCall struct {
	graph *schema.Graph
	waits []Wait
}

func (b *inbox) noteShortfall(results *value.Object, silent *silentCall) {
	if b.shortfall == nil {
		b.shortfall = &shortfall{}
	}
	s := b.shortfall
	*s = shortfall{s.gave[:0], s.nulls[:0], isFailure(results), silent}
	for _, result := range results.Members() {
		if result.Value == nil {
			s.nulls = append(s.nulls, result.Key)
		} else {
			s.gave = append(s.gave, result.Key)
		}
	}
}

// noteSilentCall keeps why a board that the visit called has reached no output.
func (c *call) noteSilentCall(callee *frame) {
	isItem := c.item.Depth == len(c.path)
	// An item's board without an output node is there for what it does, so its branches are no fault.
	stalls := callee.autopsy().stalls(isItem && !callee.hasExit())
	var waits []Wait
	if explanations := callee.autopsy().explain(stalls); len(explanations) > 0 {
		waits = explanations[0][:min(len(explanations[0]), mostInnerWaits)]
	}
	c.silentCall = &silentCall{callee.graph, waits}
	if isItem && waits != nil {
		c.inOrder(func() { c.run.noteStalledItem(waits) })
	}
}

// noteStalledItem keeps the explanation of the first item that stalls at a node, and counts the others.
func (r *run) noteStalledItem(waits []Wait) {
	for _, known := range r.stalledItems {
		if slices.Equal(known[0].Path, waits[0].Path) {
			known[0].Items++
			return
		}
	}
	if len(r.stalledItems) < mostExplanations {
		waits[0].Items = 1
		r.stalledItems = append(r.stalledItems, waits)
	}
}

// explain follows stalls back to their causes. It begins with outputs, and
// then goes from the last node up, so that one explanation covers many stalls.
func (a autopsy) explain(stalls []Stall) (explanations [][]Wait) {
	explained := map[int]bool{}
	for _, outputs := range [...]bool{true, false} {
		for _, stall := range slices.Backward(stalls) {
			if a.step(stall.index).isExit() == outputs && !stall.NotTaken && !explained[stall.index] && len(explanations) < mostExplanations {
				explanations = append(explanations, a.followBack(stall.index, explained))
			}
		}
	}
	return explanations
}

// followBack takes a node that never ran and has a wire into it.
func (a autopsy) followBack(index int, explained map[int]bool) (waits []Wait) {
	for !explained[index] {
		explained[index] = true
		steps, source := a.waitOf(index)
		waits = append(waits, steps...)
		if steps[0].Conduct != SourceNeverRan {
			break
		}
		index = source
	}
	return waits
}

// isNotTaken reports whether a node that waits is on a branch that was not taken: it goes back to a node that gave other
// results, or failed into a "$error" wire, or to an entry of another label. A result that is nearly the awaited one is a mistake.
func (a autopsy) isNotTaken(index int) bool {
	if notTaken, seen := a.notTaken[index]; seen {
		return notTaken
	}
	a.notTaken[index] = false // Nodes that wait for each other are stuck.
	if len(a.graph.Nodes[index].In) == 0 {
		return false
	}
	steps, source := a.waitOf(index)
	switch cause := steps[0]; {
	case a.inboxes[index].visits > 0: // It was taken in an earlier round.
		a.notTaken[index] = a.inboxes[index].passedOver || source >= 0 && a.isNotTaken(source)
	case len(steps) > 1: // A board that was called has stalled.
	case cause.Conduct == SourceNeverRan:
		a.notTaken[index] = a.isNotTaken(source)
	case cause.Conduct == SourceIsNoEntry:
		a.notTaken[index] = len(cause.Source.Node.Starts) > 0
	case cause.Conduct == SourceRan:
		a.notTaken[index] = words.Hint(cause.Out, cause.unwired()) == ""
	default:
		a.notTaken[index] = cause.Conduct == SourceFailed || cause.Conduct == SourceGaveNull
	}
	return a.notTaken[index]
}

// waitOf returns what a node waited for, and that wire's source. Further steps are those in a board that the source called.
func (a autopsy) waitOf(index int) (steps []Wait, source int) {
	edge := a.awaitedWire(index)
	wait := Wait{Place: a.placeOf(index), SourceID: edge.From, Out: edge.Out}
	if edge.Awaited() {
		wait.Port = edge.In
	}
	if edge.FromNode < 0 {
		wait.Conduct = SourceIsMissing
		return []Wait{wait}, edge.FromNode
	}
	wait.Source = a.placeOf(edge.FromNode)
	var inner []Wait
	switch box := &a.inboxes[edge.FromNode]; {
	case wait.Port != "" && !edge.CarriesOne():
		wait.Conduct = WireCarriesNothing
	case box.visits == 0 && len(a.graph.Nodes[edge.FromNode].In) == 0:
		wait.Conduct = SourceIsNoEntry
	case box.visits == 0:
		wait.Conduct = SourceNeverRan
	case box.shortfall == nil:
	case box.shortfall.failed:
		wait.Conduct = SourceFailed
	case box.shortfall.call != nil:
		wait.Called, inner = box.shortfall.call.graph, box.shortfall.call.waits
	case slices.Contains(box.shortfall.nulls, edge.Out):
		wait.Conduct = SourceGaveNull
	default:
		wait.Gave = box.shortfall.gave
	}
	return append([]Wait{wait}, inner...), edge.FromNode
}

// awaitedWire returns the wire for the first port that a node lacks, or else its first wire.
func (a autopsy) awaitedWire(index int) *schema.Edge {
	graph := a.graph
	wires := graph.Nodes[index].In
	if lacking := a.inboxes[index].lacking(a.step(index)); len(lacking) > 0 {
		for _, wire := range wires {
			if edge := &graph.Edges[wire]; edge.Awaited() && edge.In == lacking[0] && edge.Out != schema.ErrorPort {
				return edge
			}
		}
	}
	return &graph.Edges[wires[0]]
}
