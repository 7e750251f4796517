package draw_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/draw"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// style is a way to write JSON.
type style struct {
	newline, indent, space, pad string
	// flatFrom is the depth from which a container takes one line.
	flatFrom int
}

var styles = []style{
	{flatFrom: 0},
	{space: " ", flatFrom: 0},
	{newline: "\n", indent: "  ", space: " ", flatFrom: 99},
	{newline: "\r\n", indent: "\t", space: " ", flatFrom: 99},
	{newline: "\n", indent: "    ", space: " ", flatFrom: 2},
	{newline: "\r\n", indent: "  ", space: " ", pad: " ", flatFrom: 2},
	{newline: "\n", indent: "\t", space: " ", pad: " ", flatFrom: 3},
}

func (s style) print(v value.Value, depth int) string {
	var parts []string
	open, shut, pad := "[", "]", ""
	switch v := v.(type) {
	case []value.Value:
		for _, item := range v {
			parts = append(parts, s.print(item, depth+1))
		}
	case *value.Object:
		open, shut, pad = "{", "}", s.pad
		for key, member := range v.All() {
			parts = append(parts, value.JSON(key)+":"+s.space+s.print(member, depth+1))
		}
	default:
		return value.JSON(v)
	}
	switch line := s.newline + strings.Repeat(s.indent, depth); {
	case len(parts) == 0:
		return open + shut
	case depth >= s.flatFrom:
		return open + pad + strings.Join(parts, ","+s.space) + pad + shut
	default:
		return open + line + s.indent + strings.Join(parts, ","+line+s.indent) + line + shut
	}
}

// model is the graph that the text should hold.
type model struct {
	nodes []modelNode
	wires []draw.Wire
}

type modelNode struct {
	id, setting string
	at          *draw.Point
	labels      []string
}

func modelOf(g *schema.Graph) (m model) {
	for i := range g.Nodes {
		node := &g.Nodes[i]
		read := modelNode{id: node.ID, setting: value.JSON(node.Config.Get("k").Value()), at: draw.PositionOf(node.Source)}
		for _, tag := range node.Starts {
			read.labels = append(read.labels, tag.Label)
		}
		m.nodes = append(m.nodes, read)
	}
	for i := range g.Edges {
		m.wires = append(m.wires, draw.WireOf(&g.Edges[i]))
	}
	return m
}

// copyInto adds the nodes to another model under new ids, with the wires between them.
func (m model) copyInto(other *model, ids []string) {
	newIDs := map[string]string{}
	for i, node := range m.nodes {
		newIDs[node.id] = ids[i]
		node.id, node.at = ids[i], nil
		other.nodes = append(other.nodes, node)
	}
	for _, wire := range m.wires {
		if wire.From, wire.To = newIDs[wire.From], newIDs[wire.To]; wire.From != "" && wire.To != "" {
			other.wires = append(other.wires, wire)
		}
	}
}

func (m model) String() string {
	var lines []string
	for _, node := range m.nodes {
		lines = append(lines, fmt.Sprintf("%q %s %v %q", node.id, node.setting, node.at, node.labels))
	}
	return fmt.Sprintf("%s\n%+v", strings.Join(lines, "\n"), m.wires)
}

var (
	anyPort  = rapid.SampledFrom([]string{"a", "b", "é \"q\""})
	anyJSON  = rapid.SampledFrom([]string{`1`, `"x\ny"`, `[]`, `[1,{"a":true}]`, `{"long":"` + strings.Repeat("word ", 30) + `"}`})
	anyLabel = rapid.SampledFrom([]string{"default", "nightly"})
	anyPoint = rapid.Custom(func(t *rapid.T) draw.Point {
		return draw.Point{X: float64(rapid.IntRange(-3, 3).Draw(t, "x")), Y: float64(rapid.IntRange(-3, 3).Draw(t, "y"))}
	})
)

