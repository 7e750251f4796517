package lsp_test

import (
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
	"bgltools/schema/value"
)

// coded returns a board whose node "n" is given the ports "book", "count" and "p-q", and whose "total" is taken.
func coded(nodeType, port, text string) string {
	const declared = `"schema": {"properties": {"count": {"type": "number"}, "book": {"type": "object", "properties": {
		"title": {"type": "string", "description": "As on the cover."}, "tags": {"type": "array", "items": {"type": "string"}}}}}}`
	configuration := fmt.Sprintf(`"raw": true, %q: %s`, port, value.JSON(text))
	if port == "template" {
		configuration = `"template": ` + value.JSON(text)
	}
	return graphOf("ask.book>n.book ask.count>n.count ask.count>n.p-q n.total>say.text",
		nodeOf("ask", "input", declared), nodeOf("n", nodeType, configuration), nodeOf("say", "output", ""))
}

func inScript(text string) string     { return coded("runJavascript", "code", text) }
func inExpression(text string) string { return coded("jsonata", "expression", text) }
func inTemplate(text string) string   { return coded("promptTemplate", "template", text) }

func inModule(text string) string {
	return withMembers(coded("runModule", "$module", "m"), `"modules": {"m": {"code": `+value.JSON(text)+`}}`)
}

// inBoth runs a test at the cursor of a board, and then at that of the string's document, whose text is not saved.
func inBoth(t *testing.T, board func(string) string, marked string, test func(t *testing.T, c *lsptest.Client, file string)) {
	t.Helper()
	t.Run("board", func(t *testing.T) {
		c, file := startAt(t, editsStrings, lsptest.Files{here: board(marked)})
		test(t, c, file)
	})
	t.Run("document", func(t *testing.T) {
		e := editString(t, editsStrings, board("SAVED"), "AVED")
		e.Close(e.document)
		e.OpenText(e.document, marked+"\n")
		test(t, e.Client, e.document)
	})
}

type codeCase struct {
	board        func(string) string
	marked, want string
}

func TestCompletionInCode(t *testing.T) {
	const ports = "book|count|p-q"
	// A list that ends with "|..." only begins so.
	for name, c := range map[string]codeCase{
		"parameter":             {inScript, "({‸}) => 1", ports},
		"parameter, unclosed":   {inScript, "({‸", ports},
		"parameter, no body":    {inScript, "({ bo‸ })", ports},
		"second parameter":      {inScript, "function run({ book, ‸", "count|p-q"},
		"argument":              {inScript, "// \"é😀\"\nfunction run(inputs) {\n  return inputs.‸\n}", ports},
		"argument, unclosed":    {inScript, "(inputs) => { if (String(inputs.‸ }", ports},
		"argument, other fault": {inScript, "(inputs) => { const a = inputs.‸ const b = ; }", ports},
		"template literal":      {inScript, "(inputs) => `a ${inputs.‸", ports},
		"fenced":                {inScript, "```js\n(inputs) => inputs.‸\n```", ports},
		"member":                {inScript, "({ book }) => book.‸", "title|tags"},
		"method":                {inScript, "({ book }) => book.tags.map((tag) => tag.‸)", "length|..."},
		"global's member":       {inScript, "() => JSON.‸", "isRawJSON|parse|rawJSON|stringify"},
		"variable":              {inScript, "({ book }) => { const first = 1; return fi‸ }", "book|first|..."},
		"wired output":          {inScript, "() => ({ ‸ })", "total|..."},
		"string":                {inScript, "(inputs) => 'inputs.‸'", ""},
		"comment":               {inScript, "(inputs) => 1 // inputs.‸", ""},
		"module":                {inModule, "async function go(inputs) { return inputs.‸ }\nexport default go;", "raw|" + ports},
		"expression":            {inExpression, "‸", ports + "|$abs|..."},
		"expression's member":   {inExpression, `{"a": $count(book.‸`, "title|tags"},
		"predicate":             {inExpression, "book[ti‸", "title|tags|$abs|..."},
		"function":              {inExpression, "($mine := 1; $‸", "$mine|$abs|$append|..."},
		"placeholder":           {inTemplate, "Dear\n{{‸", ports},
		"placeholder, closed":   {inTemplate, "{{other}} {{co‸}}", ports + "|other"},
		"prose":                 {inTemplate, "{{book}} {co‸", ""},
	} {
		t.Run(name, func(t *testing.T) {
			inBoth(t, c.board, c.marked, func(t *testing.T, client *lsptest.Client, file string) {
				got := strings.Join(completionLabels(completionsAt(client, file)), "|")
				if start, isOpen := strings.CutSuffix(c.want, "..."); got != c.want && (!isOpen || !strings.HasPrefix(got, start)) {
					t.Errorf("got %s\nwant %s", got, c.want)
				}
			})
		})
	}
}

