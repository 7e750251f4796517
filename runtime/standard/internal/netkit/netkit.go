// Package netkit holds the components that reach outside the run: fetch, secrets and service.
package netkit

import (
	"bgltools/runtime/component"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// Components returns the definitions of this package.
func Components() []*component.Definition {
	return []*component.Definition{fetchDefinition(), secretsDefinition(), serviceDefinition()}
}

// Excerpt returns the start of a text, for a message.
func Excerpt(text string) string { return printable.Cut(text, 400) }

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