func anyWire(t *rapid.T, ids []string) draw.Wire {
	id := rapid.SampledFrom(ids)
	wire := draw.Wire{From: id.Draw(t, "from"), To: id.Draw(t, "to"), Optional: rapid.Bool().Draw(t, "optional"), Constant: rapid.Bool().Draw(t, "constant")}
	if wire.Out = rapid.SampledFrom([]string{"", "*", "a", "b"}).Draw(t, "out"); wire.Out != "" && wire.Out != "*" {
		wire.In = anyPort.Draw(t, "in")
	}
	return wire
}

func anyBoard(t *rapid.T) *value.Object {
	var ids []string
	nodes, wires := []value.Value{}, []value.Value{}
	for i := range rapid.IntRange(0, 4).Draw(t, "nodes") {
		ids = append(ids, fmt.Sprintf("n😀%d", i))
		node := value.ObjectOf("type", "passthrough", "id", ids[i])
		if extra := rapid.SampledFrom([]string{
			`{}`, `{"configuration":{}}`, `{"configuration":{"k":0,"other":"{ \"a\": 1"}}`, `{"metadata":{"tags":["start","x"]}}`,
			`{"metadata":{"title":"T","visual":{"collapsed":true,"x":1,"y":2}}}`,
		}).Draw(t, "extra"); extra != "" {
			members, _ := jsontree.Decode(extra)
			node = node.Overlay(members.(*value.Object))
		}
		nodes = append(nodes, node)
	}
	for range rapid.IntRange(0, len(ids)).Draw(t, "wires") {
		w := anyWire(t, ids)
		wires = append(wires, value.ObjectOf("from", w.From, "out", w.Out, "to", w.To, "in", w.In, "constant", w.Constant))
	}
	return value.ObjectOf("title", "A board", "edges", wires, "nodes", nodes, "version", "1")
}

// plan is an operation, what it should do to the model, and the nodes and wires whose text it may change.
type plan struct {
	draw.Operation
	change func(m *model, added []string)
	// touches is nil where none may change.
	touches func(id string, wire int) bool
}

