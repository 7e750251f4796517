package sema

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema"
)

// Alternatives returns the sets of ports of which each visit gives one: the objects that the node's code returns,
// or the outputs of the board that it calls. It is nil where they are not known.
func (n *Node) Alternatives() []reading.Branch {
	if n.Ports().OtherOutputs != component.NoOthers {
		return nil
	}
	if n.Callee == nil && (len(n.Ports().OneOf) == 0 || n.BoardOutput() != "") {
		return n.Branches()
	}
	if called := n.graph.resolver.boards[n.Board()]; called != nil {
		return called.exits
	}
	return nil
}

// HasAlternatives reports whether the node is known to give different ports on different visits.
func (n *Node) HasAlternatives() bool { return len(n.Alternatives()) > 1 }

// Excludes reports whether no visit of the node gives both of two ports, each of which it may give.
func (n *Node) Excludes(a, b string) bool {
	if a == b || a == schema.ErrorPort || b == schema.ErrorPort {
		return a != b
	}
	alternatives := n.Alternatives()
	return len(alternatives) > 1 && n.Output(a) != nil && n.Output(b) != nil && !slices.ContainsFunc(alternatives, func(branch reading.Branch) bool {
		has := func(port string) bool {
			return slices.ContainsFunc(branch.Keys, func(key reading.Key) bool { return key.Text == port && !key.Null })
		}
		return has(a) && has(b)
	})
}
