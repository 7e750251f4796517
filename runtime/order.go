package runtime

import (
	"context"
	"slices"

	"bgltools/runtime/component"
)

// This file holds what a visit does to keep to the order of one item at a time. scheduler.go has the means.

// AwaitTurn implements component.Call.
func (c *call) AwaitTurn(ctx context.Context) error { return c.await(ctx, c.task) }

func (c *call) await(ctx context.Context, t *task) error {
	if t.hasTurn() {
		return nil
	}
	if c.run.await(ctx, t) != nil {
		return errEnded
	}
	return c.interrupted(ctx)
}

// awaitSending waits until a request may be sent. One that changes something waits for all earlier items.
// A GET waits for those that may change what it reads.
func (c *call) awaitSending(ctx context.Context, request *component.Request) error {
	if request.Repeatable || c.run.OverlapAll {
		return nil
	}
	if request.Changes() {
		return c.AwaitTurn(ctx)
	}
	for t := c.task; t != nil; t = t.parent {
		if slices.ContainsFunc(t.earlier(), c.run.mayChange) {
			return c.await(ctx, t)
		}
	}
	return nil
}

// inOrder runs an effect when the visit's task has the turn, unless the run has ended by then.
func (c *call) inOrder(effect func()) {
	c.task.inOrder(func() {
		if c.run.end == nil || c.run.finalOutput == c.frame {
			effect()
		}
	})
}

// report calls a hook in order, with a place whose Path holds until then.
func (c *call) report(at Place, hook func(Place)) {
	if !c.task.hasTurn() {
		at.Path = slices.Clone(at.Path)
	}
	c.inOrder(func() { hook(at) })
}

// takeStep counts a visit toward the step limit.
func (c *call) takeStep(ctx context.Context) error {
	if err := c.interrupted(ctx); err != nil {
		return err
	}
	if c.task.hasTurn() {
		return c.countStep()
	}
	c.inOrder(func() { _ = c.countStep() })
	if c.task.backlog() >= maxPostponed {
		return c.AwaitTurn(ctx)
	}
	return nil
}

func (c *call) countStep() error {
	r := c.run
	if r.MaxSteps != nil && r.steps >= *r.MaxSteps {
		return r.endWith(End{Reason: StepLimit, Loop: c.frame.busiestLoop()})
	}
	r.steps++
	return nil
}

// hostOrder is the component.Order of a request, during which the visit has given up the baton.
type hostOrder struct{ call *call }

func (o hostOrder) AwaitTurn(ctx context.Context) error {
	o.call.run.baton.Lock()
	defer o.call.run.baton.Unlock()
	return o.call.AwaitTurn(ctx)
}

func (o hostOrder) InOrder(effect func()) {
	o.call.run.baton.Lock()
	defer o.call.run.baton.Unlock()
	o.call.inOrder(effect)
}
