package runtime

import (
	"math"
	"slices"

	"bgltools/schema/value"
)

// inbox holds what wires have delivered to one node. The cost of each
// operation follows the values that are there, however many ports the node has.
type inbox struct {
	ports  []port         // in order of first arrival
	byName map[string]int // once scanning would be slow
	filled []int          // the ports that have a value
	// present counts the awaited ports that have a value.
	present int

	visits int32
	// woken is set from a wake until the next visit.
	tagged, woken bool
	// passedOver is set if, since its last visit, a wire's source has run without giving that wire its result.
	passedOver bool
	// shortfall is set once a visit has left a wire from this node empty.
	shortfall *shortfall
}

type port struct {
	name     string
	constant value.Value
	queue    queue[value.Value]
	awaited  bool
}

func (p *port) hasValue() bool { return p.constant != nil || p.queue.len() > 0 }

const portScanLimit = 8

func (b *inbox) find(name string) int {
	if b.byName == nil {
		for i := range b.ports {
			if b.ports[i].name == name {
				return i
			}
		}
	} else if i, ok := b.byName[name]; ok {
		return i
	}
	return -1
}

func (b *inbox) open(name string, awaited bool) int {
	b.ports = append(b.ports, port{name: name, awaited: awaited})
	if len(b.ports) > portScanLimit {
		if b.byName == nil {
			b.byName = map[string]int{}
		}
		for i := len(b.byName); i < len(b.ports); i++ {
			b.byName[b.ports[i].name] = i
		}
	}
	return len(b.ports) - 1
}

// deliver takes a value that is not null.
func (b *inbox) deliver(s *step, name string, v value.Value, constant bool) {
	i := b.find(name)
	if i < 0 {
		i = b.open(name, s.awaited.Has(name))
	}
	p := &b.ports[i]
	if !p.hasValue() {
		b.filled = append(b.filled, i)
		if p.awaited {
			b.present++
		}
	}
	if !constant {
		p.queue.push(v)
	} else if p.constant == nil {
		p.constant = v
	}
}

func (b *inbox) countVisit() {
	b.visits = min(b.visits+1, math.MaxInt32-1)
	b.woken, b.passedOver = false, false
}

func (b *inbox) satisfies(s *step) bool { return b.tagged || b.present == s.awaited.Len() }

// take returns the values of a visit, and how many it removed from queues.
func (b *inbox) take(config *value.Object) (values *value.Object, removed int) {
	if len(b.filled) == 0 && config != nil {
		return config, 0
	}
	values = value.NewObject(config.Len() + len(b.filled))
	for _, member := range config.Members() {
		values.Set(member.Key, member.Value)
	}
	if len(b.filled) > 1 {
		slices.Sort(b.filled)
	}
	stillFilled := b.filled[:0]
	for _, i := range b.filled {
		p := &b.ports[i]
		if p.queue.len() > 0 {
			values.Set(p.name, p.queue.pop())
			removed++
		} else {
			values.Set(p.name, p.constant)
		}
		if p.hasValue() {
			stillFilled = append(stillFilled, i)
		} else if p.awaited {
			b.present--
		}
	}
	b.filled = stillFilled
	return values, removed
}

// lacking lists the awaited ports that have no value.
func (b *inbox) lacking(s *step) []string {
	return slices.DeleteFunc(s.awaited.Keys(), func(name string) bool {
		i := b.find(name)
		return i >= 0 && b.ports[i].hasValue()
	})
}

// queue is first in, first out, and reuses its room.
type queue[T any] struct {
	items []T
	head  int
}

func (q *queue[T]) len() int { return len(q.items) - q.head }

func (q *queue[T]) push(item T) { q.items = append(q.items, item) }

func (q *queue[T]) all() []T { return q.items[q.head:] }

func (q *queue[T]) peek() T { return q.items[q.head] }

func (q *queue[T]) pop() T {
	item := q.items[q.head]
	q.items[q.head] = *new(T)
	q.head++
	if q.len() == 0 {
		q.items, q.head = q.items[:0], 0
	} else if q.head >= q.len() {
		q.items, q.head = slices.Delete(q.items, 0, q.head), 0
	}
	return item
}
