package digraph

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAgreesWithTheTransitiveClosure(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const count = 7
		var reaches [count][count]bool
		arcs := make([]Arc, rapid.IntRange(0, 14).Draw(t, "arcs"))
		for i := range arcs {
			arcs[i] = Arc{rapid.Int32Range(0, count-1).Draw(t, "from"), rapid.Int32Range(0, count-1).Draw(t, "to"), int32(i)}
			reaches[arcs[i].From][arcs[i].To] = true
		}
		for i := range count * count * count {
			via, from, to := i/count/count, i/count%count, i%count
			reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
		}
		g := New(count, arcs)
		var earlier []int32
		for group := range g.Groups() {
			for _, v := range group {
				if slices.ContainsFunc(earlier, func(u int32) bool { return reaches[v][u] }) || len(group) > 1 && (!reaches[v][group[0]] || !reaches[group[0]][v]) {
					t.Fatalf("%d is misplaced in %v", v, g.Order)
				}
				at := v
				for _, id := range g.Cycle(v) {
					if arcs[id].From != at {
						t.Fatalf("%v is no path from %d", g.Cycle(v), v)
					}
					at = arcs[id].To
				}
				if at != v || g.OnCycle(v) != reaches[v][v] || (g.Cycle(v) != nil) != reaches[v][v] {
					t.Fatalf("%d has the cycle %v", v, g.Cycle(v))
				}
			}
			earlier = append(earlier, group...)
		}
		if len(earlier) != count {
			t.Fatalf("the groups hold %v", earlier)
		}
	})
}
