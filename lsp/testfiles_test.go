package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
	"bgltools/lsp/internal/server"
)

const (
	shopTests = "shop.bgltest.json"
	shop      = `{"nodes": [
		{"id": "ask", "type": "input", "metadata": {"tags": ["start", {"type": "start", "label": "quote"}]},
		 "configuration": {"schema": {"properties": {"item": {"type": "string"}}}}},
		{"id": "price", "type": "invoke", "configuration": {"$board": "#lookup"}},
		{"id": "say", "type": "output"}],
	"edges": [{"from": "ask", "out": "item", "to": "price", "in": "name"}, {"from": "price", "out": "cost", "to": "say", "in": "total"}],
	"graphs": {"lookup": {
		"nodes": [{"id": "take", "type": "input"}, {"id": "get", "type": "fetch"}, {"id": "give", "type": "output"}],
		"edges": [{"from": "take", "out": "name", "to": "get", "in": "url"}, {"from": "get", "out": "response", "to": "give", "in": "cost"}]}}}`
	shopCases = `{"board": "shop.bgl.json", "mode": "invoke", "start": "quote", "cases": [
		{"name": "cheap", "inputs": [{"item": "tea"}], "mocks": {"price/get": [{"results": {"response": 2}}]},
		 "expect": {"outputs": [{"total": 2}], "visits": {"price": 1}, "assert": ["outputs[0].total < 3 && inputs[0]['item'] != 'outputs[0].total'"]}},
		{"name": "dear", "inputs": [{"item": "gold"}], "mocks": {"price": [{"results": {"cost": 9}}]}, "expect": {"outputs": [{"total": 8}]}}]}`
)

func runTests(c *lsptest.Client, params custom.RunTests) (report custom.TestReport) {
	c.Call(custom.MethodRunTests, &params, &report)
	return report
}

func TestTestFilesAreCheckedAgainstTheUnsavedBoard(t *testing.T) {
	c := lsptest.Start(t, lsptest.Plain, lsptest.Files{"shop.bgl.json": shop, shopTests: shopCases})
	c.Open("shop.bgl.json")
	c.OpenText(shopTests, strings.Replace(shopCases, `"price/get"`, `"price/gte"`, 1))
	awaitCodes(c, shopTests, "test-node")
	c.Apply(c.Actions(shopTests, c.Find(shopTests, "gte"), "quickfix")[0].Edit)
	if c.Text(shopTests) != shopCases {
		t.Errorf("the fix gives %s", c.Text(shopTests))
	}
	c.Replace("shop.bgl.json", `"label": "quote"`, `"label": "offer"`)
	awaitCodes(c, shopTests, "test-label")
}

