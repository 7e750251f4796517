package jsontree

// level is the room for the nodes at one depth. Only one container is open at a depth,
// so its children can be parsed side by side, in the place where they stay.
type level struct {
	room []Node
	// room[first:next] are the children of the open container.
	first, next int
	// count is that of all nodes at this depth so far.
	count int
}

// isFull is never true for a decoder, which keeps no nodes.
func (l *level) isFull() bool { return l.next-l.first == maxItems }

// add returns a new child of the open container. It is valid until the next call. left is the length of the unread text.
func (l *level) add(left int) *Node {
	if l.next == len(l.room) {
		l.grow(left)
	}
	l.next++
	l.count++
	return &l.room[l.next-1]
}

// grow moves the open container to new room. A long one gets twice its size, so that it is rarely moved.
func (l *level) grow(left int) {
	const fewest, most = 4, 1024
	open := l.room[l.first:l.next]
	more := max(len(open), min(l.count/4, most), fewest)
	l.room = make([]Node, len(open)+min(more, left/len("0,")+1, maxItems-len(open)))
	l.first, l.next = 0, copy(l.room, open)
}

func (l *level) dropLast() {
	l.next--
	l.count--
	l.room[l.next] = Node{}
}

// close returns the children of the open container.
func (l *level) close() []Node {
	children := l.room[l.first:l.next:l.next]
	l.first = l.next
	return children
}
