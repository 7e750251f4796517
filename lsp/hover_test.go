package lsp_test

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

// hoverText returns "" where there is no hover.
func hoverText(t *testing.T, capabilities, name, marked string) string {
	t.Helper()
	c := startEditing(t, capabilities, name, marked)
	var hover *protocol.Hover
	if c.Call(protocol.MethodTextDocumentHover, c.Cursor(name), &hover); hover == nil {
		return ""
	}
	if marks := c.Marks(name); len(marks) > 0 && *hover.Range != marks[0] {
		t.Errorf("the hover spans %s, want %s", c.TextIn(name, *hover.Range), c.TextIn(name, marks[0]))
	}
	content := hover.Contents.(*protocol.MarkupContent)
	if isMarkdown := content.Kind == protocol.MarkupKindMarkdown; isMarkdown != (capabilities == richEditor) {
		t.Errorf("the hover is %s", content.Kind)
	}
	return content.Value
}

func TestHover(t *testing.T) {
	tagged := func(first, second string) string {
		return `{"nodes": [{"id": "` + first + `", "type": "input", "metadata": {"tags": [{"type": "start", "label": "` + second + `"}]}}], "edges": []}`
	}
	for name, c := range map[string]struct {
		marked string
		want   []string
	}{
		"type":            {boardWithNode(`"type": «"fe‸tch"»`), []string{"Makes an HTTP request", "- `url`: string, required", "default `\"GET\"`", "Outputs:\n- `response`"}},
		"unclosed type":   {boardWithNode("\"type\": \"fe‸tch\n"), []string{"Makes an HTTP request"}},
		"refined type":    {boardWithNode(`"type": "promptTem‸plate", "configuration": {"template": "{{who}}"}`), []string{"- `who`: any, required"}},
		"kit type":        {boardWithNode(`"type": "gr‸eet"`), []string{"**Greeter** · component `greet` of `manners.kit.json`", "`name`: string, required — Whom to greet."}},
		"unloaded type":   {boardWithNode(`"type": "special‸ist"`), []string{"agent kit"}},
		"subgraph type":   {boardWithNode(`"type": "#in‸ner"`), []string{"**Inner** · subgraph `#inner`", "no entry point"}},
		"unwired entry":   {boardWithWire(`"from": "g‸et"`), []string{"Entry point 2 of 6 for the label `default`: it has no incoming wire"}},
		"tagged entry":    {tagged("a‸", "chat"), []string{"Entry point 1 of 1 for the label `chat`: it has that start tag"}},
		"label":           {tagged("a", "ch‸at"), []string{"starts at:\n- `a`"}},
		"left out":        {`{"nodes": [{"id": "a", "metadata": {"tags": ["start"]}}, «‸{»"id": "b"}]}`, []string{"It never runs"}},
		"waiting":         {boardWithWire(`"from": "get", "to": "fi‸ll", "out": "response", "in": "topic", "constant": true`), []string{"Waits for:\n- `topic` from `ask`.`topic` or `get`.`response` (constant)"}},
		"not waiting":     {boardWithWire(`"from": "get" "to": "sa‸y", "out": "*"`), []string{"Waits for no port", "- every port of `get`"}},
		"configured":      {boardWithWire(`"from": "ask", "to": "g‸et", "out": "topic", "in": "method"`), []string{"Waits for no port", "in place of the configured value"}},
		"output":          {boardWithWire(`"from": "ask", "out": «"co‸unt"»`), []string{"`count`: number · output of `ask`"}},
		"input":           {boardWithWire(`"to": "call", "in": "to‸ne"`), []string{"`tone`: string, default `\"warm\"` · input of `call`", "- `\"dry\"`"}},
		"no such output":  {boardWithWire(`"from": "get", "out": "bo‸dy"`), []string{"never gives"}},
		"every output":    {boardWithWire(`"from": "kit", "out": "‸*"`), []string{"- `greeting`: string"}},
		"configured port": {boardWithNode(`"type": "fetch", "configuration": {«"r‸aw"»: }`), []string{"`raw`: boolean"}},
		"declared port": {
			boardWithNode(`"type": "input", "configuration": {"schema": {"properties": {"p‸": {"type": "array", "items": {"type": "object", "behavior": ["llm-content"]}, "default": "[]"}}}}`),
			[]string{"`p`: array of object, llm-content, default `[]`"},
		},
		"reference": {
			boardWithNode(`"type": "invoke", "configuration": {"$board": "gree‸ter.bgl.json"}`),
			[]string{"**Greeter** · board `greeter.bgl.json`", "Says hello.", "Inputs:\n- `tone`", "Outputs:\n- `greeting`: string"},
		},
		"missing board": {boardWithNode(`"type": "invoke", "configuration": {"$board": "#inn‸r"}`), []string{`no subgraph "innr"`}},
		"module":        {boardWithNode(`"type": "runModule", "configuration": {"$module": "ut‸il"}`), []string{"```javascript\nexport default x => x;\n```"}},
		"script":        {boardWithNode(`"type": "runJavascript", "configuration": {"code": "() => {\r\n\treturn \"\u00e9‸\";\n}"}`), []string{"```javascript\n() => {\n\treturn \"é\";\n}\n```"}},
		"inline board":  {boardWithNode(`"type": "map", "configuration": {"board": {"nodes": [{"id": "lo‸w", "type": "input"}], "edges": []}}`), []string{"Entry point 1 of 1"}},
		"key":           {boardWithWire(`"opt‸ional"`), []string{"The target does not wait for this port."}},
	} {
		t.Run(name, func(t *testing.T) {
			got := hoverText(t, richEditor, editedBoard, c.marked)
			for _, want := range c.want {
				if !strings.Contains(got, want) {
					t.Errorf("the hover lacks %q:\n%s", want, got)
				}
			}
		})
	}
}