func TestAChoiceInCodeIsWrittenAsItsPlaceNeeds(t *testing.T) {
	for _, c := range []codeCase{
		{inScript, "(all) => all.p‸", `(all) => all["p-q"]`},
		{inScript, "(all) => all?.‸", `(all) => all?.["p-q"]`},
		{inScript, "({ ‸ }) => 1", `({ "p-q": value }) => 1`},
		{inExpression, "1 + p‸x", "1 + `p-q`"},
		{inTemplate, "a {{p-‸ b", "a {{p-q}} b"},
		{inTemplate, "a {{‸}} b", "a {{p-q}} b"},
	} {
		inBoth(t, c.board, c.marked, func(t *testing.T, client *lsptest.Client, file string) {
			item := completionNamed(t, completionsAt(client, file), "p-q")
			client.Edit(file, append(item.AdditionalTextEdits, *item.TextEdit.(*protocol.TextEdit))...)
			if got := client.Text(file); got != c.board(c.want) && got != c.want+"\n" {
				t.Errorf("%s becomes %s", c.marked, got)
			}
		})
	}
}

func TestATypedCharacterOpensOnlyItsOwnList(t *testing.T) {
	for _, c := range []struct {
		marked, trigger string
		opens           bool
	}{
		{inScript("({‸}) => 1"), "{", true},
		{inScript("() => {‸}"), "{", false},
		{inScript("() => 1 /‸"), "/", false},
		{inExpression("{‸}"), "{", false},
		{inExpression("$‸"), "$", true},
		{coded("urlTemplate", "template", "/a{‸"), "{", true},
		{`{"nodes": [{‸}], "edges": []}`, "{", false},
	} {
		client, file := startAt(t, lsptest.Plain, lsptest.Files{here: c.marked})
		params := &protocol.CompletionParams{TextDocumentPositionParams: client.Cursor(file)}
		params.Context = protocol.CompletionContext{TriggerKind: protocol.CompletionTriggerKindTriggerCharacter, TriggerCharacter: &c.trigger}
		var list protocol.CompletionList
		if client.Call(protocol.MethodTextDocumentCompletion, params, &list); (len(list.Items) > 0) != c.opens {
			t.Errorf("%s offers %q", c.marked, completionLabels(list))
		}
	}
}

func TestReturnedKeysCompleteOnAWire(t *testing.T) {
	board := strings.Replace(inScript("({ count }) => count ? { sum: 1 } : { why: 'none' }"), `"total"`, `"‸`, 1)
	c, file := startAt(t, lsptest.Plain, lsptest.Files{here: board})
	list := completionsAt(c, file)
	if detail, _ := list.Items[0].Detail.Get(); strings.Join(completionLabels(list), "|") != "sum|why|*|$error" || detail != "number" {
		t.Errorf("the choices are %q, and the first is a %s", completionLabels(list), detail)
	}
}

