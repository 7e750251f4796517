package jsonkit

import (
	"context"
	"errors"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/validate"
	"bgltools/schema/value"
)

func validateJSON() *component.Definition {
	return &component.Definition{
		Name: "validateJson",
		Doc: "Parses JSON text, and checks it against a JSON Schema if there is one. " +
			"The schema is draft-07 as Ajv 8 reads it, so `nullable` and the keywords beside a `$ref` apply; one whose `$schema` names 2019-09 or 2020-12 is read as that draft. " +
			"Unlike Ajv, `multipleOf` counts in decimals, so 19.99 is a multiple of 0.01. " +
			"Of a text with a Markdown code fence, only the content of the fence is read. " +
			"An integer with too many digits for a number is judged as a number, and given as a string of its digits. " +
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
		return nil, typedFailure(validate.NotJSON, err)
	}
	document, err := validate.Text(ctx, text, schema, strict)
	if fault, ok := errors.AsType[*validate.Error](err); ok {
		return nil, typedFailure(fault.Kind, err)
	}
	return value.ObjectOf("json", document), err
}

func typedFailure(kind validate.Kind, err error) error {
	return &component.Failure{Message: err.Error(), Value: value.ObjectOf("type", string(kind), "message", err.Error())}
}
