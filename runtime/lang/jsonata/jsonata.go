// Package jsonata parses and evaluates JSONata 2.0 (https://docs.jsonata.org) on ordered JSON values.
//
// Inside the package a fault unwinds by a panic, which Parse and Evaluate turn into their error.
package jsonata

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"bgltools/schema/value"
)

// Expression is a parsed expression. It is immutable, and safe for concurrent use.
type Expression struct {
	root node
	text string
}

// SyntaxError is the first fault in the text of an expression.
type SyntaxError struct {
	Offset, End int // bytes
	Message     string
}

func (e *SyntaxError) Error() string { return e.Message }

// Parse parses an expression. Any error is a *SyntaxError.
func Parse(text string) (expression *Expression, err error) {
	defer catch[*SyntaxError](&err)
	if len(text) > maxExpressionBytes {
		reject(span{}, "the expression is longer than the limit of %d MB", maxExpressionBytes>>20)
	}
	p := parser{scanner: scanner{text: text}}
	return &Expression{p.whole(), text}, nil
}

// EvaluationError is a failure of an expression, at the operator or function that failed.
type EvaluationError struct {
	Offset int // bytes
	Cause  error
}

func (e *EvaluationError) Error() string { return e.Cause.Error() }
func (e *EvaluationError) Unwrap() error { return e.Cause }

// Host gives an evaluation its clock and its random numbers.
type Host interface {
	Now() time.Time
	Random() *rand.Rand
}

// Evaluate returns the result for an input, which it never changes. Nothing is found
// when the expression has no match. Any error is an *EvaluationError; when ctx ends, it wraps the cause.
func (x *Expression) Evaluate(ctx context.Context, host Host, input value.Value) (result value.Value, found bool, err error) {
	e := &evaluator{ctx: ctx, host: host}
	defer e.release()
	defer catch[*EvaluationError](&err)
	root := &scope{variables: &binding{name: "$", value: input}}
	result = e.evaluate(x.root, documentFocus(input), root)
	if result == undefined {
		return nil, false, nil
	}
	e.at = span{}
	result, _ = (&exporter{evaluator: e}).export(result, 0)
	return result, true, nil
}

func reject(at span, format string, args ...any) {
	panic(&SyntaxError{at.start, at.end, fmt.Sprintf(format, args...)})
}

// catch, when deferred, turns a panic with an E into an error.
func catch[E error](err *error) {
	switch caught := recover().(type) {
	case nil:
	case E:
		*err = caught
	default:
		panic(caught)
	}
}
