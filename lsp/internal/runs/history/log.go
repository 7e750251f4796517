package history

import (
	"container/list"

	"bgltools/schema"
)

// log holds the newest visits that fit in the budget. The last visit of each node goes only when no other is left.
type log struct {
	// Both lists are oldest first. spared has the old visits that are kept only because each is its node's last.
	spared, recent list.List
	entries        map[int]*entry
	last           map[schema.NodeName]*entry
	shared         map[any]*share
	size           int
}

type entry struct {
	*Visit
	element  *list.Element
	isSpared bool
}

type share struct {
	*content
	users int
}

func newLog() *log {
	return &log{entries: map[int]*entry{}, last: map[schema.NodeName]*entry{}, shared: map[any]*share{}}
}

// add takes a visit that has begun, or one that has ended, in place of its beginning.
func (l *log) add(visit *Visit) {
	e := &entry{Visit: visit}
	l.count(visit, 1)
	if begun := l.entries[visit.Number]; begun != nil {
		l.remove(begun)
	}
	e.element, l.entries[visit.Number] = l.recent.PushBack(e), e
	if before := l.last[visit.Node]; visit.Node != (schema.NodeName{}) && (before == nil || visit.hasEnded()) {
		if before != nil && before.isSpared {
			l.remove(before)
		}
		l.last[visit.Node] = e
	}
	for l.size > maxSize || len(l.entries) > maxVisits {
		l.makeRoom()
	}
}

func (l *log) makeRoom() {
	if l.recent.Len() == 0 {
		l.remove(l.spared.Front().Value.(*entry))
		return
	}
	oldest := l.recent.Front().Value.(*entry)
	if l.last[oldest.Node] != oldest {
		l.remove(oldest)
		return
	}
	l.recent.Remove(oldest.element)
	oldest.element, oldest.isSpared = l.spared.PushBack(oldest), true
}

func (l *log) remove(e *entry) {
	l.recent.Remove(e.element) // A list leaves another's element alone.
	l.spared.Remove(e.element)
	delete(l.entries, e.Number)
	if l.last[e.Node] == e {
		delete(l.last, e.Node)
	}
	l.count(e.Visit, -1)
}

// count adds a visit to the size, or with a sign of -1 takes it away.
func (l *log) count(visit *Visit, sign int) {
	const perVisit, perName = 300, 32
	size := perVisit
	for _, id := range visit.At.Path {
		size += perName + len(id)
	}
	for _, port := range visit.Ports {
		size += perName + len(port.Name)
		if port.content != nil && l.countsFor(port.content, sign) {
			size += port.content.size
		}
	}
	l.size += sign * size
}

// countsFor reports whether this is the first or the last user of a value.
func (l *log) countsFor(c *content, sign int) bool {
	if c.key == nil {
		return true
	}
	s := l.shared[c.key]
	if s == nil {
		l.shared[c.key] = &share{c, 1}
		return true
	}
	s.users += sign
	if s.users == 0 {
		delete(l.shared, c.key)
	}
	return s.users == 0
}

// all returns the visits in the order in which they were last added to.
func (l *log) all() (visits []*Visit) {
	for _, kept := range [...]*list.List{&l.spared, &l.recent} {
		for element := kept.Front(); element != nil; element = element.Next() {
			visits = append(visits, element.Value.(*entry).Visit)
		}
	}
	return visits
}
