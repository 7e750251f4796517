package shape

import "slices"

// Join returns a shape that the values of both fit.
func Join(a, b *Shape) *Shape {
	switch {
	case a == nil || b == nil:
		return nil
	case a == Never:
		return b
	case b == Never || Equal(a, b):
		return a
	case a.kinds == String && b.kinds == String:
		return joinTexts(a, b).madeFrom(a, b)
	}
	var items *Shape
	if a.May(Array) || b.May(Array) {
		items = Join(a.Items(), b.Items())
	}
	fields := a.fields
	if !a.May(Object) {
		fields = b.fields
	} else if b.May(Object) {
		fields = pairFields(a, b, func(a, b Field) (*Shape, bool) { return Join(a.Shape, b.Shape), a.Optional || b.Optional })
	}
	return build(a.kinds|b.kinds, items, fields, max(a.others, b.others)).madeFrom(a, b)
}

// Overlay returns the shape of an object of base with the members of an object of top laid over it.
func Overlay(base, top *Shape) *Shape {
	fields := pairFields(base, top, func(base, top Field) (*Shape, bool) {
		if top.Optional {
			return Join(base.Shape, top.Shape), base.Optional
		}
		return top.Shape, false
	})
	return ObjectOf(max(base.Others(), top.Others()), fields...).madeFrom(base, top)
}

// pairFields makes a field of each name that either shape lists.
func pairFields(a, b *Shape, combine func(a, b Field) (shape *Shape, optional bool)) []Field {
	fields := make([]Field, 0, max(len(a.Fields()), len(b.Fields())))
	add := func(left, right Field) {
		field := Field{Name: left.Name, Doc: left.Doc}
		if field.Shape, field.Optional = combine(left, right); field.Doc == "" {
			field.Doc = right.Doc
		}
		fields = append(fields, field)
	}
	for _, left := range a.Fields() {
		right, _ := b.Field(left.Name)
		add(left, right)
	}
	for _, right := range b.Fields() {
		if left, listed := a.Field(right.Name); !listed {
			add(left, right)
		}
	}
	return fields
}

// Without returns the shape of the objects among s once these members are removed.
func (s *Shape) Without(names ...string) *Shape {
	unwanted := func(field Field) bool { return slices.Contains(names, field.Name) }
	if !slices.ContainsFunc(s.Fields(), unwanted) {
		return s.Only(Object)
	}
	return ObjectOf(s.others, slices.DeleteFunc(slices.Clone(s.fields), unwanted)...).madeFrom(s)
}
