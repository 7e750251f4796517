package lsp_test

import (
	"testing"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

func TestPluginIsToldWhichDocumentsAreBoards(t *testing.T) {
	c := lsptest.Start(t, withPlugin, nil)
	expect := func(name string, isBoard bool) {
		t.Helper()
		if got := lsptest.Wait[custom.DocumentKind](c, custom.MethodDocumentKind, nil); got.URI != c.URI(name) || got.Board != isBoard {
			t.Errorf("got %v, want %s, %v", *got, name, isBoard)
		}
	}
	c.OpenText("empty.bgl.json", "")
	expect("empty.bgl.json", true)
	c.OpenText("flow.json", `{"nodes": [{"id": "a", "type": "input"}], "edges": [{"source": "a"}]}`)
	expect("flow.json", false)
	c.Replace("flow.json", "source", "from")
	expect("flow.json", true)
}
