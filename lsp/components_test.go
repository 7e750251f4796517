package lsp_test

import (
	"fmt"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
	"bgltools/runtime/component"
	"bgltools/runtime/standard"
)

func TestAnEmbeddersComponents(t *testing.T) {
	c := lsptest.StartWith(t, richEditor, standard.Registry().With(&component.Definition{
		Name: "survey",
		Ports: component.Ports{Inputs: []component.Port{
			{Name: "topic", Type: component.String, Required: true},
			{Name: "form", Holds: component.PortSchema},
		}},
	}))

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
