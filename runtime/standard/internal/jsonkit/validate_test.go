package jsonkit

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bgltools/schema/value"
)

func TestParsing(t *testing.T) {
	checkOutcomes(t, validateJSON(), map[string]string{
		`{"json": "{\"z\": 1, \"$error\": 2}"}`:                                  `{"json":{"z":1,"$error":2}}`,
		"{\"json\": \"Sure:\\r\\n```json\\r\\n[1]\\r\\n```\\r\\nBye\"}":          `{"json":[1]}`,
		"{\"json\": \"```\\n1\\n```\\nor rather\\n```\\n\\n\\\"```\\\"\\n```\"}": "{\"json\":\"```\"}",
		`{"json": [1]}`:                       `parsing: the port "json" must be a string, but its type is array`,
		`{"json": ""}`:                        `the port "json" is empty`,
		`{"json": "1", "strictSchema": true}`: `"strictSchema" needs a "schema"`,
	})
	if got := outcome(t, validateJSON(), value.ObjectOf("json", "[1,]")); !strings.HasPrefix(got, "parsing: the text is not JSON: line 1, column 3") {
		t.Errorf("got %s", got)
	}
}

func TestValidation(t *testing.T) {
	const (
		passes = ""
		in2019 = `"$schema": "https://json-schema.org/draft/2019-09/schema"`
		in2020 = `"$schema": "https://json-schema.org/draft/2020-12/schema"`
	)
	for _, c := range []struct{ schema, document, want string }{
		{`{"properties": {"a b/c": {"items": {"type": ["integer", "null"]}}}}`, `{"a b/c": [1, 1.5]}`, "data/a b~1c/1 must be integer or null"},
		{`{"additionalProperties": {"minimum": 5}}`, `{"z": 1, "m": 1, "a": 1}`, "data/z must be >= 5"},
		{`{"required": ["a", "b"], "properties": {"a": false}}`, `{"a": 1}`, "data must have required property 'b'"},
		{`{"properties": {"a": true}, "additionalProperties": false}`, `{"a": 1, "z": 1, "b": 1}`, "data must not have the additional property 'z'"},
		{`{"items": [{"const": 1}, {"enum": ["x", {}]}]}`, `[1, 2]`, `data/1 must be one of ["x",{}]`},
		{`{"$ref": "#/$defs/n", "$defs": {"n": {"maxLength": 1}}}`, `"ab"`, "data must not have more than 1 characters"},
		{`{"$id": "https://example.test/s", "items": {"$id": "t", "maxItems": 0}}`, `[[1]]`, "data/0 must not have more than 0 items"},
		{`{"anyOf": [{"type": "string"}, {"type": "null"}]}`, `1`, "data must be string, or must be null"},
		{`{"oneOf": [{"type": "string"}, {"items": {"type": "string"}}]}`, `[1]`, "data/0 must be string"},
		{`{"oneOf": [true, true]}`, `1`, `data must match only one of the schemas in "oneOf"`},
		{`{"contains": {"const": 1}}`, `[2]`, `data must have an item that matches "contains"`},
		{`{"not": {}}`, `1`, `data must not match the schema in "not"`},
		{`{"uniqueItems": true}`, `[1, 1]`, "data is not valid: items at index 0 and 1 are equal"},
		{`{"pattern": "^(?=.*\\d)\\p{L}"}`, `"é1"`, passes},
		{`{"pattern": "^(?!x)"}`, `"x"`, `data must match pattern "^(?!x)"`},
		{`{"properties": {"pattern": {"type": "null"}, "format": false}}`, `{"format": 1}`, "data/format is not allowed"},
		{`{"const": {"pattern": "(", "format": "x"}}`, `{"pattern": "(", "format": "x"}`, passes},
		{`{"patternProperties": {"^(?!_)[a-z/]": {"type": "null"}}}`, `{"_": 1, "k": 1}`, "data/k must be null"},
		{`{"properties": {"n": true}, "patternProperties": {"^x": true}, "additionalProperties": false}`, `{"n": 1, "x1": 1, "y": 1}`, "data/y is not allowed"},
		{`{"patternProperties": {"^$": {"type": "object"}}}`, `{"": {}}`, passes},
		{`{"type": "string", "nullable": true}`, `null`, passes},
		{`{"type": ["string", "array"], "nullable": true}`, `1`, "data must be string or array or null"},
		{`{"type": "string", "nullable": true, "enum": ["a"]}`, `null`, `data must be one of ["a"]`},
		{`{"properties": {"nullable": {"const": {"nullable": true}}}}`, `{"nullable": {"nullable": true}}`, passes},
		{`{"definitions": {"unused": {"nullable": true}}, "deprecated": "soon"}`, `1`, passes},
		{`{"$ref": "#/definitions/s", "minLength": 2, "definitions": {"s": {"type": "string"}}}`, `"a"`, "data must not have fewer than 2 characters"},
		{`{"$ref": "#/parts/s", "parts": {"s": {"type": "string", "nullable": true}}}`, `null`, passes},
		{`{"$ref": "#_n", "$defs": {"n": {"$id": "#_n", "type": "number"}}}`, `""`, "data must be number"},
		{`{"properties": {"a": {"$id": "#/properties/a", "type": "null"}}}`, `{"a": 1}`, "data/a must be null"},
		{`{"items": {"$ref": "#/patternProperties/%5Ex"}, "patternProperties": {"^x": {"type": "null"}}}`, `[1]`, "data/0 must be null"},
		{`{"prefixItems": [false], "unevaluatedItems": false, "contains": true, "minContains": 2}`, `[1]`, passes},
		{`{"$schema": "http://json-schema.org/draft-04/schema#", "id": "x", "dependentRequired": {"a": ["b"]}}`, `{"a": 1}`, passes},
		{`{` + in2020 + `, "prefixItems": [{"type": "number"}], "items": false}`, `[1]`, passes},
		{`{` + in2020 + `, "prefixItems": [{"type": "number"}], "items": false}`, `[1, 2]`, "data/1 is not allowed"},
		{`{` + in2020 + `, "$dynamicAnchor": "n", "type": "array", "items": {"$dynamicRef": "#n"}}`, `[[1]]`, "data/0/0 must be array"},
		{`{` + in2019 + `, "items": [true], "contains": {"const": 1}, "minContains": 2}`, `[1, 2]`, `data must not have fewer than 2 items that match "contains"`},
		{`{` + in2019 + `, "allOf": [{"patternProperties": {"^x": true}}], "unevaluatedProperties": false}`, `{"x": 1, "y": 1}`, "data/y is not allowed"},
		{`{"multipleOf": 0.01}`, `19.99`, passes},
		{`{"multipleOf": 0.01}`, `19.995`, "data must be a multiple of 0.01"},
		{`{"type": "integer", "minimum": 8123456789012345679, "maximum": 9223372036854775807}`, `8123456789012345679`, passes},
		{`{"minimum": 8123456789012345679}`, `8123456789012345678`, "data must be >= 8123456789012345679"},
		{`{"type": "integer"}`, `"8123456789012345679"`, "data must be integer"},
		{`{"type": "string"}`, `8123456789012345679`, "data must be string"},
		{`{"items": {"const": 8123456789012345679}, "maxItems": 9223372036854775807}`, `[8123456789012345679]`, passes},
		{`{"type": "string", "enum": ["8123456789012345679"]}`, `"8123456789012345679"`, passes},
		{`{"maxItems": 1e30}`, `[1]`, passes},
		{`{"pattern": "^\\p{Script=Greek}\\p{Letter}$"}`, `"αb"`, passes},
		{`{"format": "email", "contentMediaType": "application/json", "regexProperties": 1, "behavior": ["x"]}`, `"{"`, passes},
	} {
		want := "validation: " + c.want
		if c.want == passes {
			want = value.JSON(value.ObjectOf("json", decode(t, c.document)))
		}
		for _, schema := range []value.Value{c.schema, decode(t, c.schema)} {
			if got := outcome(t, validateJSON(), value.ObjectOf("json", c.document, "schema", schema)); got != want {
				t.Errorf("%s on %s\n got %s\nwant %s", c.schema, c.document, got, want)
			}
		}
	}
}

