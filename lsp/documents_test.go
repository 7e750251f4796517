package lsp_test

import (
	"testing"

	"go.lsp.dev/uri"

	"bgltools/lsp/lsptest"
)

const withPlugin = `{"experimental": {"bgl": true}}`

func TestPluginIsToldWhichDocumentsAreBoards(t *testing.T) {
	type kind struct {
		URI   uri.URI `json:"uri"`
		Board bool    `json:"board"`
	}
	c := lsptest.Start(t, withPlugin, nil)
	expect := func(want kind) {
		t.Helper()
		if got := lsptest.Wait[kind](c, "bgl/documentKind", nil); *got != want {
			t.Errorf("got %v, want %v", *got, want)
		}
	}
	c.OpenText("empty.bgl.json", "")
	expect(kind{c.URI("empty.bgl.json"), true})
	c.OpenText("flow.json", `{"nodes": [{"id": "a", "type": "input"}], "edges": [{"source": "a"}]}`)
	expect(kind{c.URI("flow.json"), false})
	c.Replace("flow.json", "source", "from")
	expect(kind{c.URI("flow.json"), true})
}