func anyPlan(t *rapid.T, before model) plan {
	var ids []string
	for _, node := range before.nodes {
		ids = append(ids, node.id)
	}
	kinds := []draw.Kind{draw.Add, draw.Paste}
	if len(ids) > 0 {
		kinds = append(kinds, draw.Connect, draw.Connect, draw.Remove, draw.Duplicate, draw.Set, draw.Start, draw.Move)
	}
	if len(before.wires) > 0 {
		kinds = append(kinds, draw.Rewire, draw.Insert)
	}
	p := plan{Operation: draw.Operation{Kind: rapid.SampledFrom(kinds).Draw(t, "kind")}}
	n := rapid.IntRange(0, max(len(ids)-1, 0)).Draw(t, "node")
	w := rapid.IntRange(0, max(len(before.wires)-1, 0)).Draw(t, "wire")
	onNode := func(id string, _ int) bool { return id == ids[n] }
	onWire := func(_ string, wire int) bool { return wire == w }
	addNode := func(m *model, added []string) { m.nodes = append(m.nodes, modelNode{id: added[0], setting: "null"}) }
	switch p.Kind {
	case draw.Add:
		p.Type, p.change = "passthrough", addNode
	case draw.Connect:
		p.Wire = new(anyWire(t, ids))
		p.change = func(m *model, _ []string) { m.wires = append(m.wires, *p.Wire) }
	case draw.Rewire:
		p.Wires, p.Wire, p.touches = []int{w}, new(anyWire(t, ids)), onWire
		p.change = func(m *model, _ []string) { m.wires[w] = *p.Wire }
	case draw.Insert:
		p.Wires, p.Type, p.touches = []int{w}, "passthrough", onWire
		p.change = func(m *model, added []string) {
			addNode(m, added)
			old := m.wires[w]
			first, second := draw.Wire{From: old.From, To: added[0], Out: old.Out, Constant: old.Constant}, old
			if second.From = added[0]; old.In != "" {
				first.In = old.Out
			}
			m.wires = slices.Replace(m.wires, w, w+1, first, second)
		}
	case draw.Remove:
		p.Nodes = rapid.SliceOfDistinct(rapid.SampledFrom(ids), rapid.ID).Draw(t, "ids")
		goes := func(wire draw.Wire) bool {
			return slices.Contains(p.Nodes, wire.From) || slices.Contains(p.Nodes, wire.To)
		}
		if len(before.wires) > 0 {
			p.Wires = []int{w}
		}
		p.touches = func(id string, wire int) bool {
			return slices.Contains(p.Nodes, id) || wire == w || wire >= 0 && goes(before.wires[wire])
		}
		p.change = func(m *model, _ []string) {
			m.wires = slices.DeleteFunc(slices.Delete(m.wires, w, w+len(p.Wires)), goes)
			m.nodes = slices.DeleteFunc(m.nodes, func(node modelNode) bool { return slices.Contains(p.Nodes, node.id) })
		}
	case draw.Duplicate:
		p.Nodes = ids[n:]
		p.change = model{before.nodes[n:], before.wires}.copyInto
	case draw.Paste:
		other := anyBoard(t)
		other.Set("nodes", append(other.List("nodes"), value.ObjectOf("id", "last", "type", "passthrough")))
		p.Text = rapid.SampledFrom(styles).Draw(t, "its style").print(other, 0)
		p.change = modelOf(parse(p.Text).Board).copyInto
	case draw.Set:
		setting, want := draw.Setting{Path: []string{"configuration", "k"}}, "null"
		if rapid.Bool().Draw(t, "sets") {
			setting.JSON = anyJSON.Draw(t, "json")
			want = setting.JSON
		}
		p.Nodes, p.Settings, p.touches = ids[n:n+1], []draw.Setting{setting}, onNode
		p.change = func(m *model, _ []string) { m.nodes[n].setting = want }
	case draw.Move:
		p.Places, p.touches = []draw.Placement{{Node: ids[n], At: anyPoint.Draw(t, "at")}}, onNode
		p.change = func(m *model, _ []string) { m.nodes[n].at = &p.Places[0].At }
	default:
		planStart(t, &p, before, n)
	}
	return p
}

func planStart(t *rapid.T, p *plan, before model, n int) {
	p.Nodes = []string{before.nodes[n].id}
	if rapid.Bool().Draw(t, "adds") {
		p.Name = anyLabel.Draw(t, "label")
	} else {
		p.Old = anyLabel.Draw(t, "label")
	}
	isUntagged := !slices.ContainsFunc(before.nodes, func(node modelNode) bool { return len(node.labels) > 0 })
	getsDefault := func(id string) bool {
		return id != "" && p.Name != "" && isUntagged && !slices.ContainsFunc(before.wires, func(wire draw.Wire) bool { return wire.To == id })
	}
	p.touches = func(id string, _ int) bool { return id == p.Nodes[0] || getsDefault(id) }
	p.change = func(m *model, _ []string) {
		for i := range m.nodes {
			if getsDefault(m.nodes[i].id) {
				m.nodes[i].labels = []string{"default"}
			}
		}
		labels := &m.nodes[n].labels
		if p.Name != "" && !slices.Contains(*labels, p.Name) {
			*labels = append(*labels, p.Name)
		}
		*labels = slices.DeleteFunc(*labels, func(label string) bool { return label == p.Old })
	}
}