func checkUnusable(t *testing.T, schema string, strict bool, want string) {
	t.Helper()
	got := outcome(t, validateJSON(), value.ObjectOf("json", "1", "schema", schema, "strictSchema", strict))
	if !strings.HasPrefix(got, "schema: ") || !strings.Contains(got, want) {
		t.Errorf("%s\n got %s\nwant %s", schema, got, want)
	}
}

func TestUnusableSchemas(t *testing.T) {
	checkUnusable(t, `{type: 1}`, false, "it is not JSON: line 1, column 2")
	checkUnusable(t, `{"properties": {"a": {"minLength": "1"}}}`, false, "schema/properties/a/minLength must be integer")
	checkUnusable(t, `{"type": "colour"}`, false, `schema/type must be one of "array"`)
	checkUnusable(t, `{"pattern": "("}`, false, `the pattern "(" is not valid`)
	checkUnusable(t, `{"$ref": "#/definitions/none"}`, false, "#/definitions/none not found")
	checkUnusable(t, `{"$ref": "#"}`, false, "infinite loop")
	checkUnusable(t, `{"items": {"behavior": []}}`, true, `the keyword "behavior" is unknown`)
	checkUnusable(t, `{"items": {"nullable": true}}`, false, `"nullable" needs a "type"`)
	checkUnusable(t, `{"type": "null", "nullable": false}`, false, `"nullable" is false`)
	checkUnusable(t, `{"enum": []}`, false, `"enum" must not be empty`)
	checkUnusable(t, `{"prefixItems": [true]}`, true, `the keyword "prefixItems" is unknown`)
	checkUnusable(t, `{"then": true}`, true, `has no "if"`)
	checkUnusable(t, `{"format": "email"}`, true, `the format "email" is unknown`)
}

func TestReferencesAreNeverLoaded(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server got a request") }))
	defer server.Close()
	t.Chdir(t.TempDir())
	path, err := filepath.Abs("other.json")
	if err = errors.Join(err, os.WriteFile(path, []byte("true"), 0o600)); err != nil {
		t.Fatal(err)
	}
	file := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	for _, reference := range []string{server.URL, file.String(), "other.json"} {
		checkUnusable(t, value.JSON(value.ObjectOf("$ref", reference)), false, "are not followed")
	}
}

func TestValidationEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	runaway := value.ObjectOf("json", `"`+strings.Repeat("a", 60)+`!"`, "schema", `{"pattern": "^(a+)+$"}`)
	if _, err := runValidation(ctx, nil, runaway); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
