package runtime

import (
	"context"
	"slices"

	"bgltools/schema"
	"bgltools/schema/value"
)

// Stall is a node that waits.
type Stall struct {
	Place
	WaitingFor []string

	index int
}

// stalled lists the nodes that were woken, never visited, and still lack a required port.
func (f *frame) stalled() []Stall {
	var stalls []Stall
	handlers := map[int]bool{}
	for i := range f.inboxes {
		if box := &f.inboxes[i]; box.woken && box.visits == 0 && !box.satisfies(f.step(i)) && !f.awaitsFailure(i, handlers) {
			stalls = append(stalls, Stall{f.placeOf(i), box.lacking(f.step(i)), i})
		}
	}
	return stalls
}

// awaitsFailure reports whether a node did not run just because no failure happened: it
// lacks a port that only "$error" wires, or other such nodes, could have filled.
func (f *frame) awaitsFailure(index int, known map[int]bool) bool {
	if awaits, seen := known[index]; seen || f.inboxes[index].visits > 0 {
		return awaits
	}
	known[index] = false // A loop proves nothing.
	graph, box := f.program.graph, &f.inboxes[index]
	ordinary, onFailure := map[string]bool{}, map[string]bool{}
	for _, wire := range graph.Nodes[index].In {
		if edge := &graph.Edges[wire]; edge.Out == schema.ErrorPort || edge.FromNode >= 0 && f.awaitsFailure(edge.FromNode, known) {
			onFailure[edge.In] = true
		} else {
			ordinary[edge.In] = true
		}
	}
	known[index] = len(onFailure) > 0 && len(ordinary) == 0 ||
		slices.ContainsFunc(box.lacking(f.step(index)), func(port string) bool { return onFailure[port] && !ordinary[port] })
	return known[index]
}

// reportStall calls OnStall for a board that has run out of wakes.
func (f *frame) reportStall(ctx context.Context) error {
	if f.run.OnStall == nil || f.returned != nil {
		return nil
	}
	stalls := f.stalled()
	if len(stalls) == 0 {
		return nil
	}
	if err := f.AwaitTurn(ctx); err != nil {
		return err
	}
	first := stalls[0]
	state := f.state(first.index)
	inputs := state.Constants.Clone()
	for port, queued := range state.Queues.All() {
		inputs.Set(port, queued.([]value.Value)[0])
	}
	f.run.OnStall(ctx, f.newVisit(first.Place, inputs, f.step(first.index).config), stalls)
	return f.interrupted(ctx)
}

// Leftover is a queue that still held values when the run ended.
type Leftover struct {
	Place
	Port  string
	Count int
}

func (f *frame) leftovers() []Leftover {
	var left []Leftover
	handlers := map[int]bool{}
	for i := range f.inboxes {
		for _, p := range f.inboxes[i].ports {
			if p.queue.len() > 0 && !f.awaitsFailure(i, handlers) {
				left = append(left, Leftover{f.placeOf(i), p.name, p.queue.len()})
			}
		}
	}
	return left
}
