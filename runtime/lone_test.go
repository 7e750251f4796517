package runtime_test

import (
	"testing"

	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/value"
)

func TestRunNodeVisitsOneNodeAndFollowsNoWire(t *testing.T) {
	board := schema.Parse("/a.bgl.json", `{"nodes": [
		{"id": "half", "type": "runJavascript", "configuration": {"by": 2, "n": 0, "code": "function run({n, by}) { if (n < 0) throw 'negative'; return n / by }"}},
		{"id": "say", "type": "output"}
	], "edges": [{"from": "half", "out": "result", "to": "say", "in": "n"}, {"from": "half", "out": "$error", "to": "say", "in": "n"}, {"from": "say", "to": "half"}]}`).Board
	for _, test := range []struct {
		id   string
		n    float64
		want string
	}{
		{"half", 8, `half {"result":4} done `},
		{"say", 8, `say {"n":8} done `},
		{"half", -1, `error the script threw "negative"`},
		{"gone", 8, `error the board a.bgl.json has no node "gone"`},
	} {
		got := ""
		runner := runtime.Runner{OnOutput: func(at runtime.Place, values, _ *value.Object) { got += at.ID() + " " + value.JSON(values) + " " }}
		end := runner.RunNode(t.Context(), board, test.id, value.ObjectOf("n", test.n))
		if got += string(end.Reason) + " " + end.Message; got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
