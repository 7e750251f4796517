// Package loader finds the boards that references name, and reads kits and the
// config. The checker and runs both use it, so they agree on what a reference means.
package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"bgltools/schema"
	"bgltools/schema/words"
)

// Files is the one way in which files are read. Paths are absolute.
type Files interface {
	// Open returns the parsed file, syntax errors and all. For an absent one the error wraps fs.ErrNotExist.
	Open(path string) (*schema.Document, error)
	// List returns the entries of a folder, sorted by name.
	List(folder string) ([]fs.DirEntry, error)
}

// Opener returns the document at a location: Files.Open, or a run's opener, which also fetches.
type Opener func(location string) (*schema.Document, error)

// Problem classifies why a reference gives no board.
type Problem uint8

const (
	// NoFile means that the file is absent or cannot be read.
	NoFile Problem = iota
	// BrokenFile means that it is not valid JSON.
	BrokenFile
	// NotABoard means that what is named has no nodes and edges.
	NotABoard
	// NoSubgraph means that the fragment names none.
	NoSubgraph
	// NoModule means that the fragment's "module:id" names none.
	NoModule
	// Remote means that the board is at an http(s) URL, and Local would not fetch it.
	Remote
	// ForeignScheme means that only some other program knows the URL.
	ForeignScheme
)

// ReferenceError says why a reference gives no board.
type ReferenceError struct {
	Problem Problem
	// Message lacks the near name that Error adds, which takes a search.
	Message string
	// Fragment is set for NoSubgraph and NoModule.
	Fragment *Fragment
}

// Fragment is a name that is not among the subgraphs or modules in scope.
type Fragment struct {
	Name string
	// Known lists those that are.
	Known func() []string
}

func (e *ReferenceError) Error() string {
	if e.Fragment == nil {
		return e.Message
	}
	return e.Message + words.Hint(e.Fragment.Name, e.Fragment.Known())
}

// Local returns an opener that reads files, and refuses remote locations.
func Local(files Files) Opener {
	return func(location string) (*schema.Document, error) {
		if IsRemote(location) {
			return nil, &ReferenceError{Remote, fmt.Sprintf("%s is not fetched here", location), nil}
		}
		return files.Open(location)
	}
}

// Resolve returns the board that a reference string names, seen from a graph.
// The error is a *ReferenceError.
func Resolve(open Opener, from *schema.Graph, reference string) (*schema.Graph, error) {
	return lookup{}.resolve(open, from, reference)
}

// Find is Resolve for an editor: it also gives a board that is half typed, and so could not run.
func Find(open Opener, from *schema.Graph, reference string) (*schema.Graph, error) {
	return lookup{halfTyped: true}.resolve(open, from, reference)
}

type lookup struct{ halfTyped bool }

func (l lookup) resolve(open Opener, from *schema.Graph, reference string) (*schema.Graph, error) {
	file, fragment, _ := strings.Cut(reference, "#")
	if file == "" {
		if fragment == "" {
			return nil, &ReferenceError{NoSubgraph, fmt.Sprintf("the reference %q names no board", reference), &Fragment{"", from.SubgraphNames}}
		}
		return l.within(from, fragment, "this file")
	}
	location, err := Locate(from.Doc.Location, file)
	if err != nil {
		return nil, err
	}
	doc, err := open(location)
	if known, ok := errors.AsType[*ReferenceError](err); ok {
		return nil, known
	} else if errors.Is(err, fs.ErrNotExist) {
		return nil, &ReferenceError{NoFile, fmt.Sprintf("there is no file %q", file), nil}
	} else if err != nil {
		return nil, &ReferenceError{NoFile, fmt.Sprintf("%q cannot be loaded: %v", file, err), nil}
	}
	return l.inFile(doc, fragment, fmt.Sprintf("%q", file))
}

// Select returns the board that a fragment names in a file: its top board for
// none, a subgraph, a "module:id", or the graph at a JSON pointer. Errors call the file by name.
func Select(doc *schema.Document, fragment, name string) (*schema.Graph, error) {
	return lookup{}.inFile(doc, fragment, name)
}

func (l lookup) inFile(doc *schema.Document, fragment, name string) (*schema.Graph, error) {
	if len(doc.Errors) > 0 && !l.halfTyped {
		return nil, &ReferenceError{BrokenFile, fmt.Sprintf("%s is not valid JSON: %v", name, doc.Errors[0].Explain(doc.Text)), nil}
	}
	if pointer := Unescape(fragment); strings.HasPrefix(pointer, "/") {
		if graph := doc.FindGraph(pointer); graph != nil {
			return l.runnable(graph, fmt.Sprintf("%s in %s", pointer, name))
		}
	}
	switch {
	case doc.IsKit:
		return nil, &ReferenceError{NotABoard, name + " is a kit manifest, not a board", nil}
	case fragment == "":
		return l.runnable(doc.Board, name)
	}
	return l.within(doc.Board, fragment, name)
}

func (l lookup) within(scope *schema.Graph, fragment, where string) (*schema.Graph, error) {
	for _, name := range [...]string{fragment, Unescape(fragment)} {
		if sub := scope.FindSubgraph(name); sub != nil {
			return l.runnable(sub, fmt.Sprintf("the subgraph %q", name))
		}
	}
	name := Unescape(fragment)
	if id, isModule := strings.CutPrefix(name, schema.ModulePrefix); isModule {
		if board := scope.ModuleBoard(id); board != nil {
			return board, nil
		}
		return nil, &ReferenceError{NoModule, fmt.Sprintf("%s has no module %q", where, id), &Fragment{id, scope.ModuleNames}}
	}
	return nil, &ReferenceError{NoSubgraph, fmt.Sprintf("%s has no subgraph %q", where, name), &Fragment{name, scope.SubgraphNames}}
}

func (l lookup) runnable(graph *schema.Graph, name string) (*schema.Graph, error) {
	if !graph.Runnable() && !l.halfTyped {
		return nil, &ReferenceError{NotABoard, name + ` is not a board: it needs the lists "nodes" and "edges"`, nil}
	}
	return graph, nil
}

// CapabilityKey tells whether an object of that "kind" is a board capability, and which of its members then gives the board.
// has reports whether a member is there and is not null. The key is "" for a capability that gives no board.
func CapabilityKey(kind string, has func(key string) bool) (key string, isCapability bool) {
	if kind != "board" {
		return "", false
	}
	for _, key := range [...]string{"board", "url", "path"} {
		if has(key) {
			return key, true
		}
	}
	return "", true
}
