package runtime_test

import (
	"context"
	"fmt"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/value"
)

func TestEntryPoints(t *testing.T) {
	doc := schema.Parse("b.bgl.json", `{"edges": [{"from": "gone", "to": "wired"}], "nodes": [
		{"id": "twice", "metadata": {"tags": [{"type": "start", "label": "x"}, "start", {"type": "start"}]}},
		{"id": "plain"},
		{"id": "copy", "metadata": {"tags": ["start"]}},
		{"id": "wired", "metadata": {"tags": ["Start", {"type": "start", "label": "default"}]}},
		{"id": "odd", "metadata": {"tags": [{"type": "start", "label": ""}, {"type": "start", "label": 7}]}},
		{"id": "copy"}]}`)
	entries := runtime.EntryPoints(doc.Board)
	if !entries.Tagged || !slices.Equal(entries.Labels, []string{"x", "default"}) {
		t.Errorf("got %+v", entries)
	}
	for start, want := range map[string][]int{"": {0, 3}, "default": {0, 3}, "x": {0}, "X": nil, "7": nil} {
		if got := entries.For(start); !slices.Equal(got, want) {
			t.Errorf("start %q: got %v, want %v", start, got, want)
		}
	}
}

func TestTraversal(t *testing.T) {
	playAll(t, map[string]scenario{
		"untagged entries serve any label": {
			board: board(nodes("a", "b", "c"), "a>b"), runner: runtime.Runner{Start: "other"}, visits: "a c b",
		},
		"a tagged node never waits": {
			board: board(nodes("a@default", "b"), "b.x>a.x"), visits: "a",
		},
		"no entry for the label": {
			board: board(nodes("a@x"), ""), end: `error: the board top.bgl.json has no entry point: no node has a start tag for "default"; its labels are "x"`,
		},
		"a join waits for both": {
			board:  board(nodes(`a {"x": 1}`, `b {"y": false}`, "c", "o:output"), "a.x>o.x b.y>c.y c.y>o.y"),
			visits: "a b c o", outputs: `o{"x":1,"y":false}`,
		},
		"null is not delivered": {
			board: board(nodes(`a {"x": null}`, "o:output"), "a.x>o.x"), visits: "a", end: "done; o lacks x",
		},
		"a configured null is present": {
			board: board(nodes("a", `o:output {"x": null, "schema": {}}`), "a.x>o.x"), outputs: `o{"x":null}`,
		},
		"a star into a star starves": {
			board: board(nodes(`a {"x": 1}`, "o:output"), "a.*>o.*"), end: "done; o lacks *",
		},
		"queues are first in, first out": {
			board: board(nodes(`a {"x": 1}`, `b {"x": 2}`, "o:output"), "a.x>o.x b.x>o.x"), outputs: `o{"x":1} o{"x":2}`,
		},
		"the first constant sticks": {
			board: board(nodes(`a {"x": 1}`, `b {"x": 2}`, "o:output"), "a.x>o.x! b.x>o.x!"), outputs: `o{"x":1} o{"x":1}`,
		},
		"a wire keeps the configured position": {
			board: board(nodes(`a {"z": 1, "x": 2}`, `o:output {"x": 0, "y": 0}`), "a.*>o"), outputs: `o{"x":2,"y":0,"z":1}`,
		},
		"a wire to no node": {
			board: board(nodes("a", "out:output"), "a>out a>otu"), outputs: "out{}",
			end: `error at a: it has a wire to "otu", and no node has that id; did you mean "out"?`,
		},
		"an unknown type is not caught": {
			board: board(nodes("a:pasthrough", "o:output"), "a.$error>o.e"), visits: "a",
			end: `error at a: nothing provides its type "pasthrough"; did you mean "passthrough"?`,
		},
		"a failure fires only its own wires": {
			board:   board(nodes(`a {"$error": "no"}`, "ok:output", "o:output"), "a>ok a.$error>o.e"),
			outputs: `o{"e":{"kind":"error","error":{"message":"no"},"descriptor":{"id":"a","type":"passthrough","configuration":{"$error":"no"}},"inputs":{"$error":"no"}}}`,
		},
		"an uncaught failure":      {board: board(nodes(`a {"$error": {"code": 7}}`), ""), end: `error at a: {"code":7}`},
		"an empty error is none":   {board: board(nodes(`a {"$error": 0}`, "b"), "a>b"), visits: "a b"},
		"no steps at all":          {board: board(nodes("o:output"), ""), runner: runtime.Runner{MaxSteps: new(0)}, end: "step-limit"},
		"the last of two ids runs": {board: board(nodes(`o:output {"n": 1}`, `o:output {"n": 2}`), ""), outputs: `o{"n":2}`},
	})
}

