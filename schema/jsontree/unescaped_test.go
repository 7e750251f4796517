package jsontree

import (
	"slices"
	"strings"
	"testing"
)

func TestPastedTextIsOneString(t *testing.T) {
	const before, after = "{\"nodes\": [\n  {\"configuration\": {\n    \"code\": \"", "\",\n    \"raw\": true\n  }},\n  {\"id\": \"b\"}\n]}"
	for _, code := range []string{
		"function run() {\n  return 1;\n}",
		"a\r\nb",
		`return "hi";`,
		`return "`,
		`text.split(",")`,
		`f("a", "b")`,
		`[{a: "b"}, {c: 1}]`,
		`{"type": "object", "required": ["a"]}`,
		"{\n  \"a\": \"b\",\n  \"c\": \"d\"\n}",
		"/\\d+/.test(\"😀\")\n",
	} {
		root, errs := Parse(before + code + after)
		node := root.Find("/nodes/0/configuration/code")
		if want := strings.ReplaceAll(code, "\r", ""); len(errs) != 1 || errs[0].Fault != Unescaped || node.Str() != want || !node.Broken {
			t.Errorf("%q is read as %q, with the errors %+v", code, node.Str(), errs)
		}
		if root.Find("/nodes/1/id").Str() != "b" || root.Find("/nodes/1").Broken {
			t.Errorf("%q: the rest is lost", code)
		}
		if _, errs := Parse(before + Escape(code) + after); len(errs) > 0 {
			t.Errorf("%q: escaping leaves %+v", code, errs)
		}
	}
}

func TestOtherMistakesAreNotTakenForPastedText(t *testing.T) {
	for _, text := range []string{
		"[{\"to\": \"ou},\n{\"b\": \"c\"}]",
		"[{\"from\": \"a\", \"to\": \"\n{\"from\": \"b\", \"to\": \"\"}]",
		`{"from": "a, "to": "b"}`,
		`{"a": "x" "b": "y"}`,
		"{\"a\": \"x\"\n\"b\": [\"y\"]}",
		"{\"a\": \"x\n\"b\": [\"y\"]}",
	} {
		if _, errs := Parse(text); len(errs) == 0 || slices.ContainsFunc(errs, func(e Error) bool { return e.Fault == Unescaped }) {
			t.Errorf("%q: got %+v", text, errs)
		}
	}
}