func TestTestFilesComplete(t *testing.T) {
	for typed, want := range map[string]string{
		`"mocks": {"‸"}`:                             "ask price say price/",
		`"mocks": {"price/‸"}`:                       "price/take price/get price/give",
		`"mocks": {"price": [{"results": {"‸"}}]}`:   "cost",
		`"inputs": [{"‸"}]`:                          "item",
		`"expect": {"outputs": [{"‸"}]}`:             "total",
		`"expect": {"visits": {"say": 1, "‸"}}`:      "ask price price/",
		`"expect": {"end": "done", "error": "", "‸"`: "outputs visits assert",
		`"start": "‸"`:                               "default quote",
	} {
		c, _ := startAt(t, lsptest.Plain, lsptest.Files{"shop.bgl.json": shop, shopTests: `{"board": "shop.bgl.json", "cases": [{"name": "a", ` + typed + `}]}`})
		var list protocol.CompletionList
		c.Call(protocol.MethodTextDocumentCompletion, &protocol.CompletionParams{TextDocumentPositionParams: c.Cursor(shopTests)}, &list)
		var labels []string
		for _, item := range list.Items {
			labels = append(labels, item.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%s offers %q, want %q", typed, got, want)
		}
	}
}

func TestRenamesKeepTestsTrue(t *testing.T) {
	for _, r := range []struct{ file, at, name, shows string }{
		{"shop.bgl.json", `"id": "‸price"`, "a/b", `"a/b/get"`},
		{"shop.bgl.json", `"id": "‸get"`, "load", `"price/load"`},
		{"shop.bgl.json", `"label": "‸quote"`, "offer", `"start": "offer"`},
		{"shop.bgl.json", `{"‸item"`, "thing", `inputs[0][\"thing\"]`},
		{"shop.bgl.json", `"in": "‸total"`, "the sum", `outputs[0][\"the sum\"] < 3 && inputs[0]['item'] != 'outputs[0].total'`},
		{"shop.bgl.json", `"in": "‸cost"`, "amount", `{"amount": 9}`},
		{shopTests, `"price/‸get"`, "load", `"price/load"`},
		{shopTests, `{"‸total": 2}`, "sum", `{"sum": 8}`},
	} {
		files := lsptest.Files{"shop.bgl.json": shop, shopTests: shopCases}
		files[r.file] = strings.Replace(files[r.file], strings.ReplaceAll(r.at, "‸", ""), r.at, 1)
		c := lsptest.Start(t, lsptest.Plain, files)
		c.Open("shop.bgl.json")
		c.Open(shopTests)
		if err := tryRename(t, c, r.file, r.name); err != nil {
			t.Fatalf("%s: %v", r.at, err)
		}
		if summary := runTests(c, custom.RunTests{}).Summary; summary != "1 passed, 1 failed" || !strings.Contains(c.Text(shopTests), r.shows) {
			t.Errorf("after renaming %s: %s, in\n%s", r.at, summary, c.Text(shopTests))
		}
	}
}

func TestTestsFollowMovesAndSubgraphNames(t *testing.T) {
	const cases = `{"board": "%s", "replay": "%s", "cases": []}`
	for _, move := range []struct{ from, to, board, replay string }{
		{"shop.bgl.json", "lib/store.bgl.json", "lib/store.bgl.json#lookup", "shop.har"},
		{shopTests, "test/" + shopTests, "../shop.bgl.json#lookup", "../shop.har"},
		{"shop.har", "old.har", "shop.bgl.json#lookup", "old.har"},
	} {
		c := lsptest.Start(t, lsptest.Plain, lsptest.Files{"shop.bgl.json": shop, shopTests: fmt.Sprintf(cases, "shop.bgl.json#lookup", "shop.har")})
		var edit protocol.WorkspaceEdit
		c.Call(protocol.MethodWorkspaceWillRenameFiles, &protocol.RenameFilesParams{Files: []protocol.FileRename{{OldURI: string(c.URI(move.from)), NewURI: string(c.URI(move.to))}}}, &edit)
		if c.Apply(&edit); c.Text(shopTests) != fmt.Sprintf(cases, move.board, move.replay) {
			t.Errorf("after moving %s: %s", move.from, c.Text(shopTests))
		}
	}
	c, file := startAt(t, lsptest.Plain, lsptest.Files{"shop.bgl.json": strings.Replace(shop, `{"lookup`, `{"‸lookup`, 1), shopTests: fmt.Sprintf(cases, "shop.bgl.json#lookup", "")})
	if err := tryRename(t, c, file, "find"); err != nil || c.Text(shopTests) != fmt.Sprintf(cases, "shop.bgl.json#find", "") {
		t.Errorf("after renaming the subgraph: %v, %s", err, c.Text(shopTests))
	}
}

func TestLensesRunCases(t *testing.T) {
	c := lsptest.Start(t, lsptest.Plain, lsptest.Files{"shop.bgl.json": shop, shopTests: shopCases})
	c.Open(shopTests)
	var got []string
	for _, lens := range lensesOf(c, shopTests) {
		c.Call(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: lens.Command.Command, Arguments: lens.Command.Arguments}, nil)
		shown := lsptest.Wait(c, protocol.MethodWindowShowMessage, func(*protocol.ShowMessageParams) bool { return true })
		got = append(got, lens.Command.Title+": "+shown.Message)
	}
	const difference = ` "dear": The outputs differ: at /0/total: expected 8, got 9`
	if want := []string{"Run all: 1 passed, 1 failed." + difference, "Run: 1 passed, 0 failed.", "Run: 0 passed, 1 failed." + difference}; !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestReportHasTheDifferenceAndTheCoverage(t *testing.T) {
	c := lsptest.Start(t, lsptest.Plain, lsptest.Files{"shop.bgl.json": shop, shopTests: shopCases})
	report := runTests(c, custom.RunTests{Files: []custom.TestSelection{{URI: c.URI("shop.bgl.json"), Cases: []string{"dear"}}}, Coverage: true})
	failure := report.Results[0].Failures[0]
	if got := regexp.MustCompile(`\s`).ReplaceAllString(failure.Expected+failure.Actual, ""); got != `[{"total":8}][{"total":9}]` {
		t.Errorf("the two sides are %s", got)
	}
	var counts []string
	for _, node := range report.Coverage[0].Nodes {
		counts = append(counts, fmt.Sprint(c.TextIn("shop.bgl.json", node.Range), node.Visits))
	}
	if got := strings.Join(counts, " "); got != `"ask"1 "price"1 "say"1 "take"0 "get"0 "give"0` {
		t.Errorf("the counts are %s", got)
	}
}

func TestTestsDoNotRunInAnUntrustedWorkspace(t *testing.T) {
	c := lsptest.Start(t, `{"experimental": {"bgl": {"trusted": false}}}`, lsptest.Files{"shop.bgl.json": shop, shopTests: shopCases})
	if err := c.Try(t.Context(), custom.MethodRunTests, &custom.RunTests{}, nil); err == nil || !strings.Contains(err.Error(), "not trusted") {
		t.Errorf("got %v", err)
	}
}

func TestTheLastRunIsSavedIntoAnOpenTestFile(t *testing.T) {
	const tests = "doubler.bgltest.json"
	c := lsptest.Start(t, `{"workspace": {"applyEdit": true}, "textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}}`, lsptest.Files{"doubler.bgl.json": doubler()})
	c.Open("doubler.bgl.json")
	c.OpenText(tests, `{"board": "doubler.bgl.json", "description": "unsaved", "cases": []}`)
	lsptest.Answer(c, protocol.MethodWorkspaceApplyEdit, func(_ context.Context, params *protocol.ApplyWorkspaceEditParams) any {
		c.Apply(&params.Edit)
		return protocol.ApplyWorkspaceEditResult{Applied: true}
	})
	run := server.Command("", custom.CommandRun, custom.Argument{URI: c.URI("doubler.bgl.json"), Inputs: []json.RawMessage{[]byte(`{"x": 2}`)}})
	c.Call(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: run.Command, Arguments: run.Arguments}, nil)
	actions := c.Actions("doubler.bgl.json", c.Find("doubler.bgl.json", `"double"`), "bgl")
	save := actions[len(actions)-1].Command
	c.Call(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: save.Command, Arguments: save.Arguments}, nil)
	lsptest.Wait(c, protocol.MethodWindowShowMessage, func(p *protocol.ShowMessageParams) bool { return p.Message == "1 passed, 0 failed." })
	if text := c.Text(tests); !strings.Contains(text, `"unsaved"`) || !strings.Contains(text, `"inputs": [{"x": 2}], "expect": {"outputs": [{"y": 4}], "end": "waiting"}`) {
		t.Errorf("the file is %s", text)
	}
}

