package runtime

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// outcome is how a visit went.
type outcome struct {
	// results hold "$error" after a failure.
	results *value.Object
	failure *failure
	// caught is set when the node's own "$error" wires take the failure.
	caught bool
	// ended is set when the whole run has ended.
	ended bool
}

// attempt runs the visited node on its values.
func (c *call) attempt(ctx context.Context, s *step, values *value.Object) outcome {
	if s.definition == nil || s.definition.Ports.Boundary == component.Inside {
		values = c.bindPaths(values)
	}
	results, err := c.perform(ctx, s, values)
	return c.judge(ctx, s, values, results, err)
}

func (c *call) perform(ctx context.Context, s *step, values *value.Object) (*value.Object, error) {
	if s.definition == nil {
		board, err := c.boardOfType(ctx, s)
		if err != nil {
			return nil, boardError{err}
		}
		return c.Invoke(ctx, component.Board{Graph: board}, values)
	}
	if !s.definition.OutOfOrder {
		if err := c.AwaitTurn(ctx); err != nil {
			return nil, err
		}
	}
	results, err := s.definition.Run(ctx, c, values)
	if err == nil && s.foreign {
		return portValues(results)
	}
	return results, err
}

// boardOfType returns the board that the visited node's type names.
func (c *call) boardOfType(ctx context.Context, s *step) (*schema.Graph, error) {
	if s.kitBoard != nil {
		return s.kitBoard, nil
	}
	if loader.IsURLLike(c.node.Type) {
		board, err := c.resolve(ctx, c.node.Type)
		if err != nil {
			return nil, fmt.Errorf("its type cannot be loaded: %w", err)
		}
		return board, nil
	}
	known := slices.Sorted(maps.Keys(c.run.Kits))
	for _, definition := range c.run.components.All() {
		known = append(known, definition.Name)
	}
	err := UnknownTypeError(c.node.Type)
	if hint := words.Hint(c.node.Type, known); hint != "" {
		return nil, errors.New(err.Error() + hint)
	}
	return nil, c.run.advised(err)
}

// judge tells a success from a failure, given what the node returned for those values.
func (c *call) judge(ctx context.Context, s *step, values, results *value.Object, err error) outcome {
	if c.interrupted(ctx) != nil {
		return outcome{ended: true}
	}
	if err == nil {
		err = ownError(results)
	}
	if err == nil {
		return outcome{results: results}
	}
	if _, fatal := errors.AsType[*component.Fatal](err); fatal {
		_ = c.finish(Failed, err.Error())
		return outcome{ended: true}
	}
	failed, caught := c.nodeFailure(err), s.catches
	if _, uncatchable := errors.AsType[boardError](err); uncatchable {
		failed, caught = c.fail(err.Error()), false
	}
	return outcome{results: value.ObjectOf(schema.ErrorPort, failed.errorValue(c.node, values)), failure: failed, caught: caught}
}

// endIfUnprintable, when deferred, turns the panic about a value that is too large to print into the run's end.
func (c *call) endIfUnprintable(err *error) {
	switch cause := recover().(type) {
	case nil:
	case value.Unprintable:
		*err = c.finish(Failed, cause.Error())
	default:
		panic(cause)
	}
}
