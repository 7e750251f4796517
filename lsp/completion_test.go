package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

const (
	editedBoard = "edited.bgl.json"
	richEditor  = `{"textDocument": {
		"completion": {"completionItem": {"snippetSupport": true, "documentationFormat": ["markdown"], "tagSupport": {"valueSet": [1]}}},
		"hover": {"contentFormat": ["markdown", "plaintext"]},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}`

	greeterBoard = `{"title": "Greeter", "description": "Says hello.",
		"nodes": [
			{"id": "in", "type": "input", "configuration": {"schema": {"required": ["name"], "properties": {
				"tone": {"type": "string", "enum": ["warm", "dry"], "default": "warm"},
				"name": {"type": "string", "description": "Whom to greet."}}}}},
			{"id": "out", "type": "output", "configuration": {"schema": {"properties": {"greeting": {"type": "string"}}}}}],
		"edges": [{"from": "in", "to": "out", "out": "name", "in": "greeting"}],
		"graphs": {"polite": {"nodes": [], "edges": []}}}`
)

// startEditing opens a marked-up file beside some boards to call and a kit.
func startEditing(t *testing.T, capabilities, name, marked string) *lsptest.Client {
	t.Helper()
	c := lsptest.Start(t, capabilities, lsptest.Files{
		"greeter.bgl.json":     greeterBoard,
		"lib/é #1.json":        greeterBoard,
		"lib/data.json":        `{"rows": []}`,
		".hidden/old.bgl.json": greeterBoard,
		"bgl.config.json":      `{"kits": ["lib/manners.kit.json"], "types": ["native"]}`,
		"lib/manners.kit.json": `{"url": "manners", "nodes": {"greet": ` + greeterBoard + `}}`,
	})
	c.OpenText(name, marked)
	return c
}

func boardWithNode(members string) string {
	return `{"nodes": [{"id": "n", ` + members + `}], "edges": [],
		"graphs": {"inner": {"title": "Inner", "nodes": [], "edges": []}}, "modules": {"util": {"code": "export default x => x;"}}}`
}

func boardWithWire(members string) string {
	return `{"nodes": [
		{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"topic": {"type": "string"}, "count": {"type": "number"}}}}},
		{"id": "get", "type": "fetch", "configuration": {"method": "GET"}},
		{"id": "fill", "type": "promptTemplate", "configuration": {"template": "{{topic}} by {{author}}"}},
		{"id": "call", "type": "invoke", "configuration": {"$board": "greeter.bgl.json"}},
		{"id": "kit", "type": "greet"},
		{"id": "pass on", "type": "passthrough", "configuration": {"kept": 1}},
		{"id": "say", "type": "output"}],
	"edges": [
		{"from": "ask", "to": "fill", "out": "topic", "in": "topic"},
		{` + members + `}
	]}`
}

func completionsAt(c *lsptest.Client, name string) (list protocol.CompletionList) {
	c.Call(protocol.MethodTextDocumentCompletion, c.Cursor(name), &list)
	slices.SortStableFunc(list.Items, func(a, b protocol.CompletionItem) int {
		first, _ := a.SortText.Get()
		second, _ := b.SortText.Get()
		return strings.Compare(first, second)
	})
	return list
}

func completionLabels(list protocol.CompletionList) []string {
	var labels []string
	for _, item := range list.Items {
		labels = append(labels, item.Label)
	}
	return labels
}

func completionNamed(t *testing.T, list protocol.CompletionList, label string) protocol.CompletionItem {
	t.Helper()
	i := slices.Index(completionLabels(list), label)
	if i < 0 {
		t.Fatalf("%q is not among %q", label, completionLabels(list))
	}
	return list.Items[i]
}

