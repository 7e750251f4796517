package component

import "bgltools/schema/shape"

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
