package jsonata

import (
	"slices"

	"bgltools/schema/lists"
	"bgltools/schema/value"
)

// function is a value that can be called.
type function interface {
	// arity is how many of a value, its index and its array a higher-order function passes.
	arity() int
	// run may return a tail call instead of making it.
	run(e *evaluator, c invocation) any
}

// invocation is a call that is about to be made.
type invocation struct {
	callee    function
	arguments []any
	focus     any
	scope     *scope
	at        span
}

func (e *evaluator) call(n *call, focus any, s *scope) any {
	callee := e.evaluate(n.callee, focus, s)
	arguments := make([]any, len(n.arguments))
	for i, argument := range n.arguments {
		arguments[i] = placeholder{}
		if argument != nil {
			arguments[i] = e.evaluate(argument, focus, s)
		}
	}
	f, ok := callee.(function)
	switch {
	case !ok:
		e.failToCall(n, callee, s)
	case n.partial:
		return &partial{f, arguments}
	case n.tail:
		return &invocation{f, arguments, focus, s, n.at}
	}
	return e.invoke(invocation{f, arguments, focus, s, n.at})
}

func (e *evaluator) failToCall(n *call, callee any, s *scope) {
	e.blame(n.at)
	switch target := n.callee.(type) {
	case *variable:
		if callee == undefined {
			e.fail("there is no function $%s", target.name)
		}
		e.fail("$%s is %v, not a function", target.name, kindOf(callee))
	case *path:
		if name, ok := target.steps[0].expression.(*field); ok && is[function](s.lookup(name.name)) {
			e.fail("%[1]s is not a function: did you mean $%[1]s?", name.name)
		}
	}
	e.fail("only a function can be called, not %v", kindOf(callee))
}

// invoke makes a call, and then each tail call in turn.
func (e *evaluator) invoke(c invocation) any {
	e.descend()
	for {
		e.blame(c.at)
		result := c.callee.run(e, c)
		next, ok := result.(*invocation)
		if !ok {
			e.ascend()
			return result
		}
		c = *next
	}
}

// callBack calls f on behalf of c, which keeps the blame for what fails afterwards.
func (e *evaluator) callBack(c invocation, f any, arguments ...any) any {
	c.callee, c.arguments = f.(function), arguments
	result := e.invoke(c)
	e.blame(c.at)
	return result
}

func (e *evaluator) chain(n *chain, focus any, s *scope) any {
	left, right := e.evaluate(n.left, focus, s), e.evaluate(n.right, focus, s)
	second, ok := right.(function)
	e.blame(n.at)
	if !ok {
		e.fail(`the right side of "~>" must be a function, not %v`, kindOf(right))
	}
	if first, ok := left.(function); ok {
		return &composition{first, second}
	}
	return e.invoke(invocation{second, []any{left}, nil, s, n.at})
}

// argument returns the argument at i, or undefined.
func (c invocation) argument(i int) any {
	if i < len(c.arguments) {
		return c.arguments[i]
	}
	return undefined
}

type closure struct {
	*lambda
	focus any
	scope *scope
}

func (f *closure) arity() int { return len(f.parameters) }

func (f *closure) run(e *evaluator, c invocation) any {
	if f.signature != nil {
		c.arguments = f.signature.fit(e, "the function", c)
	}
	s := &scope{outer: f.scope}
	bindings := make([]binding, len(f.parameters))
	for i, parameter := range f.parameters {
		bindings[i] = binding{parameter.name, c.argument(i), s.variables}
		s.variables = &bindings[i]
	}
	return e.evaluate(f.body, f.focus, s)
}

// placeholder is the ? among the arguments of a partial application.
type placeholder struct{}

type partial struct {
	callee    function
	arguments []any
}

func (f *partial) arity() int {
	return len(lists.Filter(f.arguments, is[placeholder]))
}

func (f *partial) run(e *evaluator, c invocation) any {
	arguments, used := slices.Clone(f.arguments), 0
	for i, argument := range arguments {
		if is[placeholder](argument) {
			arguments[i] = c.argument(used)
			used++
		}
	}
	return e.callBack(c, f.callee, arguments...)
}

type composition struct{ first, second function }

func (*composition) arity() int { return 1 }

func (f *composition) run(e *evaluator, c invocation) any {
	return e.callBack(c, f.second, collapse(e.callBack(c, f.first, c.argument(0))))
}

type transformer struct {
	*transform
	scope *scope
}

func (*transformer) arity() int { return 1 }

func (f *transformer) run(e *evaluator, c invocation) any {
	input := signature{{accepts: objectKind | arrayKind | undefinedKind}}.fit(e, "a transform", c)[0]
	if input == undefined {
		return undefined
	}
	if clone := f.scope.lookup("clone"); !is[function](clone) {
		e.fail("a transform needs $clone to be a function, not %v", kindOf(clone))
	} else if clone != library()["clone"] {
		input = e.callBack(c, clone, input)
	}
	// The location may also match objects outside the copy, which others share.
	copies := map[*value.Object]bool{}
	result := e.deepCopy(input, copies)
	for _, match := range itemsOf(e.evaluate(f.location, result, f.scope)) {
		target, _ := match.(*value.Object)
		if !copies[target] {
			target = target.Clone()
		}
		f.edit(e, match, target)
	}
	return result
}

func (f *transformer) edit(e *evaluator, match any, target *value.Object) {
	update := e.evaluate(f.update, match, f.scope)
	changes, ok := update.(*value.Object)
	e.blame(f.at)
	if !ok && update != undefined {
		e.fail("the update of a transform must be an object, not %v", kindOf(update))
	}
	e.spend((target.Len() + changes.Len()) * stepCost)
	*target = *target.Overlay(changes)
	if f.remove == nil {
		return
	}
	var keys []string
	for _, key := range itemsOf(e.evaluate(f.remove, match, f.scope)) {
		name, ok := key.(string)
		e.blame(f.at)
		if !ok {
			e.fail("what a transform deletes must be named by strings, not %v", kindOf(key))
		}
		e.spend(target.Len())
		keys = append(keys, name)
	}
	*target = *target.Without(keys...)
}

func (e *evaluator) deepCopy(v any, copies map[*value.Object]bool) any {
	e.descend()
	defer e.ascend()
	if items, ok := arrayOf(v); ok {
		v = items
	}
	copied := value.MapParts(v, func(part any) any { return e.deepCopy(part, copies) })
	if object, ok := copied.(*value.Object); ok {
		copies[object] = true
	}
	return copied
}
