package edit

import (
	"fmt"
	"slices"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// SetPath gives v to the member that a series of keys leads to, and adds the objects that are missing on the way.
// It refuses to replace anything else that is in the way.
func SetPath(text string, object *jsontree.Node, path []string, v value.Value) (Edit, error) {
	key, rest := path[0], path[1:]
	member := object.Get(key)
	switch {
	case len(rest) > 0 && member.Is(jsontree.Object):
		return SetPath(text, member, rest, v)
	case len(rest) > 0 && member != nil && member.Kind != jsontree.Null:
		return Edit{}, fmt.Errorf("%q is not an object", key)
	}
	for _, inner := range slices.Backward(rest) {
		v = value.ObjectOf(inner, v)
	}
	if member == nil {
		return InsertMember(text, object, len(object.Children()), key, v), nil
	}
	l := layoutOf(text, object, indexOf(object, member)+1)
	if isOneLiner(text, member) {
		l = l.oneLine()
	}
	return Edit{member.Span(), l.print(v)}, nil
}

// RemovePath takes out the member that a series of keys leads to, if there is one. A section of the
// object that it leaves empty goes too, so that removing a node's title leaves no "metadata": {}.
func RemovePath(text string, object *jsontree.Node, path ...string) []Edit {
	if section := object.Get(path[0]); len(path) == 2 && len(section.Members()) == 1 && section.Get(path[1]) != nil {
		path = path[:1]
	}
	for _, key := range path[:len(path)-1] {
		object = object.Get(key)
	}
	if !object.Is(jsontree.Object) {
		return nil
	}
	return RemoveAll(text, object, func(member *jsontree.Node) bool { return member.Key == path[len(path)-1] })
}
