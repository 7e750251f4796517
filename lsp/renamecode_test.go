package lsp_test

import (
	"strings"
	"testing"

	"bgltools/lsp/internal/lsptest"
	"bgltools/schema/value"
)

func expressionOf(text string) string {
	return nodeOf("n", "jsonata", `"raw": true, "expression": `+value.JSON(text))
}

func withModules(board string, idsAndCodes ...string) string {
	var members []string
	for ; len(idsAndCodes) > 0; idsAndCodes = idsAndCodes[2:] {
		members = append(members, `"`+idsAndCodes[0]+`": {"code": `+value.JSON(idsAndCodes[1])+`}`)
	}
	return withMembers(board, `"modules": {`+strings.Join(members, ", ")+"}")
}

func running(id, module string) string { return nodeOf(id, "runModule", `"$module": "`+module+`"`) }

func TestRenameThroughCode(t *testing.T) {
	alone := func(board string) lsptest.Files { return lsptest.Files{here: board} }
	for name, files := range map[string]lsptest.Files{
		"parameter":     alone(graphOf("ask.p>n.«‸p»", scriptOf("({ «p» = 1 }) => {\r\n  const f = (p) => p;\r\n  return f(«p».p) }"))),
		"member":        alone(graphOf("ask.p>n.«p»", scriptOf(`(all) => "«p»" in all ? all.«‸p» : all?.["«p»"]`))),
		"placeholder":   alone(graphOf("ask.p>n.«p»", nodeOf("n", "promptTemplate", `"template": "p {{«‸p»}}\n{{«p»}} {{ p }}"`))),
		"URL's part":    alone(graphOf("", nodeOf("n", "urlTemplate", `"template": "/p/{+«p»}", "«‸p»": 1`))),
		"field":         alone(graphOf("ask.p>n.«‸p»", expressionOf("{'p': «p».p & $$.`«p»`}"))),
		"returned key":  alone(graphOf("n.«‸p»>say.p", scriptOf("({ p }) => { if (p) return { «p»: { p } }; const rest = { '«p»': 0 }; return rest }"))),
		"returned pair": alone(graphOf("n.«p»>say.p", expressionOf(`($a := 1; p ? {"«‸p»": p} : {"q": 1})`))),
		"declared": alone(graphOf("n.«‸p»>n.p", nodeOf("n", "runJavascript", `"raw": true, "code": "({p}) => ({«p»: p})",
			"inputSchema": {"properties": {"p": {}}}, "outputSchema": {"properties": {"«p»": {}}, "required": ["«p»"]}`))),
		"over * wires": {
			here:     graphOf("n.*>call", scriptOf("() => ({ «p»: 1 })"), calling("call", "b.json")),
			"b.json": graphOf("ask.*>n", declaring("ask", "input", "«‸p»"), scriptOf("(all) => all.«p»")),
		},
		"shared module": {
			here:     withModules(graphOf("x.p>a.«‸p» x.p>b.«p»", running("a", "m"), running("b", "m")), "m", "function go({ «p» }) { return {} }\nexport { go as default }"),
			"b.json": graphOf("x.p>c.«p»", calling("c", here+"#module:m")),
		},
		"main module": {
			here:     withModules(`{"main": "m"}`, "m", "export default () => ({ «‸p»: 1 })"),
			"b.json": graphOf("c.«p»>x.p", calling("c", here)),
		},
		"module": {
			here: withModules(withMembers(graphOf("", running("a", "«m»"), calling("b", "#module:«m»")), `"describer": "module:«m»", "exports": ["#module:«m»"]`),
				"«‸m»", "", "n", "import m from './«m».js'; // from 'm'\nimport(\"«m»\"); \"from 'm'\""),
			"b.json": withModules(withMembers(graphOf("", calling("c", here+"#module:«m»")), `"imports": {"lib": {"url": "`+here+`"}}`), "m", "import 'lib/«m»'; import 'm'"),
		},
		"module from an import": alone(withModules(`{"main": "«m»"}`, "«m»", "", "n", "import { from \"./«‸m»\"")),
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

func TestRenameSpellsANameAsTheCodeNeeds(t *testing.T) {
	for _, c := range []struct {
		node               func(string) string
		before, name, want string
	}{
		{scriptOf, "({ ‸p }) => ({ p })", "q", "({ q: p }) => ({ p })"},
		{scriptOf, "({ ‸p }) => { const q = p }", "q", "({ q: p }) => { const q = p }"},
		{scriptOf, "({ p }) => ({ ‸p })", "q", "({ p }) => ({ q: p })"},
		{scriptOf, "({ ‸p }) => p", "class", `({ "class": p }) => p`},
		{scriptOf, "(all) => all.‸p + all?.p + all['p']", "a-b", `(all) => all["a-b"] + all?.["a-b"] + all['a-b']`},
		{expressionOf, "‸p + 1", "and", "`and` + 1"},
	} {
		client, file := startAt(t, lsptest.Plain, lsptest.Files{here: graphOf("", c.node(c.before))})
		if err := tryRename(t, client, file, c.name); err != nil || client.Text(file) != graphOf("", c.node(c.want)) {
			t.Errorf("%s becomes %s, with the error %v", c.before, client.Text(file), err)
		}
	}
}

func TestRenameInAStringsDocumentReachesTheBoard(t *testing.T) {
	e := editString(t, editsStrings, inScript("SAVED"), "AVED")
	e.Close(e.document)
	e.OpenText(e.document, "({ co‸unt }) =>\n  count\n")
	err := tryRename(t, e.Client, e.document, "n")
	if want := strings.Replace(inScript("SAVED"), `"in": "count"`, `"in": "n"`, 1); err != nil || e.Text(here) != want || e.Text(e.document) != "({ n }) =>\n  n\n" {
		t.Errorf("the document is %q, and the board %s, with the error %v", e.Text(e.document), e.Text(here), err)
	}
}

func TestRenameThroughCodeIsRefused(t *testing.T) {
	into := func(node string) string { return graphOf("ask.p>n.‸p", node) }
	outOf := func(node string) string { return graphOf("n.‸p>say.p", node) }
	const notWrittenOut = "does not write out each key"
	for name, c := range map[string]struct{ board, want string }{
		"half typed":       {into(scriptOf("({ p }) => p +")), "whose code cannot be read"},
		"whole argument":   {into(scriptOf("(all) => Object.keys(all)")), "uses its argument as a whole"},
		"whole document":   {into(expressionOf("$keys($)")), "uses its argument as a whole"},
		"another object":   {into(scriptOf("(all) => (all.a ? all : { p: 1 }).p")), "from another object"},
		"set":              {into(scriptOf("(all) => { all.p = 1; return all.p }")), "may set or delete"},
		"deleted":          {into(scriptOf("(all) => { delete all.p; return all.p }")), "may set or delete"},
		"read already":     {into(scriptOf("({ p, fresh }) => p")), "is taken"},
		"escaped":          {into(scriptOf(`(all) => all["\x70"]`)), "with escapes"},
		"in a query":       {into(nodeOf("n", "urlTemplate", `"template": "/{?a,p}"`)), "itself in the URL"},
		"other document":   {graphOf("ask.*>n ask.p>n.‸p", nodeOf("n", "jsonata", `"json": {}, "expression": "p"`)), "only the ports of"},
		"own port":         {graphOf("n.‸result>say.p", scriptNode("n", "return 1")), "only the ports of"},
		"variable":         {graphOf("", scriptOf("() => { const ‸a = 1 }")), "is a variable of the code"},
		"spread":           {outOf(scriptOf("({ a }) => ({ ...a, p: 1 })")), notWrittenOut},
		"seen by the code": {outOf(scriptOf("() => { const r = { p: 1 }; r.text = JSON.stringify(r); return r }")), notWrittenOut},
		"recursive":        {outOf(scriptOf("function run({ a }) { return { p: a && run({}).p } }")), notWrittenOut},
		"filtered":         {outOf(expressionOf(`{"p": 1}[p = 1]`)), notWrittenOut},
		"returned already": {outOf(scriptOf("() => ({ p: 1, fresh: 2 })")), "is taken"},
		"imported module":  {withModules(into(running("n", "m")), "m", "export default ({ p }) => p", "o", "import m from 'm'"), "is also used here"},
		"described module": {withModules(into(running("n", "m")), "m", "export default ({ p }) => p; export const describe = () => 0"), `its "describe" function`},
		"module by a wire": {withModules(graphOf("ask.p>n.$module", nodeOf("n", "runModule", "")), "‸m", ""), "chosen here while the board runs"},
		"computed import":  {withModules(graphOf(""), "‸m", "", "o", "import('./' + name)"), "chosen here while the board runs"},
		"module in code":   {withModules(graphOf("", scriptOf("() => '#module:m'")), "‸m", ""), "names the module"},
		"hidden module":    {withGraph(withModules(graphOf(""), "‸m", ""), "g", withModules(graphOf(""), "fresh", "")), "is taken"},
	} {
		t.Run(name, func(t *testing.T) {
			client, file := startAt(t, lsptest.Plain, lsptest.Files{here: c.board})
			if err := tryRename(t, client, file, "fresh"); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("the error is %v, want %s", err, c.want)
			}
		})
	}
}
