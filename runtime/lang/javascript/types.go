package javascript

import (
	"fmt"
	"slices"
	"strings"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
)

// This file finds the members and methods that a value lacks because of its type. No near name is needed, but the type must be sure.

// isPromise extends shape's kinds, for the type of a value in code.
const isPromise shape.Kinds = 1 << 7

// anyData stands for a value of the argument whose type is not known.
const anyData shape.Kinds = 1 << 6

const (
	adviceOnList    = ": take the member that holds the list, or use Object.keys, Object.values or Object.entries"
	adviceOnPromise = `: put "await" before the call that gives it`
)

// suspect is a fault that stands unless the code itself doubts the type on which it rests.
type suspect struct {
	reading.Fault
	about shape.Kinds
	// owner is set for a read of a member. It is what that is read from.
	owner *expr
	// allowed is set if the code allows for the member's absence.
	allowed bool
}

// typeOf returns the types that a value has unless it is null or undefined. It is 0 where they are not sure.
func (r *reader) typeOf(v value) shape.Kinds {
	if v.kinds&isUnknown != 0 {
		return 0
	}
	of := shape.Kinds(v.kinds & (isString | isNumber | isBoolean))
	for _, o := range v.objects {
		switch {
		case !r.look(o) || o.class == functionClass || o.class == globalClass:
			return 0
		case o.class == arrayClass:
			of |= shape.Array
		case o.class == promiseClass:
			of |= isPromise
		default:
			of |= shape.Object
		}
	}
	return of
}

func describe(of shape.Kinds) string {
	if of == isPromise {
		return "a promise"
	}
	return (of &^ isPromise).String()
}

// doubt notes that the code asks for the type of a value, and so may have a branch for another.
func (r *reader) doubt(v value) {
	r.doubted |= r.typeOf(v)
	if v.kinds&isUnknown != 0 {
		r.doubted |= anyData
	}
}

func (r *reader) suspectAt(at reading.Word, kind reading.FaultKind, about shape.Kinds, format string, args ...any) *suspect {
	r.steps += len(r.suspects) / 64
	r.suspects = append(r.suspects, suspect{Fault: reading.Fault{Kind: kind, Word: at, Detail: fmt.Sprintf(format, args...)}, about: about})
	return &r.suspects[len(r.suspects)-1]
}

// confirmSuspects adds the suspects that stand. Take a string s. In `s.text ?? s` the code is ready for either type, so nothing
// is said of any string. In `s.text ?? ""` it is never used as a string, so that is a mistake.
func (r *reader) confirmSuspects(into *reading.Reading) {
	misuses, allowed := map[*variable]int{}, map[string]bool{}
	for _, s := range r.suspects {
		if s.owner != nil && s.owner.op == opVariable {
			misuses[s.owner.variable]++
		}
	}
	isExcused := func(s suspect) bool {
		v := s.owner.variable
		return s.about&shape.Object != 0 || s.owner.op != opVariable || v == nil || v.uses != misuses[v]
	}
	for _, s := range r.suspects {
		if s.allowed && isExcused(s) {
			allowed[s.Text] = true
			r.doubted |= s.about &^ (shape.Object | isPromise)
		}
	}
	for _, s := range r.suspects {
		if s.about&r.doubted == 0 && (s.owner == nil || !allowed[s.Text]) {
			into.AddFault(s.Fault)
		}
	}
}

// inherits reports whether values of any of these types have a member from their prototype.
func inherits(of shape.Kinds, name string) bool {
	return isObjectMember(name) || heirs()[name]&of != 0 || of&isPromise != 0 && hasMember(membersOf("Promise.prototype"), name)
}

// checkMemberOfType notes a read of a member that no near name explains.
func (r *reader) checkMemberOfType(e *expr, owner value) {
	name, of := e.word.Text, r.typeOf(owner)
	if name == "constructor" {
		r.doubted |= of
	}
	if of == 0 || inherits(of, name) || r.mayInherit(name) || isIndex(name) && of&(shape.String|shape.Array) != 0 || e.usage&tried != 0 && of != isPromise {
		return
	}
	if slices.ContainsFunc(owner.objects, func(o *object) bool {
		return o.class == plainClass && (o.computed || o.others == shape.Open || o.field(name) != nil)
	}) {
		return
	}
	detail := fmt.Sprintf("reads %q of %s, which has no such member%s", name, describe(of), r.adviceOnMember(name, of, owner))
	if of&shape.Object != 0 {
		if detail = r.lackOfObjects(e, owner); detail == "" {
			return
		}
	}
	s := r.suspectAt(e.word, reading.WrongType, of, "%s", detail)
	s.owner, s.allowed = e.a, e.usageOfValue()&(optional|alternative) != 0
	if of&^(shape.String|shape.Array) == 0 && meansLength(name) {
		s.Near = "length"
	}
}

