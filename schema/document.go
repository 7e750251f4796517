// Package schema says what a BGL file is: its graphs, nodes, wires and start
// tags, and the JSON Schemas that boards, kit manifests and the config follow.
// It does no I/O, and builds a model from any text, however broken.
package schema

import (
	"slices"
	"strings"
	"sync"

	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

// Document is one parsed file. It is never changed, so goroutines may share it.
type Document struct {
	// Location is the absolute path or the http(s) URL that references resolve against.
	Location string
	Text     string
	Root     *jsontree.Node
	Errors   []jsontree.Error

	// IsKit is set for a kit manifest, which has Components and no Board.
	IsKit bool
	// Board is the top graph of any other file.
	Board      *Graph
	Components []*Graph
	// Graphs lists every graph in the file, each before those within it.
	Graphs []*Graph
	// Derived is set when Text was printed from a value, so that its lines are no file's.
	Derived bool

	// valid is the last version without a syntax error: this one, or one that it was edited from.
	valid     jsontree.Version
	linesOnce sync.Once
	lines     *jsontree.Lines
}

// Parse reads text as the file at location.
func Parse(location, text string) *Document { return (&Document{Location: location}).WithText(text) }

// ParseIn is Parse for a document that is valid only until scratch is used again.
func ParseIn(scratch *jsontree.Scratch, location, text string) *Document {
	return (&Document{Location: location, Text: text}).withTree(scratch.Parse(text))
}

// WithText is Parse for another version of the file. It parses only what has changed.
func (d *Document) WithText(text string) *Document {
	next := &Document{Location: d.Location, Text: text, valid: d.valid}
	return next.withTree(next.valid.Parse(text))
}

func (d *Document) withTree(root *jsontree.Node, errs []jsontree.Error) *Document {
	d.Root, d.Errors = root, errs
	if len(errs) == 0 {
		d.valid = jsontree.Version{Text: d.Text, Root: root}
	}
	return d.withGraphs()
}

// WithString returns the document with the tree that jsontree.Node.WithString gives. Its Text stays as it is.
func (d *Document) WithString(offset int, content string) *Document {
	changed := &Document{Location: d.Location, Text: d.Text, Root: d.Root.WithString(offset, content), Errors: d.Errors}
	return changed.withGraphs()
}

func (d *Document) withGraphs() *Document {
	if d.IsKit = isKit(d.Location, d.Root); d.IsKit {
		d.Components = d.addGraphs(d.Root.Get("nodes"), Component, nil)
	} else {
		d.Board = d.addGraph(d.Root, Top, "", nil)
	}
	return d
}

// Derive reads the JSON of a board that a run holds as a value. Its references
// resolve against location, and a "#name" that it lacks is looked up from outer.
func Derive(location, text string, outer *Graph) *Document {
	d := &Document{Location: location, Text: text, Derived: true}
	d.Root, d.Errors = jsontree.Parse(text)
	d.Board = d.addGraph(d.Root, Inline, "", outer)
	return d
}

// Lines returns the index of the text's lines.
func (d *Document) Lines() *jsontree.Lines {
	d.linesOnce.Do(func() { d.lines = jsontree.NewLines(d.Text) })
	return d.lines
}

// GraphAt returns the innermost graph that holds offset, or nil.
func (d *Document) GraphAt(offset int) *Graph {
	for _, g := range slices.Backward(d.Graphs) {
		if g.Source.Span().Touches(offset) {
			return g
		}
	}
	return nil
}

// FindGraph returns the graph at an RFC 6901 pointer, or nil.
func (d *Document) FindGraph(pointer string) *Graph {
	source := d.Root.Find(pointer)
	return lists.Find(d.Graphs, func(g *Graph) bool { return g.Source == source })
}

func isKit(location string, root *jsontree.Node) bool {
	nodes := root.Get("nodes")
	if strings.HasSuffix(location, ".kit.json") {
		return !nodes.Is(jsontree.Array) && root.Get("exports") == nil
	}
	// Under a board's name it takes a manifest's "url" too, or it is more likely a board that is half typed.
	return nodes.Is(jsontree.Object) && root.Get("edges") == nil && (root.Get("url") != nil || !strings.HasSuffix(location, ".bgl.json"))
}

func hasNodesAndEdges(n *jsontree.Node) bool {
	return n.Get("nodes").Is(jsontree.Array) && n.Get("edges").Is(jsontree.Array)
}
