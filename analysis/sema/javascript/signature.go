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
	return called != nil && !slices.ContainsFunc(called.body, func(e *expr) bool { return e.op == opReturn && e.a != constant(isUndefined) }) &&
		slices.ContainsFunc(p.variables, func(v *variable) bool { return v.isParameter && v.used && v.scope.function == called }) &&
		!words.HasWord(p.code, "throw")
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
