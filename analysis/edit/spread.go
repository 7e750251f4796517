package edit

import (
	"cmp"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// AppendSpread adds an item to the end of a top-level member's array, on lines of its own. Only its long containers are spread over lines.
func AppendSpread(text string, array *jsontree.Node, v value.Value) Edit {
	outer, count := lineStartBefore(text, array.Extent().Start), len(array.Children)
	if outer == "" {
		return InsertItem(text, array, count, v)
	}
	l := layout{step: indentStep(text)}
	if count > 0 {
		l.lineStart = lineStartBefore(text, array.Children[count-1].Span().Start)
	}
	l.lineStart = cmp.Or(l.lineStart, outer+l.step)
	return insert(text, array, count, l, l.print(v))
}
