package runtime

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// frame is one run of one board. It is the component.Call of that board's visits.
type frame struct {
	run     *run
	task    *task
	program *program
	caller  *frame // nil at the top
	depth   int
	item    Item
	// borrowed is set on a frame that runs no nodes. It stands for its caller's visit, with another graph or item.
	borrowed bool

	invoked  bool          // invoke mode
	supplied *value.Object // what its inputs get in invoke mode
	returned *value.Object // its first output in invoke mode, which ends it
	answers  value.Object  // the values that it has given to the inputs of boards below it

	// lone is set on a top frame that visits only one node.
	lone *loneVisit

	inboxes []inbox
	wakes   queue[int32] // a node's index, or the complement of the index of a wire to no node
	queued  int

	// node, at that index, is being visited or was visited last.
	node  *schema.Node
	index int
	// usingComponent is set while the visit's code calls a component, whose failure the code gets as a value.
	usingComponent bool
	// silentCall is set when the visit has called a board that reached no output.
	silentCall *silentCall

	// These are kept only for a hook.
	hooked      *Visit
	lastResults []*value.Object
}

// traverse runs the board to its end. The error is errEnded or a *failure.
func (f *frame) traverse(ctx context.Context, start string) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case value.Unprintable:
			err = f.finish(Failed, cause.Error())
		default:
			panic(cause)
		}
	}()
	graph, entries := f.program.graph, f.program.entries
	f.inboxes = make([]inbox, len(graph.Nodes))
	if f.run.Around != nil {
		f.lastResults = make([]*value.Object, len(graph.Nodes))
	}
	if f.lone != nil {
		return f.visitAlone(ctx)
	}
	if len(entries.For(start)) == 0 {
		return f.fail(fmt.Sprintf("%s has no entry point: %s", describe(graph), noEntryMessage(entries, graph, start)))
	}
	for _, index := range entries.For(start) {
		f.inboxes[index].tagged = entries.Tagged
		f.wakes.push(int32(index))
		f.count(1)
	}
	for f.wakes.len() > 0 && f.returned == nil {
		index := int(f.wakes.pop())
		f.count(-1)
		if index < 0 {
			return f.missingNode(&graph.Edges[^index])
		}
		if s := f.step(index); f.inboxes[index].satisfies(s) {
			if err := f.visit(ctx, index, s); err != nil {
				return err
			}
		}
	}
	return f.reportStall(ctx)
}

func (f *frame) beginVisit(ctx context.Context, index int) error {
	if err := f.takeStep(ctx); err != nil {
		return err
	}
	f.enter(index)
	f.silentCall = nil
	box, r := &f.inboxes[index], f.run
	box.visits, box.woken = min(box.visits+1, math.MaxInt32-1), false
	if r.OnVisit != nil {
		f.report(f.place(), r.OnVisit)
	}
	return nil
}

func (f *frame) visit(ctx context.Context, index int, s *step) error {
	if err := f.beginVisit(ctx, index); err != nil {
		return err
	}
	box, r := &f.inboxes[index], f.run
	var o outcome
	if r.Around == nil {
		o = f.attempt(ctx, s, f.take(box, s.config))
	} else {
		o = f.attemptInHook(ctx, s, f.take(box, nil))
		f.lastResults[index] = o.results
	}
	switch {
	case o.ended:
		return errEnded
	case o.failure != nil && !o.caught:
		return o.failure
	}
	return f.fire(o.results, o.failure != nil)
}

// takeStep counts a visit toward the step limit.
func (f *frame) takeStep(ctx context.Context) error {
	if err := f.interrupted(ctx); err != nil {
		return err
	}
	if f.task.hasTurn() {
		return f.countStep()
	}
	f.inOrder(func() { _ = f.countStep() })
	if f.task.backlog() >= maxPostponed {
		return f.AwaitTurn(ctx)
	}
	return nil
}

func (f *frame) countStep() error {
	r := f.run
	if r.MaxSteps != nil && r.steps >= *r.MaxSteps {
		return r.endWith(End{Reason: StepLimit, Loop: f.busiestLoop()})
	}
	r.steps++
	return nil
}

func (f *frame) enter(index int) {
	f.node, f.index = &f.program.graph.Nodes[index], index
	f.task.path = append(f.task.path[:f.depth], f.node.ID)
}

func (f *frame) take(box *inbox, config *value.Object) *value.Object {
	values, removed := box.take(config)
	f.count(-removed)
	return values
}

// outcome is how a visit went.
type outcome struct {
	// results hold "$error" after a failure.
	results *value.Object
	failure *failure
	// caught is set when the node's own "$error" wires take the failure.
	caught bool
	// ended is set when the whole run has ended.
	ended bool
}

