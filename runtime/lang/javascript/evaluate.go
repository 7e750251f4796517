package javascript

import (
	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
)

const (
	mostPasses = 16
	mostSteps  = 600_000
)

// reader evaluates a program on shapes, pass after pass, until nothing grows that a pass has read.
type reader struct {
	// answers is that of InspectAnswered, or nil.
	answers *shape.Shape
	*Program
	room      rooms
	variables []cell
	calls     []callState
	sites     map[site]*object
	globals   map[string]*object
	argument  *object
	// escaped lists the functions that anyone may call.
	escaped []*function

	pass  int
	steps int
	stale bool

	// These are found anew in each pass.
	found    reading.Reading
	consumed []*object
	suspects []suspect
	// doubted are the sure types that the code asks about.
	doubted shape.Kinds
	// matched are the operands of equalities whose types agree, and mismatched the equalities whose types do not.
	matched         []*expr
	mismatched      []mismatch
	capabilityCalls []capabilityCall
	answerReads     []answerRead
	// seen, if not nil, takes what each name stood for.
	seen map[*expr]sighting
}

// site is a place that makes objects.
type site struct {
	at   *expr
	part part
}

// part tells apart the objects that one expression may make. Object.entries, for one, makes a list and the pairs in it.
type part int

const (
	ownResult part = iota
	keyList
	valueList
	entryList
	entryPair
	copiedList
	resolvedPromise
	allPromise
	allList
	splitList
	answerObject
	answerPromise
	chainedPromise
)

type sighting struct{ owner, value value }

func (p *Program) read(name string, argument, answers *shape.Shape, inspect bool) *reading.Reading {
	if !p.Parsed() {
		return reading.Unknown()
	}
	memory := scratches.Get().(*scratch)
	defer scratches.Put(memory)
	r := &reader{
		Program: p, room: memory.rooms(), argument: newPart(plainClass, argument.Only(shape.Object)),
		calls: make([]callState, p.functions), sites: map[site]*object{}, globals: map[string]*object{}, answers: answers,
	}
	r.variables = r.room.cells.Take(len(p.variables), 0)
	clear(r.variables)
	if inspect {
		r.seen = map[*expr]sighting{}
	}
	result, settled := r.settle(p.entry(name))
	return r.conclude(result, settled)
}

// settle returns the value of the call, and whether the passes came to an end within their bounds.
func (r *reader) settle(entry *variable) (result value, settled bool) {
	if r.dynamic {
		return unknown, false
	}
	for r.pass = 1; r.pass <= mostPasses && r.steps < mostSteps; r.pass++ {
		r.beginPass()
		r.run(r.main)
		if entry == nil {
			r.escape(r.argument.value())
			result = unknown
		} else {
			result = r.awaited(r.call(r.load(&r.variables[entry.index]), arguments{list: []value{r.argument.value()}}))
		}
		for i := 0; i < len(r.escaped); i++ {
			r.escape(r.invoke(r.escaped[i], arguments{more: unknown}))
		}
		if !r.stale {
			return result, r.steps < mostSteps
		}
	}
	return unknown, false
}

// beginPass forgets what the last pass found.
func (r *reader) beginPass() {
	r.stale, r.doubted = false, 0
	r.found = reading.Reading{Reads: r.found.Reads[:0]}
	r.consumed, r.suspects, r.matched = r.consumed[:0], r.suspects[:0], r.matched[:0]
	r.mismatched, r.capabilityCalls, r.answerReads = nil, nil, nil
}

func (r *reader) made(at *expr, part part, class class) *object {
	o := r.sites[site{at, part}]
	if o == nil {
		o = r.room.objects.Take(1, 0)[0].reset(class)
		o.madeBy = at
		r.sites[site{at, part}] = o
	}
	return o
}

// holding returns the array or the promise of a site, with v among its contents.
func (r *reader) holding(at *expr, part part, class class, v value) value {
	o := r.made(at, part, class)
	r.storeIn(o, &o.rest, v)
	return o.value()
}

func (r *reader) note(e *expr, owner, v value) value {
	if r.seen != nil {
		r.seen[e] = sighting{owner, v}
	}
	return v
}

