// Package scriptkit holds the built-in components that run a board's JavaScript.
package scriptkit

import (
	"errors"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/script"
	"bgltools/schema/value"
)

// Components returns the kit's definitions.
func Components() []*component.Definition {
	return []*component.Definition{runJavascript(), runModule()}
}

func schemaPort(name, doc string) component.Port {
	return component.Port{Name: name, Doc: doc, Type: component.Object, Holds: component.PortSchema}
}

// failure keeps a script's place out of the message that a "$error" wire carries, which is the thrown one.
func failure(err error) error {
	var fault *script.Error
	if !errors.As(err, &fault) {
		return err
	}
	details := value.ObjectOf("message", fault.Message)
	if fault.Line > 0 {
		details.Set("line", float64(fault.Line))
	}
	if fault.Module != "" {
		details.Set("module", fault.Module)
	}
	if fault.Cause != "" {
		details.Set("cause", fault.Cause)
	}
	return &component.Failure{Message: fault.Error(), Value: details, Code: component.CodeLine{Module: fault.Module, Line: fault.Line}}
}

// spread returns the properties of a returned value as results. Null, a number and a boolean have none.
func spread(returned value.Value) (*value.Object, error) {
	switch returned.(type) {
	case []value.Value, string:
		return nil, fmt.Errorf("the function must return an object, whose properties become the outputs, but its value is of type %s", value.TypeName(returned))
	}
	results, _ := returned.(*value.Object)
	return results, nil
}
