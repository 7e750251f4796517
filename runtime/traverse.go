package runtime

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	program *program
	caller  *frame // nil at the top
	depth   int
	// borrowed is set on a frame that runs no nodes, and lends its graph to the caller's visit.
	borrowed bool

	invoked  bool          // invoke mode
	supplied *value.Object // what its inputs get in invoke mode
	returned *value.Object // its first output in invoke mode, which ends it
	answers  value.Object  // what it has told the boards below it

	inboxes []inbox
	wakes   queue[int32] // a node's index, or the complement of the index of a wire to no node
	queued  int
	facts   value.Object
	node    *schema.Node // being visited, or last visited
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
	if len(entries.For(start)) == 0 {
		return f.fail(fmt.Sprintf("%s has no entry point: %s", describe(graph), noEntryMessage(entries, graph, start)))
	}
	f.inboxes = make([]inbox, len(graph.Nodes))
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
	return nil
}

func (f *frame) visit(ctx context.Context, index int, s *step) error {
	r := f.run
	if err := f.interrupted(ctx); err != nil {
		return err
	}
	if r.MaxSteps != nil && r.steps >= *r.MaxSteps {
		return f.finish(StepLimit, "")
	}
	r.steps++
	f.enter(index)
	f.inboxes[index].visited = true
	values, removed := f.inboxes[index].take(s.config)
	f.count(-removed)
	if f.node.Type != "input" && f.node.Type != "output" {
		values = f.tie(values)
	}
	if r.OnVisit != nil {
		r.OnVisit(f.place())
	}

	results, err := f.perform(ctx, s, values)
	if ended := f.interrupted(ctx); ended != nil {
		return ended
	}
	if err == nil {
		err = ownError(results)
	}
	if err == nil {
		return f.fire(results, false)
	}
	if _, fatal := errors.AsType[*component.Fatal](err); fatal {
		return f.finish(Failed, err.Error())
	}
	if uncaught, ok := errors.AsType[boardError](err); ok {
		return f.fail(uncaught.Error())
	}
	failed := f.nodeFailure(err)
	results = value.ObjectOf(schema.ErrorPort, failed.errorValue(f.node, values))
	if !s.catches {
		return failed
	}
	return f.fire(results, true)
}

func (f *frame) enter(index int) {
	f.node = &f.program.graph.Nodes[index]
	f.run.path = append(f.run.path[:f.depth], f.node.ID)
}

func (f *frame) perform(ctx context.Context, s *step, values *value.Object) (*value.Object, error) {
	if s.definition != nil {
		results, err := s.definition.Run(ctx, f, values)
		if s.foreign && err == nil {
			return portValues(results)
		}
		return results, err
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
	if f.run.OnResult != nil {
		f.run.OnResult(f.place(), results)
	}
	for _, member := range results.Members() {
		if text, ok := member.Value.(string); ok && len(text) > MaxTextSize {
			return f.finish(Failed, fmt.Sprintf("its result %q is larger than the limit of %d MB for a text", member.Key, MaxTextSize>>20))
		}
	}
	for _, index := range f.node.Out {
		edge := &f.program.graph.Edges[index]
		if failed && edge.Out != schema.ErrorPort {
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
			f.deliver(edge, edge.In, results.Get(edge.Out))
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
