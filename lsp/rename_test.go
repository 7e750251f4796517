package lsp_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

const here = "here.bgl.json"

// startAt opens the file with the cursor, and returns its name.
func startAt(t *testing.T, capabilities string, files lsptest.Files) (*lsptest.Client, string) {
	t.Helper()
	c := lsptest.Start(t, capabilities, files)
	for name, text := range files {
		if strings.Contains(text, "‸") {
			c.Open(name)
			return c, name
		}
	}
	return c, ""
}

func tryRename(t *testing.T, c *lsptest.Client, file, name string) error {
	t.Helper()
	var edit protocol.WorkspaceEdit
	err := c.Try(t.Context(), protocol.MethodTextDocumentRename, &protocol.RenameParams{TextDocumentPositionParams: c.Cursor(file), NewName: name}, &edit)
	c.Apply(&edit)
	return err
}

// expectMarksReplaced checks that each «...» of the files now holds the text, and that nothing else has changed.
func expectMarksReplaced(t *testing.T, c *lsptest.Client, files lsptest.Files, replacement func(marked string) string) {
	t.Helper()
	for name, marked := range files {
		want := regexp.MustCompile(`«[^»]*»`).ReplaceAllStringFunc(strings.TrimPrefix(marked, "\uFEFF"), func(mark string) string {
			return replacement(strings.Trim(mark, "«»"))
		})
		if want = strings.ReplaceAll(want, "‸", ""); c.Text(name) != want {
			t.Errorf("%s is\n%s\nwant\n%s", name, c.Text(name), want)
		}
	}
}

func declaring(id, nodeType string, ports ...string) string {
	return nodeOf(id, nodeType, `"schema": {"properties": {"`+strings.Join(ports, `": {}, "`)+`": {}}}`)
}

func graphOf(wires string, nodes ...string) string { return boardOf(nodes, strings.Fields(wires)...) }

func withMembers(board, members string) string { return board[:len(board)-1] + ",\n" + members + "}" }

func withGraph(board, name, graph string) string {
	return withMembers(board, `"graphs": {"`+name+`": `+graph+"}")
}

func calling(id, reference string) string { return nodeOf(id, "invoke", `"$board": "`+reference+`"`) }

func echo(input, output string) string {
	plain := strings.NewReplacer("‸", "")
	return graphOf("in."+plain.Replace(input)+">out."+plain.Replace(output), declaring("in", "input", input), declaring("out", "output", output))
}

func kitOf(name, board string) string {
	return `{"url": "kit", "nodes": {"` + name + `": ` + board + "}}"
}

const kitConfig = `{"kits": ["the.kit.json"]}`

