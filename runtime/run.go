package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// shared is the state of a run that the lines of a batch have in common.
type shared struct {
	*Runner
	library
	scheduler
	// secrets are those that have been read.
	secrets map[string]string
}

// run is the state that all boards of one run share.
type run struct {
	*shared
	store *component.Store

	steps  int
	queued int

	gaveOutput bool
	// stalledItems explains the items of lists that gave no output.
	stalledItems [][]Wait

	end *End // set by whatever ends the whole run early
	// finalOutput is the board whose output ended the run, in invoke mode. That visit still completes.
	finalOutput *frame
	ctx         context.Context
	cancel      context.CancelFunc
}

// own is what the lines of a batch do not share. Either field may be nil.
type own struct {
	store   *component.Store
	journal Journal
}

func (r *Runner) own() own { return own{r.Store, r.Journal} }

func (o own) end(failed bool) {
	if o.journal != nil {
		o.journal.End(failed)
	}
}

// errEnded unwinds the boards of a run whose end is set.
var errEnded = errors.New("the run has ended")

func (r *Runner) newShared() *shared {
	s := &shared{Runner: r, library: newLibrary(r), secrets: map[string]string{}}
	// A clock or random numbers of the embedder's would be read in another order.
	if r.Clock == nil && r.Random == nil {
		s.limit = r.Concurrency
	}
	s.busy = 1
	s.baton.Lock()
	return s
}

// invoke runs a board in invoke mode, within a task.
func (s *shared) invoke(ctx context.Context, t *task, its own, board *schema.Graph, inputs *value.Object) End {
	inputs, err := portValues(inputs)
	if err != nil {
		return End{Reason: Failed, Message: err.Error()}
	}
	return s.start(ctx, t, its, board, func(ctx context.Context, top *frame) error {
		top.invoked, top.supplied = true, inputs.Overlay(top.args)
		return top.traverse(ctx, s.Start)
	})
}

// start makes a run of a board, within a task. work makes its visits.
func (s *shared) start(ctx context.Context, t *task, its own, board *schema.Graph, work func(context.Context, *frame) error) End {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	state := &run{shared: s, store: cmp.Or(its.store, &component.Store{}), ctx: ctx, cancel: cancel}
	top := newFrame(&call{run: state, task: t, journal: its.journal, path: make([]string, 0, 8)}, board)
	t.board = top.program

	err := work(ctx, top)
	if top.visit.AwaitTurn(ctx) != nil { // What it has postponed may yet reach the step limit.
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
	its.end(end.Reason == Failed)
	autopsy := top.autopsy()
	end.Stalled = autopsy.stalls(state.gaveOutput)
	if state.end == nil && err == nil {
		end.Explanations, end.Leftovers = autopsy.explain(end.Stalled), autopsy.leftovers(state.gaveOutput)
	}
	end.Explanations = append(end.Explanations, state.stalledItems...)
	return end
}

// finish ends the whole run at the visited node, unless it has ended already or an earlier item ends it.
func (c *call) finish(reason Reason, message string) error {
	if c.run.end != nil || c.run.await(c.run.ctx, c.task) != nil {
		return errEnded
	}
	end := End{Reason: reason, Message: message}
	if reason == Done {
		c.run.finalOutput = c.frame
	} else {
		end.Trace = c.trace()
	}
	return c.run.endWith(end)
}

func (r *run) endWith(end End) error {
	if r.end == nil {
		r.end = &end
		r.cancel()
	}
	return errEnded
}

// interrupted returns errEnded once the run has ended or its context is done.
func (c *call) interrupted(ctx context.Context) error {
	switch err := ctx.Err(); {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return c.finish(TimedOut, "")
	}
	return c.finish(Cancelled, "")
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
