package jsontree

import (
	"slices"
	"sort"
	"strconv"
	"strings"
)

// PathAt returns the nodes from n down to the narrowest one whose key or value touches offset.
func (n *Node) PathAt(offset int) []*Node {
	path := []*Node{n}
	for i := n.childAt(offset); i >= 0; i = n.childAt(offset) {
		n = &n.Children()[i]
		path = append(path, n)
	}
	return path
}

// PathTo returns the nodes from n down to target, which is n or a descendant.
func (n *Node) PathTo(target *Node) []*Node {
	path := []*Node{n}
	for n != target {
		i := n.childAt(target.Extent().Start)
		if i < 0 {
			break
		}
		n = &n.Children()[i]
		path = append(path, n)
	}
	return path
}

// Pointer returns the RFC 6901 pointer from n to target, which is n or a descendant.
func (n *Node) Pointer(target *Node) string {
	var pointer strings.Builder
	path := n.PathTo(target)
	for depth, child := range path[1:] {
		pointer.WriteByte('/')
		if parent := path[depth]; parent.Kind == Array {
			pointer.WriteString(strconv.Itoa(parent.childAt(child.Extent().Start)))
		} else {
			pointer.WriteString(PointerToken(child.Key))
		}
	}
	return pointer.String()
}

// PointerToken returns a key as it stands in an RFC 6901 pointer.
func PointerToken(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// Find returns the node at an RFC 6901 pointer, or nil.
func (n *Node) Find(pointer string) *Node {
	tokens := strings.Split(pointer, "/")
	if tokens[0] != "" {
		return nil
	}
	for _, token := range tokens[1:] {
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(n.Items()) {
			n = &n.Children()[i]
		} else {
			n = n.Get(strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
		}
	}
	return n
}

func (n *Node) childAt(offset int) int {
	i := sort.Search(len(n.Children()), func(i int) bool { return n.Children()[i].Extent().Start > offset }) - 1
	if i < 0 || offset > int(n.Children()[i].end) {
		return -1
	}
	return i
}

// Around returns the narrowest value within n that, with its key, covers a span.
func (n *Node) Around(span Span) *Node {
	for _, v := range slices.Backward(n.PathAt(span.Start)) {
		if span.End <= v.Extent().End {
			return v
		}
	}
	return n
}