func TestTestFilesHaveHoversDefinitionsAndFormatting(t *testing.T) {
	c, _ := startAt(t, lsptest.Plain, lsptest.Files{"shop.bgl.json": shop, shopTests: strings.Replace(shopCases, "price/get", "price/g‸et", 1)})
	var declared []protocol.Location
	c.Call(protocol.MethodTextDocumentDefinition, &protocol.DefinitionParams{TextDocumentPositionParams: c.Cursor(shopTests)}, &declared)
	if len(declared) != 1 || c.Name(declared[0].URI) != "shop.bgl.json" || c.TextIn("shop.bgl.json", declared[0].Range) != "get" {
		t.Errorf("the definition is %v", declared)
	}
	var hover struct {
		Contents protocol.MarkupContent `json:"contents"`
	}
	c.Call(protocol.MethodTextDocumentHover, &protocol.HoverParams{TextDocumentPositionParams: c.Cursor(shopTests)}, &hover)
	if !strings.Contains(hover.Contents.Value, "The last one is repeated") {
		t.Errorf("the hover is %q", hover.Contents.Value)
	}
	var edits []protocol.TextEdit
	c.Call(protocol.MethodTextDocumentFormatting, &protocol.DocumentFormattingParams{TextDocument: c.Document(shopTests), Options: protocol.FormattingOptions{TabSize: 2, InsertSpaces: true}}, &edits)
	if c.Edit(shopTests, edits...); !strings.HasPrefix(c.Text(shopTests), "{\n  \"board\"") {
		t.Errorf("formatted, it is %s", c.Text(shopTests))
	}
}
