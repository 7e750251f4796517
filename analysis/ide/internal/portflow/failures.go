package portflow

import (
	"slices"

	"bgltools/analysis/project/xref"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// followFailure refuses where the port may be read from a node's failure, whose "inputs" hold the node's values by name.
// Values are not followed exactly: every node that the "$error" wires lead to, in any number of steps, is looked at.
func (t *tracer) followFailure(g *sema.Graph, failing *sema.Node) {
	var queue []scope
	reach := func(g *sema.Graph, node *sema.Node) {
		if !t.afterFailure[node] {
			t.afterFailure[node], queue = true, append(queue, scope{graph: g, node: node})
		}
	}
	follow := func(g *sema.Graph, node *sema.Node, onlyFailure bool) {
		for edge := range g.Wires(node.Out) {
			if edge.ToNode >= 0 && edge.Out != "" && (!onlyFailure || edge.Out == schema.ErrorPort) {
				reach(g, g.Node(edge.ToNode))
			}
		}
	}
	follow(g, failing, true)
	for i := 0; i < len(queue) && t.obstacle == nil; i++ {
		g, node := queue[i].graph, queue[i].node
		if at, found := t.mayReadFailure(g, node); found {
			t.refuse(at, `%s may read %q from the "inputs" of the $error of %s`, describe(node), t.name, describe(failing))
		}
		follow(g, node, false)
		if call := t.Call(g, node); call.Board != nil {
			for inner := range t.Graph(call.Board).AllNodes {
				reach(t.Graph(call.Board), inner)
			}
		}
		if node.EndsCall() {
			for _, call := range t.Callers(g.Graph) {
				follow(call.Graph, call.Node, false)
			}
		}
	}
}

// mayReadFailure finds the port's name in a node's code, or on a wire from a node that may turn an object's keys into ports.
func (t *tracer) mayReadFailure(g *sema.Graph, node *sema.Node) (xref.Place, bool) {
	var code []*jsontree.Node
	for member := range node.Config.EachMember() {
		switch node.Holds(member.Key) {
		case component.JavaScript, component.JSONata:
			code = append(code, member)
		case component.ModuleID:
			// A module can hand the value to any other.
			code = append(code, xref.ModuleCode(g.Graph)...)
		default:
		}
	}
	if slices.ContainsFunc(code, func(text *jsontree.Node) bool { return words.HasWord(text.Str(), t.name) }) {
		return xref.NodeID(g.Doc, node.Node), true
	}
	ports := node.Intended()
	namesItsOutputs := node.IsInput() || t.Call(g, node).Board != nil || node.Forwards(t.name) ||
		ports.OtherOutputs != component.AnyOthers && ports.OtherOutputs != component.UndeclaredOthers
	return xref.NodeID(g.Doc, node.Node), !namesItsOutputs && namesOutput(g, node, t.name)
}
