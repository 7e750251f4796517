package takes

import (
	"strings"
	"testing"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func TestTakesLess(t *testing.T) {
	port := func(property string) Port {
		declared, err := jsontree.Decode(`{"properties": {"p": ` + property + `}}`)
		if err != nil {
			t.Fatal(err)
		}
		return PortsOf(declared.(*value.Object))[0]
	}
	// Each pair takes less one way round, and nothing less the other way.
	for _, c := range []struct{ wide, narrow, want string }{
		{`{}`, `{"type": "string"}`, "must now be of the type string"},
		{`{"type": "number"}`, `{"type": "integer"}`, "type integer"},
		{`{"type": ["string", "null"]}`, `{"type": "string"}`, "type string"},
		{`{"anyOf": [{"type": "string"}, {"type": "number"}]}`, `{"type": "number"}`, "type number"},
		{`{"type": "string"}`, `{"type": "string", "enum": ["a"]}`, "one of a few values"},
		{`{"enum": ["a", "b"]}`, `{"enum": ["a"]}`, `can no longer be "b"`},
		{`{"maximum": 10}`, `{"maximum": 5}`, `"maximum": 5`},
		{`{"minLength": 0}`, `{"minLength": 1}`, `"minLength": 1`},
		{`{}`, `{"pattern": "^a"}`, `"pattern"`},
		{`{"type": "object"}`, `{"type": "object", "required": ["id"]}`, `must now have "id"`},
		{`{"type": "object"}`, `{"type": "object", "additionalProperties": false}`, `no other`},
		{`{"items": {"properties": {"id": {}}}}`, `{"items": {"properties": {"id": {"type": "string"}}}}`, `its "id" must now be`},
		{`{"type": "number", "examples": ["word"]}`, `{"type": "number"}`, "type number"},
	} {
		if got := port(c.narrow).TakesLess(t.Context(), port(c.wide)); !strings.Contains(got, c.want) {
			t.Errorf("from %s to %s: got %q, want %q", c.wide, c.narrow, got, c.want)
		}
		if got := port(c.wide).TakesLess(t.Context(), port(c.narrow)); got != "" {
			t.Errorf("from %s to %s: got %q", c.narrow, c.wide, got)
		}
	}
}
