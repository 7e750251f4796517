package shape

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func tree(text string) *jsontree.Node {
	root, _ := jsontree.Parse(text)
	return root
}

func literal(text string) *Shape  { return OfLiteral(tree(text)) }
func declared(text string) *Shape { return OfSchema(tree(text)) }

func TestShapesInWords(t *testing.T) {
	for _, c := range []struct {
		got  *Shape
		want string
	}{
		{nil, "any"},
		{literal(`[1, "a", null]`), "(string | number | null)[]"},
		{literal(`[{"a": 1}, {"a": true, "b-c": []}]`), `{ a: number | boolean; "b-c"?: never[] }[]`},
		{literal(`{"a": 1, "a": ""}`), "{ a: string }"},
		{declared(`{"type": "board"}`), "any"},
		{declared(`{"type": ["integer", "array"], "nullable": true}`), "number | any[] | null"},
		{declared(`{"type": "object"}`), "{ [key: string]: any }"},
		{declared(`{"enum": ["a", 1]}`), "string | number"},
		{declared(`{"properties": {"a": {"$ref": "#/$defs/n"}, "b": true}, "required": ["a"], "$defs": {"n": {"type": "number"}}}`), "{ a: number; b?: any }"},
		{declared(`{"anyOf": [{"type": "string"}, {"items": {"type": "string"}}]}`), "string | string[]"},
		{declared(`{"behavior": ["llm-content"], "type": "object"}`).Member("parts").Items().Member("text"), "string"},
		{Join(literal(`{"a": 1}`), declared(`{"properties": {"b": {"type": "string"}}}`)), "{ a?: any; b?: string }"},
		{Overlay(literal(`{"a": 1, "b": 1}`), literal(`{"b": ""}`)), "{ a: number; b: string }"},
		{Overlay(literal(`{"a": 1}`), nil), "{ a: any; [key: string]: any }"},
		{literal(`{"a": 1, "b": 1}`).Without("a"), "{ b: number }"},
		{Narrow(Of(Array), declared(`{"items": {"type": "string"}}`)), "string[]"},
		{Narrow(literal(`{"a": 1}`), declared(`{"properties": {"a": {"type": "string"}, "b": {}}}`)), "{ a: number }"},
		{literal(`[{"x": {"gone": 1}}]`).Forget("gone"), "{ x: { [key: string]: any } }[]"},
		{literal(`{"a": {"b": [1]}}`).Cut(2), "{ a: { b: any[] } }"},
	} {
		if got := c.got.String(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestLongObjectsAreIndented(t *testing.T) {
	got := literal(`{"title": "", "description": "", "author": {"name": ""}, "pages": 1}`).Indented()
	if want := "{\n  title: string;\n  description: string;\n  author: { name: string };\n  pages: number;\n}"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestShapesAreBounded(t *testing.T) {
	doubled := Of(String)
	for range 100 {
		doubled = ObjectOf(Closed, Field{Name: "a", Shape: doubled}, Field{Name: "b", Shape: doubled})
	}
	recursive := declared(`{"$ref": "#/$defs/n", "$defs": {"n": {"properties": {"a": {"$ref": "#/$defs/n"}, "b": {"$ref": "#/$defs/n"}}}}}`)
	for _, s := range []*Shape{doubled, recursive, literal(strings.Repeat("[", 200) + strings.Repeat("]", 200))} {
		if s == nil || s.depth > maxDepth || s.size > maxSize {
			t.Errorf("out of bounds, or lost: %.80s", s)
		}
	}
}

func TestWhatDoesNotFit(t *testing.T) {
	s := literal(`{"a": [1], "b": ""}`)
	for _, text := range []string{`{"a": [1]}`, `{"a": [""], "b": ""}`, `{"a": [], "b": "", "c": 1}`, `{"a": [], "b": null}`, `[]`, `1`} {
		if s.Fits(tree(text).Value()) {
			t.Errorf("%s fits %s", text, s)
		}
	}
}

func randomValue(t *rapid.T, depth int) value.Value {
	switch kind := rapid.IntRange(0, 3+2*min(depth, 1)).Draw(t, "kind"); kind {
	case 4:
		items := []value.Value{}
		for range rapid.IntRange(0, 3).Draw(t, "items") {
			items = append(items, randomValue(t, depth-1))
		}
		return items
	case 5:
		return randomObject(t, depth)
	default:
		return []value.Value{nil, true, 1.0, "text"}[kind]
	}
}

func randomObject(t *rapid.T, depth int) *value.Object {
	object := value.NewObject(0)
	for range rapid.IntRange(0, 3).Draw(t, "members") {
		object.Set(rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "key"), randomValue(t, depth-1))
	}
	return object
}

func TestValuesFitCombinedShapes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b, c := randomObject(t, 3), randomObject(t, 3), randomValue(t, 3)
		of := func(v value.Value) *Shape {
			return literal(value.JSON(v)).Cut(rapid.IntRange(0, 4).Draw(t, "levels"))
		}
		joined := Join(Join(of(a), of(b)), of(c))
		if !joined.Fits(a) || !joined.Fits(b) || !joined.Fits(c) || !Narrow(of(a), joined).Fits(a) || !joined.Forget("a").Fits(c) {
			t.Fatalf("a value does not fit %s", joined)
		}
		if laid := Overlay(of(a), joined); !laid.Fits(a.Overlay(b)) {
			t.Fatalf("the overlay does not fit %s", laid)
		}
	})
}
