package sema

import (
	"slices"
	"sync"

	"bgltools/runtime/host/apikey"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// File is a document with what is known of it. Each part is worked out when it is first asked for.
type File struct {
	Doc      *schema.Document
	Resolver *Resolver
	// APIKeys returns the literals that have the shape of a well-known API key.
	APIKeys func() []apikey.Key

	graphs   []*Graph
	bySource map[*jsontree.Node]*schema.Graph
	faults   []Fault
	given    map[boardPort]bool
	flawed   map[*jsontree.Node]bool
}

// File returns what is known of a document.
func (r *Resolver) File(doc *schema.Document) *File {
	if r.files[doc] == nil {
		r.files[doc] = &File{Doc: doc, Resolver: r, APIKeys: sync.OnceValue(func() []apikey.Key { return apikey.Find(doc.Text) })}
	}
	return r.files[doc]
}

// Graphs returns the graphs of the file, in the order of Doc.Graphs. Some are missing if the work is cancelled.
func (f *File) Graphs() []*Graph {
	for _, source := range f.Doc.Graphs[len(f.graphs):] {
		if f.Resolver.Cancelled() {
			break
		}
		f.graphs = append(f.graphs, f.Resolver.Graph(source))
	}
	return f.graphs
}

// GraphAt returns the graph that a value is the source of, or nil.
func (f *File) GraphAt(source *jsontree.Node) *schema.Graph {
	if f.bySource == nil {
		f.bySource = make(map[*jsontree.Node]*schema.Graph, len(f.Doc.Graphs))
		for _, g := range f.Doc.Graphs {
			f.bySource[g.Source] = g
		}
	}
	return f.bySource[source]
}

// ParserGuessed reports whether some syntax error has no evident repair.
func (f *File) ParserGuessed() bool {
	return slices.ContainsFunc(f.Doc.Errors, func(e jsontree.Error) bool { return e.Fault == jsontree.Malformed || e.Fault == jsontree.Unescaped })
}

// Fault is a departure from the JSON Schema of boards.
type Fault struct {
	schema.Fault
	// Parent is the object or list that holds the faulty value, or that lacks a key.
	Parent *jsontree.Node
}

// ChangesMeaning reports whether the fault makes Parent mean something that its author did
// not intend. An unknown key that resembles no known one does not.
func (f Fault) ChangesMeaning() bool { return f.Kind != schema.UnknownKey || f.Key != "" }

// Faults returns the departures from the schema that no syntax error leaves in doubt.
func (f *File) Faults() []Fault {
	if f.faults != nil {
		return f.faults
	}
	f.faults = []Fault{}
	guessed := f.ParserGuessed()
	for _, found := range f.Doc.Validate() {
		parent := found.Node
		if found.Kind != schema.MissingKey {
			path := f.Doc.Root.PathTo(found.Node)
			parent = path[max(len(path)-2, 0)]
		}
		if !guessed || !parent.Broken {
			f.faults = append(f.faults, Fault{found, parent})
		}
	}
	return f.faults
}

// Flawed reports whether a node or a wire is malformed: it departs from the schema, or it has the same id as a
// different node. It may not say what its author meant, so rules should conclude nothing more from it.
func (f *File) Flawed(source *jsontree.Node) bool {
	if f.flawed == nil {
		f.flawed = map[*jsontree.Node]bool{}
		for _, fault := range f.Faults() {
			if fault.ChangesMeaning() {
				f.flawed[fault.Parent] = true
			}
		}
		for _, g := range f.Graphs() {
			for _, pair := range g.DuplicateIDs() {
				if !pair.Identical {
					f.flawed[g.Nodes[g.NodeIndex(pair.Later.ID)].Source] = true
				}
			}
		}
	}
	return f.flawed[source]
}

// DuplicateID is two nodes of one graph that have the same id.
type DuplicateID struct {
	Earlier, Later *schema.Node
	Identical      bool
}

// DuplicateIDs pairs each node with the last one before it that has its id.
func (g *Graph) DuplicateIDs() []DuplicateID {
	return *Memo(g, func(g *Graph) *[]DuplicateID {
		var pairs []DuplicateID
		previous := map[string]*schema.Node{}
		for i := range g.Nodes {
			node := &g.Nodes[i]
			earlier := previous[node.ID]
			if earlier == nil && !node.Shadowed || !node.Source.Get("id").Is(jsontree.String) {
				continue
			}
			if previous[node.ID] = node; earlier != nil {
				pairs = append(pairs, DuplicateID{earlier, node, value.Equal(earlier.Source.Value(), node.Source.Value())})
			}
		}
		return &pairs
	})
}
