package runtime

import (
	"errors"
	"fmt"
	"path/filepath"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/value"
)

// failure is a board's end in error. It passes up through callers until a "$error" wire catches it.
type failure struct {
	message string
	trace   []Place
	own     value.Value // the failed component's own "$error" value, or nil
	code    component.CodeLine
}

func (e *failure) Error() string { return e.message }

// boardError is a fault of a visit that the node's own "$error" wires do not catch.
type boardError struct{ error }

func (e boardError) Unwrap() error { return e.error }

// UnknownTypeError is the error of a node whose type nothing provides, and that is near no known type.
type UnknownTypeError string

func (e UnknownTypeError) Error() string {
	return fmt.Sprintf("nothing provides its type %q", string(e))
}

func (r *run) advised(err error) error {
	if r.Advise != nil {
		if advice := r.Advise(err); advice != "" {
			return fmt.Errorf("%w; %s", err, advice)
		}
	}
	return err
}

// fail returns the failure of the board at the visited node.
func (c *call) fail(message string) *failure { return &failure{message: message, trace: c.trace()} }

// nodeFailure keeps the place of a failure that comes from a called board.
func (c *call) nodeFailure(err error) *failure {
	if failed, ok := errors.AsType[*failure](err); ok {
		return failed
	}
	failed := c.fail(err.Error())
	if own, ok := errors.AsType[*component.Failure](err); ok {
		failed.own, failed.code = own.Value, own.Code
	}
	return failed
}

// ownError returns the failure that a "$error" among results stands for, or nil.
func ownError(results *value.Object) error {
	if !isFailure(results) {
		return nil
	}
	own := results.Get(schema.ErrorPort)
	cause := component.ErrorValue(own).Get("error")
	if object, ok := cause.(*value.Object); ok && object.Has("message") {
		cause = object.Get("message")
	}
	if cause == nil {
		cause = own
	}
	return &component.Failure{Message: value.Text(cause), Value: own}
}

// errorValue returns what a node's "$error" wires carry.
func (e *failure) errorValue(node *schema.Node, inputs *value.Object) *value.Object {
	own := e.own
	if own == nil {
		own = e.message
	}
	shaped := component.ErrorValue(own)
	if !shaped.Has("descriptor") {
		shaped.Set("descriptor", descriptor(node))
	}
	if !shaped.Has("inputs") {
		shaped.Set("inputs", inputs)
	}
	return shaped
}

func descriptor(node *schema.Node) *value.Object {
	if written := node.Source.ObjectValue(); written.Has("id") {
		return written
	}
	return value.ObjectOf("id", node.ID, "type", node.Type)
}

func describe(graph *schema.Graph) string {
	switch {
	case graph.Kind == schema.Subgraph:
		return fmt.Sprintf("the subgraph %q", graph.Name)
	case graph.Kind == schema.Component:
		return fmt.Sprintf("the component %q", graph.Name)
	case graph.Kind == schema.Inline:
		return "the inline board"
	case loader.IsRemote(graph.Doc.Location):
		return "the board " + graph.Doc.Location
	}
	return "the board " + filepath.Base(graph.Doc.Location)
}
