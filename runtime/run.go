package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/runtime/standard"
	"bgltools/schema"
	"bgltools/schema/words"
)

// run is the state that all boards of one run share.
type run struct {
	*Runner
	library
	store      *component.Store
	components *component.Registry

	path   []string // ids of the nodes being visited, outermost first
	steps  int
	queued int

	end    *End // set by whatever ends the whole run early
	cancel context.CancelFunc
}

// errEnded unwinds the boards of a run whose end is set.
var errEnded = errors.New("the run has ended")

func (r *Runner) start(ctx context.Context, board *schema.Graph, top *frame) End {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	state := &run{Runner: r, library: newLibrary(), store: cmp.Or(r.Store, &component.Store{}), components: cmp.Or(r.Components, standard.Registry()), cancel: cancel}
	top.run, top.program = state, state.program(board)

	end := End{Reason: Done}
	var failed *failure
	if err := top.traverse(ctx, r.Start); state.end != nil {
		end = *state.end
	} else if errors.As(err, &failed) {
		end = End{Reason: Failed, Message: failed.message, Trace: failed.trace}
	}
	end.Stalled = top.stalled()
	return end
}

// finish ends the whole run at the node that f is visiting, unless it has ended already.
func (f *frame) finish(reason Reason, message string) error {
	if f.run.end == nil {
		f.run.end = &End{Reason: reason, Message: message}
		if reason != Done && reason != StepLimit {
			f.run.end.Trace = f.trace()
		}
		f.run.cancel()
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
