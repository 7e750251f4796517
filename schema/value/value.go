// Package value holds the JSON values that travel on wires. They follow
// JavaScript: numbers are doubles, and objects keep their key order.
//
// A value is never changed once it has been shared, so sharing needs no copy.
package value

import (
	"slices"

	"bgltools/schema/lists"
)

// Value is nil (JSON null), bool, float64, string, []Value or *Object.
// A string is UTF-8, but may hold a lone surrogate in its three-byte form.
type Value = any

// Strings returns texts as an array.
func Strings(texts []string) []Value {
	return lists.Map(texts, func(text string) Value { return text })
}

// Empty reports whether v is null, false, 0 or "".
func Empty(v Value) bool {
	return v == nil || v == false || v == 0.0 || v == ""
}

// TypeName returns the JSON Schema type of v.
func TypeName(v Value) string {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case float64:
		return "number"
	case string:
		return "string"
	case []Value:
		return "array"
	default:
		return "object"
	}
}

// Equal reports whether a and b are the same JSON, in any key order.
func Equal(a, b Value) bool {
	switch a := a.(type) {
	case []Value:
		b, ok := b.([]Value)
		return ok && slices.EqualFunc(a, b, Equal)
	case *Object:
		b, ok := b.(*Object)
		if !ok || a.Len() != b.Len() {
			return false
		}
		for key, left := range a.All() {
			if right, ok := b.Lookup(key); !ok || !Equal(left, right) {
				return false
			}
		}
		return true
	default:
		return a == b
	}
}

// Plain returns v with maps in place of objects, for libraries that take nothing else.
func Plain(v Value) any {
	switch v := v.(type) {
	case []Value:
		return lists.Map(v, Plain)
	case *Object:
		members := make(map[string]any, v.Len())
		for key, member := range v.All() {
			members[key] = Plain(member)
		}
		return members
	default:
		return v
	}
}
