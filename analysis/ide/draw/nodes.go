package draw

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// The components that operations write by themselves.
const (
	inputType, outputType = "input", "output"
	invokeType, boardPort = "invoke", "$board"
	// PlainType hands its values on unchanged.
	PlainType = "passthrough"
)

// NewID returns an id that is free in a graph, for a node of a type or for one that calls a file.
func NewID(g *schema.Graph, typeOrFile string) string {
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(typeOrFile), "#"), ".")
	return idsOf(g).take(cmp.Or(stem, "node"))
}

// add appends a node, and returns its index.
func (d *draft) add(op Operation) int {
	id := NewID(d.Graph, cmp.Or(op.Board, op.Type))
	node := value.ObjectOf("id", id, "type", op.Type)
	if op.Board != "" {
		node.Set("configuration", value.ObjectOf(boardPort, op.Board))
	}
	if op.At != nil && hasLayout(d.Graph) {
		node.Set("metadata", op.At.metadata())
	}
	d.addNodes(nil, node)
	return d.NodeIndex(id)
}

func (d *draft) addNodes(after *jsontree.Node, nodes ...*value.Object) {
	d.change(edit.AddItems(d.Graph, "nodes", after, nodes...))
	if d.Source.Get("edges") == nil {
		d.change(edit.Set(d.Doc.Text, d.Source, "edges", []value.Value{}))
	}
	for _, node := range nodes {
		d.Added = append(d.Added, node.Text("id"))
	}
}

// addAndJoin adds a node, and puts the loose end of a wire on the port of it that fits best.
func (d *draft) addAndJoin(op Operation) error {
	index := d.add(op)
	if op.Wire == nil {
		return nil
	}
	wire, err := joined(d.facts(), *op.Wire, index)
	if err != nil {
		return err
	}
	return d.connect(wire, nil)
}

func (d *draft) set(index int, settings []Setting) error {
	for _, setting := range settings {
		if len(setting.Path) < 2 || setting.Path[0] != "configuration" && setting.Path[0] != "metadata" {
			return errors.New(`a setting must lie within "configuration" or "metadata"`)
		}
		text, node := d.Doc.Text, d.Nodes[index].Source
		if setting.JSON == "" {
			d.change(edit.RemovePath(text, node, setting.Path...)...)
			continue
		}
		given, faults := jsontree.Parse(setting.JSON)
		if len(faults) > 0 {
			return fmt.Errorf("the value of %q is not JSON: %w", setting.Path[len(setting.Path)-1], faults[0].Explain(setting.JSON))
		}
		if err := d.try(edit.SetPath(text, node, setting.Path, given)); err != nil {
			return err
		}
	}
	return nil
}

// setStart adds a start tag of one label, and takes away those of another. Either may be "".
// The entry points of an untagged graph are tagged too, since its first tag would end them.
func (d *draft) setStart(index int, label, old string) error {
	if entries := d.resolver.Entries(d.Graph); label != "" && !entries.Tagged {
		if err := d.tag(entries.For(schema.DefaultLabel), schema.DefaultLabel); err != nil {
			return err
		}
	}
	hasLabel := slices.ContainsFunc(d.Nodes[index].Starts, func(tag schema.StartTag) bool { return tag.Label == label })
	if label != "" && !hasLabel {
		if err := d.tag([]int{index}, label); err != nil {
			return err
		}
	}
	if old != "" && old != label {
		d.change(edit.RemoveStartTags(d.Doc.Text, &d.Nodes[index], old)...)
	}
	return nil
}

func (d *draft) tag(nodes []int, label string) error {
	var edits []edit.Edit
	for _, index := range nodes {
		tag, possible := edit.AddStartTag(d.Doc.Text, d.Nodes[index].Source, label)
		if !possible {
			return fmt.Errorf(`%q cannot be tagged, since its "metadata" is malformed`, d.Nodes[index].ID)
		}
		edits = append(edits, tag)
	}
	d.change(edits...)
	return nil
}
