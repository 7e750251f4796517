package javascript

import (
	"cmp"
	"slices"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
)

// kinds is a set of primitive types. The first four have the bits of shape's.
type kinds uint8

const (
	isString  = kinds(shape.String)
	isNumber  = kinds(shape.Number)
	isBoolean = kinds(shape.Boolean)
	isNull    = kinds(shape.Null)

	isUndefined kinds = 1 << 4
	// isUnknown is any primitive, and any object that is not followed or has escaped.
	isUnknown kinds = 1 << 5

	isScalar = isString | isNumber | isBoolean | isNull
)

// A value that may be more objects than this is unknown.
const mostObjects = 32

// value is all that an expression may give. The zero value is nothing at all.
type value struct {
	kinds   kinds
	objects []*object
	// held, if set, is the JSON that a string likely holds.
	held *heldJSON
}

var (
	unknown   = value{kinds: isUnknown}
	undefined = value{kinds: isUndefined}
)

func (v value) with(k kinds) value { return value{v.kinds | k, v.objects, v.held} }

// cell holds a value that only grows.
type cell struct {
	value
	// readIn is the last pass that read it.
	readIn int
}

type class uint8

const (
	plainClass class = iota
	arrayClass
	functionClass
	promiseClass
	// globalClass is one of the sandbox's globals.
	globalClass
)

// object stands for all the objects that one place in the code makes, or for one part of the argument.
type object struct {
	class class
	// others tells whether it came with members that fields lacks.
	others shape.Others
	// computed is set once it has a member under a name that is not written out.
	computed bool
	escaped  bool
	// isData is set if it came in as JSON, and so with no function in it.
	isData bool
	// madeBy is the place that makes it, or nil.
	madeBy *expr
	// readIn is the last pass that relied on the above, or on which fields it has.
	readIn int
	fields []*field
	// rest holds an array's items, a promise's result, or the computed members.
	rest     cell
	function *function
	// global is the name of a global, or of the capability that gave an answer.
	global string
	// source is the shape of a part of the argument, until the code first looks inside it.
	source *shape.Shape
	self   [1]*object
}

type field struct {
	word reading.Word
	cell
	// always is set if the object has it from the start, and never loses it.
	always bool
}

func newObject(class class) *object { return new(object).reset(class) }

func (o *object) reset(class class) *object {
	*o = object{class: class, self: [1]*object{o}}
	return o
}

func (o *object) value() value { return value{objects: o.self[:]} }

func (o *object) field(name string) *field {
	for _, f := range o.fields {
		if f.word.Text == name {
			return f
		}
	}
	return nil
}

func valueOf(s *shape.Shape) value {
	if s == nil {
		return unknown
	}
	v := value{kinds: kinds(s.Kinds() & shape.Scalars), held: textOf(s.Parsed())}
	if s.May(shape.Object) {
		v.objects = append(v.objects, newPart(plainClass, s.Only(shape.Object)))
	}
	if s.May(shape.Array) {
		v.objects = append(v.objects, newPart(arrayClass, s.Only(shape.Array)))
	}
	return v
}

func newPart(class class, source *shape.Shape) *object {
	o := newObject(class)
	o.source, o.isData = source, true
	return o
}

func (o *object) expand() {
	if o.source == nil {
		return
	}
	if o.class == arrayClass {
		o.rest.value = valueOf(o.source.Items())
	}
	o.others = o.source.Others()
	for _, f := range o.source.Fields() {
		o.fields = append(o.fields, &field{word: reading.Word{Text: f.Name}, cell: cell{value: valueOf(f.Shape)}, always: !f.Optional})
	}
	o.source = nil
}

func (r *reader) union(a, b value) value {
	a.kinds, a.held = a.kinds|b.kinds, cmp.Or(a.held, b.held)
	if len(a.objects) == 0 {
		a.objects = b.objects
		return a
	}
	a.objects = slices.Clip(a.objects)
	for _, o := range b.objects {
		if !slices.Contains(a.objects, o) {
			a.objects = append(a.objects, o)
		}
	}
	if len(a.objects) > mostObjects {
		r.escape(a)
		return value{kinds: a.kinds | isUnknown}
	}
	return a
}

func (r *reader) load(c *cell) value {
	c.readIn = r.pass
	return c.value
}

// store grows a cell. If this pass has read it already, another is needed.
func (r *reader) store(c *cell, v value) {
	if c.kinds&isUnknown != 0 && len(c.objects) == 0 && c.readIn == r.pass && !slices.ContainsFunc(v.objects, func(o *object) bool { return !o.escaped }) {
		return // Unknown covers it.
	}
	grown := r.union(c.value, v)
	r.stale = r.stale || c.readIn == r.pass && (grown.kinds != c.kinds || len(grown.objects) != len(c.objects))
	c.value = grown
}

// look prepares an object for reading, and reports whether anything is known of it.
func (r *reader) look(o *object) bool {
	o.expand()
	o.readIn = r.pass
	return !o.escaped
}

func (r *reader) reshaped(o *object) { r.stale = r.stale || o.readIn == r.pass }

// storeIn stores into a cell of an object.
func (r *reader) storeIn(o *object, c *cell, v value) {
	if r.store(c, v); o.escaped {
		r.escape(v)
	}
}

// escape hands a value to code that is not followed, which may change it or call it.
func (r *reader) escape(v value) {
	for _, o := range v.objects {
		if o.escaped || o.class == globalClass {
			continue
		}
		o.escaped = true
		r.reshaped(o)
		r.escape(o.rest.value)
		for _, f := range o.fields {
			r.escape(f.value)
		}
		if o.function != nil {
			r.escaped = append(r.escaped, o.function)
		}
	}
}

// consume notes that all of a value is looked at.
func (r *reader) consume(v value) { r.consumed = append(r.consumed, v.objects...) }

// reaches reports whether target is among the objects, or within them.
func reaches(objects []*object, target *object, seen map[*object]bool) bool {
	return slices.ContainsFunc(objects, func(o *object) bool {
		if o == target || seen[o] || o.source != nil {
			return o == target
		}
		seen[o] = true
		return reaches(o.rest.objects, target, seen) ||
			slices.ContainsFunc(o.fields, func(f *field) bool { return reaches(f.objects, target, seen) })
	})
}
