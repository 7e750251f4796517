package sema

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// Board returns the board that the node's type names, or the first that is configured in a port of its component, or nil.
func (n *Node) Board() *schema.Graph {
	if n.Definition != nil {
		for _, input := range n.Definition.Ports.Inputs {
			if input.Holds != component.BoardReference {
				continue
			}
			if board := n.BoardIn(input.Name); board != nil {
				return board
			}
		}
	}
	return n.Callee
}

// Tools returns the boards in the node's list of boards, with nil for each that is not known.
func (n *Node) Tools() (boards []*schema.Graph) {
	for _, member := range n.Config.Members() {
		if n.Holds(member.Key) == component.BoardList {
			for i := range member.Items() {
				boards = append(boards, n.BoardOf(&member.Children()[i]))
			}
		}
	}
	return boards
}

// CodeHasWord reports whether a name occurs in the node's code, or in code to which its board hands all that it is given.
// The node may then read a port of that name, though it does not list it.
func (n *Node) CodeHasWord(name string) bool {
	hasWord := func(node *Node) bool {
		members := node.Config.Members()
		for i := range members {
			code := &members[i]
			switch node.Holds(code.Key) {
			case component.ModuleID:
				module, _ := node.graph.FindModule(code.Str())
				code = module.Get("code")
			case component.JavaScript, component.JSONata:
			default:
				continue
			}
			if words.HasWord(code.Str(), name) {
				return true
			}
		}
		return false
	}
	board := n.Board()
	return hasWord(n) || board != nil && slices.ContainsFunc(Memo(n.graph.resolver.Graph(board), findInputUses).receivers, hasWord)
}

// CallerGives reports whether the graph's "args", or a node of the same file that calls it, supplies a port.
func (g *Graph) CallerGives(port string) bool {
	return g.Source.Get("args").Get(port) != nil || g.resolver.File(g.Doc).givenPorts()[boardPort{g.Source, port}]
}

type boardPort struct {
	board *jsontree.Node
	name  string
}

func (f *File) givenPorts() map[boardPort]bool {
	if f.given != nil {
		return f.given
	}
	f.given = map[boardPort]bool{}
	for _, g := range f.Graphs() {
		for i := range g.nodes {
			if board := g.Node(i).Board(); board != nil && board.Doc == f.Doc {
				for _, name := range g.Node(i).givesItsBoard() {
					f.given[boardPort{board.Source, name}] = true
				}
			}
		}
	}
	return f.given
}

// givesItsBoard lists the ports that the node's board gets from it, or from the nodes to which it passes that board.
func (n *Node) givesItsBoard() []string {
	given := n.callsWith()
	for _, wire := range n.Out {
		if edge := &n.graph.Edges[wire]; edge.ToNode >= 0 && edge.CarriesOne() && edge.Out == n.BoardOutput() {
			given = append(given, n.graph.Node(edge.ToNode).callsWith()...)
		}
	}
	return given
}

func (n *Node) callsWith() []string {
	for i := range n.Ports().Inputs {
		if fixed := n.Ports().Inputs[i].CallsWith; fixed != nil {
			return slices.Clone(fixed)
		}
	}
	return n.Supplied()
}

// DefaultBoard is the board that a node calls unless the user gives another.
type DefaultBoard struct {
	Board *schema.Graph
	// Reference is how the default names it, and Source is the default in the input's schema.
	Reference string
	Source    *jsontree.Node
	// Input is the node that has the default.
	Input *Node
}

// DefaultBoard returns the default of the input's port that alone is wired into the node's board port. It is false if that is no known board.
func (n *Node) DefaultBoard() (DefaultBoard, bool) {
	if len(n.Ports().OneOf) == 0 || n.BoardOutput() != "" {
		return DefaultBoard{}, false
	}
	given := slices.IndexFunc(n.Ports().OneOf, func(port string) bool { return n.WireInto(port) != nil || n.Configured(port).Truthy() })
	if given < 0 || n.Holds(n.Ports().OneOf[given]) != component.BoardReference {
		return DefaultBoard{}, false
	}
	wire := n.OnlyWireInto(n.Ports().OneOf[given])
	if wire == nil || !n.graph.Node(wire.FromNode).IsInput() {
		return DefaultBoard{}, false
	}
	found := DefaultBoard{Input: n.graph.Node(wire.FromNode)}
	if port := found.Input.Output(wire.Out); port != nil {
		found.Source = port.Schema.Get("default")
	}
	written := found.Source
	if isJSONText(written.Str()) {
		written, _ = jsontree.Parse(written.Text())
	}
	if found.Reference = BoardValue(written).Str(); found.Reference != "" {
		found.Board, _ = n.graph.resolver.Resolve(n.graph.Graph, found.Reference)
	}
	return found, found.Board != nil
}
