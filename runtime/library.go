package runtime

import (
	"cmp"
	"errors"
	"maps"
	"sort"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/runtime/standard"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// library holds the boards that a run has met, in files and as values.
type library struct {
	components *component.Registry
	kits       loader.Kits
	files      loader.Files

	programs  map[*schema.Graph]*program
	documents map[string]*schema.Document
	bound     map[string]boundPath
	// origins finds the board that a value was made from, by the address of its
	// first node. That spares parsing it again, and keeps its lines and location.
	origins map[*value.Value]*program
	derived map[derivation]*schema.Graph
}

type derivation struct {
	text  string
	outer *schema.Graph
}

// A loop that makes a new board each round must not fill memory with them.
const maxDerived = 256

func newLibrary(r *Runner) library {
	return library{
		components: cmp.Or(r.Components, standard.Registry()), kits: r.Kits, files: r.Files,
		programs: map[*schema.Graph]*program{}, documents: map[string]*schema.Document{}, bound: map[string]boundPath{},
		origins: map[*value.Value]*program{}, derived: map[derivation]*schema.Graph{},
	}
}

// openFile returns the document of a file, which a run reads once, or one that the run has downloaded.
func (l *library) openFile(location string) (*schema.Document, error) {
	if doc := l.documents[location]; doc != nil {
		return doc, nil
	}
	if l.files == nil {
		return nil, errors.New("this run has no access to files")
	}
	doc, err := l.files.Open(location)
	if err == nil {
		l.keep(location, doc)
	}
	return doc, err
}

// keep notes a document under the location that was asked for, and under its own. A redirect makes them differ.
func (l *library) keep(location string, doc *schema.Document) {
	l.documents[location] = doc
	l.documents[doc.Location] = doc
}

func (l *library) boardObject(board component.Board) *value.Object {
	p := l.program(board.Graph)
	if p.object == nil {
		object := objectOf(board.Graph)
		if location := board.Graph.Doc.Location; loader.IsRemote(location) {
			object = object.Overlay(value.ObjectOf("url", location))
		}
		l.remember(p, object)
	}
	if board.Args == nil {
		return p.object
	}
	return p.object.Overlay(value.ObjectOf("args", board.Args))
}

func objectOf(graph *schema.Graph) *value.Object {
	if graph.IsModule() {
		modules := graph.Outer.Source.Get("modules").Value()
		return value.ObjectOf("main", graph.Source.Key, "modules", modules, "nodes", []value.Value{}, "edges", []value.Value{})
	}
	return graph.Source.ObjectValue()
}

func (l *library) remember(p *program, object *value.Object) {
	p.object = object
	if nodes := object.List("nodes"); len(nodes) > 0 {
		l.origins[&nodes[0]] = p
	}
}

// rememberInline notes which values in a node's configuration are its inline boards.
func (l *library) rememberInline(node *schema.Node, config *value.Object) {
	for _, board := range node.Inline {
		if object, ok := valueAt(node.Config.PathTo(board.Source), config).(*value.Object); ok {
			l.remember(l.program(board), object)
		}
	}
}

// valueAt returns the part of v, the value of path's first node, that stands for its last.
func valueAt(path []*jsontree.Node, v value.Value) value.Value {
	for depth, child := range path[1:] {
		parent := path[depth]
		if list, ok := v.([]value.Value); ok {
			v = list[sort.Search(len(list), func(i int) bool { return parent.Children()[i].Span().Start >= child.Span().Start })]
		} else if object, ok := v.(*value.Object); ok && parent.Get(child.Key) == child {
			v = object.Get(child.Key)
		} else {
			return nil
		}
	}
	return v
}

// loadObject reads a board value that outer calls.
func (l *library) loadObject(object *value.Object, outer *schema.Graph) (component.Board, error) {
	board := component.Board{Args: object.Object("args").Clone()}
	// In a script's copy of a remote board, references still resolve against that board's URL.
	if doc := l.documents[object.Text("url")]; doc != nil && loader.IsRemote(doc.Location) && len(doc.Graphs) > 0 {
		outer = doc.Graphs[0]
	}
	if origin := l.originOf(object); origin != nil {
		// An inline board takes the location of the board that calls it.
		if origin.Kind != schema.Inline || origin.Doc.Location == outer.Doc.Location {
			board.Graph = origin
			return board, nil
		}
	}
	board.Graph = l.derive(derivation{value.JSON(object.Without("args")), outer})
	if errs := board.Graph.Doc.Errors; len(errs) > 0 {
		return component.Board{}, errors.New("the board object cannot be read: " + errs[0].Message)
	}
	if !board.Graph.Runnable() {
		return component.Board{}, errors.New(`the object is not a board: it needs the lists "nodes" and "edges"`)
	}
	return board, nil
}

// originOf returns the graph that object was made from, if only its args have changed since.
func (l *library) originOf(object *value.Object) *schema.Graph {
	nodes := object.List("nodes")
	if len(nodes) == 0 {
		return nil
	}
	origin := l.origins[&nodes[0]]
	if origin == nil || origin.object.Without("args").Len() != object.Without("args").Len() {
		return nil
	}
	for key, member := range object.All() {
		if original, ok := origin.object.Lookup(key); key != "args" && (!ok || value.Identity(member) != value.Identity(original)) {
			return nil
		}
	}
	return origin.graph
}

func (l *library) derive(key derivation) *schema.Graph {
	if graph := l.derived[key]; graph != nil {
		return graph
	}
	if len(l.derived) == maxDerived {
		clear(l.derived)
		maps.DeleteFunc(l.programs, func(graph *schema.Graph, _ *program) bool { return graph.Doc.Derived })
		maps.DeleteFunc(l.origins, func(_ *value.Value, p *program) bool { return p.graph.Doc.Derived })
	}
	l.derived[key] = schema.Derive(key.outer.Doc.Location, key.text, key.outer).Board
	return l.derived[key]
}