func TestRename(t *testing.T) {
	empty := graphOf("")
	for name, files := range map[string]lsptest.Files{
		"node":             {here: withGraph(graphOf("«a».a>b.a b>«a»", nodeOf("«‸a»", "input", ""), nodeOf("b", "output", "")), "a", graphOf("a>a", nodeOf("a", "input", "")))},
		"node from a wire": {here: graphOf("b>«a‸»", nodeOf("«a»", "input", ""), nodeOf("b", "output", ""))},
		"node, half typed": {here: "{\"nodes\": [{\"id\": \"«a‸»\" \"type\": }], \"edges\": [{\"from\": \"«a»\", \"to\": \"«a»\n"},
		"node inline":      {here: graphOf("a>a", nodeOf("a", "map", `"board": `+graphOf("«a»>«a»", nodeOf("«‸a»", "input", ""))))},
		"node in a kit":    {"the.kit.json": kitOf("a", graphOf("«a»>«a»", nodeOf("«‸a»", "input", "")))},
		"node ignored": {
			here:              graphOf("", nodeOf("«‸a»", "input", "")),
			"bgl.config.json": `{"ignore": [{"node": "«a»", "rule": "never-runs"}, {"node": "a", "files": "other.json"}]}`,
		},
		"label":             {here: withGraph(graphOf("", nodeOf("a", "input", "", "default", "«‸x»"), nodeOf("x", "input", "", "«x»")), "g", graphOf("", nodeOf("a", "input", "", "x")))},
		"label, half typed": {here: `{"nodes": [` + nodeOf("a", "input", "", "«‸x»") + `, {"metadata": {"tags": [{"type": "start", "label": "«x»"`},
		"subgraph": {
			here: withMembers(withGraph(graphOf("", calling("a", "#«g»"), nodeOf("b", "#«g»", `"tool": {"kind": "board", "path": "#«g»"}`)), "«‸g»",
				withGraph(graphOf("", calling("hidden", "#g")), "g", empty)), `"exports": ["#«g»"]`),
			"à b/closed #1.json": "\uFEFF" + strings.ReplaceAll(graphOf("", calling("é𝒳", "../here.bgl.json#«g»"), calling("b", "#g")), "\n", "\r\n"),
		},
		"tool":                   {here: withGraph(graphOf("", nodeOf("a", "agent", `"tools": ["#«‸g»", {"kind": "board", "path": "#«g»"}]`)), "«g»", empty)},
		"port of a tool":         {here: withGraph(graphOf("", nodeOf("a", "agent", `"text": "Hi", "tools": ["#g"]`)), "g", echo("«‸text»", "q"))},
		"subgraph from a caller": {here: graphOf("", calling("a", "‸50%25%23.bgl.json#«g»")), "50%#.bgl.json": withGraph(empty, "«g»", empty)},
		"subgraph, half typed": {
			here:             withGraph(graphOf("", calling("a", "#«g»")), "«g‸»", `{"nodes": [], "ed`+"\n}"),
			"other.bgl.json": `{"nodes": [` + calling("a", "here.bgl.json#«g»") + `, {"id`,
		},
		"subgraph in a default": {here: withGraph(graphOf("", nodeOf("a", "input", `"schema": {"properties": {"b": {"type": "object", "default": "{\"kind\": \"board\", \"path\": \"#«g»\"}"}}}`)), "«‸g»", empty)},
		"exported subgraph": {
			"the.kit.json": withMembers(withGraph(empty, "«‸g»", empty), `"exports": ["#«g»"]`), "bgl.config.json": kitConfig, here: graphOf("", nodeOf("g", "«g»", "")),
		},
		"component": {"the.kit.json": kitOf("«g»", empty), "bgl.config.json": kitConfig, here: graphOf("", nodeOf("g", "«‸g»", ""))},
		"input": {
			here: withMembers(graphOf("in.«p»>out.p", nodeOf("in", "input", `"schema": {"properties": {"«‸p»": {"title": "p"}}, "required": ["«p»"]}`), declaring("out", "output", "p")), `"args": {"«p»": 1}`),
			"caller.json": graphOf("ask.p>call.«p» call.p>say.p", declaring("ask", "input", "p"), calling("call", here), declaring("say", "output", "p"),
				nodeOf("fixed", "invoke", `"path": "here.bgl.json", "«p»": 1`)),
		},
		"output": {here: echo("p", "«p‸»"), "caller.json": graphOf("call.«p»>say.p", nodeOf("call", "invoke", `"$board": "here.bgl.json", "p": 1`), declaring("say", "output", "p"))},
		"excluded and hidden callers": {
			here: echo("«‸p»", "q"), "bgl.config.json": `{"exclude": ["old"]}`,
			"old/a.json":     graphOf("", nodeOf("call", "invoke", `"$board": "../here.bgl.json", "«p»": 1`)),
			".hidden/a.json": graphOf("", nodeOf("call", "invoke", `"$board": "../here.bgl.json", "«p»": 1`)),
		},
		"port whose failure is only shown": {
			here:          echo("«‸p»", "q"),
			"caller.json": graphOf("call.$error>code.e", nodeOf("call", "invoke", `"$board": "here.bgl.json", "«p»": 1`), scriptNode("code", "return e.error.message")),
		},
		"port from a caller": {here: graphOf("", nodeOf("call", "invoke", `"$board": "echo.json", "«‸p»": 1`)), "echo.json": echo("«p»", "q")},
		"port, half typed": {
			here:              strings.TrimSuffix(echo("«‸p»", "q"), "}\n]}"),
			"caller.bgl.json": `{"nodes": [` + calling("call", here) + `], "edges": [{"to": "call", "in": "«p»", "out": }`,
		},
		"port of a component":     {"the.kit.json": kitOf("g", echo("«‸p»", "q")), "bgl.config.json": kitConfig, here: graphOf("", nodeOf("a", "g", `"«p»": 1`))},
		"port of an inline board": {here: graphOf("a.«q»>a.q", nodeOf("a", "invoke", `"$board": `+echo("p", "«‸q»")))},
		"port over * wires": {
			here: withGraph(graphOf("ask.*>pass pass.*>call call.*>say ask.*>fill", declaring("ask", "input", "«p»"), nodeOf("pass", "passthrough", ""), calling("call", "#g"),
				declaring("say", "output", "q"), nodeOf("fill", "promptTemplate", `"template": "{{other}}"`)), "g", echo("«‸p»", "q")),
		},
		"port of a curried board": {
			here: withGraph(graphOf("fix.board>call.$board ask.p>call.«p»", nodeOf("fix", "curry", `"$board": "#g", "«p»": 1`), declaring("ask", "input", "p", "q"), nodeOf("call", "invoke", "")), "g", echo("«‸p»", "q")),
		},
		"port that is asked of the caller": {here: withGraph(graphOf("", declaring("ask", "input", "«p»"), calling("call", "#g")), "g", echo("«‸p»", "q"))},
	} {
		t.Run(name, func(t *testing.T) {
			c, file := startAt(t, lsptest.Plain, files)
			if err := tryRename(t, c, file, "fresh"); err != nil {
				t.Fatal(err)
			}
			expectMarksReplaced(t, c, files, func(string) string { return "fresh" })
		})
	}
}

