package lsp_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

// expectMarked checks that locations are exactly the «...» of all files, in order.
func expectMarked(t *testing.T, c *lsptest.Client, files lsptest.Files, locations []protocol.Location) {
	t.Helper()
	var want []protocol.Location
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, mark := range c.Marks(name) {
			want = append(want, protocol.Location{URI: c.URI(name), Range: mark})
		}
	}
	if !slices.Equal(locations, want) {
		t.Errorf("the locations are\n%v, want\n%v", locations, want)
	}
}

func TestDefinition(t *testing.T) {
	empty := graphOf("")
	for name, files := range map[string]lsptest.Files{
		"node":             {here: withGraph(graphOf("‸a>b", nodeOf("«a»", "input", "")), "g", graphOf("", nodeOf("a", "input", "")))},
		"node, half typed": {here: "{\"nodes\": [{\"id\": \"«a»\"}], \"edges\": [{\"from\": \"a‸\n"},
		"unknown node":     {here: graphOf("‸a>b")},
		"subgraph":         {here: withGraph(empty, "«g»", graphOf("", nodeOf("a", "#‸g", "")))},
		"module":           {here: withMembers(graphOf("", nodeOf("a", "runModule", `"$module": "‸m"`)), `"modules": {"«m»": {"code": ""}}`)},
		"imported module":  {here: `{"modules": {"«m»": {"code": ""}, "n": {"code": "// \"x\"\nimport x from \"./‸m.js\""}}}`},
		"component":        {here: graphOf("", nodeOf("a", "‸g", "")), "the.kit.json": kitOf("«g»", empty), "bgl.config.json": kitConfig},
		"half-typed kit":   {here: graphOf("", nodeOf("a", "‸g", "")), "the.kit.json": `{"nodes": {"«g»": {"nodes": [`, "bgl.config.json": kitConfig},
		"file":             {here: graphOf("", calling("a", "‸é 1%25.json")), "é 1%.json": "\n«»" + empty},
		"agent's tool":     {here: graphOf("", nodeOf("a", "agent", `"tools": ["‸b.json"]`)), "b.json": "«»" + empty},
		"subgraph of file": {here: graphOf("", calling("a", "‸b.json#g")), "b.json": withGraph(empty, "«g»", empty)},
		"input's port":     {here: graphOf("a.‸p>b.p", declaring("a", "input", "«p»"), declaring("b", "output", "p"))},
		"output's port":    {here: graphOf("a.p>b.‸p", declaring("a", "input", "p"), declaring("b", "output", "«p»"))},
		"callee's input":   {here: graphOf("", nodeOf("a", "invoke", `"$board": "b.json", "‸p": 1`)), "b.json": graphOf("", declaring("in", "input", "«p»"), declaring("out", "output", "p"))},
		"callee's output":  {here: graphOf("a.‸p>b.q", calling("a", "b.json")), "b.json": graphOf("in.p>out.«p»", declaring("in", "input", "p"), nodeOf("out", "output", ""))},
		"script's port":    {here: graphOf("a.‸p>b.q", nodeOf("a", "runJavascript", `"raw": true, "outputSchema": {"properties": {"«p»": {}}}`))},
		"placeholder":      {here: graphOf("a.p>b.‸p", nodeOf("b", "promptTemplate", `"template": "p\n{{up}} {{«p»}}"`))},
		"forwarded port":   {here: graphOf("a.*>b b.‸p>c.p", declaring("a", "input", "«p»"), nodeOf("b", "passthrough", ""))},
	} {
		t.Run(name, func(t *testing.T) {
			c, file := startAt(t, lsptest.Plain, files)
			var locations []protocol.Location
			c.Call(protocol.MethodTextDocumentDefinition, c.Cursor(file), &locations)
			expectMarked(t, c, files, locations)
		})
	}
}

func TestDefinitionInAClosedFileAsALink(t *testing.T) {
	c, _ := startAt(t, `{"textDocument": {"definition": {"linkSupport": true}}}`, lsptest.Files{
		here: graphOf("", calling("a", "b.json#«two ‸words»")), "b.json": "\uFEFF" + `{"graphs": {"𝒳": {}, "two words": {}}}` + "\r\n",
	})
	var links []protocol.LocationLink
	c.Call(protocol.MethodTextDocumentDefinition, c.Cursor(here), &links)
	if len(links) != 1 || *links[0].OriginSelectionRange != c.Marks(here)[0] || links[0].TargetSelectionRange != c.Find("b.json", "two words") {
		t.Errorf("the links are %+v", links)
	}
}

