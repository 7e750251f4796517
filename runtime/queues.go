package runtime

import (
	"bgltools/schema"
	"bgltools/schema/value"
)

// queues holds the wakes and the values that wait in one run of a board. It runs no node.
type queues struct {
	*program
	inboxes []inbox
	wakes   queue[int32] // a node's index, or the complement of the index of a wire to no node
	// held counts its wakes and values, and total those of all the run's boards.
	held  int
	total *int
}

func (q *queues) count(change int) {
	q.held += change
	*q.total += change
}

func (q *queues) wakeEntries(start string) {
	for _, index := range q.entries.For(start) {
		q.inboxes[index].tagged = q.entries.Tagged
		q.wakes.push(int32(index))
		q.count(1)
	}
}

// nextReady uses up wakes until one finds a node that has its required ports, or stands for a wire to no node.
// The index is negative if there is no such node.
func (q *queues) nextReady() (index int, deadEnd *schema.Edge) {
	for q.wakes.len() > 0 {
		index = int(q.wakes.pop())
		q.count(-1)
		if index < 0 {
			return index, &q.graph.Edges[^index]
		}
		if q.inboxes[index].satisfies(q.step(index)) {
			return index, nil
		}
	}
	return -1, nil
}

// take removes the values of a node's next visit, and lays them over config.
func (q *queues) take(index int, config *value.Object) *value.Object {
	values, removed := q.inboxes[index].take(config)
	q.count(-removed)
	return values
}

// fire follows the wires of a node that gave these results. silent is its call of a board that reached no output, if any.
func (q *queues) fire(from int, results *value.Object, silent *silentCall) {
	failed := isFailure(results)
	for _, index := range q.graph.Nodes[from].Out {
		edge := &q.graph.Edges[index]
		if edge.ToNode < 0 {
			if fires(edge, failed) {
				q.wakes.push(^index)
				q.count(1)
			}
			continue
		}
		target := &q.inboxes[edge.ToNode]
		delivered := false
		if fires(edge, failed) {
			q.wakes.push(int32(edge.ToNode))
			q.count(1)
			target.woken = true
			delivered = carry(edge, results, func(port string, v value.Value) {
				target.deliver(q.step(edge.ToNode), port, v, edge.Constant)
				if !edge.Constant {
					q.count(1)
				}
			})
		}
		if delivered || !failed && !edge.CarriesOne() {
			continue
		}
		target.passedOver = true
		if target.visits == 0 && edge.Out != schema.ErrorPort {
			q.inboxes[from].noteShortfall(results, silent)
		}
	}
}

func isFailure(results *value.Object) bool { return !value.Empty(results.Get(schema.ErrorPort)) }

// fires reports whether a wire wakes its target. After a failure only those for "$error" do.
func fires(edge *schema.Edge, failed bool) bool { return !failed || edge.Out == schema.ErrorPort }

// carry calls deliver with each result that a wire takes, and reports whether there was one. No wire takes a null.
func carry(edge *schema.Edge, results *value.Object, deliver func(port string, v value.Value)) (delivered bool) {
	if edge.CarriesAll() {
		for _, member := range results.Members() {
			if member.Value != nil {
				deliver(member.Key, member.Value)
				delivered = true
			}
		}
	} else if v := results.Get(edge.Out); v != nil && edge.CarriesOne() {
		deliver(edge.In, v)
		delivered = true
	}
	return delivered
}

// WireIsUsed reports whether a wire does its job when its source gives these results:
// it carries a value or, if it is made to carry none, wakes its target.
func WireIsUsed(edge *schema.Edge, results *value.Object) bool {
	if failed := isFailure(results); failed || edge.Out == schema.ErrorPort {
		return failed && fires(edge, failed)
	}
	return carry(edge, results, func(string, value.Value) {}) || !edge.CarriesAll() && !edge.CarriesOne()
}
