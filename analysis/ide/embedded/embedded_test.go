package embedded_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/embedded"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/host/disk"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

func mapped(t *rapid.T, raw string) (string, *embedded.Mapping) {
	board := `{"a": "` + raw + `"}`
	root, errs := jsontree.Parse(board)
	if len(errs) > 0 {
		t.Fatalf("%s: %v", board, errs)
	}
	return board, embedded.Map(board, root.Get("a"))
}

// anyRaw is what may stand between quotes, in any spelling.
var anyRaw = rapid.Custom(func(t *rapid.T) string {
	escaped := rapid.Map(rapid.Rune(), func(r rune) (raw string) {
		for _, unit := range utf16.Encode([]rune{r}) {
			raw += fmt.Sprintf(`\u%04X`, unit)
		}
		return raw
	})
	odd := rapid.SampledFrom([]string{"a", "n", "é", "😀", "\uFEFF", "\uFFFD", "\u2028", `\n`, `\r`, `\u000d`, `\t`, `\"`, `\\`, `\/`, `\ud83d`, `\ude00`, `\u0000`})
	return strings.Join(rapid.SliceOf(rapid.OneOf(odd, odd, escaped)).Draw(t, "pieces"), "")
})

func TestAnyTextSurvivesTheRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		board, m := mapped(t, anyRaw.Draw(t, "raw"))
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
		saved := func(text string) string {
			return embedded.FromFile(strings.ReplaceAll(embedded.ToFile(text), "\n", lineEnd))
		}
		if after := edit.Apply(board, []edit.Edit{m.Replace(saved(m.Text))}); after != board {
			t.Fatalf("saving with no change makes %s into %s", board, after)
		}

		characters := []rune(m.Text)
		start := rapid.IntRange(0, len(characters)).Draw(t, "start")
		end := rapid.IntRange(start, len(characters)).Draw(t, "end")
		typed := rapid.StringOf(rapid.OneOf(rapid.Rune(), rapid.RuneFrom([]rune("\n\"\\😀")))).Draw(t, "typed")
		want := strings.TrimLeft(string(characters[:start])+strings.ReplaceAll(typed, "\r", "")+string(characters[end:]), "\uFEFF")
		after := edit.Apply(board, []edit.Edit{m.Replace(saved(want))})
		if _, again := mapped(t, after[len(`{"a": "`):len(after)-len(`"}`)]); again.Text != want {
			t.Fatalf("%q comes back as %q", want, again.Text)
		}
	})
}

func TestOffsetsMapBothWays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		board, m := mapped(t, anyRaw.Draw(t, "raw"))
		for offset := range m.Text + "." {
			inBoard := m.InBoard(offset)
			if before := embedded.Unescape(board[m.Span.Start:inBoard]); before != m.Text[:offset] || m.InText(inBoard) != offset {
				t.Fatalf("%d is %d in the board, after %q, and %d on the way back", offset, inBoard, before, m.InText(inBoard))
			}
		}
	})
}

func TestAnEditKeepsTheSpellingAroundIt(t *testing.T) {
	const board = `"caf\u00e9 1\r\n\/ 2\r\n\ud83d"`
	root, _ := jsontree.Parse(board)
	m := embedded.Map(board, root)
	change := m.Replace(strings.NewReplacer("1", "\"\n", "2", `\`).Replace(m.Text))
	if got := edit.Apply(board, []edit.Edit{change}); got != `"caf\u00e9 \"\r\n\r\n\/ \\\r\n\ud83d"` {
		t.Errorf("got %s", got)
	}
}

func TestAnAnchorFollowsItsString(t *testing.T) {
	// Each node is "id:code", and the one marked with * is the string that is wanted.
	parse := func(nodes string) (doc *schema.Document, marked *jsontree.Node) {
		var items []string
		for node := range strings.FieldsSeq(strings.ReplaceAll(nodes, "*", "")) {
			id, code, _ := strings.Cut(node, ":")
			items = append(items, fmt.Sprintf(`{"id": %q, "configuration": {"code": %q}}`, id, code))
		}
		doc = schema.Parse("a.bgl.json", `{"nodes": [`+strings.Join(items, ",")+`]}`)
		i := slices.IndexFunc(strings.Fields(nodes), func(node string) bool { return node[0] == '*' })
		return doc, doc.Root.Find(fmt.Sprintf("/nodes/%d/configuration/code", i))
	}
	for _, c := range [][2]string{
		{"*a:x b:y", "c:z b:y *a:x"},
		{"*a:x", "*a:changed"},
		{"*a:x b:x", "*renamed:x b:x"},
		{"*a:x b:y", "*b:x a:y"},
		{"*a:x", "*a:x a:x"},
		{"*a:x b:x", "b:x"},
		{"*a:x", "renamed:changed"},
		{"*a:x", "b:x c:x"},
	} {
		anchor := embedded.AnchorOf(parse(c[0]))
		if doc, want := parse(c[1]); anchor.Find(doc) != want {
			t.Errorf("from %q to %q: found %+v", c[0], c[1], anchor.Find(doc))
		}
	}
}

func TestKindsOfStrings(t *testing.T) {
	doc := schema.Parse(t.TempDir()+"/a.bgl.json", `{"modules": {"m": {"code": "module"}}, "edges": [], "nodes": [
		{"id": "a", "type": "runJavascript", "configuration": {"code": "script", "name": "run"}},
		{"id": "b", "type": "jsonata", "configuration": {"expression": "query"}},
		{"id": "c", "type": "promptTemplate", "configuration": {"template": "template"}},
		{"id": "d", "type": "validateJson", "configuration": {"schema": "{}"}},
		{"id": "e", "type": "specialist", "configuration": {"persona": {"role": "user", "parts": [{"text": "persona"}]}}},
		{"id": "f", "type": "output", "configuration": {"text": "plain"}},
		{"id": "g", "type": "map", "configuration": {"board": {"edges": [], "nodes": [{"id": "h", "type": "text", "configuration": {"text": "inline"}}]}}}]}`)
	resolver := xref.New(disk.Files{}).Resolver(doc)
	var got []string
	for _, s := range embedded.In(resolver, doc) {
		got = append(got, fmt.Sprint(s.Owner, " ", s.Source.Text(), " ", s.Kind))
	}
	want := fmt.Sprintf("m module %d|a script %d|b query %d|c template %d|d {} %d|e persona %d|h inline %[6]d",
		embedded.Module, embedded.Script, embedded.Expression, embedded.Template, embedded.JSON, embedded.Prompt)
	if strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for part, want := range map[string]string{"plain": "plain", `"name"`: "run", "runJavascript": "script", "output": ""} {
		if s, _ := embedded.At(resolver, doc, strings.Index(doc.Text, part)+1); s.Source.Str() != want {
			t.Errorf("at %s: got %q, want %q", part, s.Source.Str(), want)
		}
	}
}
