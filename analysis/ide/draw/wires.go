package draw

import (
	"errors"
	"slices"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Wire is what an item of `edges` says.
type Wire struct {
	From     string `json:"from"`
	To       string `json:"to"`
	Out      string `json:"out,omitzero"`
	In       string `json:"in,omitzero"`
	Optional bool   `json:"optional,omitzero"`
	Constant bool   `json:"constant,omitzero"`
}

// WireOf returns what a wire of a graph says.
func WireOf(e *schema.Edge) Wire { return Wire{e.From, e.To, e.Out, e.In, e.Optional, e.Constant} }

var wireKeys = []string{"from", "to", "out", "in", "optional", "constant"}

// object leaves out the ports and flags that are not set.
func (w Wire) object() *value.Object {
	object := value.NewObject(len(wireKeys))
	for i, v := range []value.Value{w.From, w.To, w.Out, w.In, w.Optional, w.Constant} {
		if key := wireKeys[i]; key == "from" || key == "to" || !value.Empty(v) {
			object.Set(key, v)
		}
	}
	return object
}

// connect adds a wire after another, or else last: wires fire in the order of the file.
func (d *draft) connect(wire Wire, after *jsontree.Node) error {
	if _, err := indexesOf(d.Graph, []string{wire.From, wire.To}); err != nil {
		return err
	}
	if d.has(wire) {
		return errors.New("the graph has that wire already")
	}
	d.change(edit.AddItems(d.Graph, "edges", after, wire.object()))
	d.declare(wire)
	return nil
}

func (d *draft) has(wire Wire) bool {
	return slices.ContainsFunc(d.Edges, func(e schema.Edge) bool { return WireOf(&e) == wire })
}

func (d *draft) moveWire(index int, wire Wire) error {
	old := WireOf(&d.Edges[index])
	if wire != old && d.has(wire) {
		return errors.New("the graph has that wire already")
	}
	d.rewire(map[int]Wire{index: wire})
	if wire.From != old.From || wire.Out != old.Out || wire.To != old.To || wire.In != old.In {
		d.declare(wire)
	}
	return nil
}

// rewire changes wires where they stand, and only in the keys that differ.
func (d *draft) rewire(wires map[int]Wire) {
	for _, key := range wireKeys {
		var edits []edit.Edit
		for index, wire := range wires {
			edge := &d.Edges[index]
			switch wanted := wire.object().Get(key); wanted {
			case WireOf(edge).object().Get(key):
			case nil:
				edits = append(edits, edit.UnsetWire(d.Doc.Text, edge, key)...)
			default:
				edits = append(edits, edit.SetWire(d.Doc.Text, edge, key, wanted))
			}
		}
		d.change(edits...)
	}
}

// insert leads a wire through a node. Its first half keeps the wire's place, and the second comes next.
func (d *draft) insert(node, index int) error {
	g, old := d.facts(), WireOf(&d.Edges[index])
	first, err := joined(g, Wire{From: old.From, Out: old.Out, Constant: old.Constant}, node)
	if err != nil {
		return err
	}
	d.rewire(map[int]Wire{index: first})
	second := old
	second.From = first.To
	if old.Out != schema.AllPorts && old.Out != "" && old.In != "" {
		second.Out, _ = outputFor(d.facts().Node(node), first.In, takenBy(g, old))
		if second.Out == "" {
			return errors.New("the node gives nothing that this wire could carry on")
		}
	} else if old.Out != schema.AllPorts {
		second.Out = ""
	}
	return d.connect(second, d.Edges[index].Source)
}

// declare puts the ports of a wire in the schemas of the input and the output at its ends, so that forms and callers know them.
func (d *draft) declare(wire Wire) {
	from, to := d.NodeIndex(wire.From), d.NodeIndex(wire.To)
	if wire.In == "" || wire.Out == "" || wire.Out == schema.AllPorts || from < 0 || to < 0 {
		return
	}
	// An input with no schema and other wires is left so: a schema would leave those undeclared.
	g := d.facts()
	if source := g.Node(from); source.IsInput() && wire.Out != schema.ErrorPort && (declaresPorts(source) || len(source.Out) == 1) {
		d.declareOn(source, wire.Out, takenBy(g, wire))
	}
	if target := d.facts().Node(to); target.IsOutput() && wire.In != "schema" && declaresPorts(target) {
		d.declareOn(target, wire.In, givenBy(g, wire))
	}
}

func declaresPorts(node *sema.Node) bool { return node.Configured("schema").Get("properties") != nil }

func (d *draft) declareOn(node *sema.Node, name string, types component.Types) {
	if node.Configured("schema").Get("properties").Get(name) != nil || node.WireInto("schema") != nil {
		return
	}
	property := value.NewObject(1)
	if kinds := kindsOf(types); len(kinds) == 1 {
		property.Set("type", kinds[0])
	} else if node.IsInput() {
		property.Set("type", "string")
	}
	// A malformed schema has a finding of its own, and the wire is right without it.
	_ = d.try(edit.DeclarePort(d.Doc.Text, node.Node, name, property))
}
