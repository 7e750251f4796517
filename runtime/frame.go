package runtime

import (
	"context"
	"fmt"
	"slices"

	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// frame is one run of one board.
type frame struct {
	queues
	// caller is the visit that runs the board. It is nil at the top.
	caller *call
	// visit is the visit that is under way, or was made last. Its node is nil before the first.
	visit call

	invoked  bool          // invoke mode
	supplied *value.Object // what its inputs get in invoke mode
	returned *value.Object // its first output in invoke mode, which ends it
	tool     *toolCall     // set if a model has called the board
	answers  value.Object  // the values that it has given to the inputs of boards below it

	// journal is that of this run of the board, or nil.
	journal Journal
	// lastResults has those of each node. It is kept only for a hook.
	lastResults []*value.Object
}

// newFrame prepares a run of a board. At the top, from is a visit of no frame.
func newFrame(from *call, graph *schema.Graph) *frame {
	p := from.run.program(graph)
	f := &frame{queues: queues{program: p, inboxes: make([]inbox, len(graph.Nodes)), total: &from.run.queued}}
	f.visit = call{
		run: from.run, frame: f, task: from.task, item: from.item, path: append(from.path, ""),
		standpoint: standpoint{home: p, underRemote: from.underRemote || loader.IsRemote(graph.Doc.Location)},
	}
	if from.frame == nil {
		f.journal = from.journal
	} else {
		f.caller, f.journal = from, from.nextJournal(false)
	}
	if from.run.Around != nil {
		f.lastResults = make([]*value.Object, len(graph.Nodes))
	}
	return f
}

// above returns the frame of the board that called this one, or nil.
func (f *frame) above() *frame {
	if f.caller == nil {
		return nil
	}
	return f.caller.frame
}

// top returns the frame of the run's top board.
func (f *frame) top() *frame {
	for f.caller != nil {
		f = f.caller.frame
	}
	return f
}

// traverse runs the board to its end. The error is errEnded or a *failure.
func (f *frame) traverse(ctx context.Context, start string) (err error) {
	defer f.visit.endIfUnprintable(&err)
	if len(f.entries.For(start)) == 0 {
		return f.visit.fail(fmt.Sprintf("%s has no entry point: %s", describe(f.graph), noEntryMessage(f.entries, f.graph, start)))
	}
	f.wakeEntries(start)
	for f.returned == nil {
		index, deadEnd := f.nextReady()
		if deadEnd != nil {
			return f.missingNode(deadEnd)
		}
		if index < 0 {
			return f.reportStall(ctx)
		}
		if err := f.visitNode(ctx, index); err != nil {
			return err
		}
	}
	return nil
}

// visitNode runs a node on the values that wait for it, and follows its wires.
func (f *frame) visitNode(ctx context.Context, index int) error {
	c, s := &f.visit, f.step(index)
	if err := f.begin(ctx, index); err != nil {
		return err
	}
	var o outcome
	if c.run.Around == nil {
		o = c.attempt(ctx, s, f.take(index, s.config))
	} else {
		o = c.attemptInHook(ctx, s, f.take(index, nil))
		f.lastResults[index] = o.results
	}
	if c.journal != nil {
		c.journal.End(f.mayFailTheRun(s, o))
	}
	switch {
	case o.ended:
		return errEnded
	case o.failure != nil && !o.caught:
		return o.failure
	}
	for _, member := range o.results.Members() {
		if text, ok := member.Value.(string); ok && len(text) > MaxTextSize {
			return c.finish(Failed, fmt.Sprintf("its result %q is larger than the limit of %d MB for a text", member.Key, MaxTextSize>>20))
		}
	}
	f.fire(index, o.results, c.silentCall)
	if c.run.queued > MaxQueued {
		return c.finish(Failed, fmt.Sprintf("more than the limit of %d million values are queued: a loop gives them faster than they are used", MaxQueued/1_000_000))
	}
	return nil
}

// mayFailTheRun reports whether a visit failed with nothing to catch it. If the run then fails, resuming makes that visit again.
func (f *frame) mayFailTheRun(s *step, o outcome) bool {
	if end := f.visit.run.end; o.ended {
		return s.isEntrance() && end != nil && end.Reason == Failed // Its answer was refused.
	}
	isToldToAModel := f.tool != nil && f.caller != nil
	return o.failure != nil && !o.caught && !isToldToAModel
}

// visitAlone runs a node on these inputs, and reports its results in place of following its wires.
func (f *frame) visitAlone(ctx context.Context, id string, inputs *value.Object) (err error) {
	c, index := &f.visit, f.graph.NodeIndex(id)
	defer c.endIfUnprintable(&err)
	if index < 0 {
		return c.fail(fmt.Sprintf("%s has no node %q", describe(f.graph), id))
	}
	if err := f.begin(ctx, index); err != nil {
		return err
	}
	var o outcome
	s := f.step(index)
	if c.run.Around == nil {
		o = c.attempt(ctx, s, s.config.Overlay(inputs))
	} else {
		o = c.attemptInHook(ctx, s, inputs)
	}
	switch {
	case o.ended:
		return errEnded
	case o.failure != nil:
		return o.failure
	case c.run.OnOutput != nil && !s.isExit(): // An output has reported itself.
		c.run.OnOutput(c.place(), o.results, nil)
	}
	return nil
}

// begin counts a visit of a node, and makes it the current one.
func (f *frame) begin(ctx context.Context, index int) error {
	c := &f.visit
	if err := c.takeStep(ctx); err != nil {
		return err
	}
	f.enter(index)
	f.inboxes[index].countVisit()
	if f.journal != nil {
		c.journal = f.journal.Visit(c.node.ID, int(f.inboxes[index].visits))
	}
	if c.run.OnVisit != nil {
		c.report(c.place(), c.run.OnVisit)
	}
	return nil
}

func (f *frame) enter(index int) {
	c := &f.visit
	c.node, c.index, c.silentCall = &f.graph.Nodes[index], index, nil
	c.path[len(c.path)-1] = c.node.ID
}

func (f *frame) missingNode(edge *schema.Edge) error {
	f.enter(edge.FromNode)
	return f.visit.fail(fmt.Sprintf("it has a wire to %q, and no node has that id%s", edge.To, words.Hint(edge.To, f.graph.NodeIDs())))
}

// placeOf returns any node of the board, with a Path of its own.
func (f *frame) placeOf(index int) Place {
	path := slices.Clone(f.visit.path)
	path[len(path)-1] = f.graph.Nodes[index].ID
	graph, node := f.written(index)
	return Place{Path: path, Graph: graph, Node: node, Item: f.visit.item}
}

// written returns where a node is written. For a board that the run made from a value, that is its nearest caller in a file.
func (f *frame) written(index int) (*schema.Graph, *schema.Node) {
	for f.graph.Doc.Derived && f.caller != nil {
		f, index = f.caller.frame, f.caller.index
	}
	return f.graph, &f.graph.Nodes[index]
}