func meansLength(name string) bool { return name == "size" || name == "count" || name == "len" }

func (r *reader) adviceOnMember(name string, of shape.Kinds, owner value) string {
	switch {
	case of == isPromise:
		return adviceOnPromise
	case meansLength(name) || name == "length":
		return ""
	case of == shape.String:
		return ": if it is JSON text, read it with JSON.parse first"
	case of == shape.Array && r.anyLists(r.element(owner), name):
		return ": its items have it, so pick one, or map over them"
	}
	return ""
}

func (r *reader) anyLists(v value, name string) bool {
	return slices.ContainsFunc(v.objects, func(o *object) bool { return r.look(o) && o.field(name) != nil })
}

// lackOfObjects says what is wrong with reading a member that some objects do not list, or is "".
// Code may leave members out of its own objects, such as options, so there the value must be needed.
func (r *reader) lackOfObjects(e *expr, owner value) string {
	name, next := e.word.Text, ""
	if e.next != nil {
		next = e.next.word.Text
	}
	r.steps += mostFields + len(r.code)/64
	isOwn := slices.ContainsFunc(owner.objects, func(o *object) bool { return !o.isData })
	switch {
	case name == "length":
		return `reads "length" of an object: only strings and arrays have one`
	case r.asksFor(e):
		return ""
	case isOwn && (e.usageOfValue()&(entered|operand) == 0 || r.defines(name)):
		return ""
	}
	listed, _ := exporter{}.value(owner)
	return reading.Lack(listed, name, next)
}

// asksFor reports whether the code has a member's name as a string somewhere else, as in `"name" in row`.
func (r *reader) asksFor(member *expr) bool {
	elsewhere := r.code[:member.word.Span.Start] + r.code[member.word.Span.End:]
	return strings.Contains(elsewhere, `"`+member.word.Text+`"`) || strings.Contains(elsewhere, "'"+member.word.Text+"'")
}

// checkMethodOfType notes a call of a method that the receiver's type lacks. Values come in as JSON, which holds no function.
func (r *reader) checkMethodOfType(e *expr, receiver value) {
	name, of := e.word.Text, r.typeOf(receiver)
	if of == 0 && receiver.kinds == isUnknown && !isDataMember(name) && foreignMethods[name] == "" && e.usage&(tried|optional) == 0 && r.isFromArgument(e.a) && !r.defines(name) {
		r.suspectAt(e.word, reading.WrongType, anyData, "fails where it calls %q: a port's value is plain JSON, already parsed, and a date in it is a string", name)
	}
	if of == 0 || inherits(of, name) && name != "length" {
		return
	}
	if slices.ContainsFunc(receiver.objects, func(o *object) bool {
		return mayHaveHooks(o) || o.field(name) != nil
	}) {
		return
	}
	if e.usage&tried != 0 && of != isPromise && !slices.ContainsFunc(receiver.objects, isAnswer) {
		return
	}
	s := r.suspectAt(e.word, reading.WrongType, of, "fails where it calls %q, since %s has no such method%s", name, describe(of), adviceOnMethod(name, of, receiver))
	s.owner, s.allowed, s.Fails = e.a, e.usage&optional != 0, e.usage&optional == 0
	if meant := foreignMethods[name]; meant != "" && inherits(of, meant) {
		s.Near = meant
	}
}

// isFromArgument reports whether an expression is a key of the argument, or a member of one at any depth.
func (r *reader) isFromArgument(e *expr) bool {
	for range deepestNesting {
		if e = sourceOf(e); e.op != opMember {
			break
		}
		if r.defines(e.word.Text) {
			break
		}
		if r.readsArgument(e) {
			return !r.argument.escaped && !r.argument.computed
		}
		e = e.a
	}
	return false
}

// readsArgument reports whether this pass has found that a member is read from the argument, and from nothing else.
func (r *reader) readsArgument(member *expr) bool {
	r.steps += len(r.found.Reads) / 8
	return slices.ContainsFunc(r.found.Reads, func(read reading.Read) bool { return read.Span == member.word.Span && read.Certain })
}

