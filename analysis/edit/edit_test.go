package edit

import (
	"testing"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func TestRemove(t *testing.T) {
	for _, c := range []struct {
		text  string
		index int
		want  string
	}{
		{"[1, 2, 3]", 0, "[2, 3]"},
		{"[1, 2, 3]", 1, "[1, 3]"},
		{"[1, 2, 3]", 2, "[1, 2]"},
		{"[\n  1\n]", 0, "[]"},
		{"[1,]", 0, "[]"},
		{"{\r\n\t\"a\": 1,\r\n\t\"b\": 2\r\n}", 0, "{\r\n\t\"b\": 2\r\n}"},
		{"{\r\n\t\"a\": 1,\r\n\t\"b\": 2\r\n}", 1, "{\r\n\t\"a\": 1\r\n}"},
		{"[1 /* a, b */, 2]", 1, "[1 /* a, b */ ]"},
		{"[1 // a, b\n, 2]", 0, "[ // a, b\n 2]"},
	} {
		root, _ := jsontree.Parse(c.text)
		if got := Apply(c.text, []Edit{Remove(c.text, root, &root.Children()[c.index])}); got != c.want {
			t.Errorf("%q without %d: got %q, want %q", c.text, c.index, got, c.want)
		}
	}
}

func TestInsertFollowsTheLayout(t *testing.T) {
	added := value.ObjectOf("k", []value.Value{1.0, 2.0})
	for _, c := range []struct {
		text  string
		index int
		want  string
	}{
		{`{}`, 0, `{"new": {"k": [1, 2]}}`},
		{`{"a": 1}`, 0, `{"new": {"k": [1, 2]}, "a": 1}`},
		{`{"a":1}`, 1, `{"a":1,"new":{"k":[1,2]}}`},
		{`{ "a": 1 }`, 1, `{ "a": 1, "new": { "k": [1, 2] } }`},
		{"{\n  \"a\": { \"b\": 1 }\n}", 1, "{\n  \"a\": { \"b\": 1 },\n  \"new\": { \"k\": [1, 2] }\n}"},
		{"{\r\n\t\"a\": {\r\n\t}\r\n}", 1, "{\r\n\t\"a\": {\r\n\t},\r\n\t\"new\": {\r\n\t\t\"k\": [\r\n\t\t\t1,\r\n\t\t\t2\r\n\t\t]\r\n\t}\r\n}"},
		{"[\n  {\"a\": 1}\n]", 1, "[\n  {\"a\": 1},\n  {\"k\": [1, 2]}\n]"},
	} {
		root, _ := jsontree.Parse(c.text)
		e := InsertItem(c.text, root, c.index, added)
		if root.Kind == jsontree.Object {
			e = InsertMember(c.text, root, c.index, "new", added)
		}
		if got := Apply(c.text, []Edit{e}); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestRemoveTextTakesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"// a\r\n[]":          "[]",
		"[\r\n  // a\r\n  1]": "[\r\n  1]",
		"[1 // a\n]":          "[1\n]",
		"[/* a */ 1]":         "[1]",
	} {
		_, errs := jsontree.Parse(text)
		if got := Apply(text, []Edit{RemoveText(text, errs[0].Span)}); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
