package takes

import (
	"fmt"
	"strings"
	"testing"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func TestCheck(t *testing.T) {
	object := func(text string) *value.Object {
		v, err := jsontree.Decode(text)
		if err != nil {
			t.Fatal(err)
		}
		return v.(*value.Object)
	}
	const passes = "<nil>"
	for _, c := range []struct{ property, given, want string }{
		{`{"type": "boolean"}`, `false`, passes},
		{`{"type": "boolean"}`, `"false"`, `the value for the input "p" is refused: it must be boolean`},
		{`{"type": "boolean"}`, `null`, `it must be boolean`},
		{`{"type": "boolean", "default": "false"}`, `null`, passes},
		{`{"type": "boolean", "default": "false"}`, `"false"`, `it must be boolean`},
		{`{"type": "number", "examples": [""]}`, `"1"`, `it must be number`},
		{`{"type": "integer"}`, `1.5`, `it must be integer`},
		{`{"type": "number", "enum": ["1", 2]}`, `"1"`, passes},
		{`{"enum": ["a", 2]}`, `"2"`, `it must be one of a, 2`},
		{`{"items": {"$ref": "#/$defs/id"}}`, `[1, "2"]`, `its part /1 must be integer`},
		{`{"type": "object", "default": "[1]"}`, `"anything"`, passes},
		{`{"type": "number", "examples": ["1", "many"]}`, `"few"`, passes},
		{`{"type": "object", "behavior": ["llm-content"]}`, `[]`, passes},
		{`{"type": "object", "behavior": ["board"]}`, `"other.bgl.json"`, passes},
		{`{"type": "image/png"}`, `1`, passes},
	} {
		ports := PortsOf(object(`{"properties": {"p": ` + c.property + `}, "required": ["p"], "$defs": {"id": {"type": "integer"}}}`))
		if got := fmt.Sprint(ports.Check(t.Context(), object(`{"other": 1, "p": `+c.given+`}`))); !strings.HasSuffix(got, c.want) {
			t.Errorf("%s for %s: got %s, want %s", c.given, c.property, got, c.want)
		}
	}
}
