package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

const outlinedBoard = `{
	"modules": {"util": {"code": ""}},
	"nodes": [
		{"id": "ask", "type": "input", "metadata": {"title": "A question"}, "configuration": {"schema": {"properties": {"topic": {"type": "string"}}}}},
		{"id": "each", "type": "map", "configuration": {"board": {"nodes": [{"id": "low", "type": "input"}], "edges": []}}}],
	"edges": [{"from": "ask", "to": "each", "out": "topic", "in": "list"}],
	"graphs": {"inner": {"title": "Inner", "nodes": [{"id": "deep", "type": "output"}], "edges": []}}}`

// sketchOutline also checks what VS Code demands of a symbol.
func sketchOutline(t *testing.T, symbols []protocol.DocumentSymbol, outer protocol.Range) string {
	t.Helper()
	notAfter := func(a, b protocol.Position) bool {
		return a.Line < b.Line || a.Line == b.Line && a.Character <= b.Character
	}
	holds := func(a, b protocol.Range) bool { return notAfter(a.Start, b.Start) && notAfter(b.End, a.End) }
	var sketches []string
	for _, symbol := range symbols {
		if !holds(outer, symbol.Range) || !holds(symbol.Range, symbol.SelectionRange) {
			t.Errorf("the ranges of %s do not nest", symbol.Name)
		}
		sketch := symbol.Name
		if symbol.Detail != nil {
			sketch += " <" + *symbol.Detail + ">"
		}
		if len(symbol.Children) > 0 {
			sketch += " [" + sketchOutline(t, symbol.Children, symbol.Range) + "]"
		}
		sketches = append(sketches, sketch)
	}
	return strings.Join(sketches, ", ")
}

func TestOutline(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{editedBoard, outlinedBoard, "util, ask (A question) <input> [topic <string>], each <map> [board [low <input>]], edges [ask.topic → each.list <A question → each>], inner [deep <output>]"},
		{editedBoard, "{\"nodes\": [{\"id\": \" \"} {\"id\": \"a\\nb\", \"type\":\n}, {\"id\": }], \"edges\": [{\"from\": \"a", `(no id), a\nb, (no id), edges [a → ?]`},
		{editedBoard, ``, ""},
		{"a.kit.json", `{"nodes": {"echo": {"nodes": [{"id": "in", "type": "input"}]}}}`, "echo [in <input>]"},
		{"graph.json", `{"nodes": [{"id": "a"}], "links": []}`, ""},
	} {
		client := startEditing(t, richEditor, c.name, c.text)
		var symbols []protocol.DocumentSymbol
		client.Call(protocol.MethodTextDocumentDocumentSymbol, &protocol.DocumentSymbolParams{TextDocument: client.Document(c.name)}, &symbols)
		if got := sketchOutline(t, symbols, client.Whole(c.name)); got != c.want {
			t.Errorf("got %s\nwant %s", got, c.want)
		}
	}
}

func TestOutlineIsFlatForAClientWithoutTrees(t *testing.T) {
	c := startEditing(t, lsptest.Plain, editedBoard, outlinedBoard)
	var symbols []protocol.SymbolInformation
	c.Call(protocol.MethodTextDocumentDocumentSymbol, &protocol.DocumentSymbolParams{TextDocument: c.Document(editedBoard)}, &symbols)
	deep := symbols[len(symbols)-1]
	if deep.Name != "deep" || *deep.ContainerName != "inner" || deep.Location.Range != c.Find(editedBoard, `{"id": "deep", "type": "output"}`) {
		t.Errorf("the last symbol is %+v", deep)
	}
}

func TestWorkspaceSymbols(t *testing.T) {
	c := lsptest.Start(t, lsptest.Plain, lsptest.Files{
		"a/greeter.json":          greeterBoard,
		"node_modules/b.bgl.json": greeterBoard,
		"c.kit.json":              `{"nodes": {"greet": {}}}`,
		"other.json":              `{"title": "greet", "nodes": [{"id": "greet"}]}`,
	})
	c.OpenText("unsaved.bgl.json", `{"nodes": [{"id": "great-feet`)
	var symbols []protocol.SymbolInformation
	c.Call(protocol.MethodWorkspaceSymbol, &protocol.WorkspaceSymbolParams{Query: "greet"}, &symbols)
	var got []string
	for _, symbol := range symbols {
		name := c.Name(symbol.Location.URI)
		got = append(got, name+" "+c.TextIn(name, symbol.Location.Range))
	}
	if want := []string{`c.kit.json "greet"`, `a/greeter.json "Greeter"`, `a/greeter.json "greeting"`, `unsaved.bgl.json "great-feet`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEntryHints(t *testing.T) {
	for _, c := range []struct {
		marked string
		want   []string
	}{
		{`{"nodes": [{"id": "a"«»}, {"id": "b"}, {"id": "c"«»}], "edges": [{"from": "a", "to": "b"}]}`, []string{"default #1", "default #2"}},
		{`{"nodes": [{"id": "a"}, {"id": "b"«», "metadata": {"tags": [{"type": "start", "label": "chat"}]}},
			{"id": "c"«»«», "metadata": {"tags": ["start", {"type": "start", "label": "chat"}]}}],
			"graphs": {"g": {"nodes": [{"id": "d"«»}]}}}`, []string{"chat #1", "chat #2", "default #1", "default #1"}},
		{`{"nodes": [{«»"type": "input"} {"id": "b«»`, []string{"default #1", "default #2"}},
		{`{"main": "m"«», "modules": {"m": {"code": ""}}}`, []string{"default #1"}},
	} {
		client := startEditing(t, lsptest.Plain, editedBoard, c.marked)
		var got, want []string
		for _, hint := range client.Hints(editedBoard) {
			got = append(got, strings.Replace(fmt.Sprint(hint.Position, hint.Label), " · ", "", 1))
		}
		for i, mark := range client.Marks(editedBoard) {
			want = append(want, fmt.Sprint(mark.Start, protocol.String("entry: "+c.want[i])))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\ngot %q\nwant %q", c.marked, got, want)
		}
	}
}