func TestHoverInOtherPlaces(t *testing.T) {
	for _, c := range []struct{ name, marked, want string }{
		{"a.kit.json", `{"url": "k", "nodes": {"gr‸eet": ` + greeterBoard + `}}`, "Greeter · component `greet`"},
		{"bgl.config.json", `{"ki‸ts": []}`, "Paths of kit manifests"},
		{"bgl.config.json", `{"rules": {"json-sy‸ntax": "off"}}`, "`json-syntax` · error"},
		{"package.json", `{"ti‸tle": "app"}`, ""},
		{editedBoard, `‸`, ""},
		{editedBoard, `{"nodes": [],  ‸  "edges": []}`, ""},
	} {
		if got := hoverText(t, lsptest.Plain, c.name, c.marked); !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", c.marked, got, c.want)
		}
	}
}

func TestHoverKeepsABoardsTextAsText(t *testing.T) {
	key := "AIza" + strings.Repeat("b7", 17) + "q"
	for marked, want := range map[string]string{
		`{"nodes": [{"id": "‸n", "metadata": {"description": "# <img src=x> ![a](b) *c*\n\n[d]: https://e.test"}}]}`:      "\\# &lt;img src=x&gt; !\\[a\\]\\(b) \\*c\\* \\[d\\]: `https://e.test`",
		"{\"nodes\": [{\"id\": \"‸a`[b](c)\\n\"}]}":                                                                       "`` a`[b](c)\\n ``",
		"{\"modules\": {\"m\": {\"code\": \"‸a\\n```\\n<b>\"}}}":                                                          "````javascript\na\n```\n<b>\n````",
		`{"modules": {"m": {"code": "‸key = '` + key + `'"}}}`:                                                            "key = '***'",
		boardWithNode(`"type": "input", "configuration": {"schema": {"properties": {"k‸": {"default": "` + key + `"}}}}`): "default `\"***\"`",
	} {
		if got := hoverText(t, richEditor, editedBoard, marked); !strings.Contains(got, want) || strings.Contains(got, key) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}
