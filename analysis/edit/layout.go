package edit

import (
	"strings"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// layout is how a container's children are set out. The zero layout keeps them on one line.
type layout struct {
	// lineStart is the line end and the indentation before a child.
	lineStart string
	// step is one level of indentation, or "" where new values stay on one line.
	step string
}

// layoutOf reads the layout from the child beside index.
func layoutOf(text string, parent *jsontree.Node, index int) layout {
	if len(parent.Children) == 0 {
		return layout{}
	}
	neighbour := &parent.Children[max(index-1, 0)]
	l := layout{lineStart: lineStartBefore(text, neighbour.Extent().Start)}
	if isOneLiner := len(neighbour.Children) > 0 && lineStartBefore(text, neighbour.Span().End-1) == ""; isOneLiner && parent.Kind == jsontree.Array {
		return l
	}
	if outer := lineStartBefore(text, parent.Span().End-1); outer != "" && strings.HasPrefix(l.lineStart, outer) {
		l.step = l.lineStart[len(outer):]
	}
	return l
}

// lineStartBefore returns the line end and indentation before offset, or "" if other text comes before it on its line.
func lineStartBefore(text string, offset int) string {
	before := strings.TrimRight(text[:offset], " \t")
	for _, lineEnd := range [...]string{"\r\n", "\n", "\r"} {
		if strings.HasSuffix(before, lineEnd) {
			return text[len(before)-len(lineEnd) : offset]
		}
	}
	return ""
}

func (l layout) separator() string {
	if l.lineStart == "" {
		return ", "
	}
	return "," + l.lineStart
}

func (l layout) print(v value.Value) string { return l.printWith(v, layout.print) }

// printWith leaves the children of v to printChild.
func (l layout) printWith(v value.Value, printChild func(layout, value.Value) string) string {
	var inner layout
	if l.step != "" {
		inner = layout{l.lineStart + l.step, l.step}
	}
	var children []string
	brackets := "[]"
	switch v := v.(type) {
	case []value.Value:
		for _, item := range v {
			children = append(children, printChild(inner, item))
		}
	case *value.Object:
		brackets = "{}"
		for key, member := range v.All() {
			children = append(children, value.JSON(key)+": "+printChild(inner, member))
		}
	default:
		return value.JSON(v)
	}
	body := strings.Join(children, inner.separator())
	if l.step != "" && body != "" {
		body = inner.lineStart + body + l.lineStart
	}
	return brackets[:1] + body + brackets[1:]
}
