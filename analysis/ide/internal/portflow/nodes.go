package portflow

import (
	"slices"

	"bgltools/analysis/project/xref"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
)

func (t *tracer) nodeInputs(g *sema.Graph, node *sema.Node) {
	t.meetKeys(g, node.Config)
	for edge := range g.Wires(node.In) {
		t.meet(edge.In, func() xref.Place { return xref.Value(g.Doc, edge.Source.Get("in")) })
		if !edge.CarriesAll() || edge.FromNode < 0 {
			continue
		}
		if source := g.Node(edge.FromNode); t.gives(g, source, t.name) {
			t.join(scope{g, source, Outputs})
		} else if t.gives(g, source, t.newName) {
			t.refuse(xref.Value(g.Doc, edge.Source), `the name %q is taken: the "*" wire from %q may bring it`, t.newName, source.ID)
		}
	}
	t.intoComponent(g, node)
	t.followFailure(g, node)
}

// intoComponent follows the name into what a node does with its inputs.
func (t *tracer) intoComponent(g *sema.Graph, node *sema.Node) {
	at, ports, call := xref.NodeID(g.Doc, node.Node), node.Intended(), t.Call(g, node)
	if isOwnInput(call, t.newName) {
		t.refuse(at, "the name %q is taken: it has a meaning of its own to %s", t.newName, describe(node))
	}
	if other := ports.Input(t.newName); other != nil && len(other.Mentions) > 0 {
		t.refuse(xref.Part(g.Doc, other.Mentions[0].Text, other.Mentions[0].Span), "the name %q is taken by a placeholder of %s", t.newName, describe(node))
	}
	switch port := ports.Input(t.name); {
	case isOwnInput(call, t.name):
		t.refuse(at, `%q reaches %s, which needs it under that name: replace the "*" wire with wires that name their ports`, t.name, describe(node))
	case node.IsOutput():
		t.meetSchema(g, node.Configured("schema"))
		if node.EndsCall() {
			t.join(scope{g, nil, Outputs})
		}
	case node.IsInput(), call.Kind == xref.PerItem:
	case call.Board != nil:
		if callee := t.Graph(call.Board); t.reads(callee, t.name) || t.reads(callee, t.newName) {
			t.join(scope{callee, nil, Inputs})
		}
	case call.Kind != xref.NoCall || node.Definition == nil:
		t.refuse(at, "%q reaches %s, whose ports cannot be known here", t.name, describe(node))
	case ports.OtherOutputs == component.ForwardedInputs:
		t.join(scope{g, node, Outputs})
	case port != nil && len(port.Mentions) > 0:
		t.intoTemplate(g, node, port)
	case readsPorts(node):
		t.intoCode(g, node)
	case ports.OpenInputs != "":
		t.refuse(at, `%q reaches %s, which may read it by name: replace the "*" wire with wires that name their ports`, t.name, describe(node))
	}
	if !node.IsOutput() {
		t.meetDeclaration(g, node, ports.Input(t.name))
		t.meetDeclaration(g, node, ports.Input(t.newName))
	}
}

// isOwnInput reports whether a name means something to a node's component, rather than to a board, code or a template that it runs.
func isOwnInput(call xref.Call, name string) bool {
	switch node := call.Node; {
	case node.Definition == nil:
		return false
	case node.IsOutput() || call.Kind != xref.NoCall:
		own := &node.Definition.Ports
		return own.Input(name) != nil && (!own.Input(name).Fallback || call.Port != own.OneOf[0])
	case readsPorts(node):
		return node.Definition.Ports.Input(name) != nil
	default:
		ports := node.Intended()
		return ports.Input(name) != nil && len(ports.Input(name).Mentions) == 0
	}
}

func (t *tracer) nodeOutputs(g *sema.Graph, node *sema.Node) {
	for edge := range g.Wires(node.Out) {
		if !edge.CarriesAll() {
			t.meet(edge.Out, func() xref.Place { return xref.Value(g.Doc, edge.Source.Get("out")) })
		} else if edge.ToNode >= 0 {
			t.join(scope{g, g.Node(edge.ToNode), Inputs})
		}
	}
	switch call := t.Call(g, node); {
	case node.IsInput():
		t.join(scope{g, nil, Inputs})
	case call.Kind == xref.Direct && call.Board != nil:
		t.join(scope{t.Graph(call.Board), nil, Outputs})
	case node.Forwards(t.name):
		t.join(scope{g, node, Inputs})
	case returnsPorts(node):
		t.outOfCode(g, node)
		for _, port := range node.Definition.Ports.Inputs {
			if node.Holds(port.Name) == component.PortSchema && node.Configured(port.Name) != nil && !declaresInputs(node, port.Name) {
				t.meetSchema(g, node.Configured(port.Name))
			}
		}
	default:
		ports := node.Intended()
		t.meetDeclaration(g, node, ports.Output(t.name))
		t.refuse(xref.NodeID(g.Doc, node.Node), `%q may come from %s, which gives it under that name: replace the "*" wire with wires that name their ports`, t.name, describe(node))
	}
}

// declaresInputs reports whether the schema that is configured in a port declares a node's inputs.
func declaresInputs(node *sema.Node, port string) bool {
	return slices.ContainsFunc(node.Intended().Inputs, func(input component.Port) bool {
		return input.Schema != nil && input.Schema == node.Configured(port).Get("properties").Get(input.Name)
	})
}

// meetDeclaration takes the schema in a node's own configuration that declares the port, if there is one.
func (t *tracer) meetDeclaration(g *sema.Graph, node *sema.Node, port *component.Port) {
	if port == nil || port.Schema == nil {
		return
	}
	for member := range node.Config.EachMember() {
		if member.Get("properties").Get(port.Name) == port.Schema {
			t.meetSchema(g, member)
		}
	}
}
