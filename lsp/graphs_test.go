package lsp_test

import (
	"path"
	"slices"
	"testing"

	"bgltools/lsp/internal/custom"
)

func TestGraphsSayWhatEachNodeCalls(t *testing.T) {
	const empty = `{"nodes": [], "edges": []}`
	c := editing(t, withPlugin, `{"nodes": [
		{"id": "sub", "type": "#inner"},
		{"id": "file", "type": "invoke", "configuration": {"$board": "other.bgl.json"}},
		{"id": "kit", "type": "brew"},
		{"id": "inline", "type": "map", "configuration": {"board": `+empty+`}},
		{"id": "module", "type": "runModule", "configuration": {"$module": "m"}},
		{"id": "remote", "type": "https://example.test/b.json"},
		{"id": "agent", "type": "agent", "configuration": {"tools": ["other.bgl.json", "#inner"]}},
		{"id": "none", "type": "output"}
	], "edges": [], "graphs": {"inner": `+empty+`}, "modules": {"m": {"code": ""}}}`)
	c.Write("other.bgl.json", empty)
	c.Write("tea.kit.json", `{"url": "npm:tea", "nodes": {"brew": `+empty+`}}`)
	c.Write("bgl.config.json", `{"kits": ["tea.kit.json"]}`)
	var described custom.Graphs
	c.Call(custom.MethodGraphs, custom.BoardParams{URI: c.URI(board)}, &described)
	var got []string
	for _, node := range described.Graphs[0].Nodes {
		for _, callee := range node.Calls {
			line := node.ID + ": " + callee.Name
			if callee.Location != nil {
				line += " at " + path.Base(string(callee.Location.URI))
			}
			if callee.Graph != nil {
				line += "#" + *callee.Graph
			}
			got = append(got, line)
		}
	}
	want := []string{
		"sub: #inner at a.bgl.json#/graphs/inner", "file: other.bgl.json at other.bgl.json#", "kit: brew in tea.kit.json at tea.kit.json#/nodes/brew",
		"inline: an inline board at a.bgl.json#/nodes/3/configuration/board", "module: #module:m at a.bgl.json", "remote: https://example.test/b.json",
		"agent: other.bgl.json at other.bgl.json#", "agent: #inner at a.bgl.json#/graphs/inner",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