func TestModes(t *testing.T) {
	chat := board(nodes("i:input@default", "o:output"), "i.*>o o>i", `"args": {"fixed": 1}`)
	declared := board(nodes(`i:input {"schema": {"required": ["must", "n"], "properties": {
		"n": {"type": "number", "default": "2"}, "s": {"default": "2"}, "must": {}, "may": {}}}}`, "o:output"), "i.*>o")
	playAll(t, map[string]scenario{
		"run":            {board: chat, inputs: []string{`{"x":1}`, `{"x":2}`}, outputs: `o{"x":1} o{"x":2}`, end: "waiting at i"},
		"invoke":         {board: chat, invoke: true, inputs: []string{`{"fixed":0,"x":1}`}, visits: "i o", outputs: `o{"fixed":1,"x":1}`},
		"defaults":       {board: declared, inputs: []string{`{"must":true}`}, outputs: `o{"must":true,"n":2,"s":"2"}`},
		"required input": {board: declared, invoke: true, end: `error at i: the required input "must" was not given`},
	})
}

func TestLimits(t *testing.T) {
	playAll(t, map[string]scenario{
		"queues": {
			board:  board(nodes(`a@default {"x": 1}`, "never"), "a>a never.y>never.y "+strings.Repeat("a.x>never.x ", 100)),
			runner: runtime.Runner{MaxSteps: new(60_000)}, end: "error at a: more than the limit of 5 million values are queued",
		},
		"calls, even with a wire that catches": {
			board: board(nodes("a:#self"), "", graphs("self", board(nodes("a:#self", "b"), "a.$error>b.e"))),
			end:   "error at " + strings.Repeat("a/", runtime.MaxCallDepth) + "a: boards call boards more deeply than the limit of 1,000",
		},
	})
}

func TestTextLimit(t *testing.T) {
	var runner runtime.Runner
	graph := schema.Parse("b.bgl.json", board(nodes("i:input"), "")).Board
	end := runner.Invoke(t.Context(), graph, value.ObjectOf("x", strings.Repeat("x", runtime.MaxTextSize+1)))
	if got := describeEnd(end); got != `error at i: its result "x" is larger than the limit of 128 MB for a text` {
		t.Error(got)
	}
}

func TestUnprintableValues(t *testing.T) {
	var doubled, nested value.Value = strings.Repeat("x", 1<<20), nil
	for range 40 {
		doubled = []value.Value{doubled, doubled}
	}
	for range 10_000 {
		nested = []value.Value{nested}
	}
	runner := runtime.Runner{OnOutput: func(_ runtime.Place, values, _ *value.Object) { value.JSON(values) }}
	graph := schema.Parse("b.bgl.json", board(nodes("i:input", "o:output"), "i.*>o")).Board
	for want, v := range map[string]value.Value{"larger than the limit of 256 MB as JSON": doubled, "nested deeper than the limit of 10,000 levels": nested} {
		if got := describeEnd(runner.Invoke(t.Context(), graph, value.ObjectOf("x", v))); got != "error at o: a value is "+want {
			t.Error(got)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	visits := 0
	runner := runtime.Runner{OnVisit: func(runtime.Place) {
		if visits++; visits == 100 {
			cancel()
		}
	}}
	end := runner.Run(ctx, schema.Parse("b.bgl.json", board(nodes("a@default"), "a>a")).Board)
	if end.Reason != runtime.Cancelled || visits != 100 {
		t.Errorf("%s after %d visits", end.Reason, visits)
	}
}

func TestChatRunsInFlatMemory(t *testing.T) {
	const turns = 200_000
	var heap []uint64
	turn := 0
	runner := runtime.Runner{OnInput: func(context.Context, runtime.Place, *value.Object) (*value.Object, error) {
		if turn++; turn == 1_000 || turn == turns {
			var stats goruntime.MemStats
			goruntime.GC()
			goruntime.ReadMemStats(&stats)
			heap = append(heap, stats.HeapAlloc)
		}
		if turn == turns {
			return nil, runtime.ErrNoAnswer
		}
		return value.ObjectOf("text", fmt.Sprint(turn)), nil
	}}
	echo := board(nodes("i:input", "o:output"), "i.*>o")
	chat := board(nodes("i:input@default", `c:curry {"$board": "#echo"}`, "v:invoke", "o:output"), "i.text>c.text c.board>v.$board v.text>o.text o>i", graphs("echo", echo))
	if end := runner.Run(t.Context(), schema.Parse("b.bgl.json", chat).Board); end.Reason != runtime.Waiting {
		t.Fatal(describeEnd(end))
	}
	if heap[1] > heap[0]+256<<10 {
		t.Errorf("the heap grew from %d to %d bytes", heap[0], heap[1])
	}
}

func BenchmarkVisit(b *testing.B) {
	graph := schema.Parse("b.bgl.json", board(nodes(`a@default {"v": 1}`), "a.v>a.v")).Board
	runner := runtime.Runner{MaxSteps: &b.N}
	b.ReportAllocs()
	runner.Run(b.Context(), graph)
}
