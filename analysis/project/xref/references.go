package xref

import (
	"iter"
	"strings"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Reference is a string that names a board, a module or a kit's component.
type Reference struct {
	Place
	Graph *sema.Graph
	Text  string
	// ByName is set where Text is a plain name, such as a node's type or a module's id, and no URL.
	ByName bool
	Use    sema.Use
	// Node indexes the node that holds the string, or is -1. Port is the key of its configuration that does, if any.
	Node int
	Port string
	// Board is what it names, or nil.
	Board *schema.Graph
}

// File returns the location that the part before any "#" names, if there is such a part.
func (r *Reference) File() (string, bool) {
	if r.ByName || strings.HasPrefix(r.Text, "#") {
		return "", false
	}
	location, err := loader.Locate(r.Doc.Location, r.Text)
	return location, err == nil
}

// References lists the references written in a graph, but not in the graphs within it.
func (w *Workspace) References(source *schema.Graph) []Reference {
	found, known := w.references[source]
	if known {
		return found
	}
	g := w.Graph(source)
	listed := map[*jsontree.Node]bool{}
	for _, r := range g.References() {
		listed[r.Source] = true
		board := r.Board
		if board == nil {
			board = w.Find(source, r.Target)
		}
		found = append(found, Reference{Value(g.Doc, r.Source), g, r.Source.Text(), r.Target != r.Source.Text(), r.Use, r.Node, r.Port, board})
	}
	for i := range g.Nodes {
		node := g.Node(i)
		if board := w.component(g, node); board != nil && node.Type != "" {
			found = append(found, Reference{Value(g.Doc, node.Source.Get("type")), g, node.Type, true, sema.Loaded, i, "", board})
		}
		for port, text := range configuredTexts(node) {
			if holds := node.Holds(port); !listed[text] && (holds == component.Data || holds == component.PortSchema) {
				found = w.appendWithin(found, Reference{Graph: g, Use: sema.Passed, Node: i, Port: port}, text)
			}
		}
	}
	found = w.appendImports(found, g)
	w.references[source] = found
	return found
}

// appendWithin takes data as a reference where it names a board, since a wire may bring it to
// a node that loads it. A port's default may hold one in JSON text.
func (w *Workspace) appendWithin(found []Reference, r Reference, text *jsontree.Node) []Reference {
	if !strings.Contains(text.Text(), "#") && !strings.Contains(text.Text(), ".json") || text.Broken {
		return found
	}
	add := func(written string, at func() Place) {
		file, _, _ := strings.Cut(written, "#")
		if file != "" && !strings.HasSuffix(file, ".json") {
			return
		}
		if r.Board = w.Find(r.Graph.Graph, written); r.Board != nil && (file == "" || r.Board.Doc.IsBoard()) {
			r.Place, r.Text = at(), written
			found = append(found, r)
		}
	}
	add(text.Text(), func() Place { return Value(r.Graph.Doc, text) })
	if parsed, errs := jsontree.Parse(text.Text()); len(errs) == 0 {
		eachText(parsed, func(*jsontree.Node) bool { return false }, func(inner *jsontree.Node) bool {
			add(inner.Text(), func() Place {
				at := Part(r.Graph.Doc, text, inner.Span().Inside())
				at.quotings++
				return at
			})
			return true
		})
	}
	return found
}

// configuredTexts yields the strings of a node's configuration by port, but for a schema's prose and what is in inline boards.
func configuredTexts(node *sema.Node) iter.Seq2[string, *jsontree.Node] {
	return func(yield func(string, *jsontree.Node) bool) {
		inline := make(map[*jsontree.Node]bool, len(node.Inline))
		for _, board := range node.Inline {
			inline[board.Source] = true
		}
		for member := range node.Config.EachMember() {
			port := member.Key
			isSchema := node.Holds(port) == component.PortSchema
			skips := func(v *jsontree.Node) bool {
				return inline[v] || isSchema && v.Kind == jsontree.String && (v.Key == "title" || v.Key == "description")
			}
			if !eachText(member, skips, func(text *jsontree.Node) bool { return yield(port, text) }) {
				return
			}
		}
	}
}

func eachText(v *jsontree.Node, skips, yield func(*jsontree.Node) bool) bool {
	if skips(v) {
		return true
	}
	for i := range v.Children() {
		if !eachText(&v.Children()[i], skips, yield) {
			return false
		}
	}
	return v.Kind != jsontree.String || yield(v)
}