func TestHoverInCode(t *testing.T) {
	for name, c := range map[string]codeCase{
		"port":           {inScript, "({ «bo‸ok» }) => 1", "`book`: object · input of `n`\n\nbook's shape\n\nFrom `ask`.`book`."},
		"port, unclosed": {inScript, "(all) => {\n  if (all.«co‸unt» >", "`count`: number · input of `n`"},
		"unwired port":   {inScript, "({ «y‸ear» }) => 1", "No wire or configuration gives it a value."},
		"member":         {inScript, "({ book }) => { book.; return book.«tit‸le» }", "title?: string"},
		"described":      {inExpression, "book.«tit‸le»", "title?: string\n\nAs on the cover."},
		"variable":       {inScript, "({ book }) => { const all = book.tags; return «a‸ll» }", "all: string[]"},
		"returned key":   {inScript, "({ count }) => ({ «tot‸al»: count + 1 })", "`total`: number · output of `n`"},
		"helper":         {inScript, "function run() { return «tw‸ice»(1) }\nconst twice = async (a,\n  b = (2)) => a * b", "function twice(a, b = (2))"},
		"called":         {inScript, "function «r‸un»({ count }) { return { total: count } }", "It gives:\n\n{ total: number }"},
		"module's port":  {inModule, "export default ({ «co‸unt» }) => ({})", "`count`: number · input of `n`"},
		"function":       {inExpression, "«$subs‸tring»(book.title, ", "$substring(text, start, length?)\n\nA part of the text."},
		"own function":   {inExpression, "($twice := function($n) { $n * 2 }; «$tw‸ice»(count))", "$twice($n)"},
		"field":          {inExpression, "book.«ta‸gs»[", "tags?: string[]"},
		"placeholder":    {inTemplate, "{{ and {{«cou‸nt»}}", "`count`: number, required · input of `n`"},
	} {
		t.Run(name, func(t *testing.T) {
			inBoth(t, c.board, c.marked, func(t *testing.T, client *lsptest.Client, file string) {
				var hover protocol.Hover
				client.Call(protocol.MethodTextDocumentHover, client.Cursor(file), &hover)
				want := strings.Replace(c.want, "book's shape", bookShape, 1)
				if got, _ := hover.Contents.(*protocol.MarkupContent); got == nil || !strings.Contains(got.Value, want) || *hover.Range != client.Marks(file)[0] {
					t.Errorf("the hover is %+v, at %v\nwant %s", got, hover.Range, want)
				}
			})
		})
	}
}

const bookShape = "{ title?: string; tags?: string[] }"

func TestHoverOnAWireGivesItsShape(t *testing.T) {
	board := inScript("({ book }) => ({ total: [book] })")
	for _, c := range []struct{ old, marked, want string }{
		{`{"from": "ask"`, `‸{"from": "ask"`, "`ask`.`book` → `n`.`book`\n\n" + bookShape},
		{`"in": "book"`, `"in": "bo‸ok"`, bookShape},
		{`"out": "total"`, `"out": "to‸tal"`, "`total`: array · output of `n`\n\n" + bookShape + "[]"},
	} {
		if got := hoverText(t, lsptest.Plain, editedBoard, strings.Replace(board, c.old, c.marked, 1)); !strings.Contains(got, c.want) {
			t.Errorf("the hover lacks %s:\n%s", c.want, got)
		}
	}
}

func TestDefinitionLeadsFromCodeToItsWire(t *testing.T) {
	for _, c := range []codeCase{
		{inScript, "({ co‸unt }) => 1", `"in": "count"`},
		{inScript, "(all) => { String(all['p-‸q'], ", `"in": "p-q"`},
		{inScript, "() => ({ to‸tal: 1 })", `"out": "total"`},
		{inModule, "export default (all) => all.bo‸ok.", `"in": "book"`},
		{inExpression, "$count(bo‸ok.tags", `"in": "book"`},
		{inTemplate, "a\n{{cou‸nt}}", `"in": "count"`},
	} {
		inBoth(t, c.board, c.marked, func(t *testing.T, client *lsptest.Client, file string) {
			var found []protocol.Location
			client.Call(protocol.MethodTextDocumentDefinition, client.Cursor(file), &found)
			want := client.Find(here, c.want).End
			if want.Character--; len(found) != 1 || found[0].URI != client.URI(here) || found[0].Range.End != want {
				t.Errorf("%s leads to %v, want %v", c.marked, found, want)
			}
		})
	}
}

func scriptOf(text string) string {
	return nodeOf("n", "runJavascript", `"raw": true, "code": `+value.JSON(text))
}