func TestRenameToAnOddName(t *testing.T) {
	const name = `é "50%" #1 \ 𝒳`
	quoted, _ := json.Marshal(name)
	for _, board := range []string{
		graphOf("«a»>«a»", nodeOf("«‸a»", "input", "")),
		withGraph(graphOf("", calling("a", "#«g»"), calling("b", "here.bgl.json#«g»")), "«‸g»", echo("p", "q")),
	} {
		c, _ := startAt(t, `{"workspace": {"workspaceEdit": {"documentChanges": true}}}`, lsptest.Files{here: board})
		if err := tryRename(t, c, here, name); err != nil {
			t.Fatal(err)
		}
		expectMarksReplaced(t, c, lsptest.Files{here: board}, func(string) string { return string(quoted[1 : len(quoted)-1]) })
		if codes := codesOf(pull(c, here)); strings.Contains(codes, "unknown") || strings.Contains(codes, "unresolved") {
			t.Errorf("the findings are %s", codes)
		}
	}
}

func link(t *testing.T, c *lsptest.Client, name, target string) {
	t.Helper()
	if err := os.Symlink(c.Path(target), c.Path(name)); err != nil {
		t.Skip(err)
	}
}

func TestRenameSeesThroughLinks(t *testing.T) {
	passing := func(board string) string {
		return graphOf("", nodeOf("call", "invoke", `"$board": "`+board+`", "«p»": 1`))
	}
	files := lsptest.Files{here: echo("«‸p»", "q"), "direct.json": passing(here), "by-file.json": passing("alias.json"), "by-folder.json": passing("again/" + here)}
	c, _ := startAt(t, lsptest.Plain, files)
	link(t, c, "alias.json", here)
	link(t, c, "a-twin.json", "direct.json")
	link(t, c, "again", ".")
	var edit protocol.WorkspaceEdit
	c.Call(protocol.MethodTextDocumentRename, &protocol.RenameParams{TextDocumentPositionParams: c.Cursor(here), NewName: "fresh"}, &edit)
	if len(edit.Changes) != len(files) {
		t.Errorf("the edit is %v", edit.Changes)
	}
	c.Apply(&edit)
	expectMarksReplaced(t, c, files, func(string) string { return "fresh" })
}

