package component

import (
	"slices"
	"strings"

	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
)

// Types is a set of JSON types.
type Types uint8

// Any is the absence of a claim about the type.
const Any Types = 0

// The JSON types. An integer is a Number.
const (
	String Types = 1 << iota
	Number
	Boolean
	Object
	Array
	Null
)

var typeNames = [...]string{"string", "number", "boolean", "object", "array", "null"}

// TypesOf returns the types that a JSON Schema's "type" names. It is Any if one of them is unknown.
func TypesOf(jsonSchema *jsontree.Node) Types {
	declared := jsonSchema.Get("type")
	if !declared.Is(jsontree.Array) {
		return typeNamed(declared.Str())
	}
	types := Any
	for _, name := range declared.Children() {
		one := typeNamed(name.Str())
		if one == Any {
			return Any
		}
		types |= one
	}
	return types
}

// TypeOf returns the type of a value.
func TypeOf(v *jsontree.Node) Types { return typeNamed(v.ValueKind().String()) }

func typeNamed(name string) Types {
	if name == "integer" {
		return Number
	}
	if i := slices.Index(typeNames[:], name); i >= 0 {
		return 1 << i
	}
	return Any
}

// Overlaps reports whether one value could be of both sets.
func (t Types) Overlaps(other Types) bool { return t == Any || other == Any || t&other != 0 }

// String returns the set in words, as in "string or array".
func (t Types) String() string {
	if t == Any {
		return "any"
	}
	var names []string
	for i, name := range typeNames {
		if t&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// Shape returns the shape of the values of these types.
func (t Types) Shape() *shape.Shape {
	if t == Any {
		return nil
	}
	var kinds shape.Kinds
	for i, kind := range [...]shape.Kinds{shape.String, shape.Number, shape.Boolean, shape.Object, shape.Array, shape.Null} {
		if t&(String<<i) != 0 {
			kinds |= kind
		}
	}
	return shape.Of(kinds)
}
