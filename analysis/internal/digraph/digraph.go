// Package digraph finds the cycles of a directed graph, in linear time and without recursion.
package digraph

import (
	"iter"
	"slices"
)

// Arc leads from one vertex to another. ID is the caller's own.
type Arc struct{ From, To, ID int32 }

// Graph is a directed graph with its strongly connected components.
type Graph struct {
	// Order lists the vertices by component. No arc leads to an earlier component.
	Order []int32

	// component holds, for each vertex, one vertex that stands for its component.
	component []int32
	arcs      []Arc
	starts    []int32
	cyclic    []bool
}

// New returns the graph of these arcs on the vertices below count.
func New(count int, arcs []Arc) *Graph {
	g := &Graph{arcs: make([]Arc, len(arcs)), starts: make([]int32, count+1), cyclic: make([]bool, count)}
	for _, arc := range arcs {
		g.starts[arc.From]++
	}
	for v := range count {
		g.starts[v+1] += g.starts[v]
	}
	for _, arc := range slices.Backward(arcs) {
		g.starts[arc.From]--
		g.arcs[g.starts[arc.From]] = arc
	}
	g.findComponents(count)
	for _, arc := range arcs {
		if g.Joins(arc.From, arc.To) {
			g.cyclic[arc.From] = true
		}
	}
	return g
}

// From returns the arcs that leave a vertex, in the order given.
func (g *Graph) From(v int32) []Arc { return g.arcs[g.starts[v]:g.starts[v+1]] }

// Joins reports whether each of two vertices can be reached from the other.
func (g *Graph) Joins(a, b int32) bool { return g.component[a] == g.component[b] }

// OnCycle reports whether a vertex lies on a cycle.
func (g *Graph) OnCycle(v int32) bool { return g.cyclic[v] }

// HasCycle reports whether any vertex does.
func (g *Graph) HasCycle() bool { return slices.Contains(g.cyclic, true) }

// Groups yields the vertices of each component, as parts of Order.
func (g *Graph) Groups() iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		for rest := g.Order; len(rest) > 0; {
			size := 1
			for size < len(rest) && g.component[rest[size]] == g.component[rest[0]] {
				size++
			}
			if !yield(rest[:size:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// Cycle returns the IDs of the arcs of a shortest cycle from v back to it, or nil. It looks only at v's component.
func (g *Graph) Cycle(v int32) []int32 {
	reachedBy := map[int32]Arc{}
	for queue := []int32{v}; len(queue) > 0; queue = queue[1:] {
		for _, arc := range g.From(queue[0]) {
			if arc.To == v {
				cycle := []int32{arc.ID}
				for ; arc.From != v; cycle = append(cycle, arc.ID) {
					arc = reachedBy[arc.From]
				}
				slices.Reverse(cycle)
				return cycle
			}
			if _, seen := reachedBy[arc.To]; !seen && g.Joins(arc.From, arc.To) {
				reachedBy[arc.To] = arc
				queue = append(queue, arc.To)
			}
		}
	}
	return nil
}

// findComponents is Tarjan's algorithm, with the call stack in path.
func (g *Graph) findComponents(count int) {
	const finished = -1
	type state struct{ number, low, followed int32 }
	states := make([]state, count)
	g.Order, g.component = make([]int32, count), make([]int32, count)
	path, open := make([]int32, 0, count), make([]int32, 0, count)
	numbered, unplaced := int32(0), count
	enter := func(v int32) {
		numbered++
		states[v] = state{number: numbered, low: numbered}
		path, open = append(path, v), append(open, v)
	}
	for root := range int32(count) {
		if states[root].number == 0 {
			enter(root)
		}
		for len(path) > 0 {
			v := path[len(path)-1]
			s := &states[v]
			if arcs := g.From(v); int(s.followed) < len(arcs) {
				to := arcs[s.followed].To
				if next := states[to]; next.number == 0 {
					enter(to) // The arc is looked at again on the way back.
					continue
				} else if next.number != finished {
					s.low = min(s.low, next.low)
				}
				s.followed++
				continue
			}
			path = path[:len(path)-1]
			for s.low == s.number {
				member := open[len(open)-1]
				open = open[:len(open)-1]
				unplaced--
				g.Order[unplaced], g.component[member], states[member].number = member, v, finished
			}
		}
	}
}
