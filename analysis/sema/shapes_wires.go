package sema

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/shape"
)

// failureShape is that of what a "$error" wire carries. Only code that makes the whole value itself can give it another.
var failureShape = shape.ObjectOf(shape.Declared,
	shape.Field{Name: "kind", Optional: true}, shape.Field{Name: "error", Shape: shape.ObjectOf(shape.Open, shape.Field{Name: "message", Optional: true}), Optional: true},
	shape.Field{Name: "descriptor", Optional: true}, shape.Field{Name: "inputs", Optional: true})

func (r *shapeRun) carried(edge *schema.Edge) *shape.Shape {
	switch {
	case edge.FromNode < 0:
		return nil
	case edge.CarriesAll():
		results := r.results(r.graph.Node(edge.FromNode))
		fields := slices.Clone(results.Fields())
		for i := range fields {
			fields[i].Shape, fields[i].Optional = delivered(fields[i].Shape), true
		}
		return shape.ObjectOf(results.Others(), fields...)
	case !edge.CarriesOne():
		return shape.Never
	case edge.Out == schema.ErrorPort:
		// A "$error" that is false, 0 or "" is no failure, and travels like any result.
		return shape.Join(failureShape, r.results(r.graph.Node(edge.FromNode)).Member(edge.Out).Only(shape.Scalars&^shape.Null))
	}
	return delivered(r.results(r.graph.Node(edge.FromNode)).Member(edge.Out))
}

// delivered leaves out null, which no wire carries.
func delivered(s *shape.Shape) *shape.Shape { return s.Only(^shape.Null) }

// inputs returns the shape of a node's values.
func (r *shapeRun) inputs(n *Node) *shape.Shape {
	if n.Doubtful || len(n.In)+len(n.Config.Members()) > mostBoardPorts {
		return nil
	}
	members := n.Config.Members()
	values := make(portShapes, 0, len(members)+len(n.In))
	for i := range members {
		var configured *shape.Shape
		if port := n.Input(members[i].Key); port == nil || port.Holds == component.Data {
			configured = shape.OfLiteral(&members[i])
		}
		values.add(shape.Field{Name: members[i].Key, Shape: configured})
	}
	var starred []*shape.Shape
	for _, index := range n.In {
		switch edge := &r.graph.Edges[index]; {
		case edge.CarriesOne():
			values.add(shape.Field{Name: edge.In, Shape: r.carried(edge), Optional: !edge.Awaited() || len(n.Starts) > 0})
		case edge.CarriesAll():
			ports := r.carried(edge)
			starred = append(starred, ports)
			for _, field := range ports.Fields() {
				values.add(field)
			}
		}
	}
	others := shape.Closed
	for _, ports := range starred {
		others = max(others, ports.Others())
		for i := range values {
			values[i].Shape = shape.Join(values[i].Shape, ports.Member(values[i].Name))
		}
	}
	return shape.Narrow(withBoundPaths(shape.ObjectOf(others, values...)), declaredInputs(n))
}

// portShapes collects the fields of a node's values from all that supplies them.
type portShapes []shape.Field

func (p *portShapes) add(field shape.Field) {
	i := slices.IndexFunc(*p, func(other shape.Field) bool { return other.Name == field.Name })
	if i < 0 {
		*p = append(*p, field)
		return
	}
	earlier := &(*p)[i]
	earlier.Shape, earlier.Optional = shape.Join(earlier.Shape, field.Shape), earlier.Optional && field.Optional
}

// declaredInputs returns what the node's own schemas say of its inputs, or nil.
// A lone type is left out: editors write one by default, so it is often wrong.
func declaredInputs(n *Node) *shape.Shape {
	var fields []shape.Field
	for i := range n.Ports().Inputs[:min(len(n.Ports().Inputs), mostBoardPorts)] {
		if port := &n.Ports().Inputs[i]; port.Schema != nil && n.Definition != nil && n.Input(port.Name) == port {
			if declared := n.graph.resolver.shapeOf(port.Schema); len(declared.Fields()) > 0 || len(declared.Items().Fields()) > 0 {
				fields = append(fields, shape.Field{Name: port.Name, Shape: declared, Optional: true, Doc: port.Doc})
			}
		}
	}
	if fields == nil {
		return nil
	}
	return shape.ObjectOf(shape.Open, fields...)
}

// withBoundPaths allows for a port's value that names a board by its path, which a run rewrites as a URL.
func withBoundPaths(ports *shape.Shape) *shape.Shape {
	isCapability := func(port shape.Field) bool {
		_, hasKind := port.Shape.Field("kind")
		_, hasPath := port.Shape.Field("path")
		return hasKind && hasPath
	}
	if !slices.ContainsFunc(ports.Fields(), isCapability) {
		return ports
	}
	fields := slices.Clone(ports.Fields())
	for i := range fields {
		if isCapability(fields[i]) {
			fields[i].Shape = nil
		}
	}
	return shape.ObjectOf(ports.Others(), fields...)
}