func TestRandomOperations(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, board, pointer := rapid.SampledFrom(styles).Draw(t, "style"), anyBoard(t), ""
		// Without a node, nothing shows whether short objects are to take one line.
		isExpanded := s.flatFrom == 99 && len(board.List("nodes")) > 0
		if rapid.Bool().Draw(t, "nested") {
			board, pointer = value.ObjectOf("nodes", []value.Value{}, "edges", []value.Value{}, "graphs", value.ObjectOf("g", board)), "/graphs/g"
		}
		doc := parse(rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "mark") + s.print(board, 0) + s.newline)
		for range 12 {
			g := doc.FindGraph(pointer)
			want := modelOf(g)
			p := anyPlan(t, modelOf(g))
			result, err := draw.Apply(newResolver(), doc, pointer, p.Operation)
			if err != nil && p.Wire != nil && slices.Contains(want.wires, *p.Wire) {
				continue
			} else if err != nil {
				t.Fatalf("%+v on %s: %v", p.Operation, doc.Text, err)
			}
			after := parse(edit.Apply(doc.Text, result.Edits))
			if len(after.Errors) > len(doc.Errors) {
				t.Fatalf("%+v made %s", p.Operation, after.Text)
			}
			p.change(&want, result.Added)
			if got := modelOf(after.FindGraph(pointer)); got.String() != want.String() {
				t.Fatalf("%+v on %s\ngave %s\nwant %s", p.Operation, doc.Text, got, want)
			}
			expectConfined(t, g, p, result.Edits)
			s.expectKept(t, after.Text, isExpanded)
			isExpanded = isExpanded && len(want.nodes) > 0
			doc = after
		}
	})
}

// expectConfined checks that the edits stay within the graph's two lists, and out of the nodes, wires and values that the operation is not about.
func expectConfined(t *rapid.T, g *schema.Graph, p plan, edits []edit.Edit) {
	for _, e := range edits {
		isIn := func(list *jsontree.Node) bool {
			return list.Span().Start < e.Span.Start && e.Span.End < list.Span().End
		}
		if !isIn(g.Source.Get("nodes")) && !isIn(g.Source.Get("edges")) {
			t.Fatalf("%+v edits %q", p.Operation, g.Doc.Text[e.Span.Start:e.Span.End])
		}
		for _, source := range p.spared(g) {
			if span := source.Extent(); span.Start < e.Span.End && e.Span.Start < span.End {
				t.Fatalf("%+v edits %s", p.Operation, g.Doc.Text[span.Start:span.End])
			}
		}
	}
}

// spared lists the values of which no byte may change.
func (p plan) spared(g *schema.Graph) (values []*jsontree.Node) {
	for i := range g.Nodes {
		node := g.Nodes[i].Source
		if p.touches == nil || !p.touches(g.Nodes[i].ID, -1) {
			values = append(values, node)
		} else if metadata := node.Get("metadata"); p.Kind != draw.Remove {
			values = append(values, node.Get("id"), node.Get("type"), node.Get("configuration").Get("other"), metadata.Get("title"), metadata.Get("visual").Get("collapsed"))
		}
	}
	for i := range g.Edges {
		if p.touches == nil || !p.touches("", i) {
			values = append(values, g.Edges[i].Source)
		}
	}
	return slices.DeleteFunc(values, func(v *jsontree.Node) bool { return v == nil })
}

var quotedText = regexp.MustCompile(`"(\\.|[^"\\])*"`)

// expectKept checks the line ends, the indentation and the spacing of a text.
func (s style) expectKept(t *rapid.T, text string, isExpanded bool) {
	bare := quotedText.ReplaceAllString(text, `""`)
	lines := []string{bare}
	if s.newline != "" {
		lines = strings.Split(bare, s.newline)
	}
	for _, line := range lines {
		for s.indent != "" && strings.HasPrefix(line, s.indent) {
			line = line[len(s.indent):]
		}
		if strings.ContainsAny(line, "\r\n\t") || line != strings.TrimSpace(line) || strings.Count(line, ":"+s.space) != strings.Count(line, ":") ||
			s.space == "" && strings.Contains(line, " ") || isExpanded && strings.Contains(line, `, "`) {
			t.Fatalf("%q is not in the style of\n%s", line, text)
		}
	}
}
