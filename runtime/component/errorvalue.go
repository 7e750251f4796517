package component

import "bgltools/schema/value"

// ErrorValue shapes a component's own "$error" value: it returns a new object
// with "kind" and, unless own has that kind already, "error".
func ErrorValue(own value.Value) *value.Object {
	object, _ := own.(*value.Object)
	if object.Text("kind") == "error" {
		return object.Clone()
	}
	if !object.Has("message") {
		object = value.ObjectOf("message", value.Text(own))
	}
	return value.ObjectOf("kind", "error", "error", object)
}
