package edit

import (
	"strings"

	"bgltools/schema/jsontree"
)

// Remove takes a member or an item out of its parent, with one comma. Comments
// beside it stay. The removals of children other than the first never overlap.
func Remove(text string, parent, child *jsontree.Node) Edit {
	index := indexOf(parent, child)
	if index == 0 {
		return RemoveAll(text, parent, func(other *jsontree.Node) bool { return other == &parent.Children()[0] })[0]
	}
	span := jsontree.Span{Start: parent.Children()[index-1].Span().End, End: child.Span().End}
	return Edit{span, comments(text[span.Start:child.Extent().Start])}
}

// RemoveAll takes out each child that is unwanted, in edits that do not overlap.
func RemoveAll(text string, parent *jsontree.Node, isUnwanted func(*jsontree.Node) bool) []Edit {
	var edits []Edit
	children, anyKept := parent.Children(), false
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

// RemoveText takes out a span, such as a comment, with the blanks before it and any line that it leaves empty.
func RemoveText(text string, span jsontree.Span) Edit {
	rest := strings.TrimLeft(text[span.End:], " \t")
	if rest != "" && rest[0] != '\r' && rest[0] != '\n' {
		return Edit{Span: jsontree.Span{Start: span.Start, End: len(text) - len(rest)}}
	}
	start := len(strings.TrimRight(text[:span.Start], " \t"))
	if lineStart := lineStartBefore(text, span.Start); lineStart != "" {
		start = span.Start - len(lineStart)
	} else if start == 0 {
		rest = strings.TrimPrefix(strings.TrimPrefix(rest, "\r"), "\n")
	}
	return Edit{Span: jsontree.Span{Start: start, End: len(text) - len(rest)}}
}

// comments returns the gap between two values without its comma, or "" if it holds no comment.
func comments(gap string) string {
	if !strings.Contains(gap, "/") {
		return ""
	}
	for i := 0; i < len(gap); i++ {
		switch {
		case gap[i] == ',':
			return gap[:i] + gap[i+1:]
		case strings.HasPrefix(gap[i:], "//"):
			i += max(strings.IndexAny(gap[i:], "\r\n"), 0)
		case strings.HasPrefix(gap[i:], "/*"):
			i += strings.Index(gap[i+2:], "*/") + 3
		}
	}
	return gap
}
