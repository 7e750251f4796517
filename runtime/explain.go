package runtime

import (
	"slices"

	"bgltools/schema"
	"bgltools/schema/value"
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
)

const (
	mostExplanations = 10
	// mostInnerWaits bounds what a board keeps of a call that gave nothing.
	mostInnerWaits = 50
)

// shortfall is what a visit gave, when that left a wire to a waiting node empty. It holds no values, so it keeps none alive.
type shortfall struct {
	gave   []string
	failed bool
	call   *silentCall
}

// silentCall is a call of a board that reached no output.
type silentCall struct {
	graph *schema.Graph
	waits []Wait
}

func (f *frame) noteShortfall(edge *schema.Edge, results *value.Object, failed bool) {
	if edge.ToNode < 0 || f.inboxes[edge.ToNode].visits > 0 {
		return
	}
	box := &f.inboxes[f.index]
	if box.shortfall == nil {
		box.shortfall = &shortfall{}
	}
	gave := box.shortfall.gave[:0]
	for _, result := range results.Members() {
		if result.Value != nil {
			gave = append(gave, result.Key)
		}
	}
	*box.shortfall = shortfall{gave, failed, f.silentCall}
}

func (f *frame) noteSilentCall(callee *frame) {
	if f.borrowed || f.usingComponent {
		return // The node's results are not the board's.
	}
	f.silentCall = &silentCall{graph: callee.program.graph}
	if explanations := callee.explain(callee.stalled()); len(explanations) > 0 {
		f.silentCall.waits = explanations[0][:min(len(explanations[0]), mostInnerWaits)]
	}
}

// explain follows stalls back to their causes. It begins with outputs, and
// then goes from the last node up, so that one explanation covers many stalls.
func (f *frame) explain(stalls []Stall) (explanations [][]Wait) {
	if len(stalls) == 0 {
		return nil
	}
	explained := make([]bool, len(f.inboxes))
	for _, outputs := range [...]bool{true, false} {
		for _, stall := range slices.Backward(stalls) {
			if f.step(stall.index).isExit() == outputs && !explained[stall.index] && len(explanations) < mostExplanations {
				explanations = append(explanations, f.followBack(stall.index, explained))
			}
		}
	}
	return explanations
}

// followBack takes a node that never ran and has a wire into it.
func (f *frame) followBack(index int, explained []bool) (waits []Wait) {
	graph := f.program.graph
	for !explained[index] {
		explained[index] = true
		edge := f.awaitedWire(index)
		wait := Wait{Place: f.placeOf(index), SourceID: edge.From, Out: edge.Out}
		if edge.Awaited() {
			wait.Port = edge.In
		}
		if edge.FromNode < 0 {
			wait.Conduct = SourceIsMissing
			return append(waits, wait)
		}
		wait.Source = f.placeOf(edge.FromNode)
		switch source := &f.inboxes[edge.FromNode]; {
		case wait.Port != "" && !edge.CarriesOne():
			wait.Conduct = WireCarriesNothing
		case source.visits == 0 && len(graph.Nodes[edge.FromNode].In) == 0:
			wait.Conduct = SourceIsNoEntry
		case source.visits == 0:
			wait.Conduct = SourceNeverRan
			waits, index = append(waits, wait), edge.FromNode
			continue
		case source.shortfall == nil:
		case source.shortfall.failed:
			wait.Conduct = SourceFailed
		case source.shortfall.call != nil:
			wait.Called = source.shortfall.call.graph
			return append(append(waits, wait), source.shortfall.call.waits...)
		default:
			wait.Gave = source.shortfall.gave
		}
		return append(waits, wait)
	}
	return waits
}

// awaitedWire returns the wire for the first port that a node lacks, or else its first wire.
func (f *frame) awaitedWire(index int) *schema.Edge {
	graph := f.program.graph
	wires := graph.Nodes[index].In
	if lacking := f.inboxes[index].lacking(f.step(index)); len(lacking) > 0 {
		for _, wire := range wires {
			if edge := &graph.Edges[wire]; edge.Awaited() && edge.In == lacking[0] && edge.Out != schema.ErrorPort {
				return edge
			}
		}
	}
	return &graph.Edges[wires[0]]
}
