package sema_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"bgltools/analysis/sema"
	"bgltools/runtime"
	"bgltools/runtime/host/disk"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/value"
)

func TestShapesTravel(t *testing.T) {
	_, g := resolve(`{"nodes": [
		{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"words": {"type": "array", "items": {"type": "string"}}}}}},
		{"id": "each", "type": "map", "configuration": {"board": "#rate"}},
		{"id": "sum", "type": "reduce", "configuration": {"board": "#add", "accumulator": 0}},
		{"id": "count", "type": "runJavascript", "configuration": {"raw": true, "code": "({n}) => n < 3 ? {n: [n].length} : {done: {after: n}}"}},
		{"id": "check", "type": "#check", "configuration": {"json": "{}", "schema": {"properties": {"tags": {"items": {"properties": {"name": {}}}}}}}}
	], "edges": [
		{"from": "ask", "out": "words", "to": "each", "in": "list"},
		{"from": "each", "out": "list", "to": "sum", "in": "list"},
		{"from": "sum", "out": "accumulator", "to": "count", "in": "n"},
		{"from": "count", "out": "n", "to": "count", "in": "n"},
		{"from": "count", "out": "done", "to": "check", "in": "done"},
		{"from": "check", "out": "*", "to": "ask"}
	], "graphs": {
		"rate": {"nodes": [{"id": "in", "type": "input"}, {"id": "rate", "type": "jsonata", "configuration": {"expression": "$length(item)"}}, {"id": "out", "type": "output"}],
			"edges": [{"from": "in", "out": "*", "to": "rate"}, {"from": "rate", "out": "result", "to": "out", "in": "score"}, {"from": "in", "out": "item", "to": "out", "in": "word"}]},
		"add": {"nodes": [{"id": "in", "type": "input"}, {"id": "add", "type": "runJavascript", "configuration": {"code": "(x) => x.accumulator + x.item.score"}}, {"id": "out", "type": "output"}],
			"edges": [{"from": "in", "out": "*", "to": "add"}, {"from": "add", "out": "result", "to": "out", "in": "accumulator"}]},
		"check": {"nodes": [{"id": "in", "type": "input"}, {"id": "check", "type": "validateJson"}, {"id": "out", "type": "output"}],
			"edges": [{"from": "in", "out": "*", "to": "check"}, {"from": "check", "out": "json", "to": "out", "in": "json"}]}
	}}`)
	for i, want := range []string{
		"string[]", "{ score?: number; word?: string }[]", "number", "number", "{ after: number }", "{ json?: { tags?: { name?: any }[] } }",
	} {
		if got := g.Carried(&g.Edges[i]).String(); got != want {
			t.Errorf("wire %d carries %s, want %s", i, got, want)
		}
	}
	_, inner := resolve(`{"nodes": [{"id": "fix", "type": "curry", "configuration": {"$board": "#each", "unit": "m"}}, {"id": "all", "type": "map", "configuration": {"list": [1]}}],
		"edges": [{"from": "fix", "out": "board", "to": "all", "in": "board"}], "graphs": {"each": {"nodes": [{"id": "in", "type": "input"}], "edges": []}}}`)
	if got := inner.Resolver().Graph(inner.Subgraphs[0]).Node(0).Results().String(); got != "{ item: number; index: number; list: number[]; unit: string }" {
		t.Errorf("the subgraph is given %s", got)
	}
}

func TestALoopThatWrapsItsValueIsCutShort(t *testing.T) {
	_, g := resolve(`{"nodes": [{"id": "wrap", "type": "runJavascript", "configuration": {"raw": true, "v": 1, "code": "({v}) => ({v: {inner: v}})"}}],
		"edges": [{"from": "wrap", "out": "v", "to": "wrap", "in": "v"}]}`)
	deep, _ := jsontree.Decode(`{"inner": {"inner": {"inner": {"inner": {"inner": {"inner": {"inner": {"inner": {"inner": 1}}}}}}}}}`)
	if carried := g.Carried(&g.Edges[0]); !carried.Fits(deep) || carried.Fits("text") {
		t.Errorf("got %s", carried)
	}
}

