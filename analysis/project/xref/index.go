package xref

import (
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// index holds the uses of each board by its source, since each reference to a module makes a graph of its own.
type index struct {
	graphs     []*sema.Graph
	references map[*jsontree.Node][]Reference
	calls      map[*jsontree.Node][]Call
	handovers  map[*jsontree.Node][]Handover
	mentions   *mentionIndex
	// pending are the files that are yet to be read, unless they have been seen.
	pending []*schema.Document
	seen    map[*schema.Document]bool
}

func newIndex() index {
	return index{
		references: map[*jsontree.Node][]Reference{}, calls: map[*jsontree.Node][]Call{}, handovers: map[*jsontree.Node][]Handover{},
		seen: map[*schema.Document]bool{},
	}
}

// indexFor returns the index once it has all uses of a file's boards.
func (w *Workspace) indexFor(doc *schema.Document) *index {
	w.AddUsers(doc)
	return w.indexed()
}

func (w *Workspace) indexed() *index {
	x := &w.index
	for ; len(x.pending) > 0 && w.Err() == nil; x.pending = x.pending[1:] {
		next := x.pending[0]
		if x.seen[next] {
			continue
		}
		x.seen[next], x.mentions = true, nil
		for _, source := range next.Graphs {
			x.addCalls(w, w.Graph(source))
			for _, r := range w.References(source) {
				if r.Board != nil {
					x.references[r.Board.Source] = append(x.references[r.Board.Source], r)
					x.pending = append(x.pending, r.Board.Doc)
				}
			}
		}
	}
	return x
}

func (x *index) addCalls(w *Workspace, g *sema.Graph) {
	x.graphs = append(x.graphs, g)
	for i := range g.Nodes {
		if call := w.Call(g, g.Node(i)); call.Board != nil {
			x.calls[call.Board.Source] = append(x.calls[call.Board.Source], call)
		}
	}
	for _, handover := range w.Handovers(g) {
		x.handovers[handover.Board.Source] = append(x.handovers[handover.Board.Source], handover)
	}
}

// Graphs lists the graphs of Boards, and of the files that they lead to.
func (w *Workspace) Graphs() []*sema.Graph { return w.indexed().graphs }

// GraphsAround lists graphs among which are all those of a file, and of the files that name it or have it as a kit.
func (w *Workspace) GraphsAround(doc *schema.Document) []*sema.Graph { return w.indexFor(doc).graphs }

// ReferencesTo lists the references that name a board.
func (w *Workspace) ReferencesTo(board *schema.Graph) []Reference {
	return w.indexFor(board.Doc).references[board.Source]
}

// Callers lists the nodes that are sure to get a board.
func (w *Workspace) Callers(board *schema.Graph) []Call {
	return w.indexFor(board.Doc).calls[board.Source]
}

// HandoversOf lists the other nodes that get it.
func (w *Workspace) HandoversOf(board *schema.Graph) []Handover {
	return w.indexFor(board.Doc).handovers[board.Source]
}