func TestNavigationBetweenWiresAndCode(t *testing.T) {
	ask := declaring("ask", "input", "p")
	for _, c := range []struct{ method, board string }{
		{protocol.MethodTextDocumentDefinition, graphOf("ask.p>n.‸p", ask, scriptOf("(all) =>\n  all.«p» + all.p"))},
		{protocol.MethodTextDocumentDefinition, graphOf("n.‸q>say.q", scriptOf("(all) => all.a ? { «q»: 1 } : { '«q»': 2 }"))},
		{protocol.MethodTextDocumentDefinition, graphOf("ask.*>n", declaring("ask", "input", "«p»"), scriptOf("({ ‸p }) => p"))},
		{protocol.MethodTextDocumentDefinition, graphOf("", scriptOf("({ «p» }) => ‸p + "))},
		{protocol.MethodTextDocumentReferences, graphOf("ask.p>n.«‸p»", ask, scriptOf("(all) => all.«p» + all.other.p + all['«p»']"))},
		{protocol.MethodTextDocumentReferences, graphOf("n.«q»>a.q n.«q»>b.q", scriptOf("() => ({ «‸q»: { q: 1 } })"))},
		{protocol.MethodTextDocumentReferences, graphOf("ask.p>n.«p»", ask, scriptOf("(all) => { if (all.«‸p»"))},
		{protocol.MethodTextDocumentReferences, graphOf("ask.p>n.«p»", ask, nodeOf("n", "promptTemplate", `"template": "{{«‸p»}} {{«p»}}"`))},
	} {
		files := lsptest.Files{here: c.board}
		client, file := startAt(t, lsptest.Plain, files)
		params := &protocol.ReferenceParams{TextDocumentPositionParams: client.Cursor(file), Context: protocol.ReferenceContext{IncludeDeclaration: true}}
		var found []protocol.Location
		client.Call(c.method, params, &found)
		expectMarked(t, client, files, found)
	}
}

// sketchTokens writes each token of a file as text:type, with a star for a modifier.
func sketchTokens(c *lsptest.Client, file string) string {
	var tokens protocol.SemanticTokens
	c.Call(protocol.MethodTextDocumentSemanticTokensFull, &protocol.SemanticTokensParams{TextDocument: c.Document(file)}, &tokens)
	legend := c.Server.SemanticTokensProvider.(*protocol.SemanticTokensOptions).Legend
	var sketches []string
	var at protocol.Position
	for data := tokens.Data; len(data) > 0; data = data[5:] {
		if at.Line += data[0]; data[0] > 0 {
			at.Character = 0
		}
		at.Character += data[1]
		sketch := c.TextIn(file, protocol.Range{Start: at, End: protocol.Position{Line: at.Line, Character: at.Character + data[2]}})
		if name := legend.TokenTypes[data[3]]; name != "operator" {
			sketch += ":" + name + []string{"", "!", "*"}[data[4]]
		}
		sketches = append(sketches, strings.ReplaceAll(sketch, `\"`, `"`))
	}
	return strings.Join(sketches, " ")
}

func TestSemanticTokens(t *testing.T) {
	// A port has "!", and what is built in "*".
	for name, c := range map[string]codeCase{
		"script": {
			inScript, "({ book }, i) => /* 😀\n é */ ({ total: JSON.parse(\"b\").a / 1.5 })",
			`({ book:variable! }, i:parameter ) => /* 😀:comment  é */:comment ({ total:variable! : JSON:variable* . parse:method ( "b":string ). a:property / 1.5:number })`,
		},
		"literals":   {inScript, "() => `a${/[/]'/g}\nb`", "() => `a:string ${ /[/]'/g:regexp } b`:string"},
		"half typed": {inScript, "(all) => { if (all.count) return go(", "( all:parameter ) => { if:keyword ( all:parameter . count:variable! ) return:keyword go:function ("},
		"unreadable": {inScript, "const const a.b('x", "const:keyword const:keyword a:variable . b:method ( 'x:string"},
		"module":     {inModule, "import a from 'a'", "import:keyword a:variable from:keyword 'a':string"},
		"expression": {inExpression, "$sum(book.`a b`) and\n`p-q`", "$sum:function* ( book:variable! . `a b`:property ) and:keyword `p-q`:variable!"},
		"template":   {inTemplate, "Dear {{book}},\n{{ no }}", "{{:keyword book:variable! }}:keyword"},
	} {
		t.Run(name, func(t *testing.T) {
			inBoth(t, c.board, "‸"+c.marked, func(t *testing.T, client *lsptest.Client, file string) {
				if got := sketchTokens(client, file); got != c.want {
					t.Errorf("got  %s\nwant %s", got, c.want)
				}
			})
		})
	}
}
