package javascript

import (
	"slices"
	"strings"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

// checkMember notes a read of a member that no possible owner has, where one has a near name. It reports whether it did.
func (r *reader) checkMember(e *expr, owner value) bool {
	name := e.word.Text
	if name == "length" {
		return false
	}
	candidates, known := r.othersThan(owner, name)
	if !known {
		if meant := r.meantByHabit(e); meant != "" && owner.kinds&isUnknown != 0 {
			r.found.AddFault(reading.Fault{Kind: reading.UnknownMember, Word: e.word, Near: meant, Origin: "the rest of the code"})
			return true
		}
		// Few keys are one slip from "length", whatever they are read from.
		if len(name) < 5 || len(name) > 7 || !words.IsMistyped(name, "length") || strings.EqualFold(name, "length") || r.defines(name) {
			return false
		}
		candidates = []string{"length"}
	} else if owner.kinds&isString != 0 || slices.ContainsFunc(owner.objects, func(o *object) bool { return o.class == arrayClass }) {
		candidates = append(candidates, "length")
	}
	miss := reading.Miss{Name: name, Members: candidates, Guarded: e.usageOfValue()&tested != 0}
	for _, o := range owner.objects {
		miss.Others = max(miss.Others, min(o.others, shape.Declared))
	}
	near, found := miss.Meant(r.code)
	if !found || isDataMember(name) {
		return false
	}
	r.found.AddFault(reading.Fault{Kind: reading.UnknownMember, Word: e.word, Near: near})
	return true
}

// othersThan lists the members of a value, if all are known and name is not among them.
func (r *reader) othersThan(owner value, name string) (names []string, known bool) {
	if owner.kinds&isUnknown != 0 {
		return nil, false
	}
	for _, o := range owner.objects {
		if !r.look(o) || o.computed || o.others == shape.Open || o.class == functionClass || o.class == promiseClass || o.field(name) != nil {
			return nil, false
		}
	}
	for _, o := range owner.objects {
		if o.class == globalClass {
			members := membersOf(o.global)
			if members == "" || hasMember(members, name) || r.defines(name) {
				return nil, false
			}
			names = append(names, strings.Fields(members)...)
		}
		for _, f := range o.fields {
			names = append(names, f.word.Text)
		}
	}
	r.steps += len(names)
	return names, true
}

// checkMethod notes a call of a method that is surely not there, where a near one may be. It reports whether it did.
// Values come in as JSON, so the only methods are the sandbox's and those that the code defines.
func (r *reader) checkMethod(e *expr, receiver value) bool {
	name := e.word.Text
	if isDataMember(name) && !isGlobal(receiver) || slices.ContainsFunc(receiver.objects, isAnswer) {
		return false
	}
	candidates, known := r.othersThan(receiver, name)
	if !known && (r.importsCode || hasMember(memberTable, name)) || !isGlobal(receiver) && r.defines(name) {
		return false
	}
	if meant := foreignMethods[name]; meant != "" && !isGlobal(receiver) {
		if receiver.kinds&isUnknown != 0 {
			r.found.AddFault(reading.Fault{Kind: reading.UnknownMethod, Word: e.word, Near: meant, Fails: true})
		}
		return false
	}
	switch {
	case isGlobal(receiver) && (!known || isObjectMember(name) || hasMember(membersOf("Function.prototype"), name)):
		return false
	case !known:
		candidates = Methods(shape.String | shape.Array | shape.Number)
		for _, class := range [...]string{"Date", "RegExp", "Map", "Set", "Promise"} {
			candidates = append(candidates, strings.Fields(membersOf(class+".prototype"))...)
		}
	default:
		of := shape.Kinds(receiver.kinds & isScalar)
		if slices.ContainsFunc(receiver.objects, func(o *object) bool { return o.class == arrayClass }) {
			of |= shape.Array
		}
		candidates = append(candidates, Methods(of)...)
	}
	near, found := words.Near(name, candidates)
	if !found && !isGlobal(receiver) && !hasMember(memberTable, name) {
		near, found = words.Near(name, Methods(shape.String|shape.Array)) // A schema may name the wrong type.
	}
	if found {
		r.found.AddFault(reading.Fault{Kind: reading.UnknownMethod, Word: e.word, Near: near, Fails: true})
	}
	return found
}

func isGlobal(v value) bool {
	return v.kinds == 0 && len(v.objects) == 1 && v.objects[0].class == globalClass
}

// defines reports whether the code may give some object a member of that name.
func (r *reader) defines(name string) bool {
	r.steps += len(r.words) / 8
	return strings.Contains(r.code, `"`+name+`"`) || strings.Contains(r.code, "'"+name+"'") ||
		slices.ContainsFunc(r.words, func(e *expr) bool { return e.word.Text == name && (e.op == opProperty || e.op == opSetMember) })
}

func isSandboxName(name string) bool {
	_, found := slices.BinarySearch(globals(), name)
	return found || name == "arguments" || isObjectMember(name)
}

// isHostName reports whether scripts test a global to find out if they run in a browser or under Node.
func isHostName(name string) bool {
	return hasMember(" window document navigator process require module ", name)
}

// checkNames notes the names that nothing declares.
func (r *reader) checkNames(into *reading.Reading, settled bool) {
	var missing []*expr
	guarded, testsHost := map[string]bool{}, false
	for _, e := range r.words {
		if e.variable != nil || e.op != opVariable && e.op != opAssign {
			continue
		}
		if !isSandboxName(e.word.Text) {
			missing = append(missing, e)
			guarded[e.word.Text] = guarded[e.word.Text] || e.usage&probed != 0
			testsHost = testsHost || e.usage&probed != 0 && isHostName(e.word.Text)
		}
	}
	const mostNames = 200
	var budget words.Budget
	for _, e := range missing[:min(len(missing), mostNames)] {
		fault := reading.Fault{Kind: reading.UnknownName, Word: e.word}
		var near *variable
		if budget.Allows(len(r.variables)) {
			near = r.nearVariable(e)
		}
		if near != nil {
			if fault.Near = near.word.Text; !near.used {
				fault.Unused = &near.word
			}
		} else {
			fault.Near, _ = words.Near(e.word.Text, globals())
		}
		// A typeof asks about the host, unless it misspells a variable.
		if !guarded[e.word.Text] || near != nil && words.IsSlip(e.word.Text, fault.Near) {
			fault.Fails = e.usage&(tried|probed) == 0 && (!settled || r.hasRun(e.scope.function))
			// Behind a test such as typeof window, code may use the other globals of that host too.
			fault.Fails = fault.Fails && (!testsHost || fault.Near != "")
			into.AddFault(fault)
		}
	}
}

// nearVariable returns the variable in scope that a name most likely means, or nil. An unused one comes first.
func (r *reader) nearVariable(e *expr) *variable {
	var unused, others []string
	for _, v := range r.Program.variables {
		if v.scope != nil && v.word.Span.End > v.word.Span.Start && e.scope.within(v.scope) && !v.isDeclaredAround(e) {
			if v.used {
				others = append(others, v.word.Text)
			} else {
				unused = append(unused, v.word.Text)
			}
		}
	}
	near, found := words.Near(e.word.Text, append(unused, others...))
	if !found {
		return nil
	}
	return r.scopes.find(e.scope, near)
}

// isDeclaredAround reports whether e is part of the variable's first value, and so cannot use it. A function in that value can.
func (v *variable) isDeclaredAround(e *expr) bool {
	return v.declaration.Start <= e.word.Span.Start && e.word.Span.End <= v.declaration.End && e.scope.function == v.scope.function
}
