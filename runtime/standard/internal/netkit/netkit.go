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
