package draw

import (
	"errors"
	"fmt"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

const emptyBoard = "{\n  \"nodes\": [],\n  \"edges\": []\n}\n"

// draft is a graph in the course of an operation. The text is read anew after each step, so that no step need know of another.
type draft struct {
	*schema.Graph
	Result
	resolver *sema.Resolver
	pointer  string
}

// ReadOnly says why a graph cannot be edited, or returns nil.
func ReadOnly(g *schema.Graph) error {
	isList := func(key string) bool { return g.Source.Get(key) == nil || g.Source.Get(key).Is(jsontree.Array) }
	switch {
	case isBlank(g.Doc):
		return nil
	case g.Doc.Root.Broken:
		return errors.New("the file has a syntax error, which must be mended before its graph can be edited")
	case g.Main != nil:
		return errors.New("this board runs as its main module, so it has no nodes to edit")
	case !g.Source.Is(jsontree.Object) || !isList("nodes") || !isList("edges"):
		return errors.New(`a board is an object whose "nodes" and "edges" are lists`)
	}
	return nil
}

func isBlank(doc *schema.Document) bool { return strings.Trim(doc.Text, " \t\r\n\uFEFF") == "" }

func newDraft(resolver *sema.Resolver, doc *schema.Document, pointer string) (*draft, error) {
	d := &draft{Graph: doc.FindGraph(pointer), resolver: resolver, pointer: pointer}
	if d.Graph == nil {
		return nil, errors.New("the file has no such graph")
	}
	if err := ReadOnly(d.Graph); err != nil {
		return nil, err
	}
	if isBlank(doc) {
		start := len(doc.Text) - len(strings.TrimPrefix(doc.Text, "\uFEFF"))
		d.change(edit.Edit{Span: jsontree.Span{Start: start, End: len(doc.Text)}, Text: emptyBoard})
	}
	return d, nil
}

// change makes one step, of edits that do not overlap.
func (d *draft) change(edits ...edit.Edit) {
	if len(edits) > 0 {
		d.Edits = edit.Compose(d.Edits, d.Doc.Text, edits)
		d.Graph = d.Doc.WithText(edit.Apply(d.Doc.Text, edits)).FindGraph(d.pointer)
	}
}

// try makes an edit, unless working it out failed.
func (d *draft) try(e edit.Edit, err error) error {
	if err == nil {
		d.change(e)
	}
	return err
}

func (d *draft) facts() *sema.Graph { return d.resolver.Graph(d.Graph) }

// names hands out names that are not in use.
type names map[string]bool

// take returns name itself, or else "name-2", "name-3" and so on.
func (n names) take(name string) string {
	stem := name
	if bare := strings.TrimRight(name, "0123456789"); bare != name && strings.HasSuffix(bare, "-") {
		stem = strings.TrimSuffix(bare, "-")
	}
	for count := 2; n[name]; count++ {
		name = fmt.Sprintf("%s-%d", stem, count)
	}
	n[name] = true
	return name
}

func namesOf(list ...string) names {
	n := names{}
	for _, name := range list {
		n[name] = true
	}
	return n
}

// idsOf also has those that only wires name, since a new node would be joined to those wires.
func idsOf(g *schema.Graph) names {
	n := names{}
	for i := range g.Nodes {
		n[g.Nodes[i].ID] = true
	}
	for i := range g.Edges {
		n[g.Edges[i].From], n[g.Edges[i].To] = true, true
	}
	return n
}