func (r *reader) evaluate(e *expr) value {
	r.steps++
	if r.steps > mostSteps {
		return unknown
	}
	switch e.op {
	case opConstant:
		return value{kinds: e.kinds}
	case opSequence:
		var last value
		for _, step := range e.list {
			last = r.evaluate(step)
		}
		return last
	case opConsume, opText:
		for _, operand := range e.list {
			v := r.evaluate(operand)
			r.consume(v)
			if e.op == opText {
				r.checkText(operand, e.word, v)
			} else if e.kinds == isNumber {
				r.checkNumber(operand, v)
			}
		}
		return value{kinds: e.kinds}
	case opCompare:
		return r.compare(e)
	case opProbe:
		r.doubt(r.evaluate(e.a))
		return value{kinds: e.kinds}
	case opOpaque:
		for _, operand := range e.list {
			r.escape(r.evaluate(operand))
		}
		return unknown
	case opEither:
		return r.union(r.evaluate(e.a), r.evaluate(e.b))
	case opOtherwise:
		r.checkAlternative(e)
		first, second := r.evaluate(e.a), r.evaluate(e.b)
		if first.kinds == 0 {
			return first
		}
		return r.union(value{first.kinds &^ e.kinds, first.objects, first.held}, second)
	case opAnd:
		falsy := r.evaluate(e.a).kinds
		if falsy&isUnknown != 0 {
			falsy = isScalar | isUndefined
		}
		return r.evaluate(e.b).with(falsy)
	case opAdd:
		a, b := r.evaluate(e.a), r.evaluate(e.b)
		r.checkText(e.a, e.word, a)
		r.checkText(e.b, e.word, b)
		return r.add(a, b)
	case opVariable:
		if e.variable == nil {
			return r.global(e)
		}
		return r.note(e, value{}, r.load(&r.variables[e.variable.index]))
	case opAssign:
		v := r.evaluate(e.a)
		if e.variable != nil {
			r.store(&r.variables[e.variable.index], v)
		}
		return v
	case opArray:
		given := r.arguments(e.list)
		return r.holding(e, ownResult, arrayClass, r.from(given, 0))
	case opSpread, opElement:
		list := r.evaluate(e.a)
		r.checkIterated(e.a, list)
		return r.element(list)
	case opFunction:
		o := r.made(e, ownResult, functionClass)
		o.function = e.function
		return o.value()
	case opCall:
		callee, given := r.evaluate(e.a), r.arguments(e.list)
		given.at = e
		r.checkCallee(e, callee)
		return r.call(callee, given)
	case opMethod:
		return r.method(e, r.evaluate(e.a), r.arguments(e.list))
	case opAwait:
		return r.awaited(r.evaluate(e.a))
	case opReturn:
		r.store(&r.state(e.function).result, r.evaluate(e.a))
		return value{}
	}
	return r.evaluateOnObject(e)
}

func (r *reader) add(a, b value) value {
	r.consume(a)
	r.consume(b)
	mayBeText := func(v value) bool { return v.kinds&(isString|isUnknown) != 0 || len(v.objects) > 0 }
	mayBeNumber := func(v value) bool { return v.kinds&^isString != 0 || len(v.objects) > 0 }
	var sum value
	if mayBeText(a) || mayBeText(b) {
		sum.kinds |= isString
	}
	if mayBeNumber(a) && mayBeNumber(b) {
		sum.kinds |= isNumber
	}
	return sum
}

// element returns what iterating over v gives.
func (r *reader) element(v value) value {
	result := value{kinds: v.kinds & (isString | isUnknown)}
	for _, o := range v.objects {
		switch known := r.look(o); {
		case known && o.class == arrayClass:
			result = r.union(result, r.load(&o.rest))
		case !known || o.computed:
			r.escape(o.value())
			result.kinds |= isUnknown
		}
	}
	return result
}

func (r *reader) awaited(v value) value {
	result := value{kinds: v.kinds}
	for _, o := range v.objects {
		if o.class == promiseClass {
			result = r.union(result, r.load(&o.rest))
		} else {
			result = r.union(result, o.value())
		}
	}
	return result
}
