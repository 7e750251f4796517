package runtime_test

import (
	"fmt"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/session"
	"bgltools/schema"
)

func TestWaitingForAFailureIsNoStall(t *testing.T) {
	for name, c := range map[string]struct{ wires, end string }{
		"the handler":               {"a.$error>b.e", "done"},
		"with a port that came":     {"a.$error>b.e a.x>b.x", "done"},
		"a node behind the handler": {"a.$error>b.e b.e>c.e a.x>c.x", "done"},
		"another wire should come":  {"a.$error>b.e a.y>b.e", "done; b lacks e"},
		"a stall beside it":         {"a.$error>b.e a.y>c.y", "done; c lacks y"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := describeEnd(scenario{board: board(nodes(`a {"x": 1}`, "b", "c"), c.wires), end: "done"}.play(t)); got != c.end {
				t.Errorf("got %s, want %s", got, c.end)
			}
		})
	}
}

func TestWhatIsExplained(t *testing.T) {
	item := board(nodes("i:input", "o:output"), "i.item>o.item i.lang>o.lang")
	for name, c := range map[string]struct{ node, wires, want string }{
		"a branch that was not taken":   {`a {"small": 1}`, "a.small>o.n a.big>b.n a.small>b.m b.n>c.n a.small>c.m", ""},
		"branches with like names":      {`a {"path1": 1}`, "a.path1>o.n a.path2>b.n", ""},
		"a gate that gave null":         {`a {"small": 1, "big": null}`, "a.small>o.n a.big>b.n", ""},
		"the only output, not reached":  {`a {"small": 1}`, "a.big>o.n", `which gave only "small"`},
		"a misspelt result":             {`a {"small": 1, "total": 2}`, "a.small>o.n a.totel>b.n", `did you mean "total"`},
		"nodes that wait on each other": {`a {"small": 1}`, "a.small>o.n a>b b.n>c.n c.n>b.n", "which never ran"},
		"the round that leaves a loop":  {`a@default {"n": 0}`, "a.n>b.n b.n>step.n b.n>c.old step.again>c.n c.n>b.n step.done>o.n", ""},
		"a value that had no partner":   {`a {"small": 1}`, "a.small>o.n a.small>b.n a.small>b.n a.small>b.m", `never used 1 queued value for "n"`},
		"a NaN":                         {`a:runJavascript {"code": "() => NaN"}`, "a.result>o.n", "a wire does not carry that"},
		"items":                         {`a:map {"list": [1, 2, 3], "board": ` + item + `}`, "a.list>o.n", `Item 0 of "a" gave nothing, like 2 more: "o" (:4) waited for "lang"`},
	} {
		t.Run(name, func(t *testing.T) {
			specs := nodes(c.node, "b", "c", "o:output")
			if !strings.Contains(c.wires, "b.") {
				specs = nodes(c.node, "o:output")
			} else if strings.Contains(c.wires, "step.") {
				specs = append(specs, `step:jsonata {"raw": true, "expression": "n < 2 ? {'again': n + 1} : {'done': n}"}`)
			}
			end := new(runtime.Runner).Run(t.Context(), schema.Parse("top.json", board(specs, c.wires)).Board)
			got := session.Result{End: end}.Explain(func(string) string { return "" }).Indented("")
			if !strings.Contains(got, c.want) || c.want == "" && got+fmt.Sprint(end.Stuck()) != "[]" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
