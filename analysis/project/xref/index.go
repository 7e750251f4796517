package xref

import (
	"slices"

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
}

func (w *Workspace) indexed() *index {
	if w.index != nil {
		return w.index
	}
	x := &index{references: map[*jsontree.Node][]Reference{}, calls: map[*jsontree.Node][]Call{}, handovers: map[*jsontree.Node][]Handover{}}
	seen := map[*schema.Document]bool{}
	for queue := slices.Clone(w.Boards); len(queue) > 0 && w.Err() == nil; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		for _, source := range queue[0].Graphs {
			x.addCalls(w, w.Graph(source))
			for _, r := range w.References(source) {
				if r.Board != nil {
					x.references[r.Board.Source] = append(x.references[r.Board.Source], r)
					queue = append(queue, r.Board.Doc)
				}
			}
		}
	}
	w.index = x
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

// ReferencesTo lists the references that name a board.
func (w *Workspace) ReferencesTo(board *schema.Graph) []Reference {
	return w.indexed().references[board.Source]
}

// Callers lists the nodes that are sure to get a board.
func (w *Workspace) Callers(board *schema.Graph) []Call { return w.indexed().calls[board.Source] }

// HandoversOf lists the other nodes that get it.
func (w *Workspace) HandoversOf(board *schema.Graph) []Handover {
	return w.indexed().handovers[board.Source]
}
