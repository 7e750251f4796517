package rename

import (
	"path/filepath"
	"slices"
	"strings"

	"bgltools/analysis/boardtests"
	"bgltools/analysis/ide/internal/portflow"
	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/testfile"
)

// FollowInTests adds to the changes that rename a symbol those that keep the workspace's test files true.
func (c Changes) FollowInTests(w *xref.Workspace, s navigate.Symbol, name string) {
	if len(c) == 0 || len(w.Tests) == 0 {
		return
	}
	var reach portflow.Reach
	if s.Kind == navigate.Port {
		reach = portflow.ReachOf(w, s.Port)
	}
	for _, doc := range w.Tests {
		switch tests := boardtests.OpenWith(w.Files, doc, w.Graph); {
		case tests.Graph == nil:
		case s.Kind == navigate.Node:
			c.followNode(tests, s, name)
		case s.Kind == navigate.Label && tests.Graph.Graph == s.Graph:
			c.followLabel(tests, s.Name, name)
		case s.Kind == navigate.Port:
			c.followPort(tests, reach, s.Name, name)
		case s.Kind == navigate.Board:
			r := xref.Reference{Text: tests.Board.Text(), Board: tests.Graph.Graph}
			if written, changed := referenceTo(s.Graph, name, &r); changed {
				c.rewrite(xref.Value(doc, tests.Board), written)
			}
		}
	}
}

func (c Changes) followNode(tests *boardtests.Subject, s navigate.Symbol, name string) {
	renamed := func(path string) string {
		for _, step := range slices.Backward(tests.Follow(path)) {
			if step.Node != nil && step.Graph.Graph == s.Graph && step.Node.ID == s.Name {
				path = path[:step.Span.Start] + name + path[step.Span.End:]
			}
		}
		return path
	}
	for i := range tests.Cases {
		for _, byNode := range [...]*jsontree.Node{tests.Cases[i].Mocks, tests.Cases[i].Expect.Visits} {
			for member := range byNode.EachMember() {
				if key := renamed(member.Key); key != member.Key {
					c.rewrite(xref.Key(tests.Doc, member), key)
				}
			}
		}
	}
	for _, read := range tests.Reads() {
		if read.Role == boardtests.Calls {
			c.renameRead(tests.Doc, read, renamed(read.Text))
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

func (c Changes) followPort(tests *boardtests.Subject, reach portflow.Reach, old, name string) {
	renamed := map[boardtests.Role]bool{boardtests.Answer: reach.Takes[tests.Graph.Graph], boardtests.Output: reach.Reports[tests.Graph.Graph]}
	for _, values := range tests.AllValues() {
		member := values.Object.Get(old)
		if member != nil && (renamed[values.Role] || values.Role == boardtests.Results && reach.Gives[values.Mocked.Node.Node]) {
			c.rewrite(xref.Key(tests.Doc, member), name)
		}
	}
	for _, read := range tests.Reads() {
		if renamed[read.Role] && read.Text == old {
			c.renameRead(tests.Doc, read, name)
		}
	}
}

func (c Changes) renameRead(doc *schema.Document, read boardtests.Read, name string) {
	if name != read.Text {
		span, written := read.Rename(name)
		c.rewrite(xref.Part(doc, read.Assertion, span), written)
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
	if board, fragment := loader.TestedBoard(m.Files, file); m.Exists(board) {
		follow(file.Board, board, strings.TrimSuffix("#"+fragment, "#"))
	}
	follow(doc.Root.Get("replay"), file.Path(doc.Root.Get("replay").Str()), "")
	for i := range file.Cases {
		follow(file.Cases[i].Source.Get("replay"), file.Cases[i].Replay, "")
	}
}
