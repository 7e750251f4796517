// Package netkit holds the components that reach outside the run: fetch, secrets and service.
package netkit

import (
	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// Components returns the definitions of this package.
func Components() []*component.Definition {
	return []*component.Definition{fetchDefinition(), secretsDefinition(), serviceDefinition()}
}

// Excerpt returns the start of a text, for a message. The host knows the mark of
// the cut, and hides what is left of a secret before it.
func Excerpt(text string) string {
	const length = 400
	count := 0
	for i := range text {
		if count++; count > length {
			return text[:i] + "…"
		}
	}
	return text
}

// described names the type of a value in a message.
func described(v value.Value) string {
	switch name := value.TypeName(v); name {
	case "null":
		return name
	case "array", "object":
		return "an " + name
	default:
		return "a " + name
	}
}