func TestRenameRefusesACallerThatALinkGivesAnotherCallee(t *testing.T) {
	c, _ := startAt(t, lsptest.Plain, lsptest.Files{
		here: echo("‸p", "q"), "other/" + here: echo("p", "q"), "caller.json": graphOf("", nodeOf("call", "invoke", `"$board": "here.bgl.json", "p": 1`)),
	})
	link(t, c, "other/caller.json", "caller.json")
	expectText(t, fmt.Sprint(tryRename(t, c, here, "fresh")), "through a link")
}

func TestRenameUsesUnsavedText(t *testing.T) {
	files := lsptest.Files{here: echo("«‸p»", "q"), "caller.bgl.json": graphOf("")}
	c, _ := startAt(t, lsptest.Plain, files)
	files["caller.bgl.json"] = graphOf("", nodeOf("call", "invoke", `"$board": "here.bgl.json", "«p»": 1`))
	c.OpenText("caller.bgl.json", files["caller.bgl.json"])
	if err := tryRename(t, c, here, "fresh"); err != nil {
		t.Fatal(err)
	}
	expectMarksReplaced(t, c, files, func(string) string { return "fresh" })
}

func TestRenameCopiesASharedIgnore(t *testing.T) {
	c, _ := startAt(t, lsptest.Plain, lsptest.Files{
		here: graphOf("", nodeOf("‸a", "input", "")), "other.json": graphOf("", nodeOf("a", "input", "")), "bgl.config.json": `{"ignore": [{"node": "a"}]}`,
	})
	if err := tryRename(t, c, here, "b"); err != nil {
		t.Fatal(err)
	}
	expectText(t, c.Text("bgl.config.json"), `[{"node": "a"}, {"node": "b"}]`)
}

