// Package xref knows which boards of a workspace name, call and hand on which
// others. Unlike a run, it also follows references into half-typed files.
package xref

import (
	"maps"
	"slices"

	"bgltools/analysis/project"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

// Workspace remembers what it has worked out, so it serves one request, on one goroutine.
type Workspace struct {
	// Files must give the same document each time that it is asked for a path.
	Files loader.Files
	// Boards are the files that are searched for uses, together with those that they name.
	Boards []*schema.Document
	// Candidates are the rest of the workspace. Each joins Boards when a search needs it.
	Candidates []Candidate
	// Tests are the test files that follow a rename or a move.
	Tests []*schema.Document

	// Err says that the request was cancelled. Searches then stop early, and their results are incomplete.
	Err func() error

	openCandidate func(path string) *schema.Document
	// searched holds the files whose users are among Boards.
	searched   map[*schema.Document]bool
	isBoard    map[*schema.Document]bool
	project    *project.Project
	resolvers  map[*project.Setup]*sema.Resolver
	kits       map[*project.Setup]loader.Kits
	references map[*schema.Graph][]Reference
	calls      map[*sema.Node]Call
	bindings   int
	index      index
}

// New returns a workspace of those boards. It reads nothing until asked.
func New(files loader.Files, boards ...*schema.Document) *Workspace {
	w := &Workspace{
		Files: files, Err: func() error { return nil }, isBoard: map[*schema.Document]bool{}, project: &project.Project{Files: loader.Cached(files)},
		resolvers: map[*project.Setup]*sema.Resolver{}, kits: map[*project.Setup]loader.Kits{},
		references: map[*schema.Graph][]Reference{}, calls: map[*sema.Node]Call{},
		searched: map[*schema.Document]bool{}, index: newIndex(),
	}
	w.Add(boards...)
	return w
}

// With puts components in place of the standard ones, and returns w. Call it before the first question.
func (w *Workspace) With(components *component.Registry) *Workspace {
	w.project.Components = components
	return w
}

// Under applies a config, if its path is not "", and kits that come before the config's. It returns w. Call it before the first question.
func (w *Workspace) Under(config string, kits []string) *Workspace {
	w.project.Config, w.project.Kits = config, kits
	return w
}

// Add makes more files part of Boards.
func (w *Workspace) Add(boards ...*schema.Document) {
	for _, doc := range boards {
		if !w.isBoard[doc] {
			w.isBoard[doc] = true
			w.Boards = append(w.Boards, doc)
			w.index.pending = append(w.index.pending, doc)
		}
	}
}

// Has reports whether a file is a board of the workspace.
func (w *Workspace) Has(doc *schema.Document) bool {
	w.AddUsers(doc)
	return w.isBoard[doc]
}

// Config returns the config that applies to a file.
func (w *Workspace) Config(location string) *loader.Config { return w.project.Setup(location).Config }

// Resolver returns the source of facts about a file's boards.
func (w *Workspace) Resolver(doc *schema.Document) *sema.Resolver {
	setup := w.project.Setup(doc.Location)
	if w.resolvers[setup] == nil {
		w.resolvers[setup] = setup.Resolver()
	}
	return w.resolvers[setup]
}

// Graph returns what is known of a graph, under the config of its own file.
func (w *Workspace) Graph(g *schema.Graph) *sema.Graph { return w.Resolver(g.Doc).Graph(g) }

// Find returns the board that a reference names, seen from a graph, or nil.
func (w *Workspace) Find(from *schema.Graph, reference string) *schema.Graph {
	board, _ := loader.Find(w.Config(from.Doc.Location).Replace.Opener(loader.Local(w.Files)), from, reference)
	return board
}

// Components returns what the kits of a file's config offer, half-typed ones included.
func (w *Workspace) Components(doc *schema.Document) loader.Kits {
	setup := w.project.Setup(doc.Location)
	if w.kits[setup] == nil {
		w.kits[setup] = loader.Kits{}
		for _, path := range slices.Backward(setup.Config.Kits) {
			if kit, err := w.Files.Open(path); err == nil {
				maps.Copy(w.kits[setup], loader.ComponentsOf(kit))
			}
		}
	}
	return w.kits[setup]
}

// component returns the board of a kit that a node's type names, or nil.
func (w *Workspace) component(g *sema.Graph, node *sema.Node) *schema.Graph {
	switch node.Provider {
	case sema.Kit:
		return node.Callee
	case sema.Unknown:
		return w.Components(g.Doc)[node.Type]
	}
	return nil
}

// Exists reports whether there is a file at a path, on disk or in the editor.
func (w *Workspace) Exists(path string) bool {
	_, err := w.Files.Open(path)
	return err == nil
}
