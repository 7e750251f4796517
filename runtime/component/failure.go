package component

import "bgltools/schema/value"

// Failure is an error that carries its own "$error" value.
type Failure struct {
	// Message is for the user, should no wire catch the failure.
	Message string
	Value   value.Value
	// Code is set where a board's code failed at a known line.
	Code CodeLine
}

// CodeLine is a line of a node's script, or of a module. Lines count from one, and 0 is none.
type CodeLine struct {
	// Module is "" for a script.
	Module string
	Line   int
}

func (f *Failure) Error() string { return f.Message }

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
