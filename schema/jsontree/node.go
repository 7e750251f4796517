// Package jsontree parses JSON into a tree with byte offsets. Parsing never
// fails: half-typed text gives the tree that its author most likely means,
// with a list of errors.
package jsontree

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"bgltools/schema/lists"
	"bgltools/schema/value"
)

// Kind is the JSON type of a node.
type Kind uint8

// Missing stands where a value should be and is absent or unreadable.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String returns the kind's name in JSON Schema.
func (k Kind) String() string {
	return [...]string{"missing", "null", "boolean", "number", "string", "array", "object"}[k]
}

// Span is a range of byte offsets, End excluded.
type Span struct{ Start, End int }

// Touches reports whether a cursor at offset is within the span or at either end.
func (s Span) Touches(offset int) bool { return s.Start <= offset && offset <= s.End }

// Head returns the first byte of the span, such as an object's opening brace.
func (s Span) Head() Span { return Span{s.Start, s.Start + 1} }

// Inside returns the span without its first and its last byte, such as the quotes of a string.
func (s Span) Inside() Span { return Span{s.Start + 1, s.End - 1} }

// Meets reports whether two spans overlap, or one ends where the other starts.
func (s Span) Meets(other Span) bool { return s.Start <= other.End && other.Start <= s.End }

// Node is a JSON value. An object's members are its children, each with its Key.
// Methods that look something up accept a nil node, so calls can be chained.
type Node struct {
	Kind Kind
	// Broken is set when a syntax error within leaves the content in doubt.
	// Comments and trailing commas do not.
	Broken bool

	hasChildren                  bool
	size                         int32
	start, end, keyStart, keyEnd int32
	// content points at size children, or at size bytes of text.
	content unsafe.Pointer

	Key string
}

// Span returns where the value stands.
func (n *Node) Span() Span { return Span{int(n.start), int(n.end)} }

// IsMember reports whether the node has a key.
func (n *Node) IsMember() bool { return n.keyEnd > 0 }

// KeySpan returns where a member's key stands, quotes included.
func (n *Node) KeySpan() Span { return Span{int(n.keyStart), int(n.keyEnd)} }

// Extent returns the span of the value together with its key, if it has one.
func (n *Node) Extent() Span {
	if n.IsMember() {
		return Span{int(n.keyStart), int(n.end)}
	}
	return n.Span()
}

// Is reports whether the node exists and is of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Get returns an object's member. Of two with one key the last counts, as in JavaScript.
func (n *Node) Get(key string) *Node { return lastWithKey(n.Members(), key) }

func lastWithKey(members []Node, key string) *Node {
	for i := len(members) - 1; i >= 0; i-- {
		if members[i].Key == key {
			return &members[i]
		}
	}
	return nil
}

// Members returns the children of an object, and nothing for any other node.
func (n *Node) Members() []Node {
	if !n.Is(Object) {
		return nil
	}
	return n.Children()
}

// EachMember yields the Members themselves, where ranging over those would give copies.
func (n *Node) EachMember() iter.Seq[*Node] { return lists.Each(n.Members()) }

// EachItem is EachMember for the Items.
func (n *Node) EachItem() iter.Seq[*Node] { return lists.Each(n.Items()) }

// Keys returns the keys of an object's members, as they are written.
func (n *Node) Keys() []string {
	return lists.Map(n.Members(), func(member Node) string { return member.Key })
}

// Items returns the children of an array, and nothing for any other node.
func (n *Node) Items() []Node {
	if !n.Is(Array) {
		return nil
	}
	return n.Children()
}

// Str returns the content of a string, and "" for any other node.
func (n *Node) Str() string {
	if !n.Is(String) {
		return ""
	}
	return n.Text()
}

// Lists reports whether the node is an array that holds the string item.
func (n *Node) Lists(item string) bool {
	return slices.ContainsFunc(n.Items(), func(child Node) bool { return child.Str() == item })
}

// Truthy reports whether JavaScript would take the value as true.
func (n *Node) Truthy() bool {
	return n != nil && (n.Kind >= Array || !value.Empty(n.Value()))
}

// Value converts the node. What is missing becomes null, and a long integer the string of its digits.
func (n *Node) Value() value.Value {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case Bool:
		return n.Text() == "true"
	case Number:
		if IsLongInteger(n.Text()) {
			return n.Text()
		}
		return n.Float()
	case String:
		return n.Text()
	case Array:
		items := make([]value.Value, len(n.Children()))
		for i := range items {
			items[i] = n.Children()[i].Value()
		}
		return items
	case Object:
		return n.ObjectValue()
	}
	return nil
}

// Float returns the double that is nearest to a number, and 0 for any other node.
func (n *Node) Float() float64 {
	if !n.Is(Number) {
		return 0
	}
	number, _ := strconv.ParseFloat(n.Text(), 64) // Out of range gives infinity, as in JavaScript.
	return number
}

// ValueKind is the kind of the node's Value.
func (n *Node) ValueKind() Kind {
	if n.Kind == Number && IsLongInteger(n.Text()) {
		return String
	}
	return n.Kind
}

// IsLongInteger reports whether text is an integer that a double would print back with other digits.
// Such a number is most often an id, which rounding would turn into another id.
func IsLongInteger(text string) bool {
	const safeDigits = 15
	digits := strings.TrimPrefix(text, "-")
	if len(digits) <= safeDigits || digits[0] == '0' || strings.Trim(digits, "0123456789") != "" {
		return false
	}
	number, _ := strconv.ParseFloat(text, 64)
	return value.FormatNumber(number) != text
}

// ObjectValue converts an object, and returns nil for any other node.
func (n *Node) ObjectValue() *value.Object {
	if !n.Is(Object) {
		return nil
	}
	members := make([]value.Member, len(n.Children()))
	for i := range members {
		members[i] = value.Member{Key: n.Children()[i].Key, Value: n.Children()[i].Value()}
	}
	return value.FromMembers(members)
}
