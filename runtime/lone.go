package runtime

import (
	"context"
	"fmt"

	"bgltools/schema"
	"bgltools/schema/value"
)

// loneVisit is the one visit of a run that follows no wires.
type loneVisit struct {
	id     string
	inputs *value.Object
}

// RunNode visits one node of a board, as if inputs had come by wire, and follows none of its wires.
// Its results go to OnOutput. A failure ends the run, even one that a "$error" wire would catch.
func (r *Runner) RunNode(ctx context.Context, board *schema.Graph, id string, inputs *value.Object) End {
	inputs, err := portValues(inputs)
	if err != nil {
		return End{Reason: Failed, Message: err.Error()}
	}
	return r.newShared().start(ctx, r.Store, board, &frame{task: &task{}, lone: &loneVisit{id, inputs}})
}

func (f *frame) visitAlone(ctx context.Context) error {
	index := f.program.graph.NodeIndex(f.lone.id)
	if index < 0 {
		return f.fail(fmt.Sprintf("%s has no node %q", describe(f.program.graph), f.lone.id))
	}
	if err := f.beginVisit(ctx, index); err != nil {
		return err
	}
	var o outcome
	s := f.step(index)
	if f.run.Around == nil {
		o = f.attempt(ctx, s, s.config.Overlay(f.lone.inputs))
	} else {
		o = f.attemptInHook(ctx, s, f.lone.inputs)
	}
	switch {
	case o.ended:
		return errEnded
	case o.failure != nil:
		return o.failure
	case f.run.OnOutput != nil && !s.isExit(): // An output has reported itself.
		f.run.OnOutput(f.place(), o.results, nil)
	}
	return nil
}
