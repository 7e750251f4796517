package xref

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// mentionIndex holds the strings in which a board may be named other than by a known reference.
type mentionIndex struct {
	all    []graphText
	byWord map[string][]graphText
	// known holds the ends of the known references.
	known map[Place]bool
}

type graphText struct {
	graph *sema.Graph
	text  *jsontree.Node
}

// Mention finds a reference to a subgraph or a file within longer text, such as code, which may make it at run time.
func (w *Workspace) Mention(board *schema.Graph) (Place, bool) {
	var ending string
	switch board.Kind {
	case schema.Subgraph:
		ending = "#" + board.Name
	case schema.Top:
		ending = filepath.Base(board.Doc.Location)
	default:
		return Place{}, false
	}
	x := w.indexFor(board.Doc)
	if x.mentions == nil {
		x.mentions = w.indexMentions()
	}
	// Only the texts that have the rarest word of the name are searched.
	texts := x.mentions.all
	for word := range strings.FieldsFuncSeq(ending, endsName) {
		if having := x.mentions.byWord[word]; len(having) < len(texts) {
			texts = having
		}
	}
	for _, in := range texts {
		if at, found := w.mentionIn(in, board, ending); found {
			return at, true
		}
	}
	return Place{}, false
}

func (w *Workspace) indexMentions() *mentionIndex {
	m := &mentionIndex{byWord: map[string][]graphText{}, known: map[Place]bool{}}
	for _, g := range w.index.graphs {
		whole := map[Place]bool{}
		for _, r := range w.References(g.Graph) {
			if r.Board != nil {
				whole[r.Place], m.known[endOf(r.Place)] = true, true
			}
		}
		texts := ModuleCode(g.Graph)
		for i := range g.Nodes {
			for _, text := range configuredTexts(g.Node(i)) {
				if !whole[Value(g.Doc, text)] {
					texts = append(texts, text)
				}
			}
		}
		for _, text := range texts {
			m.add(graphText{g, text})
		}
	}
	return m
}

func (m *mentionIndex) add(in graphText) {
	m.all = append(m.all, in)
	for word := range strings.FieldsFuncSeq(in.text.Text(), endsName) {
		if having := m.byWord[word]; len(having) == 0 || having[len(having)-1] != in {
			m.byWord[word] = append(having, in)
		}
	}
}

func (w *Workspace) mentionIn(in graphText, board *schema.Graph, ending string) (Place, bool) {
	text := in.text.Text()
	for end := 0; ; {
		i := strings.Index(text[end:], ending)
		if i < 0 {
			return Place{}, false
		}
		start := end + strings.LastIndexAny(text[end:end+i], "\"'` \t\r\n(=") + 1
		end += i + len(ending)
		if next, _ := utf8.DecodeRuneInString(text[end:]); !endsName(next) || next == '#' {
			continue
		}
		if named := w.Find(in.graph.Graph, text[start:end]); named != nil && named.Source == board.Source {
			if at := Part(in.graph.Doc, in.text, jsontree.Span{Start: start, End: end}); !w.index.mentions.known[endOf(at)] {
				return at, true
			}
		}
	}
}

func endOf(at Place) Place { return Place{Doc: at.Doc, Span: jsontree.Span{End: at.Span.End}} }

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
}