func TestRenameIsRefused(t *testing.T) {
	empty, ask := graphOf(""), declaring("ask", "input", "‸p")
	alone := func(board string) lsptest.Files { return lsptest.Files{here: board} }
	calledBy := func(callee, wires string, nodes ...string) lsptest.Files {
		return lsptest.Files{here: callee, "caller.json": graphOf(wires, nodes...)}
	}
	for name, c := range map[string]struct {
		files lsptest.Files
		want  string
	}{
		"no name":          {alone(graphOf("", nodeOf("a", "inp‸ut", ""))), "can be renamed (here.bgl.json:2)"},
		"port of no node":  {alone(graphOf("a.‸p>b.q")), `not clear whose port "p" is (here.bgl.json:4)`},
		"taken id":         {alone(graphOf("", nodeOf("‸a", "input", ""), nodeOf("fresh", "input", ""))), `"fresh" is taken by another node (here.bgl.json:3)`},
		"id of a stray":    {alone(graphOf("fresh>a", nodeOf("‸a", "input", ""))), "a wire names it, and would be joined to this node (here.bgl.json:4)"},
		"duplicate id":     {alone(graphOf("", nodeOf("‸a", "input", ""), nodeOf("a", "input", ""))), `2 nodes have the id "a"`},
		"unknown id":       {alone(graphOf("‸a>b")), `no node has the id "a"`},
		"default":          {alone(graphOf("", nodeOf("a", "input", "", "def‸ault"))), `the label "default" cannot be renamed`},
		"implied default":  {alone(`{"nodes": [{"id": "a", "metadata": {"tags": ["st‸art"]}}]}`), `the label "default" cannot be renamed`},
		"taken label":      {alone(graphOf("", nodeOf("a", "input", "", "‸x"), nodeOf("b", "input", "", "fresh"))), "is taken (here.bgl.json:3)"},
		"taken subgraph":   {alone(withMembers(empty, `"graphs": {"‸g": {}, "fresh": {}}`)), `"fresh" is taken`},
		"hidden subgraph":  {alone(withGraph(empty, "‸g", withGraph(graphOf("", calling("a", "#g")), "fresh", empty))), "would hide this one"},
		"hiding subgraph":  {alone(withGraph(empty, "fresh", withGraph(graphOf("", calling("a", "#fresh")), "‸g", empty))), "would then mean this subgraph"},
		"subgraph in code": {alone(withGraph(graphOf("", scriptNode("a", "return '#g'")), "‸g", empty)), `names the subgraph "g", and cannot be changed safely (here.bgl.json:2)`},
		"file":             {lsptest.Files{here: graphOf("", calling("a", "‸b.bgl.json")), "b.bgl.json": empty}, "the references to it follow (here.bgl.json:2)"},
		"taken type":       {lsptest.Files{"the.kit.json": kitOf("‸g", empty), "bgl.config.json": kitConfig, here: graphOf("", nodeOf("a", "fresh", ""))}, `the type of the node "a"`},
		"installed callee": {lsptest.Files{here: graphOf("", calling("a", "node_modules/a.json#‸g")), "node_modules/a.json": withGraph(echo("p", "q"), "g", empty)}, "outside the workspace"},
		"read from $error": {
			calledBy(echo("‸p", "q"), "call.$error>pass.e pass.*>code", calling("call", here), nodeOf("pass", "passthrough", ""), scriptNode("code", "return e.inputs.p")),
			`"code" may read "p" from the "inputs" of the $error of the invoke node "call"`,
		},
		"unpacked from $error": {
			calledBy(echo("‸p", "q"), "call.$error>pick.json pick.p>say.text", calling("call", here), nodeOf("pick", "jsonata", `"expression": "inputs", "raw": true`), nodeOf("say", "output", "")),
			`"pick" may read "p"`,
		},
		"taken port":        {alone(graphOf("", ask, declaring("again", "input", "fresh"))), `"fresh" is taken by another port (here.bgl.json:3)`},
		"taken in a caller": {calledBy(echo("‸p", "q"), "", nodeOf("call", "invoke", `"$board": "here.bgl.json", "fresh": 1`)), "is taken by another port (caller.json:2)"},
		"taken over *":      {alone(graphOf("pass.*>say", nodeOf("pass", "passthrough", `"fresh": 1`), declaring("say", "output", "‸q"))), `the "*" wire from "pass" may bring it`},
		"component's port":  {alone(graphOf("", nodeOf("get", "fetch", `"‸url": ""`))), "only the ports of a board"},
		"to code":           {alone(graphOf("ask.*>code", ask, scriptNode("code", "return values"))), `reaches the runJavascript node "code", whose code uses its argument as a whole`},
		"to a placeholder":  {alone(graphOf("ask.*>fill", ask, nodeOf("fill", "promptTemplate", `"template": "{{fresh}}"`))), `taken by a placeholder of the promptTemplate node "fill"`},
		"to a remote board": {alone(graphOf("ask.*>call", ask, calling("call", "https://boards.test/a.json"))), `"call", whose ports cannot be known`},
		"from code":         {calledBy(echo("‸p", "q"), "code.*>call", nodeOf("code", "runJavascript", `"raw": true`), calling("call", here)), `may come from the runJavascript node "code"`},
		"to caller's code":  {calledBy(echo("p", "‸q"), "call.*>code", calling("call", here), scriptNode("code", "return values")), "(caller.json:3)"},
		"map's input":       {calledBy(echo("‸item", "q"), "", nodeOf("each", "map", `"board": "here.bgl.json"`)), `the map node "each" calls this board, and fixes the name "item" (caller.json:2)`},
		"map's output":      {alone(graphOf("", nodeOf("each", "map", `"board": `+echo("item", "‸q")))), `the map node "each" fixes the name "q"`},
		"reduce's output":   {calledBy(echo("item", "‸accumulator"), "", nodeOf("sum", "reduce", `"board": "here.bgl.json"`)), `the reduce node "sum" calls this board, and fixes the name "accumulator"`},
		"a tool":            {calledBy(echo("‸p", "q"), "", nodeOf("agent", "specialist", `"tools": ["here.bgl.json"]`)), `the node "agent" gets the board`},
		"called by code":    {calledBy(echo("‸p", "q"), "", scriptNode("code", "return './here.bgl.json'")), "may call it (caller.json:2)"},
		"asked by a tool": {
			calledBy(graphOf("ask.tool>call.$board", declaring("ask", "input", "tool", "‸p"), nodeOf("call", "invoke", "")), "",
				nodeOf("run", "invoke", `"$board": "here.bgl.json", "p": 1, "tool": `+echo("p", "q"))),
			`"run" is handed a board that may ask for the port`,
		},
		"asked by a remote board": {calledBy(graphOf("", ask, calling("call", "https://boards.test/a.json")), ""), "a remote board, which is not read here"},
		"wired schema":            {alone(graphOf("make.result>ask.schema", ask, scriptNode("make", "return {}"))), "comes over a wire"},
	} {
		t.Run(name, func(t *testing.T) {
			client, file := startAt(t, lsptest.Plain, c.files)
			if err := tryRename(t, client, file, "fresh"); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("the reply is %v, want an error with %s", err, c.want)
			}
		})
	}
}

