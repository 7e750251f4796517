package jsontree

import (
	"slices"
	"unsafe"
)

// A node has text or children, never both, so the two share their fields. That makes a tree two fifths smaller.

// Text returns a string's decoded content, or the spelling of another scalar.
func (n *Node) Text() string {
	if n.hasChildren {
		return ""
	}
	return unsafe.String((*byte)(n.content), n.size)
}

// Children returns an object's members or an array's items.
func (n *Node) Children() []Node {
	if !n.hasChildren {
		return nil
	}
	return unsafe.Slice((*Node)(n.content), n.size)
}

func (n *Node) setText(kind Kind, text string) {
	n.Kind, n.hasChildren, n.content, n.size = kind, false, unsafe.Pointer(unsafe.StringData(text)), int32(len(text))
}

func (n *Node) setChildren(children []Node) {
	n.hasChildren, n.content, n.size = true, unsafe.Pointer(unsafe.SliceData(children)), int32(len(children))
}

// AsObject returns an object of one string, with both placed where n is.
func (n *Node) AsObject(key, text string) *Node {
	object, member := *n, *n
	member.Key = key
	member.setText(String, text)
	object.Kind = Object
	object.setChildren([]Node{member})
	return &object
}

// WithString returns the tree as if the string or the key at an offset had other content.
// The spans stay as they are, and it shares all but one path with n.
func (n *Node) WithString(offset int, content string) *Node {
	root := *n
	n = &root
	for i := n.childAt(offset); i >= 0; i = n.childAt(offset) {
		n.setChildren(slices.Clone(n.Children()))
		n = &n.Children()[i]
	}
	if n.IsMember() && n.KeySpan().Touches(offset) {
		n.Key = content
	} else {
		n.setText(n.Kind, content)
	}
	return &root
}
