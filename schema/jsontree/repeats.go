package jsontree

// Repeat is a key that one object has twice. Only the later member counts.
type Repeat struct{ Earlier, Later *Node }

// Repeats lists those in and below the node, but not in an object that a syntax error leaves in doubt.
func (n *Node) Repeats() []Repeat { return n.appendRepeats(nil) }

func (n *Node) appendRepeats(repeats []Repeat) []Repeat {
	const longestSearch = 12
	compare := n.Kind == Object && !n.Broken
	var seen map[string]*Node
	if compare && len(n.Children()) > longestSearch {
		seen = make(map[string]*Node, len(n.Children()))
	}
	for i := range n.Children() {
		child := &n.Children()[i]
		if len(child.Children()) > 0 {
			repeats = child.appendRepeats(repeats)
		}
		var earlier *Node
		if seen != nil {
			earlier = seen[child.Key]
			seen[child.Key] = child
		} else if compare {
			earlier = lastWithKey(n.Children()[:i], child.Key)
		}
		if earlier != nil {
			repeats = append(repeats, Repeat{earlier, child})
		}
	}
	return repeats
}
