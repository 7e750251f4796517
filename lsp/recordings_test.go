package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

func TestRecordingGivesShapesAndIsFollowed(t *testing.T) {
	recording := func(reply, padding string) string {
		return fmt.Sprintf(`{"log": {"comment": %q, "entries": [{"request": {"method": "GET", "url": "https://a.example/"},
			"response": {"status": 200, "content": {"mimeType": "application/json", "text": %q}}}]}}`, padding, reply)
	}
	const name = "a.bgl.json"
	c := lsptest.Start(t, richEditor, lsptest.Files{
		"a.bgltest.json": `{"board": "a.bgl.json", "replay": "a.har", "cases": [{"name": "a", "expect": {"outputs": []}}]}`,
		"a.har":          recording(`{"user": {"name": "Ada", "inbox": {"ada@a.example": 1}}}`, ""),
	})
	c.OpenText(name, `{"nodes": [
		{"id": "get", "type": "fetch", "configuration": {"url": "https://a.example/"}},
		{"id": "js", "type": "runJavascript", "configuration": {"code": "({response}) => response.u‸ser.namee"}}, {"id": "say", "type": "output"}
	], "edges": [{"from": "get", "out": "response", "to": "js", "in": "response"}, {"from": "js", "out": "result", "to": "say", "in": "result"}]}`)
	awaitSlip := func(wanted bool) {
		lsptest.Wait(c, protocol.MethodTextDocumentPublishDiagnostics, func(p *protocol.PublishDiagnosticsParams) bool {
			isSlip := func(d protocol.Diagnostic) bool {
				return strings.Contains(fmt.Sprint(d.Message), `did you mean "name"`)
			}
			return p.URI == c.URI(name) && slices.ContainsFunc(p.Diagnostics, isSlip) == wanted
		})
	}
	awaitSlip(true)

	var hover *protocol.Hover
	c.Call(protocol.MethodTextDocumentHover, c.Cursor(name), &hover)
	shown := hover.Contents.(*protocol.MarkupContent).Value
	if !strings.Contains(shown, "name?: string") || !strings.Contains(shown, "the recording a") || strings.Contains(strings.ToLower(shown), "ada") {
		t.Errorf("the hover is %s", shown)
	}
	var completions protocol.CompletionList
	c.Call(protocol.MethodTextDocumentCompletion, c.Cursor(name), &completions)
	if !slices.ContainsFunc(completions.Items, func(item protocol.CompletionItem) bool { return item.Label == "user" }) {
		t.Errorf("the completions are %v", completions.Items)
	}

	// This one is large enough to be read in the background.
	c.Write("a.har", recording(`{"user": {"namee": "Ada"}}`, strings.Repeat(" ", 1<<20)))
	awaitSlip(false)
}
