package runtime

import (
	"bgltools/schema"
	"bgltools/schema/value"
)

// Place is a node in a run.
type Place struct {
	// Path lists node ids from the top board down to the node. A hook that keeps it must copy it.
	Path []string
	// Graph and Node are where the node is written. For a board that the run
	// made from a value, they are those of the nearest caller that is in a file.
	Graph *schema.Graph
	Node  *schema.Node
	// Item is the item of the innermost map or reduce that the node runs for.
	Item Item
	// Wired, in the place of a question, holds the values that were wired into the input, for whoever answers to see.
	Wired *value.Object
}

// Item is one item of a list. The zero Item is none.
type Item struct {
	// Index counts from 0.
	Index int
	// Depth is the length of the Path of the node that goes through the list.
	Depth int
}

// ID returns the node's id.
func (p Place) ID() string { return p.Path[len(p.Path)-1] }

// IsWritten reports whether Node is the node itself. It is false within a computed board, whose nodes borrow the place of its caller.
func (p Place) IsWritten() bool { return p.Node.ID == p.ID() }

// Line returns the line, from 1, on which the node begins.
func (p Place) Line() int { return p.Graph.Doc.Lines().Line(p.Node.Source.Span().Start) + 1 }
