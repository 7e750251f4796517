package lsp_test

import (
	"context"
	"fmt"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
	"bgltools/runtime/component"
	"bgltools/runtime/standard"
	"bgltools/schema/value"
)

// withSurvey is an embedder's registry. The workers of all tests here have it.
var withSurvey = standard.Registry().With(&component.Definition{
	Name: "survey",
	Ports: component.Ports{
		Inputs:  []component.Port{{Name: "topic", Type: component.String, Required: true}, {Name: "form", Holds: component.PortSchema}},
		Outputs: []component.Port{{Name: "text", Type: component.String}},
	},
	Run: func(_ context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
		return value.ObjectOf("text", "about "+inputs.Text("topic")), nil
	},
})

func TestAnEmbeddersComponentRunsFromTheEditor(t *testing.T) {
	c := lsptest.StartWith(t, lsptest.Pulling, withSurvey)
	c.OpenText(board, boardOf([]string{nodeOf("n", "survey", `"topic": "tea"`), nodeOf("say", "output", "")}, "n.text>say.text"))
	expectReply(t, execute(t, c, custom.CommandRun), `done {"text":"about tea"}`)

	c.OpenText("a.bgltest.json", `{"board": "a.bgl.json", "cases": [{"name": "tea", "expect": {"outputs": [{"text": "about tea"}]}}]}`)
	report := runTests(c, custom.RunTests{Files: []custom.TestSelection{{URI: c.URI("a.bgltest.json")}}})
	if len(report.Results) != 1 || len(report.Results[0].Failures) > 0 {
		t.Errorf("the case gave %+v", report)
	}
}

func TestAnEmbeddersComponents(t *testing.T) {
	c := lsptest.StartWith(t, richEditor, withSurvey)

	c.OpenText("types.bgl.json", boardWithNode(`"type": "‸"`))
	completionNamed(t, completionsAt(c, "types.bgl.json"), "survey")

	c.OpenText(board, `{"nodes": [{"id": "n", "type": "survey", "configuration": {"form": {"properties": {"age": {}}}‸}}], "edges": []}`)
	completionNamed(t, completionsAt(c, board), "topic")
	expectText(t, fmt.Sprint(pull(c, board)), "topic")

	var symbols []protocol.DocumentSymbol
	c.Call(protocol.MethodTextDocumentDocumentSymbol, &protocol.DocumentSymbolParams{TextDocument: c.Document(board)}, &symbols)
	if got := sketchOutline(t, symbols, c.Whole(board)); got != "n <survey> [age <any>]" {
		t.Errorf("the outline is %s", got)
	}
}
