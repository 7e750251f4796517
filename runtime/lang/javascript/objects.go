package javascript

import (
	"slices"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
)

// An object with more fields than this takes the others as computed.
const mostFields = 256

func (r *reader) evaluateOnObject(e *expr) value {
	if e.op == opObject {
		return r.object(e)
	}
	owner := r.evaluate(e.a)
	switch e.op {
	case opMember:
		r.noteRead(e, owner)
		if !slices.Contains(owner.objects, r.argument) && !r.checkMember(e, owner) {
			r.checkMemberOfType(e, owner)
		}
		return r.note(e, owner, r.member(owner, e.word.Text))
	case opHas:
		r.noteRead(e, owner)
		r.checkIn(e, owner)
		r.note(e, owner, unknown)
		return value{kinds: isBoolean}
	case opIndex:
		r.useAsKey(e.b)
		r.checkIndex(e, owner)
		return r.anyMember(owner).with(isUndefined)
	case opSetMember:
		v := r.evaluate(e.b)
		for _, o := range r.targets(owner, v) {
			r.setMember(o, e.word, v, false)
		}
		return r.note(e, owner, v)
	case opSetIndex:
		r.useAsKey(e.list[0])
		v := r.evaluate(e.b)
		for _, o := range r.targets(owner, v) {
			r.setComputed(o, v)
		}
		return v
	case opRest:
		taken := func(f field) bool {
			return slices.ContainsFunc(e.list, func(member *expr) bool { return member.op == opMember && member.word.Text == f.word.Text })
		}
		var rest draft
		r.spread(&rest, owner)
		rest.fields = slices.DeleteFunc(rest.fields, taken)
		rest.loosen(slices.ContainsFunc(e.list, func(member *expr) bool { return member.op != opMember }))
		return r.finish(e, &rest)
	}
	r.delete(e, owner)
	return value{}
}

func (r *reader) useAsKey(e *expr) {
	key := r.evaluate(e)
	r.consume(key)
	r.checkText(e, reading.Word{}, key)
}

// targets returns the objects that a write to owner changes.
func (r *reader) targets(owner, written value) []*object {
	if owner.kinds&isUnknown != 0 {
		r.escape(written)
	}
	return owner.objects
}

func (r *reader) noteRead(e *expr, owner value) {
	isCertain := len(owner.objects) == 1 && owner.kinds&isUnknown == 0
	for _, o := range owner.objects {
		if isAnswer(o) {
			r.answerReads = append(r.answerReads, answerRead{o, e, isCertain})
		}
	}
	if !slices.Contains(owner.objects, r.argument) {
		return
	}
	how := e.usageOfValue()
	r.found.Reads = append(r.found.Reads, reading.Read{
		Word:    e.word,
		Certain: isCertain,
		Guarded: how&(tested|tried) != 0,
		Entered: how&entered != 0,
	})
}

func (r *reader) member(owner value, name string) value {
	var result value
	switch {
	case owner.kinds&isUnknown != 0:
		result = unknown
	case owner.kinds&isString != 0 && name == "length":
		result.kinds = isNumber
	case owner.kinds&isString != 0 && isIndex(name):
		result.kinds = isString
	}
	if owner.kinds&(isString|isNumber|isBoolean) != 0 && (name != "length" || owner.kinds&(isNumber|isBoolean) != 0) {
		result = r.union(result, inherited(name))
	}
	for _, o := range owner.objects {
		result = r.union(result, r.memberOf(o, name))
	}
	return result
}

func isIndex(name string) bool { return name != "" && '0' <= name[0] && name[0] <= '9' }

// inherited returns a member that a value does not hold itself.
func inherited(name string) value {
	if isDataMember(name) {
		return unknown
	}
	return undefined
}

func (r *reader) memberOf(o *object, name string) value {
	switch known := r.look(o); {
	case o.class == arrayClass && name == "length":
		return value{kinds: isNumber}
	case !known:
		return unknown
	case o.class == arrayClass && isIndex(name):
		return r.load(&o.rest).with(isUndefined)
	case o.class == arrayClass:
		return inherited(name)
	case o.class == promiseClass && !inherits(isPromise, name):
		return undefined
	case o.class != plainClass:
		r.escape(o.value())
		return unknown
	}
	result := r.load(&o.rest)
	switch f := o.field(name); {
	case f != nil && f.always:
		return r.union(result, r.load(&f.cell))
	case f != nil:
		return r.union(result, r.load(&f.cell)).with(isUndefined)
	case name == "status" && o.global == capabilityMark+"fetch":
		return result.with(isNumber | isUndefined)
	case o.others != shape.Closed || isObjectMember(name):
		return result.with(isUnknown)
	}
	return result.with(isUndefined)
}

// anyMember returns what a computed name may read.
func (r *reader) anyMember(owner value) value {
	result := value{kinds: owner.kinds & (isString | isUnknown)}
	for _, o := range owner.objects {
		if o == r.argument {
			r.consume(o.value())
		}
		if !r.look(o) || o.others != shape.Closed || o.class > arrayClass {
			result.kinds |= isUnknown
		}
		result = r.union(result, r.load(&o.rest))
		for _, f := range o.fields {
			result = r.union(result, r.load(&f.cell))
		}
	}
	return result
}

