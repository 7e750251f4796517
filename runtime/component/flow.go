package component

import "bgltools/schema/shape"

// Code says how one node runs the code that it is given.
type Code struct {
	// Port is the input that holds the code, or a module's id.
	Port string
	// Function is the name of the function that a script is called by, or "" where that cannot be known.
	Function string
	// Withheld are the inputs that the argument lacks. It is an object of all the others.
	Withheld []string
	// Document, if set, is an input that is the argument itself whenever it has a value.
	Document string
	// Inflates is set if stored parts reach the code as inline ones.
	Inflates bool
	// Spread is set if the keys of the code's value are the outputs, and Result names the one output
	// that takes all of it. Neither is set where that cannot be known.
	Spread bool
	Result string
	// SpreadPort, if set, is the input that asks for Spread.
	SpreadPort string
}

// Flow is what can be known of the values around one node without running its board.
// The shapes are those of objects with a field for each port.
type Flow interface {
	Site
	// Inputs returns the shape of the node's values.
	Inputs() *shape.Shape
	// Given returns the shape of what the node's board is called with.
	Given() *shape.Shape
	// Call returns the shape of what the board in port gives for such inputs.
	Call(port string, inputs *shape.Shape) *shape.Shape
}

// Giving returns the shape of results that hold at most one port.
func Giving(port string, value *shape.Shape) *shape.Shape {
	return shape.ObjectOf(shape.Closed, shape.Field{Name: port, Shape: value, Optional: true})
}
