package testrun

import (
	"context"
	"slices"
	"strings"

	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/testfile"
	"bgltools/schema/value"
)

// namedNode is a node that a case mocks, or whose visits it counts.
type namedNode struct {
	// key is where the case names it.
	key    *jsontree.Node
	mocks  []jsontree.Node
	visits int
	// Where a wire brings the called board, only the run can tell whether it has the node.
	// sought is set once the node's caller has run a board, and found once such a board had the node.
	sought, found bool
}

// namedNodes returns them by their ids from the top board down, joined with "/".
func namedNodes(c *testfile.Case) map[string]*namedNode {
	nodes := map[string]*namedNode{}
	for count := range c.Expect.Visits.EachMember() {
		nodes[count.Key] = &namedNode{key: count}
	}
	for mocks := range c.Mocks.EachMember() {
		nodes[mocks.Key] = &namedNode{key: mocks, mocks: mocks.Items()}
	}
	return nodes
}

// visit is the case's hook.
func (c *Case) visit(_ context.Context, visit *runtime.Visit, next func() *value.Object) *value.Object {
	results := c.begin(visit)
	if results == nil {
		results = next()
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.coverage.countWires(visit, results)
	return results
}

// begin counts a visit, and returns what its mock gives, or nil if it has none.
func (c *Case) begin(visit *runtime.Visit) *value.Object {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.coverage.countNode(visit)
	c.calls.add(visit)
	if len(c.nodes) == 0 {
		return nil
	}
	if visit.Caller != nil {
		c.seek(visit)
	}
	node := c.nodes[strings.Join(visit.Path, "/")]
	if node == nil {
		return nil
	}
	node.visits++
	if len(node.mocks) == 0 {
		return nil
	}
	mock := &node.mocks[min(node.visits, len(node.mocks))-1]
	if failure := mock.Get("error"); failure != nil {
		return value.ObjectOf(schema.ErrorPort, failure.Value())
	}
	return mock.Get("results").ObjectValue()
}

// seek looks for the named nodes in the called board that is being visited.
func (c *Case) seek(visit *runtime.Visit) {
	caller := strings.Join(visit.Path[:len(visit.Path)-1], "/") + "/"
	for name, node := range c.nodes {
		rest, isBelow := strings.CutPrefix(name, caller)
		if !isBelow || node.found {
			continue
		}
		states := visit.Nodes()
		node.found = slices.ContainsFunc(states, func(state runtime.NodeState) bool { return state.ID() == rest })
		node.sought = node.sought || !slices.ContainsFunc(states, func(state runtime.NodeState) bool { return strings.HasPrefix(rest, state.ID()+"/") })
	}
}
