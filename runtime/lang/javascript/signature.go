package javascript

import (
	"slices"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/words"
)

// calledFunction returns the function that a node calls under that name, or nil if it cannot be followed.
func (p *Program) calledFunction(name string) *function {
	if !p.Parsed() || p.dynamic {
		return nil
	}
	if called := p.functionIn(p.entry(name)); called != nil && !called.opaque {
		return called
	}
	return nil
}

// Parameter returns the name of the called function's only parameter. It is empty if the function unpacks its argument.
// usedAsScalar is set if the code computes with the parameter, or calls a method on it that only strings, numbers or arrays have.
func (p *Program) Parameter(function string) (name reading.Word, usedAsScalar bool) {
	called := p.calledFunction(function)
	if called == nil || len(called.parameters) != 1 || len(called.body) == 0 || p.isCalledByCode(called) {
		return name, false
	}
	binding := called.body[0]
	if binding.op != opAssign || binding.variable == nil || !binding.variable.isParameter || binding.a.variable != called.parameters[0] {
		return name, false
	}
	isParameter := func(e *expr) bool { return e.op == opVariable && e.variable == binding.variable }
	return binding.variable.word, slices.ContainsFunc(p.words, func(e *expr) bool {
		return isParameter(e) && e.usage&operand != 0 ||
			e.op == opMethod && isParameter(e.a) && isDataMember(e.word.Text) && !hasMember(objectMembers(), e.word.Text)
	})
}

// ReturnsNothing reports whether the called function uses its argument, but has no return statement with a value.
// One that ignores its argument is taken for a stub, and code that contains "throw" may be meant to fail.
func (p *Program) ReturnsNothing(function string) bool {
	called := p.calledFunction(function)
	return called != nil && (called.returnsNothing() || called.returnsForEach()) &&
		slices.ContainsFunc(p.variables, func(v *variable) bool { return v.isParameter && v.used && v.scope.function == called }) &&
		!words.HasWord(p.code, "throw")
}

// returnsForEach reports whether all that the function returns is the value of a "forEach", which has none.
func (f *function) returnsForEach() bool {
	return !slices.ContainsFunc(f.body, func(e *expr) bool {
		return e.op == opReturn && (e.a.op != opMethod || e.a.word.Text != "forEach")
	})
}

// NamespaceMembers lists the members that a module reads from an import of the form "* as name", without testing for them.
func (p *Program) NamespaceMembers(imported Import) (members []reading.Word) {
	if imported.namespace == "" || !p.Parsed() {
		return nil
	}
	namespace := p.scopes.find(p.scopes.root, imported.namespace)
	for _, e := range p.words {
		if (e.op == opMember || e.op == opMethod) && e.a.op == opVariable && e.a.variable == namespace && e.usageOfValue()&tested == 0 {
			members = append(members, e.word)
		}
	}
	return members
}

// Parameters returns the names of the called function's parameters, if it has several and unpacks none. Only the first gets a value.
func (p *Program) Parameters(function string) (names []reading.Word) {
	called := p.calledFunction(function)
	if called == nil || len(called.parameters) < 2 || p.isCalledByCode(called) {
		return nil
	}
	for _, binding := range called.body[:min(len(called.parameters), len(called.body))] {
		if binding.op != opAssign || binding.variable == nil || !binding.variable.isParameter {
			return nil
		}
		names = append(names, binding.variable.word)
	}
	return names
}

// PassedOver returns the function that a script was most likely meant to be called by, where its first function
// is called only because none has the right name: the other one is never used, and itself uses the first.
func (p *Program) PassedOver(function string) (meant, first reading.Word, found bool) {
	if !p.Parsed() || p.dynamic || p.isModule || function == "" || p.leading == nil || p.entry(function) != p.leading || p.leading.word.Text == function {
		return meant, first, false
	}
	for _, v := range p.variables {
		if v.scope != p.scopes.root || v.used || v == p.leading {
			continue
		}
		if other := p.functionIn(v); other != nil && slices.ContainsFunc(p.words, func(e *expr) bool {
			return e.op == opVariable && e.variable == p.leading && e.scope.function.isWithin(other)
		}) {
			return v.word, p.leading.word, true
		}
	}
	return meant, first, false
}

func (f *function) isWithin(other *function) bool {
	for f != nil && f != other {
		f = f.outer
	}
	return f != nil
}
