package edit

import (
	"strings"

	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/value"
)

// lineWidth is how many bytes a container may take on one line, where it could be spread over several.
const lineWidth = 100

// layout is how a container's children are set out. The zero layout keeps them on one line.
type layout struct {
	style
	// lineStart is the line end and the indentation before a child.
	lineStart string
	// step is one level of indentation, or "" where new values stay on one line.
	step string
}

// layoutOf reads the layout from the child beside index. An empty container that begins a line gets lines for its children.
func layoutOf(text string, parent *jsontree.Node, index int) layout {
	if len(parent.Children()) == 0 {
		l := layout{style: styleAt(text, parent.Span().Start)}
		if outer := lineStartBefore(text, parent.Extent().Start); outer != "" {
			l.step = indentStep(text)
			l.lineStart = outer + l.step
		}
		return l
	}
	neighbour := &parent.Children()[max(index-1, 0)]
	l := layout{style: styleAt(text, neighbour.Span().End), lineStart: lineStartBefore(text, neighbour.Extent().Start)}
	if isOneLiner(text, neighbour) && parent.Kind == jsontree.Array {
		return l
	}
	if outer := lineStartBefore(text, parent.Span().End-1); outer != "" && strings.HasPrefix(l.lineStart, outer) {
		l.step = l.lineStart[len(outer):]
	}
	return l
}

// isOneLiner reports whether a container with children ends on the line of its last child.
func isOneLiner(text string, container *jsontree.Node) bool {
	return len(container.Children()) > 0 && lineStartBefore(text, container.Span().End-1) == ""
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

func (l layout) oneLine() layout { return layout{style: l.style} }

func (l layout) separator() string {
	if l.lineStart == "" {
		return "," + l.space()
	}
	return "," + l.lineStart
}

func (l layout) member(key string, v value.Value) string {
	return value.JSON(key) + ":" + l.space() + l.print(v)
}

// print also takes a *jsontree.Node, at any depth, whose keys keep their order and whose numbers keep their digits.
func (l layout) print(v value.Value) string {
	if l.step != "" && !l.expanded {
		if short := l.oneLine().print(v); len(short) <= lineWidth {
			return short
		}
	}
	inner := l.oneLine()
	if l.step != "" {
		inner = layout{l.style, l.lineStart + l.step, l.step}
	}
	var children []string
	brackets := "[]"
	switch v := v.(type) {
	case []value.Value:
		children = lists.Map(v, inner.print)
	case *value.Object:
		brackets = "{}"
		for key, member := range v.All() {
			children = append(children, inner.member(key, member))
		}
	case *jsontree.Node:
		switch v.Kind {
		case jsontree.Array:
			for i := range v.Children() {
				children = append(children, inner.print(&v.Children()[i]))
			}
		case jsontree.Object:
			brackets = "{}"
			for i := range v.Children() {
				children = append(children, inner.member(v.Children()[i].Key, &v.Children()[i]))
			}
		case jsontree.Number:
			return v.Text()
		default:
			return value.JSON(v.Value())
		}
	default:
		return value.JSON(v)
	}
	body := strings.Join(children, inner.separator())
	switch {
	case body == "":
	case l.step != "":
		body = inner.lineStart + body + l.lineStart
	case brackets == "{}":
		body = l.pad() + body + l.pad()
	}
	return brackets[:1] + body + brackets[1:]
}
