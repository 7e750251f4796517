package javascript

import (
	"slices"
	"strings"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
)

// An imported capability is held as a global whose name begins with this.
const capabilityMark = "@"

// capabilityCall is what one pass finds of a place that calls a capability.
type capabilityCall struct {
	name     string
	at       *expr
	argument value
	answer   *object
	// catch is the "catch" method that is called on its promise, if one is.
	catch reading.Word
}

// answerRead is a read of a member of a capability's answer.
type answerRead struct {
	answer *object
	member *expr
	// certain is false where the place may read other objects too.
	certain bool
}

func isAnswer(o *object) bool { return o.isData && o.madeBy != nil }

// callCapability gives a promise of JSON. The capability gets a copy of its argument, so that does not escape.
func (r *reader) callCapability(name string, given arguments) value {
	if given.at == nil {
		return r.opaqueCall(given)
	}
	answer := r.made(given.at, answerObject, plainClass)
	answer.others, answer.isData, answer.global = shape.Open, true, name
	r.fillAnswer(answer, name)
	r.consume(r.from(given, 0))
	if given.at.op == opCall && sourceOf(given.at.a).word.Text == name {
		r.capabilityCalls = append(r.capabilityCalls, capabilityCall{name: name, at: given.at, argument: given.get(0), answer: answer})
	}
	return r.holding(given.at, answerPromise, promiseClass, answer.value())
}

// promiseMethod follows "then" and "catch".
func (r *reader) promiseMethod(o *object, name string, given arguments) value {
	settled := r.load(&o.rest)
	switch {
	case name == "then" && given.get(0).kinds == 0:
		settled = r.union(r.call(given.get(0), arguments{list: []value{settled}}), r.call(given.get(1), arguments{list: []value{unknown}}))
	case name == "catch":
		settled = r.union(settled, r.call(given.get(0), arguments{list: []value{unknown}}))
		if i := slices.IndexFunc(r.capabilityCalls, func(c capabilityCall) bool { return c.at == given.at.a }); i >= 0 {
			r.capabilityCalls[i].catch = given.at.word
		}
	case inherits(isPromise, name):
		r.escape(o.value())
		return r.opaqueCall(given)
	default:
		return value{} // The call fails.
	}
	return r.holding(given.at, chainedPromise, promiseClass, r.awaited(settled))
}

// listCalls returns the calls of capabilities, once the passes have settled.
func (r *reader) listCalls(shapes exporter, result value) (calls []reading.Call) {
	for _, c := range r.capabilityCalls[:min(len(r.capabilityCalls), mostFields)] {
		call := reading.Call{Word: c.at.a.word, Capability: strings.TrimPrefix(c.name, capabilityMark), Keys: callKeys(c.at)}
		call.Argument, _ = shapes.value(c.argument)
		// A failure is noticed if the answer is handed on whole, tested, or relied on in a way that throws.
		isNoticed := c.answer.escaped || reaches(slices.Concat(r.consumed, result.objects), c.answer, map[*object]bool{})
		mayThrow := false
		for _, read := range r.answerReads {
			if read.answer != c.answer {
				continue
			}
			how, name := read.member.usageOfValue(), read.member.word.Text
			isNoticed, mayThrow = isNoticed || how&tested != 0 || name == "$error" || name == "status", mayThrow || how&entered != 0
			if !c.answer.escaped && !c.answer.computed && c.answer.field(name) == nil && !isObjectMember(name) {
				call.Reads = append(call.Reads, reading.Read{Word: read.member.word, Certain: read.certain, Guarded: how&optional != 0})
			}
		}
		switch {
		case isNoticed:
		case c.catch.Text != "":
			call.Catch = c.catch
		case c.at.attempt != nil && !mayThrow && !mayThrowAfter(c.at):
			call.Catch = c.at.attempt.catch
		}
		calls = append(calls, call)
	}
	return calls
}

// WrittenCalls lists the calls of capabilities with their Keys, also in the functions that only another module calls.
func (p *Program) WrittenCalls() (calls []reading.Call) {
	for _, e := range p.calls {
		if name, isCapability := strings.CutPrefix(sourceOf(e.a).word.Text, capabilityMark); isCapability {
			calls = append(calls, reading.Call{Word: e.a.word, Capability: name, Keys: callKeys(e)})
		}
	}
	return calls
}

// mayThrowAfter reports whether a try block has a call or a throw after this call, other than one of a capability or of the console.
func mayThrowAfter(call *expr) bool {
	steps := call.attempt.steps
	return slices.ContainsFunc(steps[slices.Index(steps, call)+1:], func(e *expr) bool {
		isLog := e.op == opMethod && e.a.op == opVariable && e.a.word.Text == "console"
		return !isLog && (e.op != opCall || !strings.HasPrefix(sourceOf(e.a).word.Text, capabilityMark))
	})
}

// callKeys lists the keys of an object literal that is a call's argument.
func callKeys(call *expr) (keys []reading.CallKey) {
	if len(call.list) == 0 || call.list[0].op != opObject {
		return nil
	}
	for _, part := range call.list[0].list {
		if part.op == opProperty {
			written := sourceOf(part.b)
			keys = append(keys, reading.CallKey{Word: part.word, Constant: constantIn(part.b), Written: written.word})
			continue
		}
		for i := range keys {
			keys[i].Constant = nil // A spread may replace it.
		}
	}
	return keys
}

// constantIn returns the value of a literal scalar, of a variable that holds one, or of a literal list of them. Otherwise it is nil.
func constantIn(e *expr) any {
	if e.op != opArray {
		return sourceOf(e).constant
	}
	items := make([]any, len(e.list))
	for i, item := range e.list {
		if items[i] = sourceOf(item).constant; items[i] == nil {
			return nil
		}
	}
	return items
}
