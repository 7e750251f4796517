package portflow

import (
	"bgltools/analysis/project/xref"
	"bgltools/schema"
)

// Reach is where a port has its name, for what stands outside the boards and uses that name.
type Reach struct {
	// Takes holds the boards that have the port as an input, and Reports those that have it on an output node.
	Takes, Reports map[*schema.Graph]bool
	// Gives holds the nodes that have it among their results.
	Gives map[*schema.Node]bool
}

// ReachOf follows a port as Trace does.
func ReachOf(w *xref.Workspace, port Port) Reach {
	r := Reach{map[*schema.Graph]bool{}, map[*schema.Graph]bool{}, map[*schema.Node]bool{}}
	for s := range trace(w, port, "").seen {
		switch {
		case s.node == nil && s.side == Inputs:
			r.Takes[s.graph.Graph] = true
		case s.node == nil:
		case s.side == Outputs:
			r.Gives[s.node.Node] = true
		case s.node.IsOutput():
			r.Reports[s.graph.Graph] = true
		}
	}
	return r
}
