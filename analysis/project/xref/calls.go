package xref

import (
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// CallKind is what a node does with a board.
type CallKind uint8

const (
	// NoCall is for a node that takes no board.
	NoCall CallKind = iota
	// Direct runs it: the node's ports are the board's.
	Direct
	// Binding makes the node's inputs the board's args, and gives the board as its BoardOutput.
	Binding
	// PerItem runs it for each item of a list, with the ports of CallsWith.
	PerItem
)

// A board that is bound more often than this in a row counts as unknown, which bounds the stack.
const mostBindings = 1_000

// Call is a node's use of a board.
type Call struct {
	Graph *sema.Graph
	Node  *sema.Node
	Kind  CallKind
	// Port is the input that gives the board. It is "" where the node's type does, or nothing is known to.
	Port string
	// CallsWith and Feedback are those of the port, for a PerItem call.
	CallsWith []string
	Feedback  string
	// Board is nil unless the node is sure to get that one.
	Board *schema.Graph
}

// Call returns what a node of g does with a board.
func (w *Workspace) Call(g *sema.Graph, node *sema.Node) Call {
	call, known := w.calls[node]
	if known {
		return call
	}
	call = Call{Graph: g, Node: node}
	if call.Board = w.component(g, node); call.Board != nil {
		call.Kind = Direct
	} else if node.Provider == sema.URL {
		call.Kind, call.Board = Direct, w.Find(g.Graph, node.Type)
	} else if node.Definition != nil {
		call.readDefinition()
	}
	if call.Port != "" && w.bindings < mostBindings {
		w.calls[node] = call // A loop of wires that brings the board back here finds none.
		w.bindings++
		call.Board = w.boardAt(g, node, call.Port)
		w.bindings--
	}
	w.calls[node] = call
	return call
}

func (c *Call) readDefinition() {
	ports := &c.Node.Definition.Ports
	for _, port := range ports.Inputs {
		switch {
		case port.Holds != component.BoardReference:
			continue
		case port.CallsWith != nil:
			c.Kind, c.CallsWith, c.Feedback = PerItem, port.CallsWith, port.Feedback
		case c.Node.BoardOutput() != "":
			c.Kind = Binding
		default:
			c.Kind = Direct
		}
		if c.Node.Configured(port.Name).Truthy() || c.Node.WiredByName(port.Name) {
			c.Port = port.Name
			return
		}
	}
}

// inlet is an input port of a node.
type inlet struct {
	node *sema.Node
	port string
}

// walk calls visit once for start, and for each inlet that a visit adds, until one returns false.
func walk(start inlet, visit func(at inlet, add func(inlet)) bool) bool {
	queue, seen := []inlet{start}, map[inlet]bool{start: true}
	add := func(next inlet) {
		if !seen[next] {
			seen[next], queue = true, append(queue, next)
		}
	}
	for i := 0; i < len(queue); i++ {
		if !visit(queue[i], add) {
			return false
		}
	}
	return true
}

// boardAt follows the wires into a port back to where their boards are written, and returns the board if all are one.
func (w *Workspace) boardAt(g *sema.Graph, node *sema.Node, port string) *schema.Graph {
	var only *schema.Graph
	agrees := func(board *schema.Graph) bool {
		if only == nil {
			only = board
		}
		return board != nil && board.Source == only.Source
	}
	isSure := walk(inlet{node, port}, func(at inlet, add func(inlet)) bool {
		if configured := at.node.Configured(at.port); configured.Truthy() && !agrees(w.configuredBoard(g, at)) {
			return false
		}
		for edge := range g.Wires(at.node.In) {
			if edge.FromNode < 0 || !edge.CarriesAll() && (!edge.CarriesOne() || edge.In != at.port) {
				continue
			}
			source, out := g.Node(edge.FromNode), edge.Out
			if edge.CarriesAll() {
				out = at.port
			}
			if source.Forwards(out) {
				add(inlet{source, out})
			} else if edge.CarriesOne() || source.Output(out) != nil {
				if call := w.Call(g, source); call.Kind != Binding || out != source.BoardOutput() || !agrees(call.Board) {
					return false
				}
			}
		}
		return true
	})
	if !isSure {
		return nil
	}
	return only
}

func (w *Workspace) configuredBoard(g *sema.Graph, at inlet) *schema.Graph {
	if given := sema.BoardValue(at.node.Configured(at.port)); given.Is(jsontree.String) {
		return w.Find(g.Graph, given.Text())
	}
	return at.node.BoardIn(at.port)
}

// handedTo follows a board from the port in which it is written. It returns a node
// that gets the board and is not sure to call it, or nil if every use of it is a Call.
func (w *Workspace) handedTo(g *sema.Graph, start inlet, board *schema.Graph) (receiver *sema.Node) {
	walk(start, func(at inlet, add func(inlet)) bool {
		call, out := w.Call(g, at.node), at.port
		switch calls := call.Port == at.port && call.Board != nil && call.Board.Source == board.Source; {
		case calls && call.Kind == Binding:
			out = at.node.BoardOutput()
		case calls, at.node.Holds(at.port) == component.BoardList: // An agent takes a tool's ports from the tool itself.
			return true
		case !at.node.Forwards(at.port):
			receiver = at.node
			return false
		}
		for edge := range g.Wires(at.node.Out) {
			switch {
			case edge.ToNode < 0:
			case edge.CarriesAll():
				add(inlet{g.Node(edge.ToNode), out})
			case edge.CarriesOne() && edge.Out == out:
				add(inlet{g.Node(edge.ToNode), edge.In})
			}
		}
		return true
	})
	return receiver
}

// Handover is a board that a node gets as a value, so that what calls it cannot be told.
type Handover struct {
	Board *schema.Graph
	Graph *sema.Graph
	Node  *sema.Node
}

// Handovers lists those in a graph.
func (w *Workspace) Handovers(g *sema.Graph) []Handover {
	var found []Handover
	follow := func(board *schema.Graph, start inlet) {
		if receiver := w.handedTo(g, start, board); receiver != nil {
			found = append(found, Handover{board, g, receiver})
		}
	}
	for _, r := range w.References(g.Graph) {
		if r.Board != nil && r.Port != "" && g.Node(r.Node).Holds(r.Port) != component.ModuleID {
			follow(r.Board, inlet{g.Node(r.Node), r.Port})
		}
	}
	for node := range g.AllNodes {
		for _, board := range node.Inline {
			follow(board, inlet{node, node.Config.PathTo(board.Source)[1].Key})
		}
		if node.BoardOutput() != "" && w.Call(g, node).Kind == NoCall && len(node.Out) > 0 {
			found = append(found, Handover{g.Graph, g, node})
		}
	}
	return found
}
