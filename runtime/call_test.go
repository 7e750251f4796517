package runtime_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

// says is a board that outputs one fixed word.
func says(word string) string { return board(nodes(fmt.Sprintf(`o:output {"who": %q}`, word)), "") }

// calling is a board that runs one node, and outputs what it gives.
func calling(node string, more ...string) string {
	return board(nodes(node, "o:output"), "c.*>o", more...)
}

// relay is a board that invokes the board on its port b.
var relay = board(nodes("i:input", "c:invoke", "o:output"), "i.b>c.$board c.*>o")

func TestNamingBoards(t *testing.T) {
	files := map[string]string{
		"leaf.json": says("beside the top"), "sub/leaf.json": says("in sub"), "sub/relay.json": relay,
		"sub/é 100%.json": says("odd name"), "sub/outer.json": calling(`c:invoke {"$board": "leaf.json"}`, graphs("g", says("its subgraph"))),
		"sub/private.json":   calling("c:#mine"),
		"sub/tools.kit.json": `{"url": "k", "nodes": {"tool": ` + calling(`c:invoke {"$board": "leaf.json"}`) + `, "output": ` + says("never") + `}}`,
	}
	callback := calling(`c:invoke {"$board": "sub/relay.json", "b": {"kind": "board", "path": "#mine"}}`, graphs("mine", says("the inner one")))
	curried := board(nodes(`k:curry {"$board": "sub/outer.json"}`, "c:invoke", "o:output"), "k.board>c.$board c.*>o")
	for name, c := range map[string]struct{ board, who string }{
		"a file resolves its own references": {calling(`c:invoke {"$board": "sub/outer.json"}`), "in sub"},
		"a subgraph of a file":               {calling(`c:invoke {"path": "sub/outer.json#g"}`), "its subgraph"},
		"spaces, accents and a percent sign": {calling(`c:invoke {"$board": "sub/é 100%.json"}`), "odd name"},
		"escapes":                            {calling(`c:invoke {"$board": "sub/%C3%A9%20100%25.json"}`), "odd name"},
		"a string resolves where it is used": {calling(`c:invoke {"$board": "sub/relay.json", "b": "leaf.json"}`), "in sub"},
		"a path capability is bound early":   {calling(`c:invoke {"$board": "sub/relay.json", "b": {"kind": "board", "path": "leaf.json"}}`), "beside the top"},
		"a nested subgraph as a callback":    {calling("c:#g", graphs("g", callback, "mine", says("the outer one"))), "the inner one"},
		"a sibling":                          {calling("c:#a", graphs("a", calling("c:#b"), "b", says("sibling"))), "sibling"},
		"an inline board takes its caller's location": {
			calling(`c:invoke {"$board": "sub/relay.json", "b": ` + calling(`c:invoke {"$board": "leaf.json"}`) + `}`), "in sub",
		},
		"a curried file keeps its location": {curried, "in sub"},
		"a kit":                             {calling("c:tool"), "in sub"},
	} {
		t.Run(name, func(t *testing.T) {
			scenario{board: c.board, files: files, outputs: fmt.Sprintf(`o{"who":%q}`, c.who)}.play(t)
		})
	}
	playAll(t, map[string]scenario{
		"never the caller's subgraph": {
			board: calling(`c:invoke {"$board": "sub/private.json"}`, graphs("mine", says("x"))), files: files,
			end: `error at c/c: its type cannot be loaded: this file has no subgraph "mine"`,
		},
		"no file":     {board: calling(`c:invoke {"$board": "gone.json"}`), end: `error at c: there is no file "gone.json"`},
		"no network":  {board: calling(`c:invoke {"$board": "https://boards.test/b.json"}`), end: `error at c: "https://boards.test/b.json" cannot be loaded: this run has no access`},
		"not a board": {board: calling(`c:invoke {"$board": {"nodes": []}}`), end: "error at c: the object is not a board"},
	})
}

func TestFailureNamesItsPlaceAndCallers(t *testing.T) {
	inline := board(nodes("fine", `bad {"$error": "no"}`), "")
	end := scenario{
		board: calling(`c:invoke {"$board": "inner.json"}`),
		files: map[string]string{"inner.json": board(nodes("x", "y", `m:map {"list": [1], "board": `+inline+`}`), "")},
		end:   "error at c/m/bad: no",
	}.play(t)
	var places []string
	for _, at := range end.Trace {
		places = append(places, fmt.Sprintf("%s %s:%d", at.ID(), filepath.Base(at.Graph.Doc.Location), at.Line()))
	}
	if want := []string{"bad inner.json:6", "m inner.json:4", "c top.bgl.json:2"}; !slices.Equal(places, want) {
		t.Errorf("got %v, want %v", places, want)
	}
}

func TestBubbling(t *testing.T) {
	asking := func(schema string) string {
		return graphs("g", board(nodes(`i:input {"schema": `+schema+`}`, "o:output"), "i.*>o"))
	}
	twice := func(schema string) string {
		return board(nodes("a:#g", "b:#g", "o:output"), "a.x>o.a b.x>o.b", asking(schema))
	}
	answers := []string{`{"x": 1, "other": 0}`, `{"x": 2}`}
	bubble := calling("c:#g", graphs("g", board(nodes(`up:output {"n": 1, "schema": {"behavior": ["bubble"]}}`, `o:output {"n": 2}`), "up>o")))
	playAll(t, map[string]scenario{
		"an answer is remembered":  {board: twice(`{"properties": {"x": {}}}`), inputs: answers, outputs: `o{"a":1,"b":1}`},
		"unless it is transient":   {board: twice(`{"properties": {"x": {"behavior": ["transient"]}}}`), inputs: answers, outputs: `o{"a":1,"b":2}`},
		"invoke mode looks it up":  {board: twice(`{"properties": {"x": {}}}`), invoke: true, inputs: answers, outputs: `o{"a":1,"b":1}`},
		"no answer is left":        {board: twice(`{"properties": {"x": {}}}`), end: "waiting at a/i"},
		"required beats a default": {board: twice(`{"required": ["x"], "properties": {"x": {"default": "d"}}}`), end: `error at a/i: the required input "x"`},
		"a default does not parse": {board: twice(`{"properties": {"x": {"type": "array", "default": "["}}}`), end: `error at a/i: the default of the input "x" is not JSON text`},
		"an output, in run mode":   {board: bubble, outputs: `c/up{"n":1} o{"n":2}`},
		"an output ends an invoke": {board: bubble, invoke: true, outputs: `c/up{"n":1}`},
	})
}
