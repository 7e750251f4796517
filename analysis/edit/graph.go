package edit

import (
	"slices"

	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// The edits of a graph. Quick fixes, refactorings and the gestures of a graph editor are all made of these.

// AddItems puts nodes or wires in a graph's "nodes" or "edges", after an item of that list, or else last.
// Their keys come in the order that the file uses.
func AddItems(g *schema.Graph, list string, after *jsontree.Node, items ...*value.Object) Edit {
	array := g.Source.Get(list)
	index := len(array.Items())
	if after != nil {
		index = indexOf(array, after) + 1
	}
	ordered := make([]value.Value, len(items))
	for i, item := range items {
		if ordered[i] = item; index > 0 {
			ordered[i] = orderedLike(&array.Children()[index-1], item)
		}
	}
	if !array.Is(jsontree.Array) {
		return Set(g.Doc.Text, g.Source, list, ordered)
	}
	return InsertItem(g.Doc.Text, array, index, ordered...)
}

// orderedLike swaps the keys that model has too into its order. The others keep their places.
func orderedLike(model *jsontree.Node, object *value.Object) *value.Object {
	var shared []string
	for _, member := range model.Members() {
		if object.Has(member.Key) && !slices.Contains(shared, member.Key) {
			shared = append(shared, member.Key)
		}
	}
	ordered := value.NewObject(object.Len())
	for _, key := range object.Keys() {
		if model.Get(key) != nil {
			key, shared = shared[0], shared[1:]
		}
		ordered.Set(key, object.Get(key))
	}
	return ordered
}

// RemoveNodesAndWires takes the nodes and wires at those indexes out of a graph, with the wires of those nodes.
// It also returns how many wires go. The wires of an id stay as long as any node has it.
func RemoveNodesAndWires(g *schema.Graph, nodes, wires []int) (edits []Edit, wireCount int) {
	unwanted, lostIDs := map[*jsontree.Node]bool{}, map[string]bool{}
	for _, index := range nodes {
		node := &g.Nodes[index]
		unwanted[node.Source], lostIDs[node.ID] = true, node.ID != ""
	}
	for i := range g.Nodes {
		if node := &g.Nodes[i]; !unwanted[node.Source] {
			delete(lostIDs, node.ID)
		}
	}
	for _, index := range wires {
		unwanted[g.Edges[index].Source] = true
	}
	for i := range g.Edges {
		if edge := &g.Edges[i]; unwanted[edge.Source] || lostIDs[edge.From] || lostIDs[edge.To] {
			unwanted[edge.Source] = true
			wireCount++
		}
	}
	for _, list := range [...]string{"nodes", "edges"} {
		if array := g.Source.Get(list); array != nil {
			edits = append(edits, RemoveAll(g.Doc.Text, array, func(item *jsontree.Node) bool { return unwanted[item] })...)
		}
	}
	return edits, wireCount
}

// SetWire gives one key of a wire a value. A new "out" goes before "in", and any other new key last.
func SetWire(text string, wire *schema.Edge, key string, v value.Value) Edit {
	if in := wire.Source.Get("in"); key == "out" && in != nil && wire.Source.Get(key) == nil {
		return InsertMember(text, wire.Source, indexOf(wire.Source, in), key, v)
	}
	return Set(text, wire.Source, key, v)
}

// UnsetWire takes one key out of a wire.
func UnsetWire(text string, wire *schema.Edge, key string) []Edit {
	return RemovePath(text, wire.Source, key)
}

// DeclarePort adds a port to the schema of an input or an output.
func DeclarePort(text string, node *schema.Node, name string, property *value.Object) (Edit, error) {
	path := []string{"configuration", "schema"}
	if node.Config.Get("schema") == nil {
		return SetPath(text, node.Source, path, value.ObjectOf("type", "object", "properties", value.ObjectOf(name, property)))
	}
	return SetPath(text, node.Source, append(path, "properties", name), property)
}

// StartTag returns the shortest start tag for a label.
func StartTag(label string) value.Value {
	if label == schema.DefaultLabel {
		return "start"
	}
	return value.ObjectOf("type", "start", "label", label)
}

// AddStartTag gives a node a start tag. It is false where the node's "metadata" or "tags" is malformed.
func AddStartTag(text string, node *jsontree.Node, label string) (Edit, bool) {
	tags := node.Get("metadata").Get("tags")
	if tags.Is(jsontree.Array) {
		return InsertItem(text, tags, len(tags.Children()), StartTag(label)), true
	}
	added, err := SetPath(text, node, []string{"metadata", "tags"}, []value.Value{StartTag(label)})
	return added, err == nil && tags == nil
}

// RemoveStartTags takes out a node's start tags of a label, and the list if that leaves it empty.
func RemoveStartTags(text string, node *schema.Node, label string) []Edit {
	unwanted := map[*jsontree.Node]bool{}
	for _, tag := range node.Starts {
		if tag.Label == label {
			unwanted[tag.Source] = true
		}
	}
	switch tags := node.Source.Get("metadata").Get("tags"); len(unwanted) {
	case 0:
		return nil
	case len(tags.Children()):
		return RemovePath(text, node.Source, "metadata", "tags")
	default:
		return RemoveAll(text, tags, func(tag *jsontree.Node) bool { return unwanted[tag] })
	}
}
