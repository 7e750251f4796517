// Package jsonkit holds the built-in components that query, validate and convert JSON.
package jsonkit

import (
	"fmt"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// Components returns the kit's definitions.
func Components() []*component.Definition {
	return []*component.Definition{query(), validateJSON(), xmlToJSON(), schemish(), objectToSchema()}
}

func textPort(name, doc string) component.Port {
	return component.Port{Name: name, Doc: doc, Type: component.String, Accepts: component.String, Required: true}
}

func emptyPort(name string) error { return fmt.Errorf("the port %q is empty", name) }

func requiredText(inputs *value.Object, port string) (string, error) {
	v := inputs.Get(port)
	if value.Empty(v) {
		return "", emptyPort(port)
	}
	text, ok := v.(string)
	if !ok {
		return "", fmt.Errorf("the port %q must be a string, but its type is %s", port, value.TypeName(v))
	}
	return text, nil
}
