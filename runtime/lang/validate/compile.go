package validate

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"bgltools/runtime/lang/textcache"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

type compiledSchema struct {
	*jsonschema.Schema
	source value.Value // as it was compiled
}

// schemaURL is absolute, since the library would resolve a relative one against the working directory.
const schemaURL = "schema:///"

var lenientSchemas, strictSchemas textcache.Cache[compiledSchema]

func compileSchema(schema value.Value, strict bool) (compiledSchema, error) {
	schemas, text := &lenientSchemas, value.Text(schema)
	if strict {
		schemas = &strictSchemas
	}
	return schemas.Get(text, func(text string) (compiled compiledSchema, err error) {
		written, err := jsontree.Decode(Unfenced(text))
		if err != nil {
			return compiled, fmt.Errorf("it is not JSON: %w", err)
		}
		adapter := schemaAdapter{draft: draftOf(written), strict: strict, resource: written}
		compiled.source = adapter.adapt(Numbers(written))
		compiler := jsonschema.NewCompiler()
		compiler.Draft = jsonschema.Draft2019
		if adapter.draft == draft2020 {
			compiler.Draft = jsonschema.Draft2020
		}
		compiler.LoadURL = func(url string) (io.ReadCloser, error) {
			return nil, fmt.Errorf("it refers to %q, and references that leave the schema are not followed", strings.TrimPrefix(url, schemaURL))
		}
		compiler.RegisterExtension("patterns", nil, patternCompiler{})
		compiler.RegisterExtension("refusals", nil, refusalCompiler{})
		if err = compiler.AddResource(schemaURL, strings.NewReader(value.JSON(compiled.source))); err == nil {
			compiled.Schema, err = compiler.Compile(schemaURL)
		}
		return compiled, plainSchemaError(err, compiled.source)
	})
}

func plainSchemaError(err error, schema value.Value) error {
	if mismatch, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return errors.New("schema" + strings.ReplaceAll(firstFault(mismatch, schema, nil), "/"+ownKeyword, "/"))
	}
	if wrapped, ok := errors.AsType[*jsonschema.SchemaError](err); ok {
		return errors.New(strings.NewReplacer("jsonschema: ", "", schemaURL, "").Replace(wrapped.Err.Error()))
	}
	return err
}
