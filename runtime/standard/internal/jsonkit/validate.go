package jsonkit

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func validateJSON() *component.Definition {
	return &component.Definition{
		Name: "validateJson",
		Doc: "Parses JSON text, and checks it against a JSON Schema if there is one. " +
			"The schema is draft-07 as Ajv 8 reads it, so `nullable` and the keywords beside a `$ref` apply; one whose `$schema` names 2019-09 or 2020-12 is read as that draft. " +
			"Unlike Ajv, `multipleOf` counts in decimals, so 19.99 is a multiple of 0.01. " +
			"Of a text with a Markdown code fence, only the content of the fence is read. " +
			"A failure's `error.type` is `parsing`, `schema` or `validation`, and its message gives the first fault, as in `data/age must be integer`.",
		Ports: component.Ports{
			Inputs: []component.Port{
				textPort("json", "The text to parse."),
				{Name: "schema", Type: component.Object | component.String, Holds: component.ValueSchema, Doc: "The schema, as an object or as JSON text. `format` and unknown keywords are ignored, and a `$ref` cannot leave it."},
				{Name: "strictSchema", Type: component.Boolean, Default: false, Doc: "Makes an unknown keyword, one that has no effect where it stands, or any `format` a fault of the schema."},
			},
			Outputs: []component.Port{{Name: "json", Doc: "The parsed value."}},
		},
		Gives: validatorGives,
		Run:   runValidation,
	}
}

func runValidation(ctx context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
	schema, strict := inputs.Get("schema"), !value.Empty(inputs.Get("strictSchema"))
	if value.Empty(inputs.Get("json")) {
		return nil, emptyPort("json")
	}
	if strict && value.Empty(schema) {
		return nil, errors.New(`"strictSchema" needs a "schema"`)
	}
	text, err := requiredText(inputs, "json")
	if err != nil {
		return nil, typedFailure("parsing", err)
	}
	document, err := jsontree.Decode(unfenced(text))
	if err != nil {
		return nil, typedFailure("parsing", fmt.Errorf("the text is not JSON: %w", err))
	}
	if value.Empty(schema) {
		return value.ObjectOf("json", document), nil
	}
	// The validator cannot be interrupted, and references can make its work exponential.
	done := make(chan error, 1)
	go func() { done <- validate(document, schema, strict) }()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-done:
		return value.ObjectOf("json", document), err
	}
}

func validate(document, schema value.Value, strict bool) (err error) {
	defer func() {
		// The library panics on some schemas, and a pattern that passes a limit ends the validation in the same way.
		if cause := recover(); cause != nil {
			err = schemaFailure(fmt.Errorf("%v", cause))
		}
	}()
	compiled, err := compileSchema(schema, strict)
	if err != nil {
		return schemaFailure(err)
	}
	err = compiled.Validate(value.Plain(document))
	if mismatch, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return typedFailure("validation", errors.New("data"+firstFault(mismatch, document, compiled.source)))
	} else if err != nil {
		return schemaFailure(err)
	}
	return nil
}

func schemaFailure(err error) error {
	return typedFailure("schema", fmt.Errorf("the schema cannot be used: %w", err))
}

func typedFailure(kind string, err error) error {
	return &component.Failure{Message: err.Error(), Value: value.ObjectOf("type", kind, "message", err.Error())}
}

// unfenced returns the content of the last code fence that is plain or marked as JSON, or else all of text.
func unfenced(text string) string {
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
