// Package validate checks values against JSON Schemas, as Ajv 8 does.
// A schema is given as a value, or as JSON text.
package validate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Kind says what is at fault.
type Kind string

// The kinds, named as a failure of validateJson names them.
const (
	NotJSON   Kind = "parsing"
	BadSchema Kind = "schema"
	Mismatch  Kind = "validation"
)

// Error is any fault but a cancelled context.
type Error struct {
	Kind Kind
	// Message, for a Mismatch, begins with "data" and the JSON pointer of the first fault: "data/age must be integer".
	Message string
}

func (e *Error) Error() string { return e.Message }

// Value checks v.
func Value(ctx context.Context, v, schema value.Value) error {
	return check(ctx, v, value.Plain(v), schema, false)
}

// Usable returns the fault of a schema that no value could be checked against.
func Usable(schema value.Value) error {
	err := judge(nil, nil, schema, false)
	if fault, ok := errors.AsType[*Error](err); ok && fault.Kind == BadSchema {
		return err
	}
	return nil
}

// Text parses JSON, which may be in a Markdown fence, and checks it unless schema is empty.
// With strict, a keyword that has no effect is a fault of the schema.
func Text(ctx context.Context, text string, schema value.Value, strict bool) (value.Value, error) {
	text = Unfenced(text)
	document, err := jsontree.Decode(text)
	if err != nil {
		return nil, &Error{NotJSON, "the text is not JSON: " + err.Error()}
	}
	if value.Empty(schema) {
		return document, nil
	}
	var plain any
	if holdsLongInteger(document) {
		// The document has it as a string, but it is judged as the text has it.
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		err = decoder.Decode(&plain)
	} else {
		plain = value.Plain(document)
	}
	if err != nil {
		return nil, &Error{NotJSON, "the text is not JSON: " + err.Error()}
	}
	return document, check(ctx, document, plain, schema, strict)
}

func check(ctx context.Context, document value.Value, plain any, schema value.Value, strict bool) error {
	// The validator cannot be interrupted, and references can make its work exponential.
	done := make(chan error, 1)
	go func() { done <- judge(document, plain, schema, strict) }()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case err := <-done:
		return err
	}
}

// judge gives the library plain, and explains a fault in the order of document.
func judge(document value.Value, plain any, schema value.Value, strict bool) (err error) {
	defer func() {
		// The library panics on some schemas, and a pattern that passes a limit ends the validation in the same way.
		if cause := recover(); cause != nil {
			err = badSchema(cause)
		}
	}()
	compiled, err := compileSchema(schema, strict)
	if err != nil {
		return badSchema(err)
	}
	err = compiled.Validate(plain)
	if fault, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return &Error{Mismatch, "data" + firstFault(fault, document, compiled.source)}
	}
	if err != nil {
		return badSchema(err)
	}
	return nil
}

func badSchema(cause any) error {
	return &Error{BadSchema, fmt.Sprintf("the schema cannot be used: %v", cause)}
}

// Unfenced returns the content of the last code fence that is plain or marked as JSON, or else all of text.
func Unfenced(text string) string {
	const marks = "```"
	closing := strings.LastIndex(text, "\n"+marks)
	for end := closing; end > 0; {
		if end = strings.LastIndex(text[:end], marks); end < 0 {
			break
		}
		rest := strings.TrimPrefix(text[end+len(marks):closing+1], "json")
		if content, ok := strings.CutPrefix(strings.TrimPrefix(rest, "\r"), "\n"); ok {
			return content
		}
	}
	return text
}
