package draw_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/draw"
	"bgltools/analysis/sema"
	"bgltools/runtime/host/disk"
	"bgltools/schema"
)

var folder, _ = filepath.Abs("boards")

func parse(text string) *schema.Document {
	return schema.Parse(filepath.Join(folder, "a.bgl.json"), text)
}

func newResolver() *sema.Resolver { return sema.NewResolver(disk.Files{}, nil, nil) }

// boardOf takes nodes as "id:type", with "!" for a start tag, and wires as "from.out>to.in".
func boardOf(nodes, wires string) *schema.Document {
	var items, edges []string
	for node := range strings.FieldsSeq(nodes) {
		node, isTagged := strings.CutSuffix(node, "!")
		id, kind, _ := strings.Cut(node, ":")
		item := fmt.Sprintf(`{"id": %q, "type": %q`, id, kind)
		if isTagged {
			item += `, "metadata": {"tags": ["start"]}`
		}
		items = append(items, item+"}")
	}
	for wire := range strings.FieldsSeq(wires) {
		source, target, _ := strings.Cut(wire, ">")
		from, out, _ := strings.Cut(source, ".")
		to, in, _ := strings.Cut(target, ".")
		edges = append(edges, fmt.Sprintf(`{"from": %q, "out": %q, "to": %q, "in": %q}`, from, out, to, in))
	}
	return parse(`{"nodes": [` + strings.Join(items, ", ") + `], "edges": [` + strings.Join(edges, ", ") + `]}`)
}

// sketch gives the ids and the wires of each graph. An optional wire ends with "?".
func sketch(doc *schema.Document) string {
	var parts []string
	for _, g := range doc.Graphs {
		var ids, wires []string
		for i := range g.Nodes {
			ids = append(ids, g.Nodes[i].ID)
		}
		for _, e := range g.Edges {
			wire := strings.TrimSuffix(e.From+"."+e.Out, ".") + ">" + strings.TrimSuffix(e.To+"."+e.In, ".")
			if e.Optional {
				wire += "?"
			}
			wires = append(wires, wire)
		}
		parts = append(parts, strings.Join(ids, " "), strings.Join(wires, " "))
	}
	return strings.Join(parts, " | ")
}

func perform(t *testing.T, doc *schema.Document, ops ...draw.Operation) *schema.Document {
	t.Helper()
	for _, op := range ops {
		result, err := draw.Apply(newResolver(), doc, "", op)
		if err != nil {
			t.Fatalf("%+v: %v", op, err)
		}
		doc = schema.Parse(doc.Location, edit.Apply(doc.Text, result.Edits))
	}
	return doc
}

