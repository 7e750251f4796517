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

// Shape returns the shape of the values of these types.
func (t Types) Shape() *shape.Shape {
	if t == Any {
		return nil
	}
	var kinds shape.Kinds
	for i, kind := range [...]shape.Kinds{shape.String, shape.Number, shape.Boolean, shape.Object, shape.Array, shape.Null} {
		if t&(String<<i) != 0 {
			kinds |= kind
		}
	}
	return shape.Of(kinds)
}

// Giving returns the shape of results that hold at most one port.
func Giving(port string, value *shape.Shape) *shape.Shape {
	return shape.ObjectOf(shape.Closed, shape.Field{Name: port, Shape: value, Optional: true})
}

// Traffic says how a recorded request and its reply show the values of a node.
type Traffic struct {
	// URLPort is the input that holds the request's URL, less Path. It is "" where no port does.
	URLPort, Path string
	// MethodPort, if set, is the input that holds the request's method.
	MethodPort string
	// Body, if set, returns the part of a node's inputs that is sent as JSON.
	Body func(inputs *shape.Shape) *shape.Shape
	// Gives returns the shape of the results for a successful reply. body is a text, whose Parsed is what it holds.
	Gives func(site Site, contentType string, body *shape.Shape) *shape.Shape
}
