package flow

import "slices"

// Conflict is a node that waits for two ports of which a run gives only one.
type Conflict struct {
	Node int
	// Wires are the two that lead into the node, and Causes are the two that leave the node which makes the choice. They may be the same.
	Wires, Causes [2]int32
}

// A node remembers only this many of the choices that it depends on.
const mostChoices = 8

// choice is a wire that must carry a value for a node to run, and whose source gives
// either that wire's port or a different one, but not both.
type choice struct {
	cause int32
	// through is the wire by which the node depends on it.
	through int32
}

// Conflicts lists the nodes that never run because the ports that they wait for exclude each other.
func (f *Flow) Conflicts() []Conflict {
	chooses := make([]bool, len(f.Nodes))
	for i := range f.Nodes {
		chooses[i] = len(f.Nodes[i].Out) > 1 && (f.nodes[i].catches || f.Node(i).HasAlternatives())
	}
	if !slices.Contains(chooses, true) {
		return nil
	}
	var conflicts []Conflict
	c, depends := f.census(), make([][]choice, len(f.Nodes))
	for node := range c.inOrder {
		var choices []choice
		add := func(cause, through int32) {
			if len(choices) < mostChoices && !slices.ContainsFunc(choices, func(other choice) bool { return other.cause == cause }) {
				choices = append(choices, choice{cause, through})
			}
		}
		for _, w := range c.awaited(node) {
			source := f.Edges[w].FromNode
			// Over several visits, a source may give both.
			if chooses[source] && c.runsOnce(source) {
				add(w, w)
			}
			for _, inherited := range depends[source] {
				add(inherited.cause, w)
			}
		}
		if a, b, found := f.excluding(choices); found {
			conflicts = append(conflicts, Conflict{node, [2]int32{a.through, b.through}, [2]int32{a.cause, b.cause}})
		} else {
			depends[node] = choices
		}
	}
	return conflicts
}

func (f *Flow) excluding(choices []choice) (a, b choice, found bool) {
	for i, a := range choices {
		for _, b := range choices[i+1:] {
			one, other := &f.Edges[a.cause], &f.Edges[b.cause]
			if one.FromNode == other.FromNode && f.Node(one.FromNode).Excludes(one.Out, other.Out) {
				return a, b, true
			}
		}
	}
	return a, b, false
}
