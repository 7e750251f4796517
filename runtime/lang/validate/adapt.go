package validate

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"bgltools/schema/value"
)

// draft is a version of JSON Schema.
type draft int

const (
	draft07 draft = iota
	draft2019
	draft2020
)

func draftOf(schema value.Value) draft {
	object, _ := schema.(*value.Object)
	switch named := object.Text("$schema"); {
	case strings.Contains(named, "json-schema.org/draft/2020-12/"):
		return draft2020
	case strings.Contains(named, "json-schema.org/draft/2019-09/"):
		return draft2019
	}
	return draft07
}

// knows reports whether Ajv, set to this draft, has a keyword.
func (d draft) knows(keyword string) bool {
	switch keyword {
	case "$schema", "$id", "$ref", "$defs", "$comment", "$vocabulary", "definitions", "title", "description", "default", "examples",
		"readOnly", "writeOnly", "deprecated", "contentEncoding", "contentMediaType", "contentSchema", "format", "type", "nullable",
		"enum", "const", "multipleOf", "maximum", "exclusiveMaximum", "minimum", "exclusiveMinimum", "maxLength", "minLength", "pattern",
		"items", "contains", "maxItems", "minItems", "uniqueItems", "properties", "patternProperties", "additionalProperties",
		"propertyNames", "dependencies", "maxProperties", "minProperties", "required", "not", "if", "then", "else", "allOf", "anyOf", "oneOf":
		return true
	case "additionalItems":
		return d <= draft2019
	case "$anchor", "dependentRequired", "dependentSchemas", "maxContains", "minContains", "unevaluatedItems", "unevaluatedProperties":
		return d >= draft2019
	case "$recursiveAnchor", "$recursiveRef":
		return d == draft2019
	case "prefixItems", "$dynamicAnchor", "$dynamicRef":
		return d == draft2020
	}
	return false
}

// holdsNamedSchemas reports whether a keyword's value maps names to schemas.
func holdsNamedSchemas(keyword string) bool {
	return slices.Contains([]string{"properties", "patternProperties", "dependencies", "dependentSchemas", "definitions", "$defs"}, keyword)
}

// schemaAdapter rewrites a schema so that the library reads it as Ajv does, with no formats and with JavaScript's patterns.
// Ajv's draft-07 applies the keywords beside a "$ref", and knows "$defs", so it becomes 2019-09 without that draft's new keywords.
type schemaAdapter struct {
	draft  draft
	strict bool
	// resource is the schema from which a reference that is only a pointer starts.
	resource value.Value
}

func (a schemaAdapter) adapt(schema value.Value) value.Value {
	object, ok := schema.(*value.Object)
	if !ok {
		return value.MapParts(schema, a.adapt)
	}
	if id := object.Text("$id"); id != "" && id[0] != '#' {
		a.resource = object
	}
	adapted := value.NewObject(object.Len())
	for keyword, v := range object.All() {
		switch text, isText := v.(string); {
		case isText && slices.Contains([]string{"format", "$schema", "contentEncoding", "contentMediaType"}, keyword),
			slices.Contains([]string{"$vocabulary", "deprecated", "writeOnly"}, keyword):
		case isText && keyword == "$ref":
			adapted.Set(keyword, a.reference(text))
		case isText && keyword == "$id" && a.draft == draft07:
			setID(adapted, text)
		default:
			adapted.Set(a.keyOf(keyword, object), a.argument(keyword, v))
		}
	}
	if types := typesOf(object); object.Get("nullable") == true && types != nil && !slices.Contains(types, "null") {
		adapted.Set("type", append(slices.Clip(types), "null"))
	}
	if reason := a.refusal(object); reason != "" {
		adapted.Set(refusalKeyword, reason)
	}
	return adapted
}

// keyOf returns the key under which a keyword of schema is given to the library, which must not act on some.
func (a schemaAdapter) keyOf(keyword string, schema *value.Object) string {
	_, isText := schema.Get(keyword).(string)
	switch {
	case keyword == "pattern" && isText,
		(keyword == "patternProperties" || keyword == "additionalProperties") && schema.Object("patternProperties") != nil:
		return ownKeyword + keyword
	case keyword == "$anchor": // Ajv follows references to it in every draft.
		return keyword
	case keyword == "regexProperties", strings.HasPrefix(keyword, ownKeyword), // The library's own, and ours.
		!a.draft.knows(keyword) && (draft2019.knows(keyword) || draft2020.knows(keyword)):
		return "ignored-" + keyword
	}
	return keyword
}

