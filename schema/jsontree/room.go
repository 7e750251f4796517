package jsontree

import (
	"slices"
	"sync"
)

// longList is the most nodes that share one allocation.
const longList = 1024

// room hands out the memory of a tree's nodes.
type room []Node

// take returns count empty nodes. left is the length of the text that more nodes may come from.
func (r *room) take(count, left int) []Node {
	if count > len(*r) {
		const bytesPerNode = 128 // More than most boards have, so that little room is left over.
		*r = slices.Grow(room(nil), count+min(left/bytesPerNode, longList))
		*r = (*r)[:cap(*r)]
	}
	taken := (*r)[:count:count]
	*r = (*r)[count:]
	return taken
}

// Scratch is memory for one short-lived tree after another. What does not fit gets memory of its own.
type Scratch [4 * longList]Node

// level gathers the children of the one container that is open at a depth.
type level []Node

// spareLevels lets one parse use the levels of an earlier one. They are left empty.
var spareLevels = sync.Pool{New: func() any { return new([]level) }}

// add returns a new child. It is valid until the next call.
func (l *level) add() *Node {
	if len(*l) == cap(*l) {
		*l = slices.Grow(*l, min(len(*l)+1, maxItems-len(*l))) // A long list is then rarely moved.
	}
	*l = (*l)[:len(*l)+1]
	return &(*l)[len(*l)-1]
}

func (l *level) empty() {
	clear(*l)
	*l = (*l)[:0]
}

// close returns the children in the place where they stay.
func (l *level) close(r *room, left int) (children []Node) {
	if len(*l) > longList {
		children, *l = *l, nil
		return children
	}
	children = r.take(len(*l), left)
	copy(children, *l)
	l.empty()
	return children
}
