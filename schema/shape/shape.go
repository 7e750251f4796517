// Package shape is a small structural type for JSON values.
//
// A nil *Shape is unknown: any value fits it, and no check may conclude anything
// from it. Every method accepts nil. Shapes are immutable, and bounded in size:
// what lies beyond the bounds becomes unknown.
package shape

import (
	"cmp"
	"slices"

	"bgltools/schema/value"
)

// Kinds is a set of JSON types.
type Kinds uint8

// The JSON types.
const (
	String Kinds = 1 << iota
	Number
	Boolean
	Null
	Object
	Array

	// Scalars are the kinds that hold no other value.
	Scalars  = String | Number | Boolean | Null
	anyKinds = Scalars | Object | Array
)

// Others tells what an object may hold besides its listed fields.
type Others uint8

const (
	// Closed means nothing.
	Closed Others = iota
	// Declared means that the fields are a schema's. Others may occur, but nobody expects them.
	Declared
	// Open means anything.
	Open
)

// Field is a member of an object.
type Field struct {
	Name     string
	Shape    *Shape
	Optional bool
	// Doc is a schema's description.
	Doc string
}

// Shape describes a set of values.
type Shape struct {
	kinds    Kinds
	others   Others
	depth    uint8
	isSample bool
	size     int32
	items    *Shape
	fields   []Field
	// parsed is what a string holds: see TextOf.
	parsed *Shape
	// origin is set on a sample, and on each shape that holds one.
	origin string
}

const (
	maxDepth  = 12
	maxSize   = 2000
	maxFields = 256
)

var plain = func() (shapes [anyKinds + 1]Shape) {
	for kinds := range shapes {
		if shapes[kinds].kinds = Kinds(kinds); Kinds(kinds)&Object != 0 {
			shapes[kinds].others = Open
		}
	}
	return shapes
}()

// Never is the shape that no value fits. Joining with it changes nothing.
var Never = &plain[0]

// Of returns the shape of all values of some kinds.
func Of(kinds Kinds) *Shape {
	if kinds == anyKinds {
		return nil
	}
	return &plain[kinds]
}

// ArrayOf returns the shape of arrays with such items.
func ArrayOf(items *Shape) *Shape { return build(Array, items, nil, Closed) }

// ObjectOf returns the shape of objects with these fields, which must have different names. It keeps the slice.
func ObjectOf(others Others, fields ...Field) *Shape { return build(Object, nil, fields, others) }

func build(kinds Kinds, items *Shape, fields []Field, others Others) *Shape {
	if len(fields) > maxFields {
		fields, others = fields[:maxFields], Open
	}
	if items == nil && len(fields) == 0 && (kinds&Object == 0 || others == Open) {
		return Of(kinds)
	}
	s := &Shape{kinds: kinds, items: items, fields: fields, others: others}
	s.count(items)
	for _, field := range fields {
		s.count(field.Shape)
	}
	if s.depth > maxDepth || s.size > maxSize {
		return s.Cut(int(s.depth) - 1)
	}
	return s
}

func (s *Shape) count(part *Shape) {
	s.size++
	s.depth = max(s.depth, 1)
	if part != nil {
		s.size += part.size
		s.depth = max(s.depth, part.depth+1)
		s.origin = cmp.Or(s.origin, part.origin)
	}
}

// Cut returns s with nothing known more than that many levels down.
func (s *Shape) Cut(levels int) *Shape {
	if s == nil || int(s.depth) <= levels {
		return s
	}
	if levels <= 0 {
		return Of(s.kinds).madeFrom(s)
	}
	if s.parsed != nil {
		return TextOf(s.parsed.Cut(levels - 1)).madeFrom(s)
	}
	fields := slices.Clone(s.fields)
	for i := range fields {
		fields[i].Shape = fields[i].Shape.Cut(levels - 1)
	}
	return build(s.kinds, s.items.Cut(levels-1), fields, s.others).madeFrom(s)
}

// Kinds returns the types that a value may have.
func (s *Shape) Kinds() Kinds {
	if s == nil {
		return anyKinds
	}
	return s.kinds
}

// May reports whether a value may be of one of these kinds.
func (s *Shape) May(kinds Kinds) bool { return s.Kinds()&kinds != 0 }

// Items returns the shape of the items of the arrays among s.
func (s *Shape) Items() *Shape {
	switch {
	case s == nil:
		return nil
	case s.kinds&Array == 0:
		return Never
	}
	return s.items
}

// Fields returns the known fields of the objects among s. The caller must not change them.
func (s *Shape) Fields() []Field {
	if s == nil {
		return nil
	}
	return s.fields
}

// Names returns the names of Fields.
func (s *Shape) Names() []string {
	names := make([]string, len(s.Fields()))
	for i, field := range s.Fields() {
		names[i] = field.Name
	}
	return names
}

// Others tells what the objects among s may hold besides Fields.
func (s *Shape) Others() Others {
	if s == nil {
		return Open
	}
	return s.others
}

// Field returns what the objects among s hold under a name, and whether the name is listed.
func (s *Shape) Field(name string) (field Field, listed bool) {
	for _, field := range s.Fields() {
		if field.Name == name {
			return field, true
		}
	}
	if s.Others() == Closed {
		return Field{Name: name, Shape: Never, Optional: true}, false
	}
	return Field{Name: name, Optional: true}, false
}

// Lists reports whether a name is among Fields.
func (s *Shape) Lists(name string) bool {
	_, listed := s.Field(name)
	return listed
}

// Member returns the shape of a field, where that is present.
func (s *Shape) Member(name string) *Shape {
	field, _ := s.Field(name)
	return field.Shape
}

// Only returns the part of s that is of these kinds. Unknown stays unknown, unless one kind is asked for.
func (s *Shape) Only(kinds Kinds) *Shape {
	switch {
	case s == nil && kinds&(kinds-1) == 0:
		return Of(kinds)
	case s == nil || s.kinds&^kinds == 0:
		return s
	}
	kept := Shape{kinds: s.kinds & kinds}
	if kinds&Array != 0 {
		kept.items = s.items
	}
	if kinds&Object != 0 {
		kept.fields, kept.others = s.fields, s.others
	}
	return build(kept.kinds, kept.items, kept.fields, kept.others).madeFrom(s)
}

// Equal reports whether two shapes say the same, with their fields in the same order.
func Equal(a, b *Shape) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return a.kinds == b.kinds && a.others == b.others && a.size == b.size && a.isSample == b.isSample && a.origin == b.origin && Equal(a.items, b.items) && Equal(a.parsed, b.parsed) &&
		slices.EqualFunc(a.fields, b.fields, func(a, b Field) bool {
			return a.Name == b.Name && a.Optional == b.Optional && Equal(a.Shape, b.Shape)
		})
}

// Fits reports whether v is one of the values of s. Null fits a number, since that is how JSON writes NaN.
func (s *Shape) Fits(v value.Value) bool {
	if s == nil {
		return true
	}
	switch v := v.(type) {
	case nil:
		return s.May(Null | Number)
	case []value.Value:
		return s.May(Array) && !slices.ContainsFunc(v, func(item value.Value) bool { return !s.items.Fits(item) })
	case *value.Object:
		for name, member := range v.All() {
			if !s.Member(name).Fits(member) {
				return false
			}
		}
		return s.May(Object) && !slices.ContainsFunc(s.fields, func(f Field) bool { return !f.Optional && !v.Has(f.Name) })
	}
	return s.May(kindNamed(value.TypeName(v)))
}