// holdShapes runs a board, and holds every visit at any depth against the shapes. It returns how many values had a known shape.
func holdShapes(t *testing.T, doc *schema.Document, answer func(schema *value.Object) *value.Object) (known int) {
	resolver := sema.NewResolver(disk.Files{}, nil, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	steps := 80
	runner := runtime.Runner{
		MaxSteps: &steps, Files: disk.Files{},
		OnInput: func(_ context.Context, _ runtime.Place, schema *value.Object) (*value.Object, error) {
			return answer(schema), nil
		},
		Around: func(_ context.Context, visit *runtime.Visit, next func() *value.Object) *value.Object {
			results := next()
			if len(value.JSON(results)) > 10_000 {
				cancel() // A loop can double a value in each round.
			}
			if visit.Node.ID == visit.ID() && !t.Failed() {
				g := resolver.Graph(visit.Graph)
				known += holdVisit(t, g, g.Node(g.NodeIndex(visit.ID())), visit.Configuration.Overlay(visit.Inputs), results)
			}
			return results
		},
	}
	if runner.Run(ctx, doc.Board); t.Failed() {
		t.Fatalf("in %s: %.3000s", doc.Location, doc.Text)
	}
	return known
}

func holdVisit(t *testing.T, g *sema.Graph, node *sema.Node, inputs, results *value.Object) (known int) {
	if !node.Inputs().Fits(inputs) {
		t.Errorf("%s is given %s, which does not fit %s", node.ID, value.JSON(inputs), node.Inputs())
	}
	failed := !value.Empty(results.Get(schema.ErrorPort))
	for _, wire := range node.Out {
		edge := &g.Edges[wire]
		carried := results.Get(edge.Out)
		if edge.CarriesAll() {
			delivered := value.NewObject(0)
			for port, v := range results.All() {
				if v != nil {
					delivered.Set(port, v)
				}
			}
			carried = delivered
		}
		if carried == nil || failed && edge.Out != schema.ErrorPort {
			continue
		}
		if s := g.Carried(edge); !s.Fits(carried) {
			t.Errorf("%s.%s carries %s, which does not fit %s", edge.From, edge.Out, value.JSON(carried), s)
		} else if s != nil {
			known++
		}
	}
	return known
}

// sample returns some value of a shape.
func sample(s *shape.Shape) value.Value {
	switch {
	case s.May(shape.String):
		return "text"
	case s.May(shape.Number):
		return 2.0
	case s.May(shape.Array):
		return []value.Value{sample(s.Items())}
	case s.May(shape.Object):
		object := value.NewObject(0)
		for _, field := range s.Fields() {
			object.Set(field.Name, sample(field.Shape))
		}
		return object
	}
	return true
}

func TestShapesHoldOnTheExamples(t *testing.T) {
	folder, _ := filepath.Abs("../../testdata")
	paths, _ := doublestar.Glob(os.DirFS(folder), "**/*.bgl.json")
	obey := func(asked *value.Object) *value.Object {
		declared, _ := jsontree.Parse(value.JSON(asked))
		return sample(shape.OfSchema(declared).Only(shape.Object)).(*value.Object)
	}
	known := 0
	for _, path := range paths {
		path = filepath.Join(folder, path)
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		known += holdShapes(t, schema.Parse(path, string(text)), obey)
	}
	if known < len(paths) || known == 0 {
		t.Errorf("only %d values had a known shape", known)
	}
}

type object = map[string]any

type maker struct{ *rand.Rand }

func pick[T any](m maker, options ...T) T { return options[m.IntN(len(options))] }

// step is a kind of node with the ports that are worth wiring.
type step struct {
	kind    string
	config  object
	in, out []string
}

func (m maker) step(callee string) step {
	free := []string{"a", "b", "list"}
	script := func(code string, out ...string) step {
		return step{"runJavascript", object{"code": code, "raw": out[0] != "result"}, free, out}
	}
	query := func(expression string, out ...string) step {
		return step{"jsonata", object{"expression": expression, "raw": out[0] != "result"}, []string{"a", "b", "list", "json"}, out}
	}
	steps := []step{
		{"passthrough", object{pick(m, free...): pick[any](m, 1, "text", nil, []any{object{"a": true}}, object{"kind": "board", "path": "other.json"})}, free, free},
		script("(x) => x", free...), script("({a, ...rest}) => ({...rest, list: [a]})", free...), script("({a}) => a ? {a: {b: a}} : {b: null}", "a", "b"),
		script("({list = []}) => list.map((item) => item?.a ?? item)", "result"), script("({a, b}) => a + b", "result"), script("({a}) => a ? {$error: a} : null", "$error"),
		script("({a, list}) => ({accumulator: [a, list?.[0]]})", "accumulator"),
		query("a", "result"), query("list.a", "result"), query(`{"a": list[0], "list": [b, a.b]}`, "a", "list"), query("$", "result"),
		{"runModule", object{"$module": "wrap"}, free, free},
		{"promptTemplate", object{"template": "{{a}}"}, []string{"a"}, []string{"text", "$error"}},
		{"cast", object{}, []string{"value"}, []string{"value"}},
		{"unnest", object{}, []string{"nested"}, free},
		{"batch", object{"size": 1}, []string{"list"}, []string{"list"}},
		{"append", object{}, []string{"accumulator", "a"}, []string{"accumulator"}},
		{"objectToSchema", object{}, []string{"object"}, []string{"type", "properties", "objectSchema"}},
		{"validateJson", object{"json": `{"a": [1]}`, "schema": object{"properties": object{"a": object{"type": "array"}}}}, nil, []string{"json"}},
		{"map", object{}, []string{"list"}, []string{"list"}},
	}
	if callee != "" && m.IntN(2) == 0 {
		steps = []step{
			{"map", object{"board": callee}, []string{"list"}, []string{"list"}},
			{"reduce", object{"board": callee, "accumulator": 0}, []string{"list"}, []string{"accumulator"}},
			{"invoke", object{"$board": callee}, []string{"a", "item"}, []string{"a", "b", "accumulator"}},
			{callee, object{}, []string{"a", "item"}, []string{"a", "b", "accumulator"}},
		}
	}
	return pick(m, steps...)
}

// graph chains some steps between an input and an output, and adds wires that may form loops.
func (m maker) graph(input step, callee, prefix string) object {
	steps := []step{input}
	for range 1 + m.IntN(4) {
		steps = append(steps, m.step(callee))
	}
	steps = append(steps, step{"output", object{}, []string{"a", "b", "accumulator"}, nil})
	nodes, edges := []any{}, []any{}
	wire := func(from, to int, optional bool) {
		edge := object{"from": fmt.Sprint(prefix, from), "to": fmt.Sprint(prefix, to), "out": "*", "optional": optional, "constant": m.IntN(8) == 0}
		if steps[to].in != nil && m.IntN(4) > 0 {
			edge["out"], edge["in"] = pick(m, steps[from].out...), pick(m, steps[to].in...)
		}
		edges = append(edges, edge)
	}
	for i, s := range steps {
		if nodes = append(nodes, object{"id": fmt.Sprint(prefix, i), "type": s.kind, "configuration": s.config}); i > 0 {
			wire(i-1, i, m.IntN(2) == 0)
		}
	}
	for i, s := range steps {
		if s.config["board"] != nil && m.IntN(2) == 0 {
			id := fmt.Sprint(prefix, "-curry", i)
			nodes = append(nodes, object{"id": id, "type": "curry", "configuration": object{"$board": s.config["board"], "a": true}})
			edges = append(edges, object{"from": id, "out": "board", "to": fmt.Sprint(prefix, i), "in": "board"})
			delete(s.config, "board")
		}
	}
	for range m.IntN(4) {
		wire(m.IntN(len(steps)-1), 1+m.IntN(len(steps)-1), true)
	}
	return object{"nodes": nodes, "edges": edges}
}

func TestShapesHoldOnRandomBoards(t *testing.T) {
	const boards = 1500
	declared := json.RawMessage(`{"properties": {"a": {"type": ["number", "string"]}, "b": {"properties": {"a": {"type": "boolean"}}},
		"list": {"items": {"properties": {"a": {"type": "array"}}, "additionalProperties": false}}}, "required": ["list"]}`)
	known := 0
	for seed := range uint64(boards) {
		m := maker{rand.New(rand.NewPCG(seed, 0))}
		called := step{"input", object{}, nil, []string{"item", "a", "list", "accumulator"}}
		board := m.graph(step{"input", object{"schema": declared}, nil, []string{"a", "b", "list", "list"}}, "#outer", "top")
		inner := m.graph(called, pick(m, "", "", "#outer"), "inner")
		inner["args"] = pick(m, object{}, object{"a": []any{"fixed"}})
		board["graphs"] = object{"outer": m.graph(called, pick(m, "", "#inner"), "outer"), "inner": inner}
		board["modules"] = object{"wrap": object{"code": "export default async ({a, list}) => ({a: [a], b: {list}})"}}
		text, err := json.Marshal(board)
		if err != nil {
			t.Fatal(err)
		}
		answer, _ := jsontree.Decode(pick(m, `{"a": 1, "b": {"a": true, "c": 1}, "list": [{"a": [1]}, {}]}`, `{"a": "", "list": []}`, `{"list": [{"a": []}], "extra": 1}`))
		known += holdShapes(t, schema.Parse("board.bgl.json", string(text)), func(*value.Object) *value.Object { return answer.(*value.Object) })
	}
	if known < 3*boards {
		t.Errorf("only %d values had a known shape", known)
	}
}
