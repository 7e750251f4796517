package edit

import (
	"slices"
	"strings"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Update makes a value equal to v. The parts that are equal already keep their text, and new ones are laid out like those they replace.
func Update(text string, node *jsontree.Node, v value.Value) (edits []Edit) {
	list, isList := v.([]value.Value)
	object, isObject := v.(*value.Object)
	switch {
	case isList && node.Is(jsontree.Array) && len(list) == len(node.Children()):
		for i, item := range list {
			edits = append(edits, Update(text, &node.Children()[i], item)...)
		}
	case isObject && node.Is(jsontree.Object) && hasSameKeys(node, object):
		for i := range node.Children() {
			edits = append(edits, Update(text, &node.Children()[i], object.Get(node.Children()[i].Key))...)
		}
	case !value.Equal(node.Value(), v):
		edits = []Edit{{node.Span(), layoutAt(text, node).print(v)}}
	}
	return edits
}

func hasSameKeys(node *jsontree.Node, object *value.Object) bool {
	return node.ObjectValue().Len() == object.Len() && !slices.ContainsFunc(node.Children(), func(member jsontree.Node) bool { return !object.Has(member.Key) })
}

// layoutAt is the layout in which a container is written. It is the zero one for a container on one line.
func layoutAt(text string, node *jsontree.Node) layout {
	if len(node.Children()) == 0 {
		return layout{}
	}
	outer, inner := lineStartBefore(text, node.Span().End-1), lineStartBefore(text, node.Children()[0].Extent().Start)
	if step, nested := strings.CutPrefix(inner, outer); nested && outer != "" && step != "" {
		return layout{style{expanded: true}, outer, step}
	}
	return layout{}
}
