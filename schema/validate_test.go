package schema

import (
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"pgregory.net/rapid"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func TestValidate(t *testing.T) {
	for text, want := range map[string][]string{
		`{"nodes": [], "edges": [], "metadata": {"mine": 1}}`: nil,
		`{"main": "m"}`:                     nil,
		`{"nodes": [{"id": "half`:           nil,
		`[]`:                                {": the file must be an object, not a list"},
		`{}`:                                {`: a board needs "nodes" and "edges"`},
		`{"nodes": [1e999], "edges": null}`: {`/nodes/0: each item of "nodes" must be an object, not a number`, `/edges: "edges" must be a list, not null`},
		`{"main": "m", "virtual": false}`:   {`/virtual: "virtual" must be true`},
		`{"main": "m", "titel": ""}`:        {`/titel: "titel" is not a key of a board, so it has no effect; did you mean "title"?`},
		`{"nodes": [], "edges": [{"form": "a", "to": "b"}]}`: {`/edges/0/form: a wire needs "from", and has "form" instead; did you mean "from"?`},
		`{"edges": [], "nodes": [{"id": "a", "type": "map", "configuration": {"board": {"nodes": [{}], "edges": []}}}]}`: {
			`/nodes/0/configuration/board/nodes/0: a node needs "id" and "type"`,
		},
	} {
		doc := Parse("b.bgl.json", text)
		var got []string
		for _, fault := range doc.Validate() {
			got = append(got, doc.Root.Pointer(fault.Node)+": "+fault.Message)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", text, got, want)
		}
	}
}

// drawValue draws a value that mostly fits subschema.
func drawValue(t *rapid.T, sub *Subschema, depth int) value.Value {
	if sub == nil || len(sub.Kinds) == 0 || rapid.IntRange(0, 40).Draw(t, "slip") == 20 {
		return rapid.SampledFrom([]value.Value{nil, true, false, 1.5, "text", []value.Value{}, value.NewObject(0)}).Draw(t, "any")
	}
	if len(sub.Values) > 0 && rapid.Bool().Draw(t, "usual") {
		return new(rapid.SampledFrom(sub.Values).Draw(t, "value")).Text()
	}
	switch rapid.SampledFrom(sub.Kinds).Draw(t, "kind") {
	case jsontree.Bool:
		return rapid.Bool().Draw(t, "bool")
	case jsontree.Array:
		if depth == 0 {
			return []value.Value{}
		}
		return []value.Value{drawValue(t, sub.elements, depth-1)}
	case jsontree.Object:
		object := value.NewObject(0)
		for _, property := range sub.Properties {
			if odds := rapid.IntRange(0, 15).Draw(t, "key"); property.Required && odds != 7 || odds > 12 && depth > 0 {
				object.Set(property.Key, drawValue(t, property.Schema, max(depth-1, 0)))
			}
		}
		if depth > 0 && (sub.elements != nil || rapid.IntRange(0, 20).Draw(t, "extra") == 10) {
			object.Set("other", drawValue(t, sub.elements, depth-1))
		}
		return object
	}
	return "text"
}

func TestQuickWalkAgreesWithTheLibrary(t *testing.T) {
	for name, sub := range map[string]*Subschema{"board": BoardSchema(), "kit": bglSchema().definition("kit"), "config": ConfigSchema()} {
		general, verdicts := sub.compiled(), map[bool]int{}
		rapid.Check(t, func(t *rapid.T) {
			drawn := drawValue(t, sub, 5)
			root, _ := jsontree.Parse(value.JSON(drawn))
			var quick validation
			quick.check(root, sub, nil)
			err := general.Validate(value.Plain(drawn))
			if verdicts[err == nil]++; (err == nil) != (len(quick.faults) == 0) {
				t.Fatalf("%s: the walk found %v, and the validator %v", value.JSON(drawn), quick.faults, err)
			}
		})
		if verdicts[true] == 0 || verdicts[false] == 0 {
			t.Errorf("%s: the draws were all of one kind: %v", name, verdicts)
		}
	}
}

func TestSchemaFileServesOtherTools(t *testing.T) {
	whole, err := jsonschema.Compile("bgl.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		`{"edges": [], "nodes": [{"id": "a", "type": "t", "metadata": {"tags": ["start", {"type": "start", "label": "any thing"}]}}]}`: true,
		`{"url": "k", "nodes": {"c": {"nodes": [], "edges": []}}}`:                                                                     true,
		`{"url": "k", "nodes": {"c": {"nodes": []}}}`:                                                                                  false,
		`{"nodes": {}, "edges": []}`:                                                                                                   false,
	} {
		v, _ := jsontree.Decode(text)
		if err := whole.Validate(value.Plain(v)); (err == nil) != valid {
			t.Errorf("%s: %v", text, err)
		}
	}
}
