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

	"bgltools/analysis/edit"
	"bgltools/analysis/project/xref"
	"bgltools/analysis/sema"
	"bgltools/runtime/host/apikey"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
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
	changes := map[*schema.Document][]edit.Edit{}
	for _, at := range lists.Distinct(t.places, func(at xref.Place) xref.Place { return at }) {
		edits := t.respelt[at]
		if edits == nil {
			edits = []edit.Edit{at.Rewrite(newName)}
		}
		changes[at.Doc] = append(changes[at.Doc], edits...)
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

func describe(node *sema.Node) string {
	text := fmt.Sprintf("the node %q", node.ID)
	if node.Definition != nil {
		text = fmt.Sprintf("the %s node %q", node.Type, node.ID)
	}
	return words.Titled(text, apikey.Hide(node.Title()))
}
