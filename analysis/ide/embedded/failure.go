package embedded

import (
	"strings"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Failed returns the script or module in which a node failed, or nil if the file has none. The node is given by its JSON pointer.
func Failed(resolver *sema.Resolver, doc *schema.Document, node string, at component.CodeLine) *jsontree.Node {
	failed := doc.Root.Find(node)
	if at.Line == 0 || failed == nil {
		return nil
	}
	for g := doc.GraphAt(failed.Span().Start); g != nil; g = g.Outer {
		for _, s := range inGraph(resolver.Graph(g)) {
			if s.Kind == Module && s.Owner == at.Module || s.Kind == Script && at.Module == "" && s.Node.Source == failed {
				return s.Source
			}
		}
	}
	return nil
}

// Line returns where in the board a line of Text is, without its indentation. Lines count from one.
func (m *Mapping) Line(number int) jsontree.Span {
	lines := jsontree.NewLines(m.Text)
	span := lines.Span(min(max(number, 1), lines.Count()) - 1)
	code := strings.TrimLeft(m.Text[span.Start:span.End], " \t")
	return jsontree.Span{Start: m.InBoard(span.End - len(code)), End: m.InBoard(span.End)}
}
