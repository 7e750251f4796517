package xref

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
}

func (w *Workspace) indexed() *index {
	if w.index != nil {
		return w.index
	}
	x := &index{references: map[*jsontree.Node][]Reference{}, calls: map[*jsontree.Node][]Call{}, handovers: map[*jsontree.Node][]Handover{}}
	seen := map[*schema.Document]bool{}
	for queue := slices.Clone(w.Boards); len(queue) > 0; queue = queue[1:] {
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

// Mention finds a reference to a subgraph or a file within longer text, such as code, which may make it at run time.
func (w *Workspace) Mention(board *schema.Graph) (Place, bool) {
	m := mentionSearch{Workspace: w, board: board, read: map[Place]bool{}}
	switch board.Kind {
	case schema.Subgraph:
		m.ending = "#" + board.Name
	case schema.Top:
		m.ending = filepath.Base(board.Doc.Location)
	default:
		return Place{}, false
	}
	for _, r := range w.ReferencesTo(board) {
		m.read[Place{Doc: r.Doc, Span: jsontree.Span{End: r.Span.End}}] = true
	}
	for _, g := range w.Graphs() {
		for code := range moduleCode(g.Graph) {
			if at, found := m.in(g, code); found {
				return at, true
			}
		}
		for i := range g.Nodes {
			for _, text := range configuredTexts(g.Node(i)) {
				if at, found := m.in(g, text); found {
					return at, true
				}
			}
		}
	}
	return Place{}, false
}

type mentionSearch struct {
	*Workspace
	board  *schema.Graph
	ending string
	// read holds the ends of the references that are known as such.
	read map[Place]bool
}

func (m *mentionSearch) in(g *sema.Graph, text *jsontree.Node) (Place, bool) {
	for end := 0; ; {
		i := strings.Index(text.Text[end:], m.ending)
		if i < 0 {
			return Place{}, false
		}
		start := end + strings.LastIndexAny(text.Text[end:end+i], "\"'` \t\r\n(=") + 1
		end += i + len(m.ending)
		if next, _ := utf8.DecodeRuneInString(text.Text[end:]); unicode.IsLetter(next) || unicode.IsDigit(next) || strings.ContainsRune("-_#", next) {
			continue
		}
		if named := m.Find(g.Graph, text.Text[start:end]); named != nil && named.Source == m.board.Source {
			at := Part(g.Doc, text, jsontree.Span{Start: start, End: end})
			if !m.read[Place{Doc: at.Doc, Span: jsontree.Span{End: at.Span.End}}] {
				return at, true
			}
		}
	}
}
