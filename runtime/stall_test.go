package runtime_test

import "testing"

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
