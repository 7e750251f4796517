package jsonkit

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

type compiledSchema struct {
	*jsonschema.Schema
	source value.Value // as it was compiled
}

// schemaURL is absolute, since the library would resolve a relative one against the working directory.
const schemaURL = "schema:///"

var lenientSchemas, strictSchemas cache[compiledSchema]

func compileSchema(schema value.Value, strict bool) (compiledSchema, error) {
	schemas, text := &lenientSchemas, value.Text(schema)
	if strict {
		schemas = &strictSchemas
	}
	return schemas.get(text, func() (compiled compiledSchema, err error) {
		written, err := jsontree.Decode(unfenced(text))
		if err != nil {
			return compiled, fmt.Errorf("it is not JSON: %w", err)
		}
		adapter := schemaAdapter{strict: strict}
		if compiled.source = adapter.adapt(written); adapter.fault != nil {
			return compiled, adapter.fault
		}
		compiler := jsonschema.NewCompiler()
		compiler.Draft = jsonschema.Draft7
		compiler.LoadURL = func(url string) (io.ReadCloser, error) {
			return nil, fmt.Errorf("it refers to %q, and references that leave the schema are not followed", strings.TrimPrefix(url, schemaURL))
		}
		compiler.RegisterExtension("patterns", nil, patternCompiler{})
		if err = compiler.AddResource(schemaURL, strings.NewReader(value.JSON(compiled.source))); err == nil {
			compiled.Schema, err = compiler.Compile(schemaURL)
		}
		return compiled, plainSchemaError(err, compiled.source)
	})
}

func plainSchemaError(err error, schema value.Value) error {
	if mismatch, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return errors.New("schema" + firstFault(mismatch, schema, nil))
	}
	if wrapped, ok := errors.AsType[*jsonschema.SchemaError](err); ok {
		return errors.New(strings.NewReplacer("jsonschema: ", "", schemaURL, "").Replace(wrapped.Err.Error()))
	}
	return err
}

// schemaAdapter rewrites a schema so that the library reads it as draft-07, with no formats and with JavaScript's patterns.
type schemaAdapter struct {
	strict bool
	fault  error // the first
}

func (a *schemaAdapter) adapt(schema value.Value) value.Value {
	if list, ok := schema.([]value.Value); ok {
		adapted := make([]value.Value, len(list))
		for i, item := range list {
			adapted[i] = a.adapt(item)
		}
		return adapted
	}
	object, ok := schema.(*value.Object)
	if !ok {
		return schema
	}
	adapted := value.NewObject(object.Len())
	for keyword, v := range object.All() {
		_, isText := v.(string)
		switch {
		case keyword == "format" && isText:
			a.rejectIfStrict("format", v)
		case isText && (keyword == "$schema" || keyword == "contentEncoding" || keyword == "contentMediaType"):
		case keyword == "regexProperties": // The library's own.
			a.rejectIfStrict("keyword", keyword)
		case keyword == "pattern" && isText:
			adapted.Set(ownKeyword+keyword, v)
		case (keyword == "patternProperties" || keyword == "additionalProperties") && object.Object("patternProperties") != nil:
			adapted.Set(ownKeyword+keyword, a.argument(keyword, v))
		default:
			adapted.Set(keyword, a.argument(keyword, v))
		}
	}
	return adapted
}

// argument adapts the schemas within the value of a keyword.
func (a *schemaAdapter) argument(keyword string, v value.Value) value.Value {
	switch keyword {
	case "properties", "patternProperties", "dependencies", "definitions", "$defs":
		schemas, ok := v.(*value.Object)
		if !ok {
			return v
		}
		adapted := value.NewObject(schemas.Len())
		for name, schema := range schemas.All() {
			adapted.Set(name, a.adapt(schema))
		}
		return adapted
	case "items", "additionalItems", "contains", "additionalProperties", "propertyNames", "not", "if", "then", "else", "allOf", "anyOf", "oneOf":
		return a.adapt(v)
	case "$id", "$ref", "$schema", "$comment", "title", "description", "default", "examples", "readOnly", "writeOnly", "deprecated",
		"type", "enum", "const", "multipleOf", "maximum", "exclusiveMaximum", "minimum", "exclusiveMinimum", "maxLength", "minLength",
		"pattern", "format", "contentEncoding", "contentMediaType", "maxItems", "minItems", "uniqueItems", "maxProperties", "minProperties", "required":
		return v
	}
	a.rejectIfStrict("keyword", keyword)
	return a.adapt(v) // A reference may still lead here.
}

func (a *schemaAdapter) rejectIfStrict(what string, name value.Value) {
	if a.strict && a.fault == nil {
		a.fault = fmt.Errorf(`the %s %q is unknown, which "strictSchema" forbids`, what, printable.Cut(value.Text(name), 80))
	}
}
