package scriptkit

import (
	"context"
	"errors"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// outputNode is the id under which "@output" reports.
const outputNode = "output-from-run-module"

func (r *moduleRun) useCapability(ctx context.Context, name string, argument *value.Object) *value.Object {
	results, err := r.capability(ctx, name, argument.Without("$metadata"))
	if err != nil {
		r.endIfFatal(err)
		results = value.ObjectOf("$error", err.Error())
		if failure, ok := errors.AsType[*component.Failure](err); ok {
			if details, _ := failure.Value.(*value.Object); details.Has("status") {
				results.Set("status", details.Get("status"))
			}
		}
	}
	return results
}

func (r *moduleRun) capability(ctx context.Context, name string, argument *value.Object) (*value.Object, error) {
	switch name {
	case "fetch", "secrets", "invoke":
		return r.call.Use(ctx, name, argument)
	case "output":
		return value.ObjectOf("delivered", true), r.call.Output(outputNode, argument)
	case "describe":
		return describe(ctx, r.call, argument)
	}
	return nil, fmt.Errorf("the capability @%s is not available; there are @fetch, @secrets, @invoke, @output and @describe", name)
}