func TestReservedNamesAreRefused(t *testing.T) {
	for board, names := range map[string][]string{
		graphOf("", nodeOf("‸a", "input", "")):      {"", " "},
		graphOf("", nodeOf("a", "input", "", "‸x")): {"default"},
		withGraph(graphOf(""), "‸g", graphOf("")):   {"module:m", "/graphs", "#g"},
		echo("p", "‸q"): {"*", "$error", "schema"},
		withGraph(graphOf("", calling("call", "#g")), "g", echo("‸p", "q")):                  {"$board"},
		withGraph(graphOf("", nodeOf("each", "map", `"board": "#g"`)), "g", echo("‸p", "q")): {"index"},
	} {
		c, _ := startAt(t, lsptest.Plain, lsptest.Files{here: board})
		for _, name := range names {
			if tryRename(t, c, here, name) == nil {
				t.Errorf("%q is accepted in %s", name, board)
			}
		}
	}
}

func TestPrepareRename(t *testing.T) {
	prepare := func(board string) (prepared protocol.PrepareRenamePlaceholder, marks []protocol.Range, err error) {
		c, _ := startAt(t, `{"textDocument": {"rename": {"prepareSupport": true}}}`, lsptest.Files{here: board})
		if options, _ := c.Server.RenameProvider.(*protocol.RenameOptions); options == nil || !*options.PrepareProvider {
			t.Errorf("the server advertises %v", c.Server.RenameProvider)
		}
		err = c.Try(t.Context(), protocol.MethodTextDocumentPrepareRename, c.Cursor(here), &prepared)
		return prepared, c.Marks(here), err
	}
	for board, want := range map[string]string{
		`{"nodes": [{"id": "«caf\u00e9‸»"`:                             "café",
		withGraph(graphOf("", calling("a", "#«a%20‸b»")), "a b", "{}"): "a b",
	} {
		if prepared, marks, err := prepare(board); err != nil || prepared.Placeholder != want || prepared.Range != marks[0] {
			t.Errorf("the reply is %+v, %v; want %q at %v", prepared, err, want, marks[0])
		}
	}
	if _, _, err := prepare(graphOf("ask.*>code", declaring("ask", "input", "‸p"), scriptNode("code", "return values"))); err == nil {
		t.Error("a port that reaches code is offered for renaming")
	}
}

