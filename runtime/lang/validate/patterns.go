package validate

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"bgltools/runtime/lang/jsregex"
	"bgltools/schema/jsontree"
)

// ownKeyword goes before the keywords that depend on patterns, to hide them
// from the library, whose patterns are Go's and have no lookahead.
const ownKeyword = "js-"

type patternCompiler struct{}

// patterns validates "pattern", "patternProperties" and, beside that, "additionalProperties".
type patterns struct {
	text       *jsregex.Regex
	properties []patternProperty
	named      map[string]any
	additional *jsonschema.Schema
}

type patternProperty struct {
	names  *jsregex.Regex
	schema *jsonschema.Schema
}

func (patternCompiler) Compile(ctx jsonschema.CompilerContext, schema map[string]any) (_ jsonschema.ExtSchema, err error) {
	p := &patterns{}
	if pattern, ok := schema[ownKeyword+"pattern"].(string); ok {
		if p.text, err = compilePattern(pattern); err != nil {
			return nil, err
		}
	}
	properties, _ := schema[ownKeyword+"patternProperties"].(map[string]any)
	for _, pattern := range slices.Sorted(maps.Keys(properties)) {
		var property patternProperty
		if property.names, err = compilePattern(pattern); err != nil {
			return nil, err
		}
		if property.schema, err = ctx.Compile(ownKeyword+"patternProperties/"+escapeSegment(pattern), false); err != nil {
			return nil, err
		}
		p.properties = append(p.properties, property)
	}
	if _, ok := schema[ownKeyword+"additionalProperties"]; ok {
		p.named, _ = schema["properties"].(map[string]any)
		p.additional, err = ctx.Compile(ownKeyword+"additionalProperties", false)
	}
	return p, err
}

func compilePattern(pattern string) (*jsregex.Regex, error) {
	regex, err := jsregex.Compile(pattern, "u")
	if err != nil {
		return nil, fmt.Errorf("the pattern %q is not valid: %w", pattern, err)
	}
	return regex, nil
}

func (p *patterns) Validate(ctx jsonschema.ValidationContext, v any) error {
	if text, ok := v.(string); ok && p.text != nil && !matches(p.text, text) {
		return ctx.Error(ownKeyword+"pattern", "must match its pattern")
	}
	object, _ := v.(map[string]any)
	if p.properties == nil && p.additional == nil {
		return nil
	}
	var faults []error
	for name, member := range object {
		for _, schema := range p.schemasOf(name) {
			ctx.EvaluatedProp(name)
			// The library would take an empty segment for the object itself.
			segment := escapeSegment(name)
			if segment == "" {
				segment = "/"
			}
			if err := ctx.Validate(schema, "patternProperties", member, segment); err != nil {
				faults = append(faults, err)
			}
		}
	}
	if faults == nil {
		return nil
	}
	return jsonschema.ValidationError{}.Group(ctx.Error("", ""), faults...)
}

func (p *patterns) schemasOf(name string) (schemas []*jsonschema.Schema) {
	for _, property := range p.properties {
		if matches(property.names, name) {
			schemas = append(schemas, property.schema)
		}
	}
	if _, named := p.named[name]; !named && schemas == nil && p.additional != nil {
		schemas = append(schemas, p.additional)
	}
	return schemas
}

// matches panics past a limit: an error would count as a mismatch, which "not" turns into a pass.
func matches(regex *jsregex.Regex, text string) bool {
	search := regex.Search(text)
	match, err := search.Next(context.Background())
	if err != nil {
		panic(err)
	}
	return match != nil
}

// escapeSegment writes a key as the library's locations do.
func escapeSegment(key string) string {
	return url.PathEscape(jsontree.PointerToken(key))
}
