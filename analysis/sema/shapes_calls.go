package sema

import (
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/shape"
)

// In a file with more graphs than this, the callers of each are not looked for.
const mostSearchedGraphs = 64

// boardCall is a node's call of a board.
type boardCall struct {
	node  *Node
	board *schema.Graph
}

// call returns the shape of what a board gives to a node. The inputs are only worked out if the board can be read.
func (r *shapeRun) call(call boardCall, args *shape.Shape, inputs func() *shape.Shape) *shape.Shape {
	if _, known := r.graph.resolver.BoardPorts(call.board); !known {
		return nil
	}
	given := shape.Overlay(inputs(), args)
	if earlier, called := r.calls[call]; called {
		r.calls[call] = shape.Join(earlier, given)
	} else {
		r.calls[call] = given
	}
	callee := r.graph.resolver.Graph(call.board)
	run := callee.runWith(given)
	return run.settle(func() *shape.Shape {
		outputs := noPorts // It may reach no output.
		for i := range callee.nodes {
			if node := &callee.nodes[i]; node.EndsCall() {
				outputs = shape.Join(outputs, run.inputs(node).Without("schema"))
			}
		}
		return outputs
	})
}

// argsOf returns the shape of a board's "args".
func argsOf(board *schema.Graph) *shape.Shape {
	if board == nil || board.Source.Get("args") == nil {
		return noPorts
	}
	return shape.OfLiteral(board.Source.Get("args"))
}

// shapeFlow shows a node to its component's definition. It implements component.Flow.
type shapeFlow struct {
	site
	run *shapeRun
}

func (f *shapeFlow) Inputs() *shape.Shape { return f.run.inputs(f.Node) }
func (f *shapeFlow) Given() *shape.Shape  { return withBoundPaths(f.run.given) }

func (f *shapeFlow) Call(port string, inputs *shape.Shape) *shape.Shape {
	board := f.BoardIn(port)
	args := argsOf(board)
	if f.Wired(port) {
		source := f.boardSource(port)
		if source == nil {
			return nil
		}
		board, args = source.Board(), f.run.inputs(source)
		for _, own := range source.Definition.Ports.Inputs {
			args = args.Without(own.Name)
		}
	}
	return f.run.call(boardCall{f.Node, board}, args, func() *shape.Shape { return inputs })
}

// boardSource returns the node, such as a curry, that is the only supplier of a board port, or nil. The board is
// the one configured on that node, and the node's other inputs become the board's args.
func (n *Node) boardSource(port string) *Node {
	wire := n.OnlyWireInto(port)
	if wire == nil || n.Configured(port) != nil || slices.Contains(n.Starred.Names, port) {
		return nil
	}
	source := n.graph.Node(wire.FromNode)
	if !source.givesBoard() || source.Output(wire.Out) == nil ||
		slices.ContainsFunc(source.Definition.Ports.Inputs, func(own component.Port) bool { return source.WiredByName(own.Name) }) {
		return nil
	}
	return source
}

func (n *Node) givesBoard() bool {
	return n.Definition != nil && slices.ContainsFunc(n.Definition.Ports.Outputs, func(port component.Port) bool { return port.Holds == component.BoardReference })
}

// ownRun returns the shapeRun that covers every way in which the graph may be called.
func (g *Graph) ownRun() *shapeRun {
	if g.own == nil {
		g.own = g.runWith(nil) // Its callers may be within it.
		g.own = g.runWith(g.givenByCallers())
	}
	return g.own
}

// givenByCallers returns the shape of the values that a subgraph or an inline board is called with. It is
// unknown unless every mention of the graph in its file is a call that can be followed.
func (g *Graph) givenByCallers() *shape.Shape {
	if g.Outer == nil || len(g.Doc.Graphs) > mostSearchedGraphs {
		return nil
	}
	var callers []*Node
	holders := 0
	for _, other := range g.resolver.File(g.Doc).Graphs() {
		for i := range other.nodes {
			if node := &other.nodes[i]; node.Board() == g.Graph {
				holders++
				callers = append(callers, node.callersOfItsBoard()...)
			}
		}
	}
	if len(callers) == 0 || g.Kind == schema.Subgraph && holders != countReferences(g.Doc.Text, g.Name) {
		return nil
	}
	given := shape.Never
	for _, caller := range callers {
		if caller.Results() == nil {
			return nil
		}
		given = shape.Join(given, caller.graph.ownRun().calls[boardCall{caller, g.Graph}])
	}
	return given
}

// callersOfItsBoard returns the node itself, or the nodes to which it hands its board.
func (n *Node) callersOfItsBoard() (callers []*Node) {
	if !n.givesBoard() {
		return []*Node{n}
	}
	for _, wire := range n.Out {
		if edge := &n.graph.Edges[wire]; edge.ToNode >= 0 && edge.Out != "" && edge.Out != schema.ErrorPort {
			callers = append(callers, n.graph.Node(edge.ToNode))
		}
	}
	return callers
}

// countReferences counts the places where a text may name a subgraph, in code and in defaults too.
func countReferences(text, name string) (count int) {
	for {
		_, after, found := strings.Cut(text, "#"+name)
		if !found {
			return count
		}
		if text = after; strings.IndexAny(after[:min(len(after), 1)], "\"'`\\") == 0 {
			count++
		}
	}
}