// In these files, «old→new» marks a path that changes.
func TestRenameFiles(t *testing.T) {
	callee := echo("p", "q")
	for name, c := range map[string]struct {
		moves map[string]string
		files lsptest.Files
	}{
		"references to it": {map[string]string{"b.json": `lib/é "50%" #1.json`}, lsptest.Files{
			"b.json": withGraph(callee, "g", callee),
			here: graphOf("", calling("a", `«./b.json→./lib/é \"50%25\" %231.json»#g`), calling("b", "c.json"), calling("c", "https://boards.test/b.json"),
				nodeOf("d", "passthrough", `"wired": "«b.json→lib/é \"50%25\" %231.json»", "prose": "see b.json"`)),
			"lib/closed.json": "\uFEFF" + strings.ReplaceAll(graphOf("", nodeOf("é", "map", `"board": {"kind": "board", "path": "«../b.json→é \"50%25\" %231.json»"}`)), "\n", "\r\n"),
		}},
		"references in it": {map[string]string{here: "sub/there.bgl.json"}, lsptest.Files{
			"b c.json": callee,
			here: withMembers(withGraph(graphOf("", calling("a", "«./b%20c.json→../b%20c.json»"), calling("b", "#g"), calling("c", "absent.json")), "g",
				graphOf("", calling("a", "«here.bgl.json→there.bgl.json»"))), `"imports": {"b": {"url": "«b c.json→../b c.json»"}}`),
		}},
		"a folder": {map[string]string{"lib": "deep/er"}, lsptest.Files{
			here: graphOf("", calling("a", "«lib/a.json→deep/er/a.json»"), calling("b", "library.json")), "library.json": callee, "lib/b.json": callee,
			"lib/a.json":       graphOf("", calling("a", "b.json"), calling("b", "«../library.json→../../library.json»")),
			"lib/the.kit.json": kitOf("g", graphOf("", calling("a", "«../here.bgl.json→../../here.bgl.json»"))),
			"bgl.config.json":  `{"kits": ["«lib→deep/er»/the.kit.json"], "exclude": ["«lib→deep/er»/old/**", "**/lib"], "ignore": [{"files": "«lib→deep/er»/a.json"}]}`,
		}},
		"an excluded folder": {map[string]string{"old": "attic/old"}, lsptest.Files{
			here: callee, "old/a.json": graphOf("", calling("a", "«../here.bgl.json→../../here.bgl.json»")), "bgl.config.json": `{"exclude": ["«old→attic/old»"]}`,
		}},
		"the config": {map[string]string{"bgl.config.json": "sub/bgl.config.json"}, lsptest.Files{"bgl.config.json": `{"kits": ["«the→../the».kit.json"]}`, "the.kit.json": kitOf("g", callee)}},
		"in a default": {map[string]string{"b.json": "c.json"}, lsptest.Files{
			"b.json": callee, here: graphOf("", nodeOf("a", "input", `"schema": {"properties": {"tools": {"type": "array", "default": "[\"«b→c».json\"]"}}}`)),
		}},
		"half typed": {map[string]string{"b.bgl.json": "c.bgl.json"}, lsptest.Files{
			"b.bgl.json": `{"nodes": [`, here: `{"nodes": [` + calling("a", "«b→c».bgl.json") + `, {"id": ‸`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			before := maps.Clone(c.files)
			for name, text := range before {
				before[name] = regexp.MustCompile(`→[^»]*`).ReplaceAllString(text, "")
			}
			client, _ := startAt(t, lsptest.Plain, before)
			var params protocol.RenameFilesParams
			for _, from := range slices.Sorted(maps.Keys(c.moves)) {
				params.Files = append(params.Files, protocol.FileRename{OldURI: string(client.URI(from)), NewURI: string(client.URI(c.moves[from]))})
			}
			var edit protocol.WorkspaceEdit
			client.Call(protocol.MethodWorkspaceWillRenameFiles, &params, &edit)
			client.Apply(&edit)
			expectMarksReplaced(t, client, c.files, func(marked string) string { return marked[strings.Index(marked, "→")+len("→"):] })
		})
	}
}