// isHook reports whether the language itself calls a member of that name, or follows it.
func isHook(name string, v value) bool {
	switch name {
	case "__proto__":
		return true
	case "toJSON", "toString", "valueOf", "then":
		return v.kinds&isUnknown != 0 || slices.ContainsFunc(v.objects, func(o *object) bool { return o.class > arrayClass })
	}
	return false
}

func (r *reader) setMember(o *object, name reading.Word, v value, always bool) {
	o.expand()
	switch {
	case o.class == arrayClass && name.Text == "length":
		r.store(&o.rest, undefined)
		return
	case o.class != plainClass || isHook(name.Text, v):
		r.escape(o.value())
		r.escape(v)
		return
	}
	f := o.field(name.Text)
	if f == nil {
		if len(o.fields) == mostFields {
			r.setComputed(o, v)
			return
		}
		f = r.room.fields.New(field{word: name, always: always}, 0)
		if o.others != shape.Closed && !always {
			f.value = unknown // It may have come with one.
		}
		o.fields = append(o.fields, f)
		r.reshaped(o)
	}
	r.storeIn(o, &f.cell, v)
}

func (r *reader) setComputed(o *object, v value) {
	switch o.expand(); o.class {
	case arrayClass:
		v.kinds |= isUndefined // It may leave a gap.
	case plainClass:
		if !o.computed {
			o.computed = true
			r.reshaped(o)
		}
	default:
		r.escape(o.value())
		r.escape(v)
		return
	}
	r.storeIn(o, &o.rest, v)
}

func (r *reader) delete(e *expr, owner value) {
	if e.b != nil {
		r.consume(r.evaluate(e.b))
	}
	for _, o := range owner.objects {
		if o.expand(); o.class == arrayClass {
			r.store(&o.rest, undefined)
		}
		for _, f := range o.fields {
			if e.b != nil || f.word.Text == e.word.Text {
				r.makeOptional(o, f)
			}
		}
	}
}

func (r *reader) makeOptional(o *object, f *field) {
	if f.always {
		f.always = false
		r.reshaped(o)
	}
}

// draft is an object while its literal is evaluated, when a later member replaces an earlier one.
type draft struct {
	fields   []field
	others   shape.Others
	computed bool
	rest     value
}

func (d *draft) loosen(all bool) {
	for i := range d.fields {
		d.fields[i].always = d.fields[i].always && !all
	}
}

func (r *reader) put(d *draft, name reading.Word, v value, always bool) {
	i := slices.IndexFunc(d.fields, func(f field) bool { return f.word.Text == name.Text })
	switch {
	case i >= 0 && always:
		d.fields[i] = field{name, cell{value: v}, true}
	case i >= 0:
		d.fields[i].value = r.union(d.fields[i].value, v)
	case len(d.fields) == mostFields:
		d.computed, d.rest = true, r.union(d.rest, v)
	default:
		if d.others != shape.Closed && !always {
			v.kinds |= isUnknown
		}
		d.fields = append(d.fields, field{name, cell{value: v}, always})
	}
}

func (r *reader) object(e *expr) value {
	d := draft{fields: r.room.fields.Take(min(len(e.list), mostFields), 0)[:0]}
	for _, part := range e.list {
		switch part.op {
		case opProperty:
			r.put(&d, part.word, r.note(part, value{}, r.evaluate(part.b)), true)
		case opComputed:
			r.consume(r.evaluate(part.a))
			d.computed, d.rest = true, r.union(d.rest, r.evaluate(part.b))
		default:
			r.spread(&d, r.evaluate(part.a))
		}
	}
	return r.finish(e, &d)
}

// spread copies the members of a value into a draft.
func (r *reader) spread(d *draft, from value) {
	widen := func(others shape.Others, listed *object) {
		for i := range d.fields {
			if listed == nil || listed.field(d.fields[i].word.Text) == nil {
				d.fields[i].kinds |= isUnknown
			}
		}
		d.others = max(d.others, others)
	}
	if from.kinds&(isUnknown|isString) != 0 {
		widen(shape.Open, nil)
	}
	for _, o := range from.objects {
		if o == r.argument {
			r.consume(o.value())
		}
		if !r.look(o) || o.class != plainClass {
			r.escape(o.value())
			widen(shape.Open, nil)
			continue
		}
		for _, f := range o.fields {
			r.put(d, f.word, r.load(&f.cell), f.always && from.kinds == 0 && len(from.objects) == 1)
		}
		if o.others != shape.Closed {
			widen(o.others, o)
		}
		d.computed, d.rest = d.computed || o.computed, r.union(d.rest, r.load(&o.rest))
	}
}

// finish adds a draft to the object of its site.
func (r *reader) finish(at *expr, d *draft) value {
	o := r.made(at, ownResult, plainClass)
	for _, f := range d.fields {
		r.setMember(o, f.word, f.value, f.always)
	}
	for _, f := range o.fields {
		i := slices.IndexFunc(d.fields, func(drafted field) bool { return drafted.word.Text == f.word.Text })
		if i < 0 && d.others != shape.Closed {
			r.store(&f.cell, unknown)
		}
		if i < 0 || !d.fields[i].always {
			r.makeOptional(o, f)
		}
	}
	r.steps += len(o.fields) * len(d.fields) / 8
	if d.others > o.others {
		o.others = d.others
		r.reshaped(o)
	}
	if d.computed {
		r.setComputed(o, d.rest)
	}
	return o.value()
}