// argument adapts the schemas within the value of a keyword.
func (a schemaAdapter) argument(keyword string, v value.Value) value.Value {
	if slices.Contains([]string{"const", "enum", "default", "examples", "dependentRequired"}, keyword) {
		return v
	}
	count, _ := v.(float64)
	_, isLong := v.(json.Number)
	if (isLong || count > math.MaxInt32) && slices.Contains([]string{"maxLength", "maxItems", "maxProperties"}, keyword) {
		return float64(math.MaxInt32) // The library's int would overflow.
	}
	if holdsNamedSchemas(keyword) {
		return value.MapParts(v, a.adapt)
	}
	return a.adapt(v) // A reference may lead into an unknown keyword too.
}

// reference returns a "$ref" that leads to the same schema once the keywords on its way are renamed.
func (a schemaAdapter) reference(written string) string {
	if base, name, _ := strings.Cut(written, "#"); name != "" && name[0] != '/' && a.draft == draft07 {
		return base + "#" + anchor(name)
	}
	if !strings.HasPrefix(written, "#/") {
		return written
	}
	segments, v, isName := strings.Split(written, "/"), a.resource, false
	for i, segment := range segments[1:] {
		keyword, _ := url.PathUnescape(segment)
		if object, ok := v.(*value.Object); ok && !isName && a.keyOf(keyword, object) != keyword {
			segments[i+1] = a.keyOf(keyword, object)
		}
		v, isName = childAt(v, url.PathEscape(keyword)), !isName && holdsNamedSchemas(keyword)
	}
	return strings.Join(segments, "/")
}

// setID writes a draft-07 "$id" as later drafts do: a name after "#" is an anchor, and a pointer there says nothing.
func setID(schema *value.Object, id string) {
	base, fragment, _ := strings.Cut(id, "#")
	if base != "" {
		schema.Set("$id", base)
	}
	if fragment != "" && fragment[0] != '/' {
		schema.Set("$anchor", anchor(fragment))
	}
}

// anchor returns a draft-07 name as one that 2019-09 allows.
func anchor(name string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"0123456789-.:_") == "" {
		return name
	}
	return fmt.Sprintf("hex:%x", name)
}

func typesOf(schema *value.Object) []value.Value {
	if name, ok := schema.Get("type").(string); ok {
		return []value.Value{name}
	}
	return schema.List("type")
}

// refusal returns why Ajv would not compile a schema that its draft allows, or "".
func (a schemaAdapter) refusal(schema *value.Object) string {
	nullable, isBoolean := schema.Get("nullable").(bool)
	switch {
	case schema.Has("nullable") && !isBoolean:
		return `"nullable" must be true or false`
	case isBoolean && !schema.Has("type"):
		return `"nullable" needs a "type" beside it`
	case isBoolean && !nullable && slices.Contains(typesOf(schema), "null"):
		return `"nullable" is false, but the "type" allows null`
	case schema.Has("enum") && len(schema.List("enum")) == 0:
		return `"enum" must not be empty`
	}
	if a.strict {
		if fault := a.looseness(schema); fault != "" {
			return fault + `, which "strictSchema" forbids`
		}
	}
	return ""
}

// looseness returns what a schema holds that has no effect, or "".
func (a schemaAdapter) looseness(schema *value.Object) string {
	for keyword := range schema.All() {
		if !a.draft.knows(keyword) {
			return fmt.Sprintf("the keyword %q is unknown", keyword)
		}
	}
	branches := schema.Has("then") || schema.Has("else")
	switch {
	case schema.Has("format"):
		return fmt.Sprintf("the format %q is unknown", schema.Text("format"))
	case schema.Has("if") && !branches:
		return `"if" has no "then" or "else"`
	case branches && !schema.Has("if"):
		return `"then" or "else" has no "if"`
	case schema.Has("additionalItems") && schema.List("items") == nil:
		return `"additionalItems" has no list of "items"`
	case (schema.Has("minContains") || schema.Has("maxContains")) && !schema.Has("contains"):
		return `"minContains" or "maxContains" has no "contains"`
	}
	return ""
}

// refusalKeyword holds a schema's refusal. As in Ajv, it counts only if the schema is used, which a definition may never be.
const refusalKeyword = ownKeyword + "refusal"

type refusalCompiler struct{}

func (refusalCompiler) Compile(_ jsonschema.CompilerContext, schema map[string]any) (_ jsonschema.ExtSchema, err error) {
	if reason, ok := schema[refusalKeyword].(string); ok {
		err = errors.New(reason)
	}
	return nil, err
}
