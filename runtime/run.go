package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/runtime/standard"
	"bgltools/schema"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// shared is the state of a run that the lines of a batch have in common.
type shared struct {
	*Runner
	library
	scheduler
	components *component.Registry
	// secrets are those that have been read.
	secrets map[string]string
}

// run is the state that all boards of one run share.
type run struct {
	*shared
	store *component.Store

	steps  int
	queued int

	end *End // set by whatever ends the whole run early
	// finalOutput is the board whose output ended the run, in invoke mode. That visit still completes.
	finalOutput *frame
	ctx         context.Context
	cancel      context.CancelFunc
}

// errEnded unwinds the boards of a run whose end is set.
var errEnded = errors.New("the run has ended")

func (r *Runner) newShared() *shared {
	s := &shared{Runner: r, library: newLibrary(), components: cmp.Or(r.Components, standard.Registry()), secrets: map[string]string{}}
	// A clock or random numbers of the embedder's would be read in another order.
	if r.Clock == nil && r.Random == nil {
		s.limit = r.Concurrency
	}
	s.busy = 1
	s.baton.Lock()
	return s
}

// invoke runs a board in invoke mode, within a task.
func (s *shared) invoke(ctx context.Context, t *task, store *component.Store, board *schema.Graph, inputs *value.Object) End {
	inputs, err := portValues(inputs)
	if err != nil {
		return End{Reason: Failed, Message: err.Error()}
	}
	return s.start(ctx, store, board, &frame{task: t, invoked: true, supplied: inputs.Overlay(s.program(board).args)})
}

func (s *shared) start(ctx context.Context, store *component.Store, board *schema.Graph, top *frame) End {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	state := &run{shared: s, store: cmp.Or(store, &component.Store{}), ctx: ctx, cancel: cancel}
	top.run, top.program = state, s.program(board)

	err := top.traverse(ctx, s.Start)
	if top.AwaitTurn(ctx) != nil { // What it has postponed may yet reach the step limit.
		err = errEnded
	}
	end := End{Reason: Done}
	if failed, ok := errors.AsType[*failure](err); state.end != nil {
		end = *state.end
	} else if ok {
		end = End{Reason: Failed, Message: failed.message, Trace: failed.trace, Code: failed.code}
	} else if err != nil {
		end.Reason = Cancelled
	}
	end.Stalled = top.stalled()
	if state.end == nil && err == nil {
		end.Explanations, end.Leftovers = top.explain(end.Stalled), top.leftovers()
	}
	return end
}

// finish ends the whole run at the node that f is visiting, unless it has ended already or an earlier item ends it.
func (f *frame) finish(reason Reason, message string) error {
	if f.run.end != nil || f.run.await(f.run.ctx, f.task) != nil {
		return errEnded
	}
	end := End{Reason: reason, Message: message}
	if reason == Done {
		f.run.finalOutput = f
	} else {
		end.Trace = f.trace()
	}
	return f.run.endWith(end)
}

func (r *run) endWith(end End) error {
	if r.end == nil {
		r.end = &end
		r.cancel()
	}
	return errEnded
}

// interrupted returns errEnded once the run has ended or its context is done.
func (f *frame) interrupted(ctx context.Context) error {
	switch err := ctx.Err(); {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return f.finish(TimedOut, "")
	}
	return f.finish(Cancelled, "")
}

func noEntryMessage(entries Entries, graph *schema.Graph, start string) string {
	label := cmp.Or(start, schema.DefaultLabel)
	switch {
	case len(graph.Nodes) == 0:
		return "it has no nodes"
	case !entries.Tagged:
		return "no node has a start tag, and every node has an incoming wire"
	case len(entries.Labels) == 0:
		return fmt.Sprintf("no node has a start tag for %q", label)
	}
	return fmt.Sprintf("no node has a start tag for %q; its labels are %s", label, words.QuotedList(entries.Labels))
}
