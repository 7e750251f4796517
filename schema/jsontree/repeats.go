package jsontree

// Repeat is a key that one object has twice. Only the later member counts.
type Repeat struct{ Earlier, Later *Node }

// Repeats lists those in and below the node, but not in an object that a syntax error leaves in doubt.
func (n *Node) Repeats() []Repeat { return n.appendRepeats(nil) }

func (n *Node) appendRepeats(repeats []Repeat) []Repeat {
	const longestSearch = 12
	children, compare := n.Children(), n.Kind == Object && !n.Broken
	var seen map[string]*Node
	if compare && len(children) > longestSearch {
		seen = make(map[string]*Node, len(children))
	}
	for i := range children {
		child := &children[i]
		if child.Kind >= Array {
			repeats = child.appendRepeats(repeats)
		}
		var earlier *Node
		if seen != nil {
			earlier = seen[child.Key]
			seen[child.Key] = child
		} else if compare {
			earlier = lastWithKey(children[:i], child.Key)
		}
		if earlier != nil {
			repeats = append(repeats, Repeat{earlier, child})
		}
	}
	return repeats
}
