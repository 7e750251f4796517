// Package boardtests knows what a test file's names mean in its board, and checks them. It runs nothing.
package boardtests

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"bgltools/analysis/project"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/testfile"
)

// Subject is a test file with the board that it tests.
type Subject struct {
	*testfile.File
	// Graph is nil where Err says why there is no board, or where the file names none.
	Graph *sema.Graph
	Err   error

	files loader.Files
}

// Open reads a test file, and finds its board under that board's own config.
func Open(p *project.Project, doc *schema.Document) *Subject {
	return OpenWith(p.Files, doc, func(board *schema.Graph) *sema.Graph { return p.Setup(board.Doc.Location).Resolver().Graph(board) })
}

// OpenWith is Open for a caller that has its own source of facts about boards.
func OpenWith(files loader.Files, doc *schema.Document, facts func(*schema.Graph) *sema.Graph) *Subject {
	s := &Subject{File: testfile.Read(doc), files: files}
	if s.Board.Is(jsontree.String) && !s.Board.Broken {
		var board *schema.Graph
		if board, s.Err = s.load(); s.Err == nil {
			s.Graph = facts(board)
		}
	}
	return s
}

func (s *Subject) load() (*schema.Graph, error) {
	if loader.IsRemote(s.Board.Text()) {
		return nil, errors.New("the board must be a file: download it, or call its URL from an invoke node")
	}
	path, fragment := loader.TestedBoard(s.files, s.File)
	name := strings.TrimSuffix(s.Board.Text(), "#"+fragment)
	doc, err := s.files.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %q", name)
	} else if err != nil {
		return nil, fmt.Errorf("%q cannot be loaded: %w", name, err)
	}
	return loader.Select(doc, fragment, name)
}

// Step is one id in a name such as "caller/id".
type Step struct {
	// Span counts bytes of the name.
	Span jsontree.Span
	// Graph is where the id is looked up, and is nil below a node whose board only a run can tell.
	Graph *sema.Graph
	// Node is nil if Graph has none of that id.
	Node *sema.Node
}

// Follow returns the steps of a node's name, up to the first that leads to no known node. An id may hold a "/" itself.
func (s *Subject) Follow(name string) []Step { return follow(s.Graph, name, 0) }

func follow(g *sema.Graph, name string, start int) []Step {
	if g == nil {
		return []Step{{Span: jsontree.Span{Start: start, End: len(name)}}}
	}
	for end := len(name); end >= start; end = strings.LastIndexByte(name[:end], '/') {
		index := g.NodeIndex(name[start:end])
		if index < 0 {
			continue
		}
		step := Step{jsontree.Span{Start: start, End: end}, g, g.Node(index)}
		if end == len(name) {
			return []Step{step}
		}
		return append([]Step{step}, followAmong(Callees(g, step.Node), name, end+1)...)
	}
	id, _, _ := strings.Cut(name[start:], "/")
	return []Step{{Span: jsontree.Span{Start: start, End: start + len(id)}, Graph: g}}
}

// followAmong goes on in the one board that has the next id. Where several do, as an agent's tools may, only a run can tell.
func followAmong(boards []*sema.Graph, name string, start int) []Step {
	having := slices.DeleteFunc(slices.Clone(boards), func(g *sema.Graph) bool { return follow(g, name, start)[0].Node == nil })
	switch {
	case len(having) == 1:
		return follow(having[0], name, start)
	case len(having) == 0 && len(boards) > 0:
		return follow(boards[0], name, start)
	}
	return follow(nil, name, start)
}

// Callees returns all the boards that a node of g can run, or nil if those are not known.
func Callees(g *sema.Graph, node *sema.Node) []*sema.Graph {
	if boardPort(node, node.WiredByName) {
		return nil
	}
	boards := node.Tools()
	if board := node.Board(); board != nil {
		boards = append(boards, board)
	}
	if slices.Contains(boards, nil) {
		return nil
	}
	return lists.Map(boards, g.Resolver().Graph)
}

// mayCall reports whether a node could run a board.
func mayCall(node *sema.Node) bool {
	return node.Definition == nil || boardPort(node, func(string) bool { return true })
}

// boardPort reports whether any port that takes a board or a module passes a test.
func boardPort(node *sema.Node, test func(port string) bool) bool {
	return node.Definition != nil && slices.ContainsFunc(node.Definition.Ports.Inputs, func(port component.Port) bool {
		return port.Holds.Calls() && test(port.Name)
	})
}
