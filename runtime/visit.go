package runtime

import (
	"context"
	"slices"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// Hook stands around a visit. It may wait, change the visit's Inputs, call next once to run the
// node, and returns the results that the wires get: those of next, or its own. Results with
// a "$error" fail the node. next returns nil if the run ended before the node did.
type Hook func(ctx context.Context, visit *Visit, next func() *value.Object) *value.Object

// Chain returns a hook in which each of these stands around the later ones. Those that are nil are left out.
func Chain(hooks ...Hook) Hook {
	hooks = slices.DeleteFunc(hooks, func(hook Hook) bool { return hook == nil })
	switch len(hooks) {
	case 0:
		return nil
	case 1:
		return hooks[0]
	}
	outer, inner := hooks[0], Chain(hooks[1:]...)
	return func(ctx context.Context, visit *Visit, next func() *value.Object) *value.Object {
		return outer(ctx, visit, func() *value.Object { return inner(ctx, visit, next) })
	}
}

// Visit is one visit of a node, as a Hook sees it. Its methods may be called only until the hook returns.
type Visit struct {
	Place
	// Caller is the visit that runs this node's board. It is nil in the top board.
	Caller *Visit
	// Inputs are the values that came by wire. They are laid over the node's Configuration.
	Inputs, Configuration *value.Object

	// The rest is filled in while the node runs.

	// Facts are what the component has added to the trace, or nil.
	Facts *value.Object
	// Exchanges are the HTTP requests that it made.
	Exchanges []Exchange
	// Failure is set if the node failed, or the whole run did meanwhile.
	Failure *Failure

	call *call
}

// Exchange is a request with its reply, or with the error that came in its place.
type Exchange struct {
	Request  *component.Request
	Response *component.Response
	Err      error
}

// Failure is why a visit failed.
type Failure struct {
	Message string
	// Inherited is set when the cause is at a node of a board that this one called.
	Inherited bool
	// Caught is set when a "$error" wire, of this node or of a caller, or a module that made the call, will get it.
	Caught bool
}

// FailureOf returns the failure that these results stand for if a hook gives them, or nil.
func (v *Visit) FailureOf(results *value.Object) *Failure {
	if err := ownError(results); err != nil {
		return &Failure{Message: err.Error(), Caught: v.call.catches()}
	}
	return nil
}

// InOrder calls report at the point where a run of one item at a time would: now, or once the earlier
// items of a concurrent map have ended. It is not called if the run ends before that point.
func (v *Visit) InOrder(report func()) { v.call.inOrder(report) }

// Supplied returns the values that an input gets in invoke mode, as in a called board. It is nil for any other visit.
func (v *Visit) Supplied() *value.Object {
	if f := v.call.frame; f.invoked && v.call.node.Type == "input" {
		return f.supplied
	}
	return nil
}

// Nodes returns the state of each node in this run of the visited node's board.
func (v *Visit) Nodes() []NodeState {
	states := make([]NodeState, len(v.call.frame.inboxes))
	for i := range states {
		states[i] = v.call.frame.state(i)
	}
	return states
}

// NodeState is what one node holds in a run of its board.
type NodeState struct {
	Place
	// Queues has a list for each port with queued values, oldest first. Constants has the values that stay.
	Queues, Constants *value.Object
	// Lacks lists the required ports without a value, if the node has been woken since its last visit.
	Lacks []string
	// Results are those of its last visit, or nil.
	Results *value.Object
}

func (f *frame) state(index int) NodeState {
	box := &f.inboxes[index]
	state := NodeState{Place: f.placeOf(index), Queues: value.NewObject(0), Constants: value.NewObject(0)}
	for i := range box.ports {
		p := &box.ports[i]
		if p.queue.len() > 0 {
			state.Queues.Set(p.name, slices.Clone(p.queue.all()))
		}
		if p.constant != nil {
			state.Constants.Set(p.name, p.constant)
		}
	}
	if box.woken && !box.tagged {
		state.Lacks = box.lacking(f.step(index))
	}
	if f.lastResults != nil {
		state.Results = f.lastResults[index]
	}
	return state
}

func (c *call) newVisit(at Place, inputs, config *value.Object) *Visit {
	visit := &Visit{Place: at, Inputs: inputs, Configuration: config, call: c}
	if caller := c.frame.caller; caller != nil {
		visit.Caller = caller.hooked
	}
	return visit
}

// attemptInHook is attempt for a run that has a hook.
func (c *call) attemptInHook(ctx context.Context, s *step, inputs *value.Object) outcome {
	at := c.place()
	at.Path = slices.Clone(at.Path)
	visit := c.newVisit(at, inputs, s.config)
	c.hooked = visit
	defer func() { c.hooked = nil }()

	var own outcome
	ran := false
	results := c.run.Around(ctx, visit, func() *value.Object {
		own, ran = c.attempt(ctx, s, s.config.Overlay(visit.Inputs)), true
		if own.failure != nil {
			visit.Failure = &Failure{own.failure.message, len(own.failure.trace) > len(at.Path), own.caught || c.frame.caller.catches()}
		} else if end := c.run.end; own.ended && end != nil && end.Reason == Failed {
			visit.Failure = &Failure{Message: end.Message, Inherited: len(end.Trace) > len(at.Path)}
		} else if own.results == nil && (!own.ended || s.isExit() && c.run.finalOutput == c.frame) {
			own.results = value.NewObject(0)
		}
		return own.results
	})
	if ran && results == own.results && ctx.Err() == nil {
		return own
	}
	results, err := portValues(results)
	return c.judge(ctx, s, s.config.Overlay(visit.Inputs), results, err)
}

// catches reports whether a failure that reaches the visited node ends there or above. c may be nil.
func (c *call) catches() bool {
	for ; c != nil; c = c.frame.caller {
		if c.inCode || c.frame.step(c.index).catches {
			return true
		}
	}
	return false
}
