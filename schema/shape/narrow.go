package shape

import (
	"cmp"
	"slices"
	"strings"
)

// Narrow fills in what is unknown of a shape from what a schema declares for the same value.
func Narrow(inferred, declared *Shape) *Shape {
	if inferred == nil || declared == nil || inferred.parsed != nil {
		return cmp.Or(inferred, declared)
	}
	items, fields, others := inferred.items, inferred.fields, inferred.others
	if inferred.May(Array) && declared.May(Array) {
		items = Narrow(items, declared.items)
	}
	if inferred.May(Object) && len(declared.fields) > 0 {
		fields = pairFields(inferred, declared, func(inferred, declared Field) (*Shape, bool) {
			if declared.Shape == Never {
				return inferred.Shape, inferred.Optional
			}
			return Narrow(inferred.Shape, declared.Shape), inferred.Optional
		})
		fields = slices.DeleteFunc(fields, func(f Field) bool { return f.Optional && f.Shape == Never })
		others = min(others, max(declared.others, Declared))
	}
	return build(inferred.kinds, items, fields, others).madeFrom(inferred)
}

// Forget returns s with nothing known of the objects, at any depth, that list a field of that name and allow no others.
func (s *Shape) Forget(name string) *Shape {
	if s == nil || s.depth == 0 || s.parsed != nil {
		return s
	}
	if _, listed := s.Field(name); listed && s.others == Closed {
		return build(s.kinds, s.items.Forget(name), nil, Open)
	}
	fields := slices.Clone(s.fields)
	for i := range fields {
		fields[i].Shape = fields[i].Shape.Forget(name)
	}
	return build(s.kinds, s.items.Forget(name), fields, s.others).madeFrom(s)
}

// Detached returns s without its descriptions, and with names of its own. It keeps no file's text alive, so it suits a cache.
func (s *Shape) Detached() *Shape {
	if s == nil || s.depth == 0 {
		return s
	}
	if s.parsed != nil {
		return TextOf(s.parsed.Detached()).madeFrom(s)
	}
	fields := make([]Field, len(s.fields))
	for i, field := range s.fields {
		fields[i] = Field{Name: strings.Clone(field.Name), Shape: field.Shape.Detached(), Optional: field.Optional}
	}
	return build(s.kinds, s.items.Detached(), fields, s.others).madeFrom(s)
}
