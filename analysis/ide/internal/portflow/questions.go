package portflow

import (
	"slices"

	"bgltools/analysis/project/xref"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

// gives reports whether a node's results may have a port.
func (t *tracer) gives(g *sema.Graph, node *sema.Node, name string) bool {
	return t.may(question{nodeGives, g, node, name}, func() bool {
		switch call := t.Call(g, node); {
		case node.IsInput():
			// With no schema, it is asked for whatever its "*" wire is meant to bring.
			isOpen := len(node.Configured("schema").Get("properties").Members()) == 0
			return isOpen && name == t.name || node.WiredByName("schema") || namesOutput(g, node, name) || t.isGiven(g, name)
		case call.Kind == xref.Direct && call.Board != nil:
			return t.returns(t.Graph(call.Board), name)
		case node.Forwards(name):
			return t.has(g, node, name)
		}
		ports := node.Intended()
		return ports.Output(name) != nil || ports.OtherOutputs == component.AnyOthers || ports.OtherOutputs == component.UndeclaredOthers
	})
}

func namesOutput(g *sema.Graph, input *sema.Node, name string) bool {
	return input.Configured("schema").Get("properties").Get(name) != nil ||
		slices.ContainsFunc(input.Out, func(wire int32) bool { return g.Edges[wire].Out == name })
}

// has reports whether a node's values may have a port.
func (t *tracer) has(g *sema.Graph, node *sema.Node, name string) bool {
	return node.Configured(name) != nil || node.WireInto(name) != nil || slices.ContainsFunc(node.In, func(wire int32) bool {
		edge := &g.Edges[wire]
		return edge.CarriesAll() && edge.FromNode >= 0 && t.gives(g, g.Node(edge.FromNode), name)
	})
}

// isGiven reports whether the values that a board is called with may have a port, declared or not.
func (t *tracer) isGiven(g *sema.Graph, name string) bool {
	return t.may(question{boardIsGiven, g, nil, name}, func() bool {
		names := func(node *sema.Node) bool { return node.IsInput() && namesOutput(g, node, name) }
		return g.HasNode(names) || g.Source.Get("args").Get(name) != nil || slices.ContainsFunc(t.Callers(g.Graph), func(call xref.Call) bool {
			if call.Kind == xref.PerItem {
				return slices.Contains(call.CallsWith, name)
			}
			return !isOwnInput(call, name) && t.has(call.Graph, call.Node, name)
		})
	})
}

// returns reports whether a called board's results may have a port.
func (t *tracer) returns(g *sema.Graph, name string) bool {
	return t.may(question{boardReturns, g, nil, name}, func() bool {
		return name != "schema" && g.HasNode(func(node *sema.Node) bool { return node.EndsCall() && t.has(g, node, name) })
	})
}

// reads reports whether it may matter to a board that it is given a port.
func (t *tracer) reads(g *sema.Graph, name string) bool {
	return t.may(question{boardReads, g, nil, name}, func() bool {
		mayRead := func(node *sema.Node) bool {
			return node.IsInput() && (namesOutput(g, node, name) || namesOutput(g, node, schema.AllPorts) || node.WiredByName("schema"))
		}
		return g.HasNode(mayRead) || t.asks(g, name)
	})
}

// asks reports whether a board that is not given a port may ask its caller for it, for itself or for a board below.
func (t *tracer) asks(g *sema.Graph, name string) bool {
	return t.may(question{boardAsks, g, nil, name}, func() bool {
		isOptional := func(node *sema.Node) bool {
			declared := node.Configured("schema")
			property := declared.Get("properties").Get(name)
			return node.IsInput() && property != nil && property.Get("default") == nil && !declared.Get("required").Lists(name)
		}
		_, callsRemote := t.remoteCall(g)
		return callsRemote || g.HasNode(isOptional) || slices.ContainsFunc(t.callsBelow(g), func(call xref.Call) bool { return t.passesUp(call, name) })
	})
}

// passesUp reports whether the board of a call may ask the calling board for a port.
func (t *tracer) passesUp(call xref.Call, name string) bool {
	return call.Kind != xref.Binding && !surelySupplies(call, name) && t.asks(t.Graph(call.Board), name)
}

func surelySupplies(call xref.Call, name string) bool {
	switch isOwn := isOwnInput(call, name); {
	case call.Kind == xref.NoCall, call.Kind == xref.Direct && isOwn:
		return false
	case call.Kind == xref.PerItem && name == call.Feedback:
		return false // One run that gives none leaves the next without.
	case call.Kind == xref.PerItem:
		return slices.Contains(call.CallsWith, name)
	}
	return call.Node.Configured(name) != nil || len(call.Node.Starts) == 0 && slices.ContainsFunc(call.Node.In, func(wire int32) bool {
		return call.Graph.Edges[wire].In == name && call.Graph.Edges[wire].Awaited()
	})
}

// callsBelow lists the known boards that may run below g. One that is handed on has the Kind NoCall.
func (t *tracer) callsBelow(g *sema.Graph) []xref.Call {
	var calls []xref.Call
	for node := range g.AllNodes {
		if call := t.Call(g, node); call.Board != nil {
			calls = append(calls, call)
		}
	}
	for _, handover := range t.Handovers(g) {
		calls = append(calls, xref.Call{Graph: g, Node: handover.Node, Board: handover.Board})
	}
	return calls
}

// remoteCall finds a reference by which a node of g loads a remote board.
func (t *tracer) remoteCall(g *sema.Graph) (xref.Place, bool) {
	for _, r := range t.References(g.Graph) {
		if r.Use == sema.Loaded && r.Board == nil && loader.IsRemote(r.Text) {
			return r.Place, true
		}
	}
	return xref.Place{}, false
}

// callsAnyBoard reports whether g, or a board below it, calls one that only a run would tell.
func (t *tracer) callsAnyBoard(g *sema.Graph) bool {
	return t.may(question{boardCallsUnknown, g, nil, t.name}, func() bool {
		return g.HasNode(func(node *sema.Node) bool {
			call := t.Call(g, node)
			return call.Board != nil && t.callsAnyBoard(t.Graph(call.Board)) || call.Board == nil && call.Kind != xref.NoCall
		})
	})
}
