package runtime

import (
	"context"
	"slices"

	"bgltools/schema"
	"bgltools/schema/lists"
	"bgltools/schema/value"
)

// Stall is a node that waits.
type Stall struct {
	Place
	WaitingFor []string
	// NotTaken is set in a run that gave an output, if the node is only on a branch that was not taken.
	NotTaken bool

	index int
}

// Stuck returns the stalls that are not just on a branch that was not taken.
func (e End) Stuck() []Stall {
	return lists.Filter(e.Stalled, func(stall Stall) bool { return !stall.NotTaken })
}

// Leftover is a queue that still held values when the run ended.
type Leftover struct {
	Place
	Port  string
	Count int
}

// autopsy works out why nodes did not run, in a board that has ended.
type autopsy struct {
	*frame
	// These keep the answers of the methods awaitsFailure and isNotTaken, by node.
	handlers, notTaken map[int]bool
}

func (f *frame) autopsy() autopsy { return autopsy{f, map[int]bool{}, map[int]bool{}} }

// stalls lists the nodes that were woken, never visited, and still lack a required port.
// gaveOutput tells whether the board has done its job all the same.
func (a autopsy) stalls(gaveOutput bool) (stalls []Stall) {
	for i := range a.inboxes {
		if box := &a.inboxes[i]; box.woken && box.visits == 0 && !box.satisfies(a.step(i)) && !a.awaitsFailure(i) {
			stalls = append(stalls, Stall{a.placeOf(i), box.lacking(a.step(i)), gaveOutput && a.isNotTaken(i), i})
		}
	}
	return stalls
}

// awaitsFailure reports whether a node did not run just because no failure happened: it
// lacks a port that only "$error" wires, or other such nodes, could have filled.
func (a autopsy) awaitsFailure(index int) bool {
	if awaits, seen := a.handlers[index]; seen || a.inboxes[index].visits > 0 {
		return awaits
	}
	a.handlers[index] = false // A loop proves nothing.
	ordinary, onFailure := map[string]bool{}, map[string]bool{}
	for edge := range a.graph.Wires(a.graph.Nodes[index].In) {
		if edge.Out == schema.ErrorPort || edge.FromNode >= 0 && a.awaitsFailure(edge.FromNode) {
			onFailure[edge.In] = true
		} else {
			ordinary[edge.In] = true
		}
	}
	a.handlers[index] = len(onFailure) > 0 && len(ordinary) == 0 ||
		slices.ContainsFunc(a.inboxes[index].lacking(a.step(index)), func(port string) bool { return onFailure[port] && !ordinary[port] })
	return a.handlers[index]
}

func (a autopsy) leftovers(gaveOutput bool) (left []Leftover) {
	for i := range a.inboxes {
		box := &a.inboxes[i]
		for _, p := range box.ports {
			count := p.queue.len()
			if count == 0 || a.awaitsFailure(i) {
				continue
			}
			// A loop's last round queues one value for a next round that never comes. That one is no fault, but more than one are.
			if gaveOutput && (box.visits == 0 || count == 1) && a.isNotTaken(i) {
				continue
			}
			left = append(left, Leftover{a.placeOf(i), p.name, count})
		}
	}
	return left
}

// reportStall calls OnStall for a board that has run out of wakes.
func (f *frame) reportStall(ctx context.Context) error {
	c := &f.visit
	if c.run.OnStall == nil {
		return nil
	}
	stalls := f.autopsy().stalls(false)
	if len(stalls) == 0 {
		return nil
	}
	if err := c.AwaitTurn(ctx); err != nil {
		return err
	}
	first := stalls[0]
	state := f.state(first.index)
	inputs := state.Constants.Clone()
	for port, queued := range state.Queues.All() {
		inputs.Set(port, queued.([]value.Value)[0])
	}
	c.run.OnStall(ctx, c.newVisit(first.Place, inputs, f.step(first.index).config), stalls)
	return c.interrupted(ctx)
}
