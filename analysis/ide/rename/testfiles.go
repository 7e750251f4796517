package rename

import (
	"path/filepath"
	"strings"

	"bgltools/analysis/boardtests"
	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/testrun"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/testfile"
)

// FollowInTests adds to the changes that rename a symbol those that keep the workspace's test files true.
func (c Changes) FollowInTests(w *xref.Workspace, s navigate.Symbol, name string) {
	if len(c) == 0 || len(w.Tests) == 0 {
		return
	}
	for _, doc := range w.Tests {
		switch tests := boardtests.OpenWith(w.Files, doc, w.Graph); {
		case tests.Graph == nil:
		case s.Kind == navigate.Node:
			c.followNode(tests, s, name)
		case s.Kind == navigate.Label && tests.Graph.Graph == s.Graph:
			c.followLabel(tests, s.Name, name)
		case s.Kind == navigate.Board:
			r := xref.Reference{Text: tests.Board.Text, Board: tests.Graph.Graph}
			if written, changed := referenceTo(s.Graph, name, &r); changed {
				c.rewrite(xref.Value(doc, tests.Board), written)
			}
		}
	}
}

func (c Changes) followNode(tests *boardtests.Subject, s navigate.Symbol, name string) {
	for i := range tests.Cases {
		for _, members := range [...][]jsontree.Node{tests.Cases[i].Mocks.Members(), tests.Cases[i].Expect.Visits.Members()} {
			for j := range members {
				key, steps := members[j].Key, tests.Follow(members[j].Key)
				for k := len(steps) - 1; k >= 0; k-- {
					if step := steps[k]; step.Node != nil && step.Graph.Graph == s.Graph && step.Node.ID == s.Name {
						key = key[:step.Span.Start] + name + key[step.Span.End:]
					}
				}
				if key != members[j].Key {
					c.rewrite(xref.Key(tests.Doc, &members[j]), key)
				}
			}
		}
	}
}

func (c Changes) followLabel(tests *boardtests.Subject, old, name string) {
	starts := []*jsontree.Node{tests.Doc.Root.Get("start")}
	for i := range tests.Cases {
		starts = append(starts, tests.Cases[i].Source.Get("start"))
	}
	for _, start := range starts {
		if start.Str() == old {
			c.rewrite(xref.Value(tests.Doc, start), name)
		}
	}
}

// inTests keeps a test file's board and recordings the same files. Unlike a board's references, these are plain paths.
func (m mover) inTests(doc *schema.Document) {
	file := testfile.Read(doc)
	follow := func(written *jsontree.Node, target, suffix string) {
		model := strings.TrimSuffix(written.Str(), suffix)
		if model == "" {
			return
		}
		path := pathLike(model, filepath.Dir(m.moves.after(doc.Location)), m.moves.after(target))
		if path != pathLike(model, filepath.Dir(doc.Location), target) {
			m.changes.rewrite(xref.Value(doc, written), path+suffix)
		}
	}
	m.inString(doc, doc.Root.Get("$schema"))
	if board, fragment := testrun.BoardOf(m.Files, file); m.Exists(board) {
		follow(file.Board, board, strings.TrimSuffix("#"+fragment, "#"))
	}
	follow(doc.Root.Get("replay"), file.Path(doc.Root.Get("replay").Str()), "")
	for i := range file.Cases {
		follow(file.Cases[i].Source.Get("replay"), file.Cases[i].Replay, "")
	}
}
