// Package corekit holds the built-in components that need neither scripts nor the network.
package corekit

import (
	"context"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// Components returns the kit's definitions.
func Components() []*component.Definition {
	return []*component.Definition{
		input(), output(), passthrough(), cast(), unnest(),
		invoke(), curry(), mapList(), reduce(),
		inflate(), deflate(), storeData(), retrieveData(),
		appendPorts(), batch(), importBoard(), include(), reflectBoard(), resolve(), slot(),
	}
}

// pure adapts behaviour that needs nothing from the run.
func pure(behaviour func(inputs *value.Object) (*value.Object, error)) func(context.Context, component.Call, *value.Object) (*value.Object, error) {
	return func(_ context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
		return behaviour(inputs)
	}
}

// only returns the result of that name if inputs has the port, and no results otherwise.
func only(inputs *value.Object, port string) *value.Object {
	if v, ok := inputs.Lookup(port); ok {
		return value.ObjectOf(port, v)
	}
	return nil
}
