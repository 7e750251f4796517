package runtime

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/value"
)

// call is one visit of a node, and what its component may ask of the run.
// A copy stands for the same visit at work on an item, for another graph, or within a script.
type call struct {
	run   *run
	frame *frame
	// node is the visited one, at that index of the frame's board. path has the ids from the top board down to it.
	node  *schema.Node
	index int
	path  []string

	task *task
	item Item
	standpoint
	// journal is that of the visit or of its item, or nil.
	journal Journal

	// inCode is set where the visit's code uses a component, or its model a tool, and gets a failure as a value.
	inCode bool
	// silentCall is set when the visit has called a board that reached no output.
	silentCall *silentCall
	// hooked is the visit as a Hook sees it, if there is one.
	hooked *Visit
	// unshown is the text that waits to be shown, or nil.
	unshown *strings.Builder
}

// Graph implements component.Call.
func (c *call) Graph() *schema.Graph { return c.home.graph }

// Within implements component.Call.
func (c *call) Within(graph *schema.Graph) component.Call {
	other := *c
	other.standpoint = standpoint{home: c.run.program(graph), borrowed: true, underRemote: c.underRemote || loader.IsRemote(graph.Doc.Location)}
	return &other
}

// ForItem implements component.Call.
func (c *call) ForItem(index int) component.Call { return c.forItem(index, false) }

func (c *call) forItem(index int, overlaps bool) *call {
	item := *c
	item.item = Item{index, len(c.path)}
	item.journal = c.nextJournal(overlaps)
	return &item
}

func (c *call) nextJournal(overlaps bool) Journal {
	if c.journal == nil {
		return nil
	}
	return c.journal.Next(overlaps)
}

// ForEachItem implements component.Call.
func (c *call) ForEachItem(ctx context.Context, count int, do func(call component.Call, index int)) error {
	if c.run.limit <= 1 {
		for index := 0; index < count && ctx.Err() == nil; index++ {
			do(c.forItem(index, true), index)
		}
		return ctx.Err()
	}
	taken := 0
	c.run.runAll(ctx, c.task, func() func(*task) {
		if taken == count {
			return nil
		}
		item := c.forItem(taken, true)
		taken++
		return func(t *task) {
			item.task = t
			item.path = slices.Clip(item.path) // Items overlap, so each extends a copy.
			do(item, item.item.Index)
		}
	})
	return ctx.Err()
}

// Invoke implements component.Call.
func (c *call) Invoke(ctx context.Context, board component.Board, inputs *value.Object) (*value.Object, error) {
	return c.invoke(ctx, board, inputs, nil)
}

func (c *call) invoke(ctx context.Context, board component.Board, inputs *value.Object, tool *toolCall) (*value.Object, error) {
	if len(c.path) > MaxCallDepth {
		return nil, c.finish(Failed, "boards call boards more deeply than the limit of 1,000 levels")
	}
	callee := newFrame(c, board.Graph)
	callee.invoked, callee.supplied = true, inputs
	if board.Args == nil {
		board.Args = callee.args
	}
	if board.Args.Len() > 0 {
		callee.supplied = inputs.Overlay(board.Args)
	}
	if tool != nil {
		tool.args, tool.entries = board.Args, callee.entries.For(schema.DefaultLabel)
		callee.tool = tool
	}
	if c.task.board == nil {
		c.task.board = callee.program
	}
	err := callee.traverse(ctx, schema.DefaultLabel)
	callee.count(-callee.held)
	if err != nil {
		return nil, err
	}
	if callee.returned == nil {
		c.noteSilentCall(callee)
		return value.NewObject(0), nil
	}
	if err := ownError(callee.returned); err != nil {
		return nil, err
	}
	return callee.returned, nil
}

// BoardObject implements component.Call.
func (c *call) BoardObject(board component.Board) *value.Object { return c.run.boardObject(board) }

// Use implements component.Call.
func (c *call) Use(ctx context.Context, name string, inputs *value.Object) (*value.Object, error) {
	definition := c.run.components.Lookup(name)
	if definition == nil {
		return nil, fmt.Errorf("there is no built-in component %q", name)
	}
	inner := *c
	inner.inCode = true
	return definition.Run(ctx, &inner, c.bindPaths(inputs))
}

// Log implements component.Call.
func (c *call) Log(level, text string) {
	if c.run.OnLog != nil {
		c.report(c.place(), func(at Place) { c.run.OnLog(at, level, text) })
	}
}

// IsWatched implements component.Call.
func (c *call) IsWatched() bool { return c.run.OnDelta != nil }

// Show implements component.Call.
func (c *call) Show(change component.Delta) {
	if !c.IsWatched() {
		return
	}
	if c.unshown != nil && c.unshown.Len() > longestUnshown {
		_ = c.AwaitTurn(c.run.ctx) // If the run has ended, the visit is about to learn that.
	}
	if change.Step != component.Grown || c.task.hasTurn() {
		c.unshown = nil
		c.report(c.place(), func(at Place) { c.run.OnDelta(at, change) })
		return
	}
	// The pieces that must wait for the turn become one, or they would hold the item up as a backlog.
	if c.unshown == nil {
		text := &strings.Builder{}
		c.unshown = text
		c.report(c.place(), func(at Place) { c.run.OnDelta(at, component.Delta{Text: text.String()}) })
	}
	c.unshown.WriteString(change.Text)
}

// longestUnshown is how much text an item may pile up before it waits for its turn. Only a model in a loop says more.
const longestUnshown = 1 << 20

// Setting implements component.Call.
func (c *call) Setting(name string) string { return c.run.Settings[name] }

// Annotate implements component.Call.
func (c *call) Annotate(key string, fact value.Value) {
	if c.hooked != nil {
		c.hooked.Facts = c.hooked.Facts.Overlay(value.ObjectOf(key, fact))
	}
}

// Store implements component.Call.
func (c *call) Store() *component.Store { return c.run.store }

// place returns the visited node. Its Path is valid until the next visit.
func (c *call) place() Place {
	graph, node := c.frame.written(c.index)
	return Place{Path: slices.Clip(c.path), Graph: graph, Node: node, Item: c.item}
}

// trace returns the visited node, if there is one, and its callers.
func (c *call) trace() (trace []Place) {
	path := slices.Clone(c.path)
	for f := c.frame; f != nil; f = f.above() {
		if f.visit.node != nil {
			at := f.visit.place()
			at.Path = path[:len(at.Path)]
			trace = append(trace, at)
		}
	}
	return trace
}
