package lsp_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

func rawJSON(format string, args ...any) json.RawMessage { return fmt.Appendf(nil, format, args...) }

func TestCapabilitiesInLooseShapesAreTaken(t *testing.T) {
	for _, capabilities := range []string{
		`[]`, `null`, `{"workspace": [], "textDocument": {"diagnostic": null}}`,
		`{"textDocument": {"publishDiagnostics": {"tagSupport": true}, "completion": {"completionItem": {"tagSupport": true}}}}`,
	} {
		c := editing(t, capabilities, "{")
		awaitCodes(c, board, "json-syntax")
	}
}

func TestNullMeansAbsentInAChange(t *testing.T) {
	c := editing(t, lsptest.Pulling, doubler())
	c.Notify(protocol.MethodTextDocumentDidChange, rawJSON(
		`{"textDocument": {"uri": %q, "version": null}, "contentChanges": [{"range": null, "rangeLength": null, "text": %q}]}`,
		c.URI(board), boardOf([]string{nodeOf("say", "output", `"n": 1`)})))
	expectReply(t, execute(t, c, custom.CommandRun), `done {"n":1}`)
}

func TestHalfOfASurrogatePairKeepsItsColumn(t *testing.T) {
	c := editing(t, lsptest.Pulling, "")
	const head = `{"edges": [], "nodes": [{"id": "o", "type": "output", "configuration": {"t": "`
	c.OpenText(board, head+`"}}]}`)
	for i, typed := range []string{`\ud83c`, "z"} {
		c.Notify(protocol.MethodTextDocumentDidChange, rawJSON(
			`{"textDocument": {"uri": %q, "version": 9}, "contentChanges": [{"text": "%s", "range": {"start": %[3]s, "end": %[3]s}}]}`,
			c.URI(board), typed, rawJSON(`{"line": 0, "character": %d}`, len(head)+i)))
	}
	expectReply(t, execute(t, c, custom.CommandRun), "done {\"t\":\"\uFFFDz\"}")
}

func TestActionsIgnoreOtherServersDiagnostics(t *testing.T) {
	c := editing(t, lsptest.Pulling, doubler())
	var actions []protocol.CodeAction
	c.Call(protocol.MethodTextDocumentCodeAction, rawJSON(`{"textDocument": {"uri": %q}, "range": {"start": %[2]s, "end": %[2]s},
		"context": {"diagnostics": [{"message": "?", "severity": null}], "only": null, "triggerKind": null}}`, c.URI(board), `{"line": 0, "character": 1}`), &actions)
	if len(actions) == 0 || actions[0].Title != "Run" {
		t.Errorf("got %v", actions)
	}
}

func TestOpenDocumentKeepsTheClientsSpellingOfItsURI(t *testing.T) {
	const name = "é+(1).bgl.json"
	c := lsptest.Start(t, lsptest.Plain, lsptest.Files{name: "{"})
	type published struct {
		URI         string            `json:"uri"`
		Diagnostics []json.RawMessage `json:"diagnostics"`
	}
	await := func(location string, count int) {
		lsptest.Wait(c, protocol.MethodTextDocumentPublishDiagnostics, func(p *published) bool { return p.URI == location && len(p.Diagnostics) == count })
	}
	canonical := string(c.URI(name))
	await(canonical, 1)
	for _, spelled := range []string{strings.Replace(canonical, "%C3%A9%2B%281%29", "%c3%a9+(1)", 1), "untitled:new (2).bgl.json"} {
		c.Notify(protocol.MethodTextDocumentDidOpen, rawJSON(`{"textDocument": {"uri": %q, "version": 1, "text": "{"}}`, spelled))
		await(spelled, 1)
		c.Notify(protocol.MethodTextDocumentDidChange, rawJSON(`{"textDocument": {"uri": %q, "version": 2}, "contentChanges": [{"text": %q}]}`, spelled, doubler()))
		await(spelled, 2)
	}
	await(canonical, 0)
}

func TestSameDiagnosticsAreNotPushedAgain(t *testing.T) {
	const callee = "b.bgl.json"
	c := lsptest.Start(t, lsptest.Plain, nil)
	c.OpenText(callee, doubler())
	c.OpenText(board, boardOf([]string{nodeOf("call", "invoke", `"$board": "b.bgl.json", "x": 1`)}))
	isOf := func(name string) func(*protocol.PublishDiagnosticsParams) bool {
		return func(p *protocol.PublishDiagnosticsParams) bool { return p.URI == c.URI(name) }
	}
	before := codesOf(lsptest.Wait(c, protocol.MethodTextDocumentPublishDiagnostics, isOf(board)).Diagnostics)
	lsptest.Wait(c, protocol.MethodTextDocumentPublishDiagnostics, isOf(callee))
	c.Replace(callee, "doubles", "twice")
	lsptest.Wait(c, protocol.MethodTextDocumentPublishDiagnostics, isOf(callee))
	c.Replace(callee, "{", "")
	if after := codesOf(lsptest.Wait(c, protocol.MethodTextDocumentPublishDiagnostics, isOf(board)).Diagnostics); after == before {
		t.Errorf("%q was pushed twice", after)
	}
}

func TestWithoutARootAnUntitledBoardStandsInTheWorkingFolder(t *testing.T) {
	const untitled = "untitled:Untitled-1"
	for _, root := range []any{nil, ""} {
		folder := t.TempDir()
		t.Chdir(folder)
		c := lsptest.StartIn(t, folder, root, lsptest.Pulling, lsptest.Files{"b.bgl.json": doubler()})
		text := boardOf([]string{nodeOf("call", "invoke", `"$board": "b.bgl.json", "x": 4`), nodeOf("say", "output", "")}, "call.y>say.y")
		c.Notify(protocol.MethodTextDocumentDidOpen, rawJSON(`{"textDocument": {"uri": %q, "version": 1, "text": %q}}`, untitled, text))
		expectReply(t, start(t, c, custom.CommandRun, custom.Argument{URI: untitled})(), `done {"y":8}`)
	}
}
