package portflow

import (
	"slices"

	"bgltools/analysis/project/xref"
	"bgltools/analysis/sema"
)

// boardInputs takes all input nodes at once, since a called board gives each of them the same values.
func (t *tracer) boardInputs(g *sema.Graph) {
	t.meetKeys(g, g.Source.Get("args"))
	for node := range g.AllNodes {
		if !node.IsInput() {
			continue
		}
		t.meetSchema(g, node.Configured("schema"))
		t.join(scope{g, node, Outputs})
		if node.WiredByName("schema") {
			t.refuse(xref.NodeID(g.Doc, node.Node), "the schema of the input %q comes over a wire, and may declare %q", node.ID, t.name)
		}
	}
	for _, call := range t.callers(g) {
		if call.Kind != xref.PerItem {
			t.join(scope{call.Graph, call.Node, Inputs})
		} else if !t.failsWithoutPort(call) {
			t.refuseFixed(call, call.CallsWith)
		}
		if t.passesUp(call, t.name) {
			t.join(scope{call.Graph, nil, Inputs})
		}
	}
	t.joinAskers(g)
}

// joinAskers takes in the boards below g that may ask it for the port.
func (t *tracer) joinAskers(g *sema.Graph) {
	for _, call := range t.callsBelow(g) {
		if t.passesUp(call, t.name) {
			t.join(scope{t.Graph(call.Board), nil, Inputs})
		} else if t.passesUp(call, t.newName) {
			t.refuse(xref.NodeID(g.Doc, call.Node.Node), "the name %q is taken: the board that %s calls may ask for it", t.newName, describe(call.Node))
		}
	}
	if at, found := t.remoteCall(g); found {
		t.refuse(at, "a remote board, which is not read here, may ask its caller for %q", t.name)
	}
	if t.obstacle == nil && t.callsAnyBoard(g) {
		t.refuseHandedDown(g)
	}
}

// refuseHandedDown looks for a board that may reach g as a value from a board above, and then ask g for the port.
func (t *tracer) refuseHandedDown(g *sema.Graph) {
	for queue := []*sema.Graph{g}; len(queue) > 0; queue = queue[1:] {
		for _, call := range t.Callers(queue[0].Graph) {
			above := call.Graph
			if t.above[above] {
				continue
			}
			t.above[above], queue = true, append(queue, above)
			for _, handover := range t.Handovers(above) {
				if handed := t.Graph(handover.Board); t.asks(handed, t.name) || t.asks(handed, t.newName) {
					t.refuse(xref.NodeID(above.Doc, handover.Node.Node), "%s is handed a board that may ask for the port by its old or its new name", describe(handover.Node))
				}
			}
		}
	}
}

func (t *tracer) boardOutputs(g *sema.Graph) {
	for node := range g.AllNodes {
		if node.EndsCall() {
			t.join(scope{g, node, Inputs})
		}
	}
	for _, call := range t.callers(g) {
		switch {
		case call.Kind == xref.Direct:
			t.join(scope{call.Graph, call.Node, Outputs})
		case call.Feedback != "":
			t.refuseFixed(call, []string{call.Feedback})
		case call.Kind == xref.PerItem:
			t.refuse(xref.NodeID(call.Graph.Doc, call.Node.Node), "%s fixes the name %q: it is a key of each item in the list that it gives", describe(call.Node), t.name)
		}
	}
}

// failsWithoutPort reports whether a board requires the port, and a call with fixed ports never gives it. Renaming it to one of those mends the call.
func (t *tracer) failsWithoutPort(call xref.Call) bool {
	ports, _ := t.Resolver(call.Graph.Doc).BoardPorts(call.Board)
	port := ports.Input(t.name)
	return port != nil && port.Required && !slices.Contains(call.CallsWith, t.name) && !call.Node.WiredByName(call.Port)
}

func (t *tracer) refuseFixed(call xref.Call, fixed []string) {
	for _, name := range [...]string{t.name, t.newName} {
		if slices.Contains(fixed, name) {
			t.refuse(xref.NodeID(call.Graph.Doc, call.Node.Node), "%s calls this board, and fixes the name %q", describe(call.Node), name)
		}
	}
}

// callers lists the calls of a board, and refuses where there may be others.
func (t *tracer) callers(g *sema.Graph) []xref.Call {
	for _, handover := range t.HandoversOf(g.Graph) {
		t.refuse(xref.NodeID(handover.Graph.Doc, handover.Node.Node), "%s gets the board with the port %q as a value, so its callers cannot be found", describe(handover.Node), t.name)
	}
	if t.obstacle == nil && t.newName != "" {
		if at, found := t.Mention(g.Graph); found {
			t.refuse(at, "code or other text names the board with the port %q, and may call it", t.name)
		}
	}
	return t.Callers(g.Graph)
}
