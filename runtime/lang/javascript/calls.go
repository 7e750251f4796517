package javascript

import "slices"

// callState is what is known of all the calls of one function.
type callState struct {
	result cell
	ranIn  int
	// promise is what an async function gives, and rest the array of its remaining arguments.
	promise, rest *object
}

// arguments are those of a call: list, and then any number of more.
type arguments struct {
	list []value
	more value
	// at is the call, where it is written in the code.
	at *expr
}

func (r *reader) arguments(list []*expr) arguments {
	given := arguments{list: r.room.values.Take(len(list), 0)[:0]}
	for i, e := range list {
		if e.op == opSpread {
			for _, later := range list[i:] {
				given.more = r.union(given.more, r.evaluate(later))
			}
			break
		}
		given.list = append(given.list, r.evaluate(e))
	}
	return given
}

func (a arguments) get(i int) value {
	if i < len(a.list) {
		return a.list[i]
	}
	return a.more.with(isUndefined)
}

// from returns all the arguments from the i-th on.
func (r *reader) from(given arguments, i int) value {
	all := given.more
	for _, v := range given.list[min(i, len(given.list)):] {
		all = r.union(all, v)
	}
	return all
}

// opaqueCall is a call of code that is not followed.
func (r *reader) opaqueCall(given arguments) value {
	if given.at != nil && given.at.op == opCall && given.at.usage&compared != 0 {
		r.doubt(given.get(0)) // It may be a test of the type, such as isText(value).
	}
	r.escape(r.from(given, 0))
	return unknown
}

func (r *reader) state(f *function) *callState { return &r.calls[f.index] }

func (r *reader) hasRun(f *function) bool { return r.state(f).ranIn > 0 }

// run evaluates a function's body, once in each pass.
func (r *reader) run(f *function) *callState {
	state := r.state(f)
	if state.ranIn != r.pass {
		state.ranIn = r.pass
		for _, e := range f.hoisted {
			r.evaluate(e)
		}
		for _, e := range f.body {
			r.evaluate(e)
		}
	}
	return state
}

func (r *reader) call(callee value, given arguments) (result value) {
	if callee.kinds&isUnknown != 0 {
		result = r.opaqueCall(given)
	}
	for _, o := range callee.objects {
		switch o.class {
		case functionClass:
			result = r.union(result, r.invoke(o.function, given))
		case globalClass:
			result = r.union(result, r.callGlobal(o.global, given))
		}
	}
	r.checkCondition(given.at, result)
	return result
}

func (r *reader) invoke(f *function, given arguments) value {
	if f.opaque {
		r.opaqueCall(given)
		given = arguments{more: unknown}
	}
	state := r.state(f)
	for i, parameter := range f.parameters {
		r.store(&r.variables[parameter.index], given.get(i))
	}
	if f.rest != nil {
		if state.rest == nil {
			state.rest = newObject(arrayClass)
		}
		r.storeIn(state.rest, &state.rest.rest, r.from(given, len(f.parameters)))
		r.store(&r.variables[f.rest.index], state.rest.value())
	}
	result := r.load(&r.run(f).result)
	switch {
	case f.opaque:
		r.escape(result)
		return unknown
	case f.isAsync:
		if state.promise == nil {
			state.promise = newObject(promiseClass)
		}
		r.storeIn(state.promise, &state.promise.rest, r.awaited(result))
		return state.promise.value()
	}
	return result
}

func (r *reader) method(e *expr, receiver value, given arguments) (result value) {
	name := e.word.Text
	given.at = e
	if r.mayInherit(name) {
		r.note(e, receiver, unknown)
		r.escape(receiver)
		return r.opaqueCall(given)
	}
	if !r.checkMethod(e, receiver) {
		r.checkMethodOfType(e, receiver)
	}
	r.note(e, receiver, unknown)
	if receiver.kinds&isUnknown != 0 {
		result = r.opaqueCall(given)
	}
	if receiver.kinds&(isString|isNumber|isBoolean) != 0 {
		result = r.union(result, r.primitiveMethod(name, given))
	}
	for _, o := range receiver.objects {
		switch known := r.look(o); {
		case o.class == globalClass:
			result = r.union(result, r.globalMethod(o.global, name, given))
		case known && o.class == arrayClass:
			result = r.union(result, r.arrayMethod(o, name, given))
		case known && o.class == plainClass:
			result = r.union(result, r.plainMethod(o, name, given))
		case known && o.class == promiseClass:
			result = r.union(result, r.promiseMethod(o, name, given))
		default:
			r.escape(o.value())
			result = r.union(result, r.opaqueCall(given))
		}
	}
	r.checkBuiltIn(e, receiver, given)
	return result
}

func (r *reader) plainMethod(o *object, name string, given arguments) value {
	if name == "hasOwnProperty" {
		r.consume(o.value())
		return value{kinds: isBoolean}
	}
	if name == "toString" && o.field(name) == nil && !mayHaveHooks(o) {
		return value{kinds: isString}
	}
	if o.isData && !o.computed && o.field(name) == nil && !isObjectMember(name) {
		return value{} // The call fails, so the arguments go nowhere.
	}
	callee := r.memberOf(o, name)
	if callee.kinds&isUnknown != 0 || slices.ContainsFunc(callee.objects, func(f *object) bool { return f.function != nil && f.function.usesThis }) {
		r.escape(o.value())
	}
	return r.call(callee, given)
}
