package embedded

import (
	"strings"

	"bgltools/analysis/sema"
	"bgltools/runtime/lang/script"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Failed returns the script or module, and the line of it from one, at which a node failed with that message.
// The node is given by its JSON pointer. The line is 0 if the failure names no code in the file.
func Failed(resolver *sema.Resolver, doc *schema.Document, node, message string) (source *jsontree.Node, line int) {
	module, line := script.PlaceIn(message)
	failed := doc.Root.Find(node)
	if line == 0 || failed == nil {
		return nil, 0
	}
	for g := doc.GraphAt(failed.Span().Start); g != nil; g = g.Outer {
		for _, s := range inGraph(resolver.Graph(g)) {
			if s.Kind == Module && s.Owner == module || s.Kind == Script && module == "" && s.Node.Source == failed {
				return s.Source, line
			}
		}
	}
	return nil, 0
}

// Line returns where in the board a line of Text is, without its indentation. Lines count from one.
func (m *Mapping) Line(number int) jsontree.Span {
	lines := jsontree.NewLines(m.Text)
	span := lines.Span(min(max(number, 1), lines.Count()) - 1)
	code := strings.TrimLeft(m.Text[span.Start:span.End], " \t")
	return jsontree.Span{Start: m.InBoard(span.End - len(code)), End: m.InBoard(span.End)}
}
