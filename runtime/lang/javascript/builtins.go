package javascript

import (
	"slices"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
)

// This file finds the calls of built-in functions that cannot do what was meant with the sure types of their arguments.

// takeText are the methods of a string that make their arguments into text.
var takeText = []string{"concat", "replace", "replaceAll", "includes", "startsWith", "endsWith"}

// checkBuiltIn looks at a call of a method, once it is evaluated.
func (r *reader) checkBuiltIn(call *expr, receiver value, given arguments) {
	name := call.word.Text
	switch {
	case isGlobal(receiver):
		r.checkGlobalCall(call, receiver.objects[0].global, given)
	case name == "toString", name == "join" && r.typeOf(receiver) == shape.Array:
		r.checkText(call, call.word, receiver)
	case r.typeOf(receiver) == shape.String && slices.Contains(takeText, name):
		for i, argument := range given.list {
			r.checkText(call.list[i], call.word, argument)
		}
	case r.typeOf(receiver) != shape.Array || len(given.list) == 0:
	case name == "includes" || name == "indexOf":
		item := r.element(receiver)
		held, sought := r.typeOf(item), r.typeOf(given.list[0])
		if held != 0 && sought != 0 && held&sought == 0 && item.kinds&given.list[0].kinds == 0 {
			r.suspectAt(call.word, reading.NeverTrue, held, `looks for %s in a list of which each item is %s, so it never finds one: use "some" or "findIndex" with a test`, describe(sought), describe(held))
		}
	case name == "reduce" && len(call.list) == 1 && call.list[0].op == opFunction:
		total := r.typeOf(r.load(&r.state(call.list[0].function).result))
		if r.typeOf(r.element(receiver)) == shape.Object && total != 0 && total&shape.Object == 0 {
			r.suspectAt(call.word, reading.WrongType, shape.Object, `gives "reduce" no first value, so it begins with the first object of the list: add one, such as 0`)
		}
	}
}

func (r *reader) checkGlobalCall(call *expr, global string, given arguments) {
	name := call.word.Text
	switch members := membersOf(global); {
	case global == "Math" && (name == "max" || name == "min") && len(call.list) == 1 && len(given.list) == 1 && r.typeOf(given.list[0]) == shape.Array:
		r.suspectAt(call.word, reading.WrongType, shape.Array, "gives Math.%s a list, and gets NaN for several items: spread it, as in Math.%[1]s(...list)", name)
	case global == "Math" && hasMember(members, name):
		r.checkConverted(given)
	case members == "" || hasMember(members, name) || isObjectMember(name) || hasMember(membersOf("Function.prototype"), name):
	case slices.Contains([]string{"JSON", "Math", "Object", "Array", "String", "Number", "Date"}, global) && call.usage&(tried|optional) == 0 && !r.isTestedOrDefined(name) && !r.hasFaultAt(call.word):
		r.suspectAt(call.word, reading.WrongType, 0, "fails where it calls %s.%s, which is not there", global, name)
	}
}

// checkConverted notes an object or a promise that a function makes into a number. A list of one item converts well.
func (r *reader) checkConverted(given arguments) {
	if given.at != nil && len(given.list) > 0 && r.typeOf(given.list[0]) != shape.Array {
		r.checkNumber(given.at.list[0], given.list[0])
	}
}

// checkCallee notes a call of a value that is no function.
func (r *reader) checkCallee(call *expr, callee value) {
	name := call.a
	if of := r.typeOf(callee); of != 0 && name.word.Span.End > 0 && name.usage&(tried|optional) == 0 {
		r.suspectAt(name.word, reading.WrongType, of, "fails where it calls %q, which is %s and no function", name.word.Text, describe(of)).Fails = true
	}
}

func (r *reader) isTestedOrDefined(name string) bool {
	return r.defines(name) || slices.ContainsFunc(r.words, func(e *expr) bool { return e.op == opMember && e.word.Text == name })
}

func (r *reader) hasFaultAt(word reading.Word) bool {
	return slices.ContainsFunc(r.found.Faults, func(fault reading.Fault) bool { return fault.Text == word.Text })
}

// checkCondition notes a call that is a condition, and gives a promise.
func (r *reader) checkCondition(call *expr, result value) {
	if call != nil && call.op == opCall && call.usage&compared != 0 && call.a.word.Span.End > 0 && result.kinds == 0 && r.typeOf(result) == isPromise {
		r.suspectAt(call.a.word, reading.NeverTrue, isPromise, `tests a promise, which always counts as true: "await" it first`)
	}
}

// mayInherit reports whether the code may add a member of that name to a built-in prototype.
func (r *reader) mayInherit(name string) bool {
	return r.namesPrototype && !isDataMember(name) && r.defines(name)
}
