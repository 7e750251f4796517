// Package draw serves a graph editor. It says what the nodes of a board show, and turns
// each gesture into a small edit of the text, which stays the only truth.
package draw

import (
	"errors"
	"fmt"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/schema"
)

// Kind is what an Operation does.
type Kind string

// The kinds of operation. The server does Rename and Fix itself, since they need more than the board.
const (
	Add       Kind = "add"
	Insert    Kind = "insert"
	Connect   Kind = "connect"
	Rewire    Kind = "rewire"
	Remove    Kind = "remove"
	Paste     Kind = "paste"
	Duplicate Kind = "duplicate"
	Set       Kind = "set"
	Start     Kind = "start"
	Move      Kind = "move"
	Extract   Kind = "extract"
	Rename    Kind = "rename"
	Fix       Kind = "fix"
)

// Operation is one change to a graph. Each field says which kinds use it.
type Operation struct {
	Kind     Kind        `json:"kind"`
	Nodes    []string    `json:"nodes,omitzero"`    // ids: any number for remove, duplicate and extract; one for set, start and rename, and for insert without `type`
	Wires    []int       `json:"wires,omitzero"`    // indexes of the graph's wires: any number for remove; one for rewire and insert
	Wire     *Wire       `json:"wire,omitzero"`     // connect, rewire: the wire as it is to be. add: a loose wire, whose end without an id joins the new node
	Type     string      `json:"type,omitzero"`     // add, insert: the type of a new node
	Board    string      `json:"board,omitzero"`    // add, insert: the board that the new node invokes
	At       *Point      `json:"at,omitzero"`       // add, insert, paste, duplicate: written only where most nodes have a position
	Name     string      `json:"name,omitzero"`     // rename: the id. extract: the subgraph's. start: the label to add. fix: its title
	Old      string      `json:"old,omitzero"`      // start: the label to take away
	Port     []string    `json:"port,omitzero"`     // rename: a key of the configuration and a port that its schema declares, to rename in place of the node
	Text     string      `json:"text,omitzero"`     // paste: a board's text
	Settings []Setting   `json:"settings,omitzero"` // set
	Places   []Placement `json:"places,omitzero"`   // move
}

// Setting is a value within a node.
type Setting struct {
	Path []string `json:"path"`          // the keys that lead to it, from "configuration" or "metadata" on
	JSON string   `json:"json,omitzero"` // absent to remove it
}

// Result is what an operation comes to.
type Result struct {
	// Edits are in order, and do not overlap.
	Edits []edit.Edit
	// Added has the ids of the new nodes.
	Added []string
}

// Apply works out the edits of an operation on the graph at a JSON pointer, or says why it is refused.
func Apply(resolver *sema.Resolver, doc *schema.Document, pointer string, op Operation) (Result, error) {
	d, err := newDraft(resolver, doc, pointer)
	if err != nil {
		return Result{}, err
	}
	nodes, err := indexesOf(d.Graph, op.Nodes)
	if err != nil {
		return Result{}, err
	}
	for _, index := range op.Wires {
		if index < 0 || index >= len(d.Edges) {
			return Result{}, errors.New("the graph has no such wire")
		}
	}
	err = d.perform(op, nodes)
	return d.Result, err
}

func (d *draft) perform(op Operation, nodes []int) error {
	oneNode, oneWire := len(nodes) == 1, len(op.Wires) == 1
	switch {
	case op.Kind == Add && op.Type != "":
		return d.addAndJoin(op)
	case op.Kind == Insert && oneWire && oneNode:
		return d.insert(nodes[0], op.Wires[0])
	case op.Kind == Insert && oneWire && op.Type != "":
		return d.insert(d.add(op), op.Wires[0])
	case op.Kind == Connect && op.Wire != nil:
		return d.connect(*op.Wire, nil)
	case op.Kind == Rewire && oneWire && op.Wire != nil:
		return d.moveWire(op.Wires[0], *op.Wire)
	case op.Kind == Remove:
		edits, _ := edit.RemoveNodesAndWires(d.Graph, nodes, op.Wires)
		d.change(edits...)
		return nil
	case op.Kind == Paste:
		return d.paste(op.Text, op.At)
	case op.Kind == Duplicate:
		return d.paste(clipOf(d.facts(), nodes), op.At)
	case op.Kind == Set && oneNode:
		return d.set(nodes[0], op.Settings)
	case op.Kind == Start && oneNode:
		return d.setStart(nodes[0], op.Name, op.Old)
	case op.Kind == Move:
		return d.move(op.Places)
	case op.Kind == Extract && len(nodes) > 0:
		return d.extract(nodes, op.Name)
	}
	return fmt.Errorf("the operation %q is unknown, or lacks what it needs", op.Kind)
}

func indexesOf(g *schema.Graph, ids []string) ([]int, error) {
	indexes := make([]int, len(ids))
	for i, id := range ids {
		if indexes[i] = g.NodeIndex(id); indexes[i] < 0 {
			return nil, fmt.Errorf("no node has the id %q", id)
		}
	}
	return indexes, nil
}
