package jsontree

import (
	"slices"
	"sync"
)

// longList is the most nodes that share one allocation.
const longList = 1024

// take returns room for count nodes.
func (p *parser) take(count int) []Node {
	const bytesPerNode = 128 // More than most boards have, so that little room is left over.
	return p.room.Take(count, min((len(p.text)-p.pos)/bytesPerNode, longList))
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
func (l *level) close(p *parser) (children []Node) {
	if len(*l) > longList {
		children, *l = *l, nil
		return children
	}
	children = p.take(len(*l))
	copy(children, *l)
	l.empty()
	return children
}
