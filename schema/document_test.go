package schema

import (
	"fmt"
	"slices"
	"testing"
)

func TestGraphsOfAFile(t *testing.T) {
	const empty = `{"nodes": [], "edges": []}`
	doc := Parse("b.bgl.json", `{"edges": [], "graphs": {"a/b": {"graphs": {"c": `+empty+`}}, "no": 1}, "nodes": [{"id": "n", "configuration": {
		"$board": `+empty+`, "tools": [{"nodes": [{"id": "x", "type": "t"}], "edges": []}], "chart": {"nodes": [{"name": "x"}], "edges": []}}}]}`)
	var got []string
	for _, g := range doc.Graphs {
		got = append(got, fmt.Sprintf("%d %s %s", g.Kind, g.Name, g.Pointer()))
	}
	want := []string{"0  ", "2 n /nodes/0/configuration/$board", "2 n /nodes/0/configuration/tools/0", "1 a/b /graphs/a~1b", "1 c /graphs/a~1b/graphs/c"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if inner := doc.FindGraph("/graphs/a~1b/graphs/c"); inner.FindSubgraph("a/b") != inner.Outer || doc.Board.FindSubgraph("c") != nil {
		t.Error("a subgraph should see those of the graphs around it, and no others")
	}
}

func TestMainRunsAsThreeNodes(t *testing.T) {
	g := Parse("b.bgl.json", `{"main": "m", "modules": {"m": {"code": ""}}, "nodes": [{"id": "ignored"}]}`).Board
	if len(g.Nodes) != 3 || g.Nodes[1].Config.Get("$module").Str() != "m" || len(g.Nodes[2].In) != 1 || !g.Runnable() {
		t.Errorf("got %+v", g.Nodes)
	}
}

func TestIsBoard(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"x.bgl.json", ``, true},
		{"x.kit.json", `[]`, true},
		{"x.json", `{"$schema": "https://example.test/breadboard.schema.json"}`, true},
		{"x.json", `{"$schema": "../bgl.schema.json"}`, true},
		{"x.json", `{"$schema": "https://example.test/breadboard/bbm.schema.json", "boards": []}`, false},
		{"x.json", `{"$schema": "https://example.test/breadboard/bbm.schema.json", "boards": [`, false},
		{"x.json", "<<<<<<< ours\n" + `{"$schema": "breadboard.schema.json"}`, true},
		{"x.json", "<<<<<<< ours\n" + `{"nodes": [{"id": "a", "type": "b"}], "edges": [ ]}`, true},
		{"x.json", `{"nodes": [{"id": "a", "type": "b"}], "edges": [` + "\n<<<<<<< ours\n" + `{"from": "a"}` + "\n=======\n>>>>>>> theirs\n]}", true},
		{"x.json", `{"nodes": [{"id": "a", "type": "b"}]}, "edges": [{"to": "a"}]}`, true},
		{"x.json", `{"metadata": {, "nodes": [{"id": "a", "type": "b"}], "edges": [{"to": "a"}]}`, true},
		{"x.json", "<<<<<<< ours\n" + `{"nodes": [{"id": "a", "type": "b"}], "edges": [{"source": "a"}]}`, false},
		{"x.json", `{"nodes": [{"id": "a", "type": "b"}], "edges": [{"from": "a"}]}`, true},
		{"x.json", `{"nodes": [{"id": "a", "type": "b"}], "edges": [{"source": "a", "target": "a"}]}`, false},
		{"x.json", `{"nodes": [{"id": 1, "type": "b"}], "edges": []}`, false},
		{"x.json", `{"name": "package"}`, false},
	} {
		if got := Parse(c.name, c.text).IsBoard(); got != c.want {
			t.Errorf("%s %s: got %t", c.name, c.text, got)
		}
	}
}
