package flow

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/schema"
)

// RepeatedWakes returns two wires that each make a node run, on every run in which nothing fails. The node waits for no port.
func (f *Flow) RepeatedWakes(node int) (wires [2]int32, found bool) {
	if len(f.Nodes[node].In) < 2 || f.nodes[node].required > 0 || len(f.Entries.Labels) != 1 {
		return wires, false
	}
	c, count := f.census(), 0
	for _, w := range f.Nodes[node].In {
		edge, first := &f.Edges[w], &f.Edges[wires[0]]
		isCopy := count > 0 && edge.From == first.From && edge.Out == first.Out && edge.In == first.In
		if !c.alwaysFires(w) || isCopy {
			continue
		}
		wires[count] = w
		count++
		if count == len(wires) {
			return wires, true
		}
	}
	return wires, false
}

func (c *census) alwaysFires(w int32) bool {
	if c.unconditional == nil {
		c.unconditional = make([]bool, len(c.Nodes))
		for node := range c.inOrder {
			c.unconditional[node] = !c.onLoop(node) && !slices.ContainsFunc(c.Nodes[node].In, func(w int32) bool {
				return !c.alwaysFires(w) || c.Edges[w].Awaited() && !c.usuallyCarries(w)
			})
		}
	}
	from := c.Edges[w].FromNode
	return from >= 0 && c.unconditional[from] && !c.nodes[from].catches
}

// usuallyCarries reports whether a wire's port is no branch: it is surely given, or is the one thing that its source is for.
func (c *census) usuallyCarries(w int32) bool {
	edge := &c.Edges[w]
	source := c.Node(edge.FromNode)
	isPlain := source.Definition != nil && source.Ports().OtherOutputs == component.NoOthers && source.Ports().Code == nil && source.Board() == nil
	return edge.CarriesOne() && (c.surelyGives(edge.FromNode, edge.Out) || isPlain && source.Output(edge.Out) != nil)
}

// RunsWhenever reports whether a wire's target runs whenever the wire wakes it: all that it waits for comes from nodes before the wire's source.
func (f *Flow) RunsWhenever(w int32) bool {
	edge := &f.Edges[w]
	return len(f.Nodes[edge.ToNode].In) <= mostComparedWires && !slices.ContainsFunc(f.Nodes[edge.ToNode].In, func(other int32) bool {
		into, from := f.wires[other].into, f.Edges[other].FromNode
		return into != none && f.slots[into].required && (from < 0 || from == edge.FromNode || f.LeadsTo(edge.FromNode, from))
	})
}

// LeadsTo reports whether wires may lead from one node to another.
func (f *Flow) LeadsTo(from, to int) bool {
	const longestSearch = 1000
	seen := map[int]bool{from: true}
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for _, w := range f.Nodes[queue[0]].Out {
			next := f.Edges[w].ToNode
			if next == to || len(seen) > longestSearch { // In doubt it may.
				return true
			}
			if next >= 0 && !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return false
}

// OnceOverStar returns the "*" wire that alone brings a port, and only once, to a node that a loop runs in each round. Otherwise it is nil.
func (f *Flow) OnceOverStar(node int, port string) *schema.Edge {
	c, target := f.census(), f.Node(node)
	if !c.onLoop(node) || target.Configured(port) != nil || target.WireInto(port) != nil || len(target.In) > mostComparedWires {
		return nil
	}
	var only *schema.Edge
	for _, w := range target.In {
		edge := &f.Edges[w]
		if !edge.CarriesAll() || edge.FromNode < 0 || !f.nodes[edge.FromNode].stars.given.Has(port) {
			continue
		}
		if only != nil || edge.Constant || !c.runsOnce(edge.FromNode) {
			return nil
		}
		only = edge
	}
	return only
}