func TestCompletionChoices(t *testing.T) {
	inline := func(board string) string {
		return boardWithNode(`"type": "map", "configuration": {"board": ` + board + `}`)
	}
	ports := func(schema string) string {
		return boardWithNode(`"type": "input", "configuration": {"schema": ` + schema + `}`)
	}
	call := func(reference string) string {
		return boardWithNode(`"type": "invoke", "configuration": {"$board": ` + reference + `}`)
	}
	tags := func(list string) string {
		return `{"nodes": [{"id": "a", "type": "input", "metadata": {"tags": [{"type": "start", "label": "chat"}]}},
			{"id": "b", "type": "input", "metadata": {"tags": ` + list + `}}], "edges": []}`
	}
	// A list that ends with "..." only begins so.
	for name, c := range map[string]struct{ marked, want string }{
		"empty file":           {`‸`, "board"},
		"empty board":          {`{‸}`, "nodes|edges|board|$schema|title|..."},
		"node keys":            {boardWithNode(`"‸"`), "type|configuration|metadata"},
		"wire keys":            {boardWithWire(`"from": "ask", ‸ "in": "x"`), "to|out|optional|constant|metadata"},
		"key being changed":    {boardWithWire(`"fr‸om": "ask", "to": "say", "out": "", "in": ""`), "from|optional|constant|metadata"},
		"new node":             {`{"nodes": [‸], "edges": []}`, "node"},
		"new id":               {`{"nodes": [{"id": "map"}, {"id": "‸", "type": "map"}], "edges": [{"from": "map", "to": "ghost"}]}`, "ghost|map-2"},
		"new wire":             {`{"nodes": [], "edges": [‸`, "wire|wire-all"},
		"targets":              {boardWithWire(`"from": "get", "to": "‸"`), "fill|call|kit|pass on|say|ask|get"},
		"sources":              {boardWithWire(`"from": ‸`), "ask|get|fill|call|kit|pass on|say"},
		"declared outputs":     {boardWithWire(`"from": "ask", "out": "‸"`), "count|topic|*|$error"},
		"forwarded outputs":    {boardWithWire(`"from": "pass on", "out": "‸"`), "kept|*|$error"},
		"called board outputs": {boardWithWire(`"from": "call", "out": "‸"`), "greeting|*|$error"},
		"unclosed, end after":  {boardWithWire(`"out": "‸, "from": "kit"`), "greeting|*|$error"},
		"required first":       {boardWithWire(`"to": "get", "in": "‸"`), "url|headers|body|raw|stream|method"},
		"placeholders":         {boardWithWire(`"from": "ask", "to": "fill", "out": "count", "in": "top‸ic"`), "author|template|topic"},
		"called board inputs":  {boardWithWire(`"to": "call" "in": "‸`), "name|tone|$board"},
		"kit inputs":           {boardWithWire(`"to": "kit", "in": ‸`), "name|tone"},
		"open inputs":          {boardWithWire(`"from": "ask", "out": "count", "to": "say", "in": "‸"`), "count|schema"},
		"undeclared inputs": {`{"nodes": [{"id": "n", "type": "#g", "configuration": {‸}}], "edges": [], "graphs": {"g": {
			"nodes": [{"id": "i", "type": "input"}, {"id": "t", "type": "promptTemplate", "configuration": {"template": "{{a}} {{b}}"}}],
			"edges": [{"from": "i", "to": "t", "out": "*"}, {"from": "i", "to": "t", "out": "c", "in": "b"}]}}}`, "c|a"},
		"kit not loaded": {`{"nodes": [{"id": "a", "type": "specialist", "configuration": {"persona": ""}}, {"id": "b", "type": "specialist"}],
			"edges": [{"to": "b", "in": "‸"}]}`, "persona"},
		"unknown node":         {boardWithWire(`"to": "nobody", "in": "‸"`), ""},
		"flag":                 {boardWithWire(`"constant": ‸`), "true|false"},
		"configuration keys":   {boardWithNode(`"type": "fetch", "configuration": {"raw": true, "‸}`), "url|method|headers|body|stream"},
		"keys of a kit's node": {boardWithNode(`"configuration": {‸}, "type": "greet"`), "name|tone"},
		"choices":              {boardWithNode(`"type": "fetch", "configuration": {"method": "‸"}`), "GET|POST|PUT|DELETE"},
		"declared choices":     {boardWithNode(`"type": "greet", "configuration": {"tone": ‸}`), "warm|dry"},
		"schema keys":          {ports(`{"type": "object", ‸}`), "properties|required|behavior"},
		"port types":           {ports(`{"properties": {"p": {"type": "‸"}}}`), "string|number|..."},
		"required ports":       {ports(`{"properties": {"p": {}, "q": {}}, "required": ["p", "‸"]}`), "q"},
		"start tags":           {tags(`[‸]`), "start|start: chat|start with a new label"},
		"quoted start tag":     {tags(`["‸"]`), "start"},
		"labels":               {tags(`[{"type": "start", "label": "‸"}]`), "chat|default"},
		"labels that are had":  {tags(`["start", {"type": "start", "label": "‸`), "chat"},
		"references":           {call(`"‸"`), "#inner|#module:util|greeter.bgl.json|lib/|../"},
		"in a folder":          {call(`"./lib/‸"`), "./lib/é %231.json"},
		"in another file":      {call(`"greeter.bgl.json#‸`), "greeter.bgl.json#polite"},
		"remote":               {call(`"https://boards.test/‸"`), ""},
		"capability":           {call(`{"kind": "board", "path": "g‸"}`), "#inner|#module:util|greeter.bgl.json|lib/|../"},
		"capability keys":      {call(`{‸}`), "kind|path|url|board|nodes"},
		"tools of an agent":    {boardWithNode(`"type": "agent", "configuration": {"tools": ["‸"]}`), "#inner|#module:util|greeter.bgl.json|lib/|../"},
		"subgraph as data":     {boardWithNode(`"type": "passthrough", "configuration": {"tools": ["#‸"]}`), "#inner|#module:util"},
		"module id":            {boardWithNode(`"type": "runModule", "configuration": {"$module": "‸"}`), "util"},
		"main":                 {`{"main": "‸", "modules": {"m": {"code": ""}}}`, "m"},
		"exports":              {`{"exports": ["#a", "‸"], "graphs": {"a": {}, "b": {}}}`, "#b"},
		"subgraph":             {`{"nodes": [{"id": "top"}], "graphs": {"g": {"nodes": [{"id": "low"}], "edges": [{"to": "‸`, "low"},
		"inline board":         {inline(`{"nodes": [{"id": "low"}], "edges": [{"from": "‸"}]}`), "low"},
		"half an inline board": {inline(`{"nodes": [{"id": "low", "type": "map", "configuration": {"‸"}}]}`), "list|board"},
		"its other half":       {inline(`{"nodes": [], ‸}`), "edges|$schema|..."},
		"after a comment":      {"{\"nodes\": [ // \"one\n‸], \"edges\": []}", "node"},
		"in a comment":         {"{\"nodes\": [ // one ‸\n], \"edges\": []}", ""},
		"after a string":       {boardWithWire(`"from": "ask"‸`), ""},
		"before a colon":       {boardWithWire(`"from" ‸`), ""},
		"before a value":       {boardWithWire(`"from": ‸"ask"`), ""},
		"in prose":             {`{"title": "a ‸", "nodes": [], "edges": []}`, ""},
		"after the board":      {`{"nodes": [], "edges": []} ‸`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := strings.Join(completionLabels(completionsAt(startEditing(t, richEditor, editedBoard, c.marked), editedBoard)), "|")
			if start, isStart := strings.CutSuffix(c.want, "..."); got != c.want && (!isStart || !strings.HasPrefix(got, start)) {
				t.Errorf("got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestCompletionInOtherFiles(t *testing.T) {
	for _, c := range []struct{ name, marked, want string }{
		{"new.kit.json", `‸`, "kit"},
		{"greeter.bgltest.json", `‸`, "tests"},
		{"new.kit.json", `{"url": "k", "nodes": {"c": {"nodes": [{"id": "low"}], "edges": [{"to": "‸"}]}}}`, "low"},
		{"bgl.config.json", `{"kits": [], "types": [], "exclude": [], "‸"}`, "$schema|replace|model|geminiModel|concurrency|rules|ignore"},
		{"bgl.config.json", `{"rules": {"schema": "‸"}}`, "off|info|warning|error"},
		{"package.json", `{"name": "app", ‸}`, ""},
	} {
		if got := strings.Join(completionLabels(completionsAt(startEditing(t, richEditor, c.name, c.marked), c.name)), "|"); got != c.want {
			t.Errorf("%s: got %s, want %s", c.marked, got, c.want)
		}
	}
}

func TestCompletionOfTypes(t *testing.T) {
	list := completionsAt(startEditing(t, richEditor, editedBoard, boardWithNode(`"type": "‸`)), editedBoard)
	for label, doc := range map[string]string{"fetch": "`url`: string, required", "greet": "Says hello.", "#inner": "Inner"} {
		if got := completionNamed(t, list, label).Documentation.(*protocol.MarkupContent); !strings.Contains(got.Value, doc) || got.Kind != protocol.MarkupKindMarkdown {
			t.Errorf("the documentation of %s lacks %q: %v", label, doc, got)
		}
	}
	isMarked := func(item protocol.CompletionItem) bool { return len(item.Tags) > 0 }
	deprecated := list.Items[slices.IndexFunc(list.Items, isMarked):]
	if !isMarked(completionNamed(t, list, "append")) || slices.ContainsFunc(deprecated, func(item protocol.CompletionItem) bool { return !isMarked(item) }) {
		t.Errorf("the deprecated components are not marked and last: %q", completionLabels(list))
	}
	completionNamed(t, list, "native")
}

func TestCompletionEdits(t *testing.T) {
	config := func(members string) string {
		return boardWithNode(`"type": "invoke", "configuration": {` + members + `}`)
	}
	nodes := func(items string) string { return `{"nodes": [` + items + `], "edges": []}` }
	for _, c := range []struct {
		around                      func(string) string
		typed, label, snippet, want string
	}{
		{boardWithWire, `"to": "‸"`, "say", `say`, `"to": "say"`},
		{boardWithWire, `"to": "s‸ome"`, "say", `say`, `"to": "say"`},
		{boardWithWire, `"to": "s‸`, "say", `say"`, `"to": "say"`},
		{boardWithWire, `"to": "s‸, "in": "x"`, "say", `say"`, `"to": "say", "in": "x"`},
		{boardWithWire, `"to": "pass ‸ "in": "x"`, "pass on", `pass on",`, `"to": "pass on", "in": "x"`},
		{boardWithWire, `"to": ‸`, "say", `"say"`, `"to": "say"`},
		{boardWithWire, `"to": sa‸`, "say", `"say"`, `"to": "say"`},
		{boardWithWire, "\"to\": ‸\r\n\"in\": \"x\"", "say", `"say",`, "\"to\": \"say\",\r\n\"in\": \"x\""},
		{boardWithWire, `"in": "😀", "from": "ask", "out": "$‸"`, "$error", `$error`, `"in": "😀", "from": "ask", "out": "$error"`},
		{boardWithWire, `"‸"`, "from", `from": "$0`, `"from": ""`},
		{boardWithWire, `"c‸"`, "constant", `constant": ${1:true}`, `"constant": true`},
		{boardWithWire, `"f‸rm": "ask"`, "from", `from`, `"from": "ask"`},
		{boardWithWire, `"‸"to": "say"`, "from", `from": "$0",`, `"from": "","to": "say"`},
		{boardWithWire, "\"from\": \"ask\"\n\"‸\"\n\"in\": \"x\"", "to", `to": "$0",`, "\"from\": \"ask\",\n\"to\": \"\",\n\"in\": \"x\""},
		{config, `‸`, "$board", `"\$board": "$0"`, `"$board": ""`},
		{config, `"$board": "l‸`, "lib/", `lib/$0"`, `"$board": "lib/"`},
		{nodes, `{"id": "a"}‸`, "node", `, { "id": "$2", "type": "$1" }`, `{"id": "a"}, { "id": "", "type": "" }`},
		{nodes, `{"id": "a"} no‸ {"id": "b"}`, "node", `{ "id": "$2", "type": "$1" },`, `{"id": "a"}, { "id": "", "type": "" }, {"id": "b"}`},
		{func(to string) string { return `{"nodes": [{"id": "a \"$1\""}], "edges": [{"to": ` + to + `}]}` }, `‸`, `a "$1"`, `"a \\"\$1\\""`, `"a \"$1\""`},
	} {
		t.Run(c.typed, func(t *testing.T) {
			rich := completionNamed(t, completionsAt(startEditing(t, richEditor, editedBoard, c.around(c.typed)), editedBoard), c.label)
			if got := rich.TextEdit.(*protocol.TextEdit).NewText; got != c.snippet {
				t.Errorf("an editor with snippets gets %s, want %s", got, c.snippet)
			}

			client := startEditing(t, lsptest.Plain, editedBoard, c.around(c.typed))
			item := completionNamed(t, completionsAt(client, editedBoard), c.label)
			replacement := *item.TextEdit.(*protocol.TextEdit)
			typed := client.TextIn(editedBoard, protocol.Range{Start: replacement.Range.Start, End: client.Cursor(editedBoard).Position})
			if filter, _ := item.FilterText.Get(); !strings.HasPrefix(filter, typed) || item.InsertTextFormat == protocol.InsertTextFormatSnippet {
				t.Errorf("%q does not match the filter %q, or the item is a snippet: %+v", typed, filter, item)
			}
			client.Edit(editedBoard, append(item.AdditionalTextEdits, replacement)...)
			if got := client.Text(editedBoard); got != c.around(c.want) {
				t.Errorf("got %s\nwant %s", got, c.around(c.want))
			}
		})
	}
}

func TestCompletionOnALargeBoardIsBounded(t *testing.T) {
	nodes := make([]string, 10_000)
	for i := range nodes {
		nodes[i] = fmt.Sprintf(`{"id": "step-%d", "type": "passthrough"}`, i)
	}
	for typed, first := range map[string]string{"": "step-0", "9876": "step-9876"} {
		marked := `{"nodes": [` + strings.Join(nodes, ",\n") + `], "edges": [{"to": "` + typed + `‸"}]}`
		list := completionsAt(startEditing(t, richEditor, editedBoard, marked), editedBoard)
		if !list.IsIncomplete || len(list.Items) > 200 || list.Items[0].Label != first {
			t.Errorf("after %q: %d items from %s, incomplete %v", typed, len(list.Items), list.Items[0].Label, list.IsIncomplete)
		}
	}
}

func TestHalfTypedCalleeStillShowsItsPorts(t *testing.T) {
	broken := strings.Replace(greeterBoard, `"Says hello.",`, `"Says hello." "version":,`, 1)
	for node, files := range map[string]lsptest.Files{
		"call": {"greeter.bgl.json": broken},
		"kit":  {"lib/manners.kit.json": `{"url": "manners", "nodes": {"greet": ` + broken},
	} {
		c := startEditing(t, lsptest.Plain, editedBoard, boardWithWire(`"to": "`+node+`", "in": "‸"`))
		for name, text := range files {
			c.OpenText(name, text)
		}
		if got := completionLabels(completionsAt(c, editedBoard)); len(got) < 2 || got[0] != "name" || got[1] != "tone" {
			t.Errorf("%s has the ports %q", node, got)
		}
	}
}