func (f *frame) attempt(ctx context.Context, s *step, values *value.Object) outcome {
	if s.definition == nil || s.definition.Ports.Boundary == component.Inside {
		values = f.bindPaths(values)
	}
	results, err := f.perform(ctx, s, values)
	return f.judge(ctx, s, values, results, err)
}

// judge tells a success from a failure, given what the node returned for those values.
func (f *frame) judge(ctx context.Context, s *step, values, results *value.Object, err error) outcome {
	if f.interrupted(ctx) != nil {
		return outcome{ended: true}
	}
	if err == nil {
		err = ownError(results)
	}
	if err == nil {
		return outcome{results: results}
	}
	if _, fatal := errors.AsType[*component.Fatal](err); fatal {
		_ = f.finish(Failed, err.Error())
		return outcome{ended: true}
	}
	failed, caught := f.nodeFailure(err), s.catches
	if _, uncatchable := errors.AsType[boardError](err); uncatchable {
		failed, caught = f.fail(err.Error()), false
	}
	return outcome{results: value.ObjectOf(schema.ErrorPort, failed.errorValue(f.node, values)), failure: failed, caught: caught}
}

func (f *frame) perform(ctx context.Context, s *step, values *value.Object) (*value.Object, error) {
	if s.foreign {
		// Nothing says that an embedder's component may run out of order.
		if err := f.AwaitTurn(ctx); err != nil {
			return nil, err
		}
		results, err := s.definition.Run(ctx, f, values)
		if err != nil {
			return nil, err
		}
		return portValues(results)
	}
	if s.definition != nil {
		return s.definition.Run(ctx, f, values)
	}
	board := s.kitBoard
	if board == nil && !loader.IsURLLike(f.node.Type) {
		return nil, f.unknownType()
	}
	if board == nil {
		var err error
		if board, err = f.resolve(ctx, f.node.Type); err != nil {
			return nil, boardError{fmt.Errorf("its type cannot be loaded: %w", err)}
		}
	}
	return f.call(ctx, board, nil, values)
}

// fire follows the wires of the visited node: all of them, or after a failure only those for "$error".
func (f *frame) fire(results *value.Object, failed bool) error {
	for _, member := range results.Members() {
		if text, ok := member.Value.(string); ok && len(text) > MaxTextSize {
			return f.finish(Failed, fmt.Sprintf("its result %q is larger than the limit of %d MB for a text", member.Key, MaxTextSize>>20))
		}
	}
	for _, index := range f.node.Out {
		edge := &f.program.graph.Edges[index]
		if failed && edge.Out != schema.ErrorPort {
			f.noteShortfall(edge, nil, true)
			continue
		}
		f.count(1)
		if edge.ToNode < 0 {
			f.wakes.push(^index)
			continue
		}
		f.wakes.push(int32(edge.ToNode))
		f.inboxes[edge.ToNode].woken = true
		if edge.CarriesAll() {
			for _, member := range results.Members() {
				f.deliver(edge, member.Key, member.Value)
			}
		} else if edge.CarriesOne() {
			v := results.Get(edge.Out)
			if f.deliver(edge, edge.In, v); v == nil && edge.Out != schema.ErrorPort {
				f.noteShortfall(edge, results, false)
			}
		}
	}
	if f.run.queued > MaxQueued {
		return f.finish(Failed, fmt.Sprintf("more than the limit of %d million values are queued: a loop gives them faster than they are used", MaxQueued/1_000_000))
	}
	return nil
}

func (f *frame) deliver(edge *schema.Edge, name string, v value.Value) {
	if v == nil {
		return
	}
	f.inboxes[edge.ToNode].deliver(f.step(edge.ToNode), name, v, edge.Constant)
	if !edge.Constant {
		f.count(1)
	}
}

func (f *frame) count(change int) {
	f.queued += change
	f.run.queued += change
}

func (f *frame) missingNode(edge *schema.Edge) error {
	f.enter(edge.FromNode)
	ids := make([]string, len(f.program.graph.Nodes))
	for i := range ids {
		ids[i] = f.program.graph.Nodes[i].ID
	}
	return f.fail(fmt.Sprintf("it has a wire to %q, and no node has that id%s", edge.To, words.Hint(edge.To, ids)))
}

func (f *frame) unknownType() error {
	known := slices.Sorted(maps.Keys(f.run.Kits))
	for _, definition := range f.run.components.All() {
		known = append(known, definition.Name)
	}
	err := UnknownTypeError(f.node.Type)
	if hint := words.Hint(f.node.Type, known); hint != "" {
		return boardError{errors.New(err.Error() + hint)}
	}
	return boardError{f.run.advised(err)}
}
