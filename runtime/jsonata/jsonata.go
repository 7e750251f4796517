// Package jsonata parses and evaluates JSONata 2.0 (https://docs.jsonata.org) on ordered JSON values.
//
// Inside the package a fault unwinds by a panic, which Parse and Evaluate turn into their error.
package jsonata

import "fmt"

// Expression is a parsed expression. It is immutable, and safe for concurrent use.
type Expression struct{ root node }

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
	return &Expression{p.whole()}, nil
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
