package jsontree

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"bgltools/schema/value"
)

func TestOneMistakeIsOneErrorAndTheRestIsRead(t *testing.T) {
	for _, c := range []struct{ text, at, message, meant string }{
		{`{"a": [1,], "b": 2}`, `,`, "trailing comma", `{"a":[1],"b":2}`},
		{"{// mine\n\"a\": 1}", `// mine`, "no comments", `{"a":1}`},
		{`{"a": 1 "b": 2}`, `1`, "comma is missing", `{"a":1,"b":2}`},
		{"[{\"to\": \"ou},\n{\"b\": 2}]", `"ou`, "not closed", `[{"to":"ou"},{"b":2}]`},
		{"{\"a\": \n\"b\": 2}", `"a":`, "no value", `{"a":null,"b":2}`},
		{"{\"a\"\n\"b\": 2}", `"a"`, `expected ":"`, `{"a":null,"b":2}`},
		{`[{"a": 1, {"b": 2}]`, `{`, `"}" to close the object`, `[{"a":1},{"b":2}]`},
		{`{"a": [1, "b": 2}`, `"`, `"]" to close the array`, `{"a":[1],"b":2}`},
		{`{"a": [{"b": 1`, `{`, "never closed", `{"a":[{"b":1}]}`},
		{`{a: 1}`, `a`, "double quotes", `{"a":1}`},
		{`['x']`, `'x'`, "double quotes", `["x"]`},
		{`[True]`, `True`, "lower case", `[null]`},
		{`[01]`, `01`, "not a JSON number", `[null]`},
		{`{“a”: 1}`, `“`, "curly quote", `{"“a”":1}`},
		{`["C:\dir"]`, `\`, "backslash", `["C:\\dir"]`},
		{"[\"caf\xe9\", \"\xe9\"]", "\xe9", "not UTF-8", `["caf\ufffd","\ufffd"]`},
		{"{\x00\"\x00a\x00", "\x00", "not UTF-8", `{"\u0000":null}`},
		{`{} {}`, `{`, "the end of the text", `{}`},
		{" ", "", "empty", `null`},
	} {
		root, errs := Parse(c.text)
		if len(errs) != 1 || c.text[errs[0].Span.Start:errs[0].Span.End] != c.at || !strings.Contains(errs[0].Message, c.message) {
			t.Errorf("%q: got %+v, want %q at %q", c.text, errs, c.message, c.at)
		}
		if got := value.JSON(root.Value()); got != c.meant {
			t.Errorf("%q read as %s, want %s", c.text, got, c.meant)
		}
	}
}

func TestAMergeConflictIsNamed(t *testing.T) {
	const conflict = "<<<<<<< ours\n1\n=======\n2\n>>>>>>> theirs\n"
	for _, text := range []string{conflict, "{\"a\":\r\n" + conflict + "}"} {
		_, errs := Parse(text)
		if len(errs) != 1 || errs[0].Span.Start != strings.Index(text, "<") || !strings.Contains(errs[0].Message, "merge conflict") {
			t.Errorf("%q: got %+v", text, errs)
		}
	}
}

func TestLimitsAreNamed(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	if _, errs := Parse(nested(MaxDepth)); len(errs) != 0 {
		t.Errorf("at the limit: %v", errs)
	}
	if _, errs := Parse(nested(1_000_000)); len(errs) != 1 || !strings.Contains(errs[0].Message, "1,000") {
		t.Errorf("past the limit: %v", errs)
	}
	p := parser{text: "[1,2,3]", values: MaxValues - 2}
	if p.value(new(Node)); len(p.errors) != 1 || !strings.Contains(p.errors[0].Message, "16 million") {
		t.Errorf("past the limit of values: %v", p.errors)
	}
}

func TestOnlyValuesInDoubtAreBroken(t *testing.T) {
	root, _ := Parse(`{"clear": [1,], "doubt": [tru], "after": {}}`)
	if !root.Broken || root.Get("clear").Broken || !root.Get("doubt").Broken || root.Get("after").Broken {
		t.Errorf("got %+v", root)
	}
}

func TestPointersAndOffsets(t *testing.T) {
	text := `{"a/b": [0, {"~": "x\n\u00e9\ud83c\udf5e!"}]}`
	root, _ := Parse(text)
	node := root.Find("/a~1b/1/~0")
	if node.Str() != "x\né🍞!" || root.Pointer(node) != "/a~1b/1/~0" {
		t.Fatalf("got %q at %s", node.Str(), root.Pointer(node))
	}
	if got := node.OffsetOf(text, strings.Index(node.Text(), "!")); got != strings.Index(text, "!") {
		t.Errorf("the mark is at %d", got)
	}
	if path := root.PathAt(strings.Index(text, "~")); path[len(path)-1] != node {
		t.Errorf("the key leads to %+v", path[len(path)-1])
	}
}

func TestPositions(t *testing.T) {
	long := strings.Repeat("é🍞", 1000)
	text := "a\r\nb\r" + long + "x\n"
	lines, offset := NewLines(text), strings.Index(text, "x")
	for unit, column := range map[Unit]int{Bytes: 6000, UTF16: 3000, CodePoints: 2000} {
		at := lines.Position(offset, unit)
		if at != (Position{2, column}) || lines.Offset(at, unit) != offset {
			t.Errorf("unit %d: got %v, and back %d", unit, at, lines.Offset(at, unit))
		}
	}
	if lines.Offset(Position{0, 99}, UTF16) != 1 || lines.Offset(Position{99, 0}, UTF16) != len(text) {
		t.Error("a position past the end must move back to it")
	}
}

// hasLongInteger finds what is a string here, and a rounded number in the standard library.
func hasLongInteger(n Node) bool {
	return n.ValueKind() != n.Kind || slices.ContainsFunc(n.Children(), hasLongInteger)
}

func checkAgainstStandardLibrary(t rapid.TB, text string) {
	root, errs := Parse(text)
	for _, e := range errs {
		if e.Span.Start < 0 || e.Span.Start > e.Span.End || e.Span.End > len(text) {
			t.Fatalf("%q: error outside the text: %+v", text, e)
		}
	}
	checkNesting(t, root, Span{0, len(text)})
	if !utf8.ValidString(text) || strings.HasPrefix(text, byteOrderMark) || strings.Count(text, "[")+strings.Count(text, "{") > MaxDepth {
		return
	}
	if valid := json.Valid([]byte(text)); valid != (len(errs) == 0) {
		t.Fatalf("%q: encoding/json says valid=%v, we say %v", text, valid, errs)
	}
	var want, got any
	if json.Unmarshal([]byte(text), &want) == nil && !hasLongInteger(*root) {
		if err := json.Unmarshal([]byte(value.JSON(root.Value())), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}

func checkNesting(t rapid.TB, n *Node, within Span) {
	if at := n.Extent(); at.Start < within.Start || at.Start > at.End || at.End > within.End {
		t.Fatalf("%v is outside %v", at, within)
	}
	within = n.Span()
	for i := range n.Children() {
		checkNesting(t, &n.Children()[i], within)
		within.Start = n.Children()[i].Span().End
	}
}

func TestAgreesWithStandardLibrary(t *testing.T) {
	const sample = `{"a": [1, -0.5e+3, true, null, "é\n\u00e9"], "b": {"c": {}, "d": []}}`
	token := rapid.SampledFrom([]string{"", "{", "}", "[", "]", ",", ":", `"`, `\`, "0", "e", "-", ".", " ", "\n", "/", "//", "'", `"k":`, "null"})
	rapid.Check(t, func(t *rapid.T) {
		text := sample
		for range rapid.IntRange(0, 3).Draw(t, "edits") {
			start := rapid.IntRange(0, len(text)).Draw(t, "start")
			end := min(len(text), start+rapid.IntRange(0, 4).Draw(t, "length"))
			text = text[:start] + token.Draw(t, "token") + text[end:]
		}
		checkAgainstStandardLibrary(t, text)
	})
}

func TestEachByteIsSeenAtEachPlaceOfALongRun(t *testing.T) {
	for place := range 18 {
		for c := range 256 {
			odd := string([]byte{byte(c)})
			checkAgainstStandardLibrary(t, `"`+strings.Repeat("a", place)+odd+strings.Repeat("n", 17-place)+`"`)
			checkAgainstStandardLibrary(t, strings.Repeat(" ", place)+odd+strings.Repeat(" ", 17-place)+"[]")
		}
	}
}

func TestALaterParseLeavesATreeAlone(t *testing.T) {
	for _, length := range []int{1, longList, longList + 1} {
		list := func(item string) string { return "[" + strings.Repeat(item+",", length-1) + item + "]" }
		text := `{"a":` + list("[1]") + `,"b":` + list(`{"c":2}`) + "}"
		root, _ := Parse(text)
		Parse(`{"d":` + list("[3]") + "}")
		if value.JSON(root.Value()) != text {
			t.Errorf("lists of %d items were changed", length)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a": [1, -0.5e+3, true, null, "é\n\ud83c\udf5e"], /* c */ 'b': {c: }}`)
	f.Fuzz(func(t *testing.T, text string) { checkAgainstStandardLibrary(t, text) })
}

func BenchmarkParse(b *testing.B) {
	text := "[" + strings.Repeat("{\n    \"id\": \"node\",\n    \"type\": \"passthrough\"\n  },\n  ", 10_000) + "0]"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Parse(text)
	}
}

func TestOnlyATreeHasALimitOfItems(t *testing.T) {
	p := parser{text: "[1,2,3]", levels: []level{make(level, maxItems-2, maxItems)}}
	if p.value(new(Node)); len(p.errors) != 1 || !strings.Contains(p.errors[0].Message, "4 million") || p.errors[0].Span.Start != 5 {
		t.Errorf("errors: %v", p.errors)
	}
	if items, err := Decode("[" + strings.Repeat("0,", maxItems) + "0]"); err != nil || len(items.([]value.Value)) != maxItems+1 {
		t.Errorf("decoding gave %v", err)
	}
}
