// Package sema works out what can be known of a board without running it: what
// provides each node, its ports, and the boards and modules that it refers to.
// The rules and the editor features share it.
package sema

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"bgltools/analysis/foreign"
	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/runtime/standard"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

// Boards that are first met more calls deep than this count as unknown.
const deepestCall = 64

// Resolver remembers what it has worked out, so it serves one check or one
// request, on one goroutine. It never runs a board's code or opens a connection.
type Resolver struct {
	// Components are the built-in components: the standard ones, unless they are replaced before the first question.
	Components *component.Registry
	// Kits are the loaded kits.
	Kits    loader.Kits
	Replace loader.Replacements
	// Types are the node types that the config vouches for.
	Types []string
	// Done, if set, cancels the work when it is closed. Later answers are then incomplete.
	Done <-chan struct{}
	// HalfTyped takes a called board with a syntax error as far as it can be read. That suits suggestions, and proves nothing.
	HalfTyped bool

	near       words.Budget
	disk       loader.Files
	open       loader.Opener
	files      map[*schema.Document]*File
	folders    map[string][]string
	typeNames  []string
	graphs     map[*schema.Graph]*Graph
	entries    map[*schema.Graph]runtime.Entries
	boards     map[*schema.Graph]*boardPorts
	references map[written]resolved
	manifests  map[*schema.Document]loader.Kits
	schemas    map[*jsontree.Node]*shape.Shape
	recordings *recordings
	depth      int
	// inferences counts the nodes whose shapes were worked out, and chain those that wait for another's.
	inferences, chain int
}

type written struct {
	in        *schema.Graph
	reference string
}

type resolved struct {
	board *schema.Graph
	err   *loader.ReferenceError
}

// NewResolver returns a resolver that reads called boards from files.
func NewResolver(files loader.Files, kits loader.Kits, types []string) *Resolver {
	return &Resolver{
		Components: standard.Registry(), Kits: kits, Types: types, disk: files, open: loader.Local(loader.Cached(files)),
		graphs: map[*schema.Graph]*Graph{}, entries: map[*schema.Graph]runtime.Entries{}, manifests: map[*schema.Document]loader.Kits{},
		files: map[*schema.Document]*File{}, folders: map[string][]string{},
		boards: map[*schema.Graph]*boardPorts{}, references: map[written]resolved{}, schemas: map[*jsontree.Node]*shape.Shape{},
	}
}

// Cancelled reports whether Done is closed.
func (r *Resolver) Cancelled() bool {
	select {
	case <-r.Done:
		return true
	default:
		return false
	}
}

// TypeNames lists the types that a node may have, those of the agent kit included.
func (r *Resolver) TypeNames() []string {
	if r.typeNames == nil {
		for _, definition := range r.Components.All() {
			r.typeNames = append(r.typeNames, definition.Name)
		}
		r.typeNames = slices.Concat(r.typeNames, slices.Sorted(maps.Keys(r.Kits)), r.Types, foreign.AgentTypes())
	}
	return r.typeNames
}

// JSONFiles lists the names of the JSON files in a folder. One that cannot be read has none.
func (r *Resolver) JSONFiles(folder string) []string {
	names, listed := r.folders[folder]
	if !listed {
		entries, _ := r.disk.List(folder)
		for _, entry := range entries {
			if !entry.IsDir() && strings.HasSuffix(entry.Name(), ".json") {
				names = append(names, entry.Name())
			}
		}
		r.folders[folder] = names
	}
	return names
}

// Graph returns what is known of a graph and its nodes.
func (r *Resolver) Graph(source *schema.Graph) *Graph {
	if g := r.graphs[source]; g != nil {
		return g
	}
	g := &Graph{Graph: source, Entries: r.Entries(source), resolver: r}
	r.graphs[source] = g
	r.depth++
	defer func() { r.depth-- }()
	g.resolveNodes()
	return g
}

// ownComponents returns the types that a kit manifest's boards can count on, since they only run where it is loaded.
func (r *Resolver) ownComponents(doc *schema.Document) loader.Kits {
	if r.manifests[doc] == nil && (doc.IsKit || strings.HasSuffix(doc.Location, ".kit.json")) {
		r.manifests[doc] = loader.ComponentsOf(doc)
	}
	return r.manifests[doc]
}

// Entries returns a graph's entry points, without working out the rest of it.
func (r *Resolver) Entries(source *schema.Graph) runtime.Entries {
	entries, known := r.entries[source]
	if !known {
		entries = runtime.EntryPoints(source)
		r.entries[source] = entries
	}
	return entries
}

// Resolve returns the board that a reference string names, seen from a graph, or why there is none.
func (r *Resolver) Resolve(from *schema.Graph, reference string) (*schema.Graph, *loader.ReferenceError) {
	result, known := r.references[written{from, reference}]
	if !known {
		open := r.Replace.Opener(func(location string) (*schema.Document, error) {
			if location == from.Doc.Location {
				return from.Doc, nil
			}
			return r.open(location)
		})
		var err error
		if result.board, err = loader.Resolve(open, from, reference); err != nil && r.HalfTyped {
			if board, _ := loader.Find(open, from, reference); board != nil && len(board.Doc.Errors) > 0 {
				result.board, err = board, nil
			}
		}
		result.err, _ = errors.AsType[*loader.ReferenceError](err)
		r.references[written{from, reference}] = result
	}
	return result.board, result.err
}

// BoardPorts returns the ports that a board has as a component. It is false
// where they cannot be known, and the ports are then open. The caller must not change them.
//
// The inputs are those that its input nodes declare, Required where the board starts at one
// that lists them so. The outputs are what is wired or configured into its output nodes.
func (r *Resolver) BoardPorts(board *schema.Graph) (component.Ports, bool) {
	if board == nil || board.Source.Broken && !r.HalfTyped {
		return openPorts(), false
	}
	ports := r.boards[board]
	if ports == nil {
		if g := r.graphs[board]; g == nil && r.depth >= deepestCall || g != nil && !g.resolved {
			return openPorts(), false
		}
		g := r.Graph(board)
		r.boards[board] = &boardPorts{Ports: openPorts()} // Its outputs may lead back to it.
		ports = portsOfBoard(g)
		r.boards[board] = ports
	}
	return ports.Ports, ports.known
}

// BoardPortsIn is BoardPorts for a caller in doc, which says where each port is declared if that is elsewhere.
func (r *Resolver) BoardPortsIn(doc *schema.Document, board *schema.Graph) (component.Ports, bool) {
	ports, known := r.BoardPorts(board)
	if known && board.Doc != doc {
		ports.Inputs, ports.Outputs = declaredIn(board.Doc, ports.Inputs), declaredIn(board.Doc, ports.Outputs)
	}
	return ports, known
}

func declaredIn(doc *schema.Document, ports []component.Port) []component.Port {
	ports = slices.Clone(ports)
	for i := range ports {
		if ports[i].Schema != nil && ports[i].SchemaIn == nil {
			ports[i].SchemaIn = doc
		}
	}
	return ports
}

func openPorts() component.Ports {
	return component.Ports{OpenInputs: "may be used", OtherOutputs: component.AnyOthers}
}