func TestABoardFromNothing(t *testing.T) {
	got := perform(t, parse(""),
		draw.Operation{Kind: draw.Add, Type: "fetch", At: &draw.Point{X: 5}},
		draw.Operation{Kind: draw.Add, Type: "input", Wire: &draw.Wire{To: "fetch", In: "url"}},
		draw.Operation{Kind: draw.Add, Type: "output", Wire: &draw.Wire{From: "fetch", Out: "$error"}},
	).Text
	const want = `{
  "nodes": [
    { "id": "fetch", "type": "fetch" },
    { "id": "input", "type": "input", "configuration": { "schema": { "type": "object", "properties": { "url": { "type": "string" } } } } },
    { "id": "output", "type": "output" }
  ],
  "edges": [
    { "from": "input", "to": "fetch", "out": "url", "in": "url" },
    { "from": "fetch", "to": "output", "out": "$error", "in": "error" }
  ]
}
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestRefusals(t *testing.T) {
	add, node := draw.Operation{Kind: draw.Add, Type: "output"}, []string{"a"}
	for _, c := range []struct {
		text string
		op   draw.Operation
		want string
	}{
		{`{"nodes": [{"id": "a"`, add, "syntax error"},
		{`[]`, add, "a board is an object"},
		{`{"main": "m", "modules": {"m": {"code": ""}}}`, add, "main module"},
		{`{"nodes": []}`, draw.Operation{Kind: draw.Remove, Nodes: node}, "no node has the id"},
		{`{"nodes": []}`, draw.Operation{Kind: draw.Remove, Wires: []int{0}}, "no such wire"},
		{`{"nodes": []}`, draw.Operation{Kind: draw.Paste, Text: "some words"}, "holds no nodes"},
		{`{"nodes": []}`, draw.Operation{Kind: draw.Connect}, "lacks what it needs"},
		{`{"nodes": [{"id": "a", "metadata": {"visual": "mine"}}]}`, draw.Operation{Kind: draw.Move, Places: []draw.Placement{{Node: "a"}}}, "not an object"},
		{`{"nodes": [{"id": "a"}]}`, draw.Operation{Kind: draw.Set, Nodes: node, Settings: []draw.Setting{{Path: []string{"configuration", "k"}, JSON: "{"}}}, "not JSON"},
	} {
		if _, err := draw.Apply(newResolver(), parse(c.text), "", c.op); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s in %s: got %v, want %s", c.op.Kind, c.text, err, c.want)
		}
	}
}

func TestPasteIntoAnotherBoard(t *testing.T) {
	source := parse(`{"nodes": [
		{"id": "a", "type": "#outer", "configuration": {"n": 8123456789012345679}, "metadata": {"visual": {"x": 10, "y": 10}}},
		{"id": "b", "type": "invoke", "configuration": {"$board": "lib/x.json#y"}, "metadata": {"visual": {"x": 30, "y": 15}}},
		{"id": "left", "type": "#unused"}],
	"edges": [{"from": "a", "to": "b"}, {"from": "b", "to": "left"}],
	"graphs": {
		"unused": {"nodes": [], "edges": []},
		"outer": {"nodes": [{"id": "m", "type": "runModule", "configuration": {"$module": "util"}}], "edges": []}},
	"modules": {"util": {"code": "mine"}}}`)
	text, err := draw.Copy(newResolver().Graph(source.Board), []string{"a", "b"})
	if err != nil {
		t.Fatal(err)
	}
	target := schema.Parse(filepath.Join(folder, "sub", "b.bgl.json"),
		`{"nodes":[{"id":"a","metadata":{"visual":{"x":0,"y":0}}}],"edges":[],"modules":{"util":{"code":"theirs"}}}`)
	const want = `{"nodes":[{"id":"a","metadata":{"visual":{"x":0,"y":0}}},` +
		`{"id":"a-2","type":"#outer","configuration":{"n":8123456789012345679},"metadata":{"visual":{"x":100,"y":200}}},` +
		`{"id":"b","type":"invoke","configuration":{"$board":"../lib/x.json#y"},"metadata":{"visual":{"x":120,"y":205}}}],` +
		`"edges":[{"from":"a-2","to":"b"}],"modules":{"util":{"code":"theirs"},"util-2":{"code":"mine"}},` +
		`"graphs":{"outer":{"nodes":[{"id":"m","type":"runModule","configuration":{"$module":"util-2"}}],"edges":[]}}}`
	if got := perform(t, target, draw.Operation{Kind: draw.Paste, Text: text, At: &draw.Point{X: 100, Y: 200}}).Text; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := perform(t, source, draw.Operation{Kind: draw.Duplicate, Nodes: []string{"a"}}); len(got.Graphs) != len(source.Graphs) {
		t.Errorf("a duplicate does not share its subgraph: %s", got.Text)
	}
}

func TestCatalogOffersWhatFits(t *testing.T) {
	doc := parse(`{"nodes": [{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"rows": {"type": "array"}}}}}], "edges": []}`)
	boards := []*schema.Document{doc, schema.Parse(filepath.Join(folder, "lib", "#1.json"), boardOf("in:input out:output", "in.items>out.x").Text)}
	offered := map[string]string{}
	for _, t := range draw.Catalog(newResolver().Graph(doc.Board), slices.Values(boards), &draw.Wire{From: "ask", Out: "rows"}) {
		offered[t.Type+t.Board] = t.Port
	}
	for name, port := range map[string]string{"map": "list", "runJavascript": "rows", "invokelib/%231.json": "rows", "input": "", "xmlToJson": ""} {
		if offered[name] != port {
			t.Errorf("%s is offered with the port %q, want %q", name, offered[name], port)
		}
	}
}
