// Package edit makes minimal changes to JSON text, and to the graphs in it. Each takes its indentation,
// spacing and line ends from its neighbours, and costs no more than the text it touches.
package edit

import (
	"cmp"
	"slices"
	"strings"

	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/value"
)

// Edit replaces a span of bytes with Text.
type Edit struct {
	Span jsontree.Span
	Text string
}

// Apply returns text with the edits made. They may be in any order, and must not overlap.
func Apply(text string, edits []Edit) string {
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, e := range inOrder(edits) {
		out.WriteString(text[done:e.Span.Start])
		out.WriteString(e.Text)
		done = e.Span.End
	}
	out.WriteString(text[done:])
	return out.String()
}

func inOrder(edits []Edit) []Edit {
	return slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int { return a.Span.Start - b.Span.Start })
}

// Replace puts v, on one line, in the place of a value.
func Replace(node *jsontree.Node, v value.Value) Edit {
	return Edit{node.Span(), layout{}.print(v)}
}

// ReplaceKey renames a member.
func ReplaceKey(member *jsontree.Node, key string) Edit {
	return Edit{member.KeySpan(), value.JSON(key)}
}

// Set gives an object's member that value, adding the member if there is none.
func Set(text string, object *jsontree.Node, key string, v value.Value) Edit {
	if member := object.Get(key); member != nil {
		return Replace(member, v)
	}
	return InsertMember(text, object, len(object.Children()), key, v)
}

// InsertMember adds a member to an object, so that it has that index.
func InsertMember(text string, object *jsontree.Node, index int, key string, v value.Value) Edit {
	l := layoutOf(text, object, index)
	if len(object.Children()) == 0 && !l.expanded && len(l.oneLine().member(key, v)) <= lineWidth {
		l = l.oneLine()
	}
	return insert(text, object, index, l, l.member(key, v))
}

// InsertItem adds one or more items to an array, so that the first has that index.
func InsertItem(text string, array *jsontree.Node, index int, items ...value.Value) Edit {
	l := layoutOf(text, array, index)
	if _, isObject := items[0].(*value.Object); len(array.Children()) == 0 && !l.expanded && !isObject {
		l = l.oneLine()
	}
	return insert(text, array, index, l, strings.Join(lists.Map(items, l.print), l.separator()))
}

func insert(text string, parent *jsontree.Node, index int, l layout, child string) Edit {
	switch {
	case len(parent.Children()) == 0:
		return fill(text, parent, l, child)
	case index == 0:
		return insertion(parent.Children()[0].Extent().Start, child+l.separator())
	}
	return insertion(parent.Children()[index-1].Span().End, l.separator()+child)
}

// fill gives an empty container its first child. A comment inside it stays, after that child.
func fill(text string, parent *jsontree.Node, l layout, child string) Edit {
	before, after := l.lineStart, strings.TrimSuffix(l.lineStart, l.step)
	if before == "" && parent.Kind == jsontree.Object {
		before, after = l.pad(), l.pad()
	}
	inside := parent.Span().Inside()
	if parent.Broken || strings.TrimSpace(text[inside.Start:inside.End]) != "" {
		return insertion(inside.Start, before+child)
	}
	return Edit{inside, before + child + after}
}

// indexOf returns the index of a child among those of its parent.
func indexOf(parent, child *jsontree.Node) int {
	index, _ := slices.BinarySearchFunc(parent.Children(), child.Extent().Start, func(n jsontree.Node, start int) int { return n.Extent().Start - start })
	return index
}

func insertion(offset int, text string) Edit {
	return Edit{jsontree.Span{Start: offset, End: offset}, text}
}

// AppendSpread adds an item to the end of a top-level member's array, on lines of its own. Only its long containers are spread over lines.
func AppendSpread(text string, array *jsontree.Node, v value.Value) Edit {
	outer, count := lineStartBefore(text, array.Extent().Start), len(array.Children())
	if outer == "" {
		return InsertItem(text, array, count, v)
	}
	l := layout{step: indentStep(text)}
	if count > 0 {
		l.lineStart = lineStartBefore(text, array.Children()[count-1].Span().Start)
	}
	l.lineStart = cmp.Or(l.lineStart, outer+l.step)
	return insert(text, array, count, l, l.print(v))
}
