package edit

import "bgltools/schema/jsontree"

// RemoveAll is Remove for each child that is unwanted, in edits that do not overlap.
func RemoveAll(text string, parent *jsontree.Node, isUnwanted func(*jsontree.Node) bool) []Edit {
	var edits []Edit
	children, anyKept := parent.Children, false
	for i := range children {
		switch child := &children[i]; {
		case !isUnwanted(child):
			anyKept = true
		case anyKept:
			edits = append(edits, Remove(text, parent, child))
		case i+1 < len(children):
			next := children[i+1].Extent().Start
			edits = append(edits, Edit{jsontree.Span{Start: child.Extent().Start, End: next}, comments(text[child.Span().End:next])})
		default:
			start, end := parent.Span().Start+1, max(parent.Span().End-1, child.Span().End)
			edits = append(edits, Edit{jsontree.Span{Start: child.Extent().Start, End: end}, comments(text[child.Span().End:end])})
			edits[0].Text = comments(text[start:edits[0].Span.Start]) + edits[0].Text
			edits[0].Span.Start = start
		}
	}
	return edits
}
