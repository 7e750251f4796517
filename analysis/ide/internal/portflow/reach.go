package portflow

import (
	"bgltools/analysis/project/xref"
	"bgltools/schema"
)

// Reach is where a port has its name, for what stands outside the boards and uses that name.
type Reach struct {
	takers, reporters map[*schema.Graph]bool
	givers            map[*schema.Node]bool
}

// ReachOf follows a port as Trace does.
func ReachOf(w *xref.Workspace, port Port) Reach {
	r := Reach{map[*schema.Graph]bool{}, map[*schema.Graph]bool{}, map[*schema.Node]bool{}}
	for s := range trace(w, port, "").seen {
		switch {
		case s.node == nil && s.side == Inputs:
			r.takers[s.graph.Graph] = true
		case s.node == nil:
		case s.side == Outputs:
			r.givers[s.node.Node] = true
		case s.node.IsOutput():
			r.reporters[s.graph.Graph] = true
		}
	}
	return r
}

// Takes reports whether the port is one of a board's inputs.
func (r Reach) Takes(board *schema.Graph) bool { return r.takers[board] }

// Reports reports whether it is a port of one of a board's output nodes.
func (r Reach) Reports(board *schema.Graph) bool { return r.reporters[board] }

// Gives reports whether it is one of a node's results.
func (r Reach) Gives(node *schema.Node) bool { return r.givers[node] }
