package cursor_test

import (
	"path/filepath"
	"strings"
	"testing"

	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/sema"
	"bgltools/runtime/host/disk"
	"bgltools/schema"
)

func TestAt(t *testing.T) {
	node := func(members string) string { return `{"nodes": [{"id": "a", ` + members + `}], "edges": []}` }
	wire := func(members string) string {
		return `{"nodes": [{"id": "a", "type": "input"}, {"id": "b", "type": "output"}], "edges": [{` + members + `}]}`
	}
	for _, c := range []struct {
		text              string
		role              cursor.Role
		name, node, graph string
	}{
		{`{"nodes": [{"id": "‸a"}]}`, cursor.NodeID, "a", "a", ""},
		{`{"nodes": [{"i‸d": "a"}]}`, cursor.Other, "id", "a", ""},
		{`{"nodes": [{"id": "a", "type": "inp‸`, cursor.Type, "inp", "a", ""},
		{wire(`"from": "a‸", "to": "b"`), cursor.WireEnd, "a", "a", ""},
		{wire(`"from": "a", "to": "c‸"`), cursor.WireEnd, "c", "", ""},
		{wire(`"from": "a" "to": "b", "in": "x‸"`), cursor.WirePort, "x", "b", ""},
		{node(`"type": "fetch", "configuration": {"u‸rl": ""}`), cursor.ConfigKey, "url", "a", ""},
		{node(`"type": "input", "configuration": {"schema": {"properties": {"q‸": {}}}}`), cursor.DeclaredPort, "q", "a", ""},
		{node(`"type": "input", "configuration": {"schema": {"required": ["q‸"]}}`), cursor.DeclaredPort, "q", "a", ""},
		{node(`"type": "passthrough", "configuration": {"schema": {"properties": {"q‸": {}}}}`), cursor.Other, "q", "a", ""},
		{node(`"type": "invoke", "configuration": {"$board": "#s‸"}`), cursor.Reference, "#s", "a", ""},
		{node(`"type": "passthrough", "configuration": {"x": [{"kind": "board", "path": "b‸.json"}]}`), cursor.Reference, "b.json", "a", ""},
		{node(`"type": "input", "metadata": {"tags": ["st‸art"]}`), cursor.StartLabel, "default", "a", ""},
		{node(`"type": "input", "metadata": {"tags": [{"type": "start", "label": "x‸"}]}`), cursor.StartLabel, "x", "a", ""},
		{node(`"type": "map", "configuration": {"board": {"nodes": [{"id": "in‸"}], "edges": []}}`), cursor.NodeID, "in", "in", "a"},
		{node(`"type": "map", "configuration": {"board‸":{"nodes": [], "edges": []}}`), cursor.ConfigKey, "board", "a", ""},
		{`{"graphs": {"s‸": {"nodes": []}}}`, cursor.SubgraphKey, "s", "", ""},
		{`{"graphs": {"s": {"nodes": [{"id": "‸n"}]}}}`, cursor.NodeID, "n", "n", "s"},
		{`{"modules": {"m‸": {"code": ""}}}`, cursor.ModuleKey, "m", "", ""},
		{`{"modules": {"m": {"code": "x‸"}}}`, cursor.Code, "x", "", ""},
		{`{"main": "m‸"}`, cursor.Reference, "m", "", ""},
		{`{"url": "kit", "nodes": {"c‸": {"nodes": [], "edges": []}}}`, cursor.ComponentKey, "c", "", ""},
		{`‸`, cursor.Other, "", "", ""},
	} {
		before, after, _ := strings.Cut(c.text, "‸")
		doc := schema.Parse(filepath.Join(t.TempDir(), "board.json"), before+after)
		at := cursor.At(sema.NewResolver(disk.Files{}, nil, nil), doc, len(before))
		var id, graph string
		if at.Node != nil {
			id = at.Node.ID
		}
		if at.Graph != nil {
			graph = at.Graph.Name
		}
		if at.Role != c.role || at.Name != c.name || id != c.node || graph != c.graph {
			t.Errorf("%s: role %d, name %q, node %q, graph %q; want %d, %q, %q, %q", c.text, at.Role, at.Name, id, graph, c.role, c.name, c.node, c.graph)
		}
	}
}
