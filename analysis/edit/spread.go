package edit

import (
	"cmp"
	"strings"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// spreadWidth is how many bytes a container may take on one line.
const spreadWidth = 100

// AppendSpread adds an item to the end of a top-level member's array, on lines of its own. Only its long containers are spread over lines.
func AppendSpread(text string, array *jsontree.Node, v value.Value) Edit {
	outer := lineStartBefore(text, array.Extent().Start)
	l := layout{step: cmp.Or(strings.TrimLeft(outer, "\r\n"), "  ")}
	count := len(array.Children)
	if count > 0 {
		l.lineStart = lineStartBefore(text, array.Children[count-1].Span().Start)
	}
	if outer == "" {
		return InsertItem(text, array, count, v)
	}
	l.lineStart = cmp.Or(l.lineStart, outer+l.step)
	if count == 0 {
		return Edit{array.Span(), "[" + l.lineStart + l.spread(v) + outer + "]"}
	}
	return insert(array, count, l, l.spread(v))
}

// spread is print, but keeps a short container on one line.
func (l layout) spread(v value.Value) string {
	if short := (layout{}).print(v); len(short) <= spreadWidth {
		return short
	}
	return l.printWith(v, layout.spread)
}
