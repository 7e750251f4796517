package sema

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/value"
)

// Mistakes returns what the node's component finds wrong with its values.
func (n *Node) Mistakes() []component.Mistake {
	if n.Definition == nil || n.Definition.Check == nil || n.Doubtful {
		return nil
	}
	return n.Definition.Check(&nodeValues{site{Node: n}})
}

type nodeValues struct{ site }

func (v *nodeValues) Inputs() *shape.Shape { return v.Node.Inputs().Sure() }

// ChangesSomething reports whether the node is set up to send a request that changes something. What code may do is left out.
func (n *Node) ChangesSomething() bool {
	return n.Definition != nil && n.Definition.Changes != nil && n.Ports().Code == nil && n.Definition.Changes(n.graph.Graph, &site{Node: n, trusting: true})
}

// CapabilityUse is a module's call of a capability that is a component, seen as a node of that type.
type CapabilityUse struct {
	reading.Call
	Definition *component.Definition
	Ports      component.Ports

	graph *Graph
}

// UseOf returns what is known of a call by a module that runs in the graph, or nil if no component stands behind it.
func (g *Graph) UseOf(call reading.Call) *CapabilityUse {
	definition := g.resolver.Components.Lookup(call.Capability)
	if definition == nil || definition.Ports.Boundary != component.Inside {
		return nil
	}
	use := &CapabilityUse{Call: call, Definition: definition, graph: g}
	use.Ports = definition.PortsAt(use)
	return use
}

// Key returns the last place that writes a key of the argument, or nil.
func (u *CapabilityUse) Key(port string) *reading.CallKey {
	for i, key := range slices.Backward(u.Keys) {
		if key.Text == port {
			return &u.Keys[i]
		}
	}
	return nil
}

// Configured returns the constant that a key holds, or nil.
func (u *CapabilityUse) Configured(port string) *jsontree.Node {
	key := u.Key(port)
	if key == nil || key.Constant == nil {
		return nil
	}
	written, _ := jsontree.Parse(value.JSON(key.Constant))
	return written
}

// Wired reports whether the argument may have a key whose value is not a constant.
func (u *CapabilityUse) Wired(port string) bool {
	return u.Configured(port) == nil && u.Argument.Member(port) != shape.Never
}

// Incoming returns nil, since code declares no schema.
func (u *CapabilityUse) Incoming(string) *jsontree.Node { return nil }

// Board returns the ports of the board that a constant names.
func (u *CapabilityUse) Board(port string) (component.Ports, bool) {
	var board *schema.Graph
	if reference := u.Configured(port).Str(); reference != "" {
		board, _ = u.graph.resolver.Resolve(u.graph.Graph, reference)
	}
	return u.graph.resolver.BoardPortsIn(u.graph.Doc, board)
}

// Inputs returns the shape of the argument.
func (u *CapabilityUse) Inputs() *shape.Shape { return u.Argument }
