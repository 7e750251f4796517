package navigate

import (
	"bgltools/analysis/boardtests"
	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/ide/internal/portflow"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/testfile"
)

// inTests returns the symbol of the tested board that a test file names at the cursor. s has the name and its place.
func inTests(w *xref.Workspace, p *cursor.Place, s Symbol, offset int) Symbol {
	tests, path := boardtests.OpenWith(w.Files, p.Doc, w.Graph), p.Path[1:]
	switch {
	case tests.Graph == nil:
	case p.NamesTestedNode():
		return testedNode(tests, s, offset)
	case p.OnKey:
		return testedPort(tests, p, s)
	case cursor.Leads(path, "board"):
		s.Kind, s.Graph, s.Name = Board, tests.Graph.Graph, tests.Graph.Name
		_, s.At = s.At.AtHash()
	case cursor.Leads(path, "start"), cursor.Leads(path, "cases", cursor.AnyItem, "start"):
		if len(tests.Graph.Entries.For(s.Name)) > 0 && tests.Graph.Entries.Tagged {
			s.Kind, s.Graph = Label, tests.Graph.Graph
		}
	}
	return s
}

func testedNode(tests *boardtests.Subject, s Symbol, offset int) Symbol {
	key := s.At.Span
	// Where the key has escapes its ids cannot be placed, and it stands for the last one.
	isPlain := key.End-key.Start == len(s.Name)
	steps := tests.Follow(s.Name)
	for len(steps) > 1 && (!isPlain || key.Start+steps[0].Span.End < offset) {
		steps = steps[1:]
	}
	if step := steps[0]; step.Node != nil {
		s.Kind, s.Graph, s.Name = Node, step.Graph.Graph, step.Node.ID
		if isPlain {
			s.At.Span.Start, s.At.Span.End = key.Start+step.Span.Start, key.Start+step.Span.End
		}
	}
	return s
}

func testedPort(tests *boardtests.Subject, p *cursor.Place, s Symbol) Symbol {
	g := tests.Graph
	for _, values := range tests.AllValues() {
		if values.Object != p.Parent() {
			continue
		}
		if values.Role == boardtests.Results {
			s.Kind, s.Port = Port, portflow.Port{Graph: values.Mocked.Graph, Node: values.Mocked.Node, Side: portflow.Outputs, Name: s.Name}
		} else if node := tests.Holder(values.Role, s.Name); node != nil && values.Role == boardtests.Answer {
			s.Kind, s.Port = Port, portflow.Port{Graph: g, Node: node, Side: portflow.Outputs, Name: s.Name}
		} else if node != nil {
			s.Kind, s.Port = Port, portflow.Port{Graph: g, Node: node, Side: portflow.Inputs, Name: s.Name}
		}
	}
	return s
}

func linksInTests(w *xref.Workspace, doc *schema.Document) []Link {
	file := testfile.Read(doc)
	board, _ := loader.TestedBoard(w.Files, file)
	if file.Board.Str() == "" || !w.Exists(board) {
		return nil
	}
	at, _ := xref.Value(doc, file.Board).AtHash()
	return []Link{{at.Span, board}}
}
