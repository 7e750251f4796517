package edit

import (
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// StartTag returns the shortest start tag for a label.
func StartTag(label string) value.Value {
	if label == schema.DefaultLabel {
		return "start"
	}
	return value.ObjectOf("type", "start", "label", label)
}

// AddStartTag gives a node a start tag. It is false where the node's "metadata" or "tags" is malformed.
func AddStartTag(text string, node *jsontree.Node, label string) (Edit, bool) {
	metadata, tag := node.Get("metadata"), StartTag(label)
	switch tags := metadata.Get("tags"); {
	case metadata == nil:
		return Set(text, node, "metadata", value.ObjectOf("tags", []value.Value{tag})), true
	case tags.Is(jsontree.Array):
		return InsertItem(text, tags, len(tags.Children), tag), true
	case tags == nil && metadata.Kind == jsontree.Object:
		return Set(text, metadata, "tags", []value.Value{tag}), true
	}
	return Edit{}, false
}
