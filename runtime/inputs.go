package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bgltools/runtime/takes"
	"bgltools/schema"
	"bgltools/schema/lists"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// Receive implements component.Call.
func (c *call) Receive(ctx context.Context, values *value.Object) (*value.Object, error) {
	schema, given := values.Object("schema"), c.frame.supplied
	if c.asksUser() {
		var err error
		if given, err = c.request(ctx, schema, values); err != nil {
			return nil, err
		}
	} else if c.frame.caller == nil && (nodeSite{program: c.frame.program, index: c.index}).Wired("schema") {
		if err := c.showGiven(ctx, c.frame, schema, given); err != nil {
			return nil, err
		}
	}
	if c.frame.caller == nil || c.asksUser() {
		if err := c.refuseMisspelt(given, schema.Object("properties")); err != nil {
			return nil, err
		}
	}
	var added []value.Member
	for name := range schema.Object("properties").All() {
		if given.Has(name) {
			continue
		}
		v, found, err := c.complete(ctx, name, values)
		if err != nil {
			return nil, boardError{err}
		}
		if found {
			added = append(added, value.Member{Key: name, Value: v})
		}
	}
	if added != nil {
		given = given.Overlay(value.FromMembers(added))
	}
	return c.bindPaths(given), nil
}

// showGiven tells OnGiven what the top board was given, less that board's own args.
func (c *call) showGiven(ctx context.Context, top *frame, schema, given *value.Object) error {
	if c.run.OnGiven == nil {
		return nil
	}
	if err := c.run.OnGiven(ctx, schema, given.Without(top.args.Keys()...)); err != nil {
		return c.finish(Failed, err.Error())
	}
	return nil
}

// refuseMisspelt ends the run if the user gave a name that nothing takes, in place of a declared one that is near it.
func (c *call) refuseMisspelt(given, declared *value.Object) error {
	absent := slices.DeleteFunc(declared.Keys(), given.Has)
	var budget words.Budget
	for name := range given.All() {
		if declared.Has(name) {
			continue
		}
		if meant, near := budget.Near(name, absent); near && !c.takesInput(name) {
			return c.finish(Failed, fmt.Sprintf("the input has no port %q; did you mean %q?", name, meant))
		}
	}
	return nil
}

// takesInput reports whether the board asks for that name, though the visited input does not declare it.
func (c *call) takesInput(name string) bool {
	graph := c.frame.graph
	takes := func(input *schema.Node) bool {
		return input.Config.Get("schema").Get("properties").Get(name) != nil ||
			slices.ContainsFunc(input.Out, func(edge int32) bool { return graph.Edges[edge].Out == name })
	}
	if c.asksUser() {
		return takes(c.node)
	}
	// In invoke mode all inputs get the same values.
	isTaker := func(node *schema.Node) bool { return node.Type == c.node.Type && takes(node) }
	return lists.Locate(graph.Nodes, isTaker) != nil || c.frame.args.Has(name)
}

// complete finds the value of a declared port that an input with those values was not given.
func (c *call) complete(ctx context.Context, name string, values *value.Object) (value.Value, bool, error) {
	declared := values.Object("schema")
	property, required := declared.Object("properties").Object(name), declared.Lists("required", name)
	nested := c.frame.caller != nil && c.frame.tool == nil // What a model or the user left out is not asked for again.
	switch {
	case required && (nested || !property.Has("default")):
		return nil, false, fmt.Errorf("the required input %q was not given", name)
	case property.Has("default"):
		v, err := takes.DefaultValue(property, property.Get("default"))
		if err != nil {
			return nil, false, fmt.Errorf("the default of the input %q is not JSON text: %w", name, err)
		}
		return v, true, nil
	case !nested:
		return nil, false, nil
	}
	if !c.frame.above().knows(name) {
		// An earlier item may be about to ask for the same name.
		if err := c.AwaitTurn(ctx); err != nil {
			return nil, false, err
		}
	}
	v, found, err := c.frame.above().answer(ctx, c, name, values)
	if err == nil && !found {
		err = fmt.Errorf("the input %q has no default, and no caller gave it", name)
	}
	return v, found, err
}

// knows reports whether answer would give a value without asking the user. f may be nil.
func (f *frame) knows(name string) bool {
	return f != nil && (f.answers.Has(name) || f.supplied.Has(name) || f.above().knows(name))
}

// answer gives one name to an input, with those values, of a board below this one.
func (f *frame) answer(ctx context.Context, asker *call, name string, values *value.Object) (v value.Value, found bool, err error) {
	if v, found = f.answers.Lookup(name); found {
		return v, true, nil
	}
	property := values.Object("schema").Object("properties").Object(name)
	wanted := func() *value.Object {
		return value.ObjectOf("type", "object", "properties", value.ObjectOf(name, property.Clone()), "required", []value.Value{name})
	}
	v, found = f.given(name)
	switch {
	case found && f.caller == nil:
		err = asker.showGiven(ctx, f, wanted(), value.ObjectOf(name, v))
	case found:
	case !f.invoked || f.tool != nil:
		var reply *value.Object
		reply, err = asker.request(ctx, wanted(), values)
		v, found = reply.Lookup(name)
	case f.caller != nil:
		v, found, err = f.above().answer(ctx, asker, name, values)
	}
	if found && !property.Lists("behavior", "transient") {
		f.answers.Set(name, v)
	}
	return v, found, err
}

// wiredAmong returns those of the visited input's values that came by wire.
func (c *call) wiredAmong(values *value.Object) *value.Object {
	wired := value.NewObject(0)
	site := nodeSite{program: c.frame.program, index: c.index}
	for name, v := range values.All() {
		if name != "schema" && (site.Configured(name) == nil || site.Wired(name)) {
			wired.Set(name, v)
		}
	}
	return wired
}

// request takes the user's next answer, for the visited input with those values.
func (c *call) request(ctx context.Context, schema, values *value.Object) (reply *value.Object, err error) {
	if !c.canAsk() {
		return nil, errNoUser
	}
	if err := c.AwaitTurn(ctx); err != nil {
		return nil, err
	}
	at := c.place()
	at.Wired = c.wiredAmong(values)
	ask := func(schema *value.Object) (*value.Object, error) {
		if c.run.OnInput == nil {
			return nil, ErrNoAnswer
		}
		reply, err := c.run.OnInput(ctx, at, schema)
		if err != nil {
			return nil, err
		}
		return portValues(reply)
	}
	if c.journal == nil {
		reply, err = ask(schema)
	} else {
		reply, err = c.journal.Answer(ctx, c, at, schema, ask)
	}
	switch {
	case ctx.Err() != nil:
		return nil, c.interrupted(ctx)
	case errors.Is(err, ErrNoAnswer):
		return nil, c.finish(Waiting, "")
	case errors.Is(err, context.Canceled):
		return nil, c.finish(Cancelled, "")
	case err != nil:
		return nil, c.finish(Failed, err.Error())
	}
	if c.run.StepsEachTurn {
		c.run.steps = 0
	}
	return reply, nil
}