func TestReferences(t *testing.T) {
	empty := graphOf("")
	for name, files := range map[string]lsptest.Files{
		"node":       {here: graphOf("«a»>b b>«a»", nodeOf("‸a", "input", "")), "b.json": graphOf("a>a", nodeOf("a", "input", ""))},
		"label":      {here: graphOf("", nodeOf("a", "input", "", "«‸x»"), nodeOf("b", "input", "", "y", "«x»"))},
		"subgraph":   {here: withGraph(graphOf("", calling("a", "«#g»")), "‸g", empty), "b.json": graphOf("", calling("a", "«here.bgl.json#g»"))},
		"module":     {here: `{"main": "«m»", "modules": {"‸m": {"code": ""}, "n": {"code": "import('«m»')"}}, "exports": ["«#module:m»"]}`},
		"component":  {here: graphOf("", nodeOf("a", "«g»", "")), "the.kit.json": kitOf("‸g", empty), "bgl.config.json": kitConfig},
		"file":       {here: graphOf("", calling("a", "«‸b.json»")), "b.json": empty, "sub/c.json": graphOf("", calling("a", "«../b.json»"))},
		"port":       {here: graphOf("a.«p»>b.p a.*>c", declaring("a", "input", "‸p"), scriptNode("c", "")), "b.json": graphOf("x.p>a.«p»", calling("a", here))},
		"half typed": {here: `{"graphs": {"‸g": {`, "b.bgl.json": `{"nodes": [` + calling("a", "«here.bgl.json#g»")},
	} {
		t.Run(name, func(t *testing.T) {
			c, file := startAt(t, lsptest.Plain, files)
			params := protocol.ReferenceParams{TextDocumentPositionParams: c.Cursor(file)}
			var uses, all []protocol.Location
			c.Call(protocol.MethodTextDocumentReferences, &params, &uses)
			expectMarked(t, c, files, uses)
			params.Context.IncludeDeclaration = true
			if c.Call(protocol.MethodTextDocumentReferences, &params, &all); name != "label" && len(all) != len(uses)+1 {
				t.Errorf("with the declaration there are %d, and without it %d", len(all), len(uses))
			}
		})
	}
}

func TestHighlights(t *testing.T) {
	for board, want := range map[string]string{
		graphOf("«a»>b b>«‸a»", nodeOf("«a»", "input", "")):                          "write read read",
		withGraph(graphOf("", calling("a", "«#g»")), "«‸g»", "{}"):                   "read write",
		graphOf("a.«p»>b.p", declaring("a", "input", "«‸p»")):                        "write read",
		graphOf("x.p>a.«‸p»", calling("a", "b.json")):                                "read",
		"{\"nodes\": [{\"id\": \"«a‸»\"}, {\"id\": }], \"edges\": [{\"to\": \"«a»\n": "write read",
		graphOf("", nodeOf("a", "‸input", "")):                                       "",
	} {
		files := lsptest.Files{here: board, "b.json": echo("p", "q")}
		c, _ := startAt(t, lsptest.Plain, files)
		var highlights []protocol.DocumentHighlight
		c.Call(protocol.MethodTextDocumentDocumentHighlight, c.Cursor(here), &highlights)
		var locations []protocol.Location
		var kinds []string
		for _, highlight := range highlights {
			locations = append(locations, protocol.Location{URI: c.URI(here), Range: highlight.Range})
			kinds = append(kinds, [...]string{protocol.DocumentHighlightKindRead: "read", protocol.DocumentHighlightKindWrite: "write"}[highlight.Kind])
		}
		if expectMarked(t, c, files, locations); strings.Join(kinds, " ") != want {
			t.Errorf("in %s the kinds are %v, want %s", board, kinds, want)
		}
	}
}

func TestLinks(t *testing.T) {
	c := lsptest.Start(t, lsptest.Plain, lsptest.Files{
		here: `{"nodes": [` + strings.Join([]string{
			calling("a", "«é %231.json»#g"), calling("b", "#g"), calling("c", "absent.json"), calling("d", "command:quit"), nodeOf("e", "«https://boards.test/a.json»", ""), `{"id`,
		}, ", "),
		"é #1.json": "{}", "the.kit.json": "{}", "bgl.config.json": `{"kits": ["https://boards.test/a.kit.json", "«the.kit.json»"]}`,
	})
	for name, targets := range map[string][]string{
		here: {string(c.URI("é #1.json")), "https://boards.test/a.json"}, "bgl.config.json": {string(c.URI("the.kit.json"))},
	} {
		c.Open(name)
		var links []protocol.DocumentLink
		c.Call(protocol.MethodTextDocumentDocumentLink, &protocol.DocumentLinkParams{TextDocument: c.Document(name)}, &links)
		if len(links) != len(targets) {
			t.Fatalf("the links of %s are %+v", name, links)
		}
		for i, link := range links {
			if link.Range != c.Marks(name)[i] || string(*link.Target) != targets[i] {
				t.Errorf("%s leads to %s, want %s", c.TextIn(name, link.Range), *link.Target, targets[i])
			}
		}
	}
}
