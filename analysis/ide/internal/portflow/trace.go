// Package portflow finds everything that shares a port's name, and so must
// change with it. A wire that names both of its ends stops a name. It goes on
// over "*" wires, through nodes that forward their inputs, into and out of
// code and called boards, and up to the callers that a board asks for what it lacks.
//
// Take a rename of "topic" at the input "ask", where "call" invokes the subgraph #poem:
//
//	top:    ask.* > call       ask.topic > log.text
//	#poem:  in.* > prompt      with the template "Write about {{topic}}"
//
// The trace takes one scope at a time from a queue. Each may hold places with the name, and may add further scopes:
//
//	scope               place                     adds
//	outputs of "ask"    "out" of the wire to log  inputs of "call", over the "*" wire; inputs of the top board
//	inputs of "call"                              inputs of #poem, since that board reads the name
//	inputs of the top   the schema of "ask"
//	inputs of #poem     the schema of "in"        outputs of "in"; inputs of each other caller
//	outputs of "in"                               inputs of "prompt", over the "*" wire
//	inputs of "prompt"  {{topic}}
//
// "log" is never reached, since its wire names both ends. If "prompt" were a node whose ports cannot be known,
// or a scope already had the new name, the rename would be refused at that place.
package portflow

import (
	"fmt"
	"slices"

	"bgltools/analysis/edit"
	"bgltools/analysis/project/xref"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/host/apikey"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// Side tells a node's or a board's inputs from its outputs.
type Side uint8

// The sides.
const (
	Inputs Side = iota
	Outputs
)

// Port is a port of a node.
type Port struct {
	Graph *sema.Graph
	Node  *sema.Node
	Side  Side
	Name  string
}

// scope is a set of ports among which a name means one: a side of a node or, with no node, of a board.
type scope struct {
	graph *sema.Graph
	node  *sema.Node
	side  Side
}

// Places returns the places that name a port, in no order. One may come twice.
func Places(w *xref.Workspace, port Port) []xref.Place { return trace(w, port, "").places }

// Rename returns the edits that give a port a new name, or says why no edits keep every run the same.
// For the name "" there are none, and the error is one that any name would get.
func Rename(w *xref.Workspace, port Port, newName string) (map[*schema.Document][]edit.Edit, error) {
	t := trace(w, port, newName)
	if t.obstacle != nil || newName == "" {
		return nil, t.obstacle
	}
	changes, done := map[*schema.Document][]edit.Edit{}, map[xref.Place]bool{}
	for _, at := range t.places {
		if edits := t.respelt[at]; !done[at] && edits != nil {
			changes[at.Doc] = append(changes[at.Doc], edits...)
		} else if !done[at] {
			changes[at.Doc] = append(changes[at.Doc], at.Rewrite(newName))
		}
		done[at] = true
	}
	return changes, nil
}

func trace(w *xref.Workspace, port Port, newName string) *tracer {
	t := &tracer{
		Workspace: w, name: port.Name, newName: newName, proofs: proofs{answers: map[question]bool{}, position: map[question]int{}},
		seen: map[scope]bool{}, above: map[*sema.Graph]bool{}, afterFailure: map[*sema.Node]bool{},
		respelt: map[xref.Place][]edit.Edit{}, modules: map[moduleSide]bool{},
	}
	t.join(scope{port.Graph, port.Node, port.Side})
	for i := 0; i < len(t.queue); i++ {
		if err := w.Err(); err != nil {
			return &tracer{obstacle: err}
		}
		switch s := t.queue[i]; {
		case s.node == nil && s.side == Inputs:
			t.boardInputs(s.graph)
		case s.node == nil:
			t.boardOutputs(s.graph)
		case s.side == Inputs:
			t.nodeInputs(s.graph, s.node)
		default:
			t.nodeOutputs(s.graph, s.node)
		}
	}
	return t
}

type tracer struct {
	*xref.Workspace
	name, newName string
	queue         []scope
	seen          map[scope]bool
	places        []xref.Place
	// respelt holds the edits of the places in code, which may need more than the new name.
	respelt  map[xref.Place][]edit.Edit
	obstacle error

	proofs
	// above, afterFailure and modules hold what refuseHandedDown, followFailure and joinRunners have searched already.
	above        map[*sema.Graph]bool
	afterFailure map[*sema.Node]bool
	modules      map[moduleSide]bool
}

func (t *tracer) join(s scope) {
	if !t.seen[s] {
		t.seen[s], t.queue = true, append(t.queue, s)
	}
}

func (t *tracer) refuse(at xref.Place, format string, args ...any) {
	if t.obstacle == nil {
		t.obstacle = at.Errorf(format, args...)
	}
}

// meet takes a name that is written in a scope of the port.
func (t *tracer) meet(name string, at func() xref.Place) {
	if name == t.name {
		t.places = append(t.places, at())
	} else if name == t.newName && name != "" {
		t.refuse(at(), "the name %q is taken by another port", name)
	}
}

func (t *tracer) meetKeys(g *sema.Graph, object *jsontree.Node) {
	for member := range object.EachMember() {
		t.meet(member.Key, func() xref.Place { return xref.Key(g.Doc, member) })
	}
}

func (t *tracer) meetSchema(g *sema.Graph, portSchema *jsontree.Node) {
	t.meetKeys(g, portSchema.Get("properties"))
	for name := range portSchema.Get("required").EachItem() {
		t.meet(name.Str(), func() xref.Place { return xref.Value(g.Doc, name) })
	}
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
		if t.meetSchema(g, node.Configured("schema")); node.EndsCall() {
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

func describe(node *sema.Node) string {
	text := fmt.Sprintf("the node %q", node.ID)
	if node.Definition != nil {
		text = fmt.Sprintf("the %s node %q", node.Type, node.ID)
	}
	return words.Titled(text, apikey.Hide(node.Title()))
}