// foreignMethods gives JavaScript's name for methods of other languages and libraries.
var foreignMethods = map[string]string{
	"append": "push", "contains": "includes", "has": "includes", "lower": "toLowerCase", "upper": "toUpperCase",
	"strip": "trim", "lstrip": "trimStart", "rstrip": "trimEnd", "each": "forEach", "select": "map", "where": "filter", "any": "some", "index": "indexOf",
}

func adviceOnMethod(name string, of shape.Kinds, receiver value) string {
	switch {
	case of == isPromise:
		return adviceOnPromise
	case slices.ContainsFunc(receiver.objects, isAnswer):
		return ": a capability answers with a plain object of its outputs"
	case name == "length" || meansLength(name):
		return `: "length" is a member, and takes no parentheses`
	case of == shape.String && name == "join":
		return ": write list.join(separator)"
	case of == shape.String && isArrayOnly(name):
		return ": split it, or if it is JSON text, read it with JSON.parse first"
	case of == shape.String && inherits(shape.Number, name):
		return ": convert it with Number first"
	case of == shape.Object && name == "get":
		return ": read a member as object[key]"
	case of == shape.Object && (name == "items" || isArrayOnly(name)):
		return adviceOnList
	case of&^(shape.Number|shape.Boolean) == 0 && inherits(shape.String, name):
		return ": convert it with String first"
	}
	return ""
}

// checkPromisesIn notes the promises within a result, which JSON writes as {}. at is the nearest name around v.
func (r *reader) checkPromisesIn(v value, at reading.Word, seen map[*object]bool) {
	if r.typeOf(v) == isPromise && at.Span.End > 0 {
		r.suspectAt(at, reading.WrongType, isPromise, `returns a promise within its value, which becomes {}: "await" it, or a list of them with Promise.all`)
	}
	for _, o := range v.objects {
		if seen[o] || o.escaped || o.source != nil || o.class > arrayClass {
			continue
		}
		seen[o] = true
		for _, f := range o.fields {
			r.checkPromisesIn(f.value, f.word, seen)
		}
		if o.madeBy != nil && o.madeBy.op == opMethod {
			at = o.madeBy.word
		}
		r.checkPromisesIn(o.rest.value, at, seen)
	}
}

// checkCallback notes a callback of an array's method whose value is of no use to it.
func (r *reader) checkCallback(call *expr, each value) {
	name := call.word.Text
	switch {
	case name == "forEach" && call.usage&entered != 0:
		r.suspectAt(call.word, reading.WrongType, 0, `looks inside the value of "forEach", which gives none: use "map"`)
	case name == "forEach" && len(call.list) > 0 && r.collectsLate(call.list[0].function):
		r.suspectAt(call.word, reading.WrongType, 0, `gives "forEach" an async function, and goes on before that has filled its list: use "for ... of", or Promise.all with "map"`)
	case name == "forEach" || call.usage&discarded != 0 || len(call.list) == 0:
	case name != "map" && name != "flatMap" && call.list[0].function.returnsAssignment():
		r.suspectAt(call.word, reading.NeverTrue, 0, `gives %q a function that assigns a constant, so its test is the same for every item: compare with "==="`, name)
	case r.typeOf(each) == isPromise && name != "map" && name != "flatMap":
		r.suspectAt(call.word, reading.WrongType, isPromise, "gives %q an async function, whose promise always counts as true: await the answers first, with Promise.all", name)
	case call.list[0].op == opFunction && len(call.list[0].function.parameters) > 0 && call.list[0].function.returnsNothing() && !call.list[0].function.isAsync:
		r.suspectAt(call.word, reading.WrongType, 0, `gives %q a function that returns no value: add a "return", or write an arrow's object in parentheses`, name)
	}
}

// collectsLate reports whether a function awaits, and pushes onto a list from outside it. f may be nil.
func (r *reader) collectsLate(f *function) bool {
	return f != nil && f.awaits && !strings.Contains(r.code, "setTimeout") && slices.ContainsFunc(r.words, func(e *expr) bool {
		isPush := e.op == opMethod && e.word.Text == "push" && e.scope.function == f
		return isPush && e.a.op == opVariable && e.a.variable != nil && e.a.variable.scope.function != f
	})
}

// returnsAssignment reports whether a function ends as `(row) => row.kind = "a"` does. f may be nil.
func (f *function) returnsAssignment() bool {
	if f == nil || len(f.body) == 0 {
		return false
	}
	last := f.body[len(f.body)-1]
	return last.op == opReturn && last.a.op == opSetMember && last.a.b.constant != nil && last.a.b.kinds != isBoolean
}
