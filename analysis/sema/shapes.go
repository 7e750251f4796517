package sema

import (
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
)

// Shapes hold wherever values obey the schemas that are declared for them, no "*" wire brings an undeclared port that
// replaces a node's code or board, and only its own file calls a subgraph. They are worked out only as they are asked for.

// Past these bounds, shapes are unknown.
const (
	// exactRounds is how often a loop is followed before its shapes are cut short.
	exactRounds = 3
	mostRounds  = 8
	// mostCalls counts the shapes of inputs for which one board is followed.
	mostCalls      = 8
	longestChain   = 500
	mostInferences = 50_000
)

// Inputs returns the shape of the node's values, as an object with a field for each port.
func (n *Node) Inputs() *shape.Shape {
	run := n.graph.ownRun()
	return run.settle(func() *shape.Shape { return run.inputs(n) })
}

// Results returns the shape of the results of a visit that does not fail.
func (n *Node) Results() *shape.Shape {
	run := n.graph.ownRun()
	return run.settle(func() *shape.Shape { return run.results(n) })
}

// Carried returns the shape of what a wire of the graph delivers. For a "*" wire that is an object of ports.
func (g *Graph) Carried(edge *schema.Edge) *shape.Shape {
	run := g.ownRun()
	return run.settle(func() *shape.Shape { return run.carried(edge) })
}

// shapeRun is a run of a graph on shapes.
type shapeRun struct {
	graph *Graph
	given *shape.Shape
	nodes map[*Node]*nodeShape
	// calls holds what the boards that its nodes call are given.
	calls map[boardCall]*shape.Shape
	// round counts the tries at the present question, and touched lists the nodes that it has reached.
	round   int
	touched []*nodeShape
	// stale is set when a loop has read a result that then grew.
	stale bool
	busy  bool
}

type nodeShape struct {
	results *shape.Shape
	round   int
	// final is set once results can no longer change.
	final bool
	// looped is set if the node's results were read while they were being worked out.
	working, looped bool
}

// runWith returns the graph's run for some inputs, which may be unknown.
func (g *Graph) runWith(given *shape.Shape) *shapeRun {
	if len(given.Fields()) == 0 && given.Others() == shape.Open {
		given = nil
	}
	for _, run := range g.runs {
		if shape.Equal(run.given, given) {
			return run
		}
	}
	if given != nil && len(g.runs) >= mostCalls {
		return g.runWith(nil)
	}
	run := &shapeRun{graph: g, given: given, nodes: map[*Node]*nodeShape{}, calls: map[boardCall]*shape.Shape{}}
	g.runs = append(g.runs, run)
	return run
}

// settle asks a question again until no loop changes its answer.
func (r *shapeRun) settle(question func() *shape.Shape) *shape.Shape {
	if r.busy {
		return nil // The board calls itself.
	}
	r.busy = true
	defer func() { r.busy, r.touched = false, r.touched[:0] }()
	for r.round = 1; ; r.round++ {
		r.stale = false
		answer := question()
		if r.stale && r.round < mostRounds {
			continue
		}
		for _, known := range r.touched {
			// One that the last round did not reach may rest on results that have grown since.
			if known.final = true; r.stale || known.round != r.round {
				known.results = nil
			}
		}
		if r.stale {
			return nil
		}
		return answer
	}
}

func (r *shapeRun) results(n *Node) *shape.Shape {
	known := r.nodes[n]
	if known == nil {
		known = &nodeShape{results: shape.Never}
		r.nodes[n], r.touched = known, append(r.touched, known)
	}
	if known.final || known.round == r.round {
		known.looped = known.looped || known.working
		return known.results
	}
	known.round, known.working = r.round, true
	grown := shape.Join(known.results, r.withSamples(n, r.infer(n)))
	if known.working = false; known.looped && !shape.Equal(grown, known.results) {
		if r.round > exactRounds {
			grown = shape.Join(known.results, grown.Cut(mostRounds-r.round-2))
		}
		r.stale = r.stale || !shape.Equal(grown, known.results)
	}
	known.results = grown
	return grown
}

func (r *shapeRun) infer(n *Node) *shape.Shape {
	resolver := r.graph.resolver
	resolver.inferences++
	if resolver.inferences > mostInferences || resolver.chain >= longestChain || resolver.Cancelled() {
		return nil
	}
	resolver.chain++
	defer func() { resolver.chain-- }()
	switch code := n.Code(); {
	case n.Definition == nil:
		return r.call(boardCall{n, n.Callee}, argsOf(n.Callee), func() *shape.Shape { return r.inputs(n) })
	case code != nil:
		return shape.Narrow(codeResults(code, r.inputs(n)), resolver.declaredShape(n.Intended().Outputs, shape.Declared))
	case n.Definition.Gives != nil:
		return n.Definition.Gives(&shapeFlow{site{Node: n, trusting: true}, r})
	}
	ports := n.Intended()
	switch ports.OtherOutputs {
	case component.ForwardedInputs:
		return r.inputs(n)
	case component.NoOthers:
		return resolver.declaredShape(ports.Outputs, shape.Closed)
	case component.UndeclaredOthers:
		return resolver.declaredShape(ports.Outputs, shape.Declared)
	}
	return resolver.declaredShape(ports.Outputs, shape.Open)
}

func codeResults(code *Code, inputs *shape.Shape) *shape.Shape {
	value := code.readVisit(code.argument(inputs)).Result
	switch {
	case code.Use.Result != "":
		return component.Giving(code.Use.Result, value)
	case !code.Use.Spread:
		return nil
	case value.May(shape.Null | shape.Number | shape.Boolean):
		return shape.Join(value.Only(shape.Object), noPorts)
	}
	return value.Only(shape.Object)
}

var noPorts = shape.ObjectOf(shape.Closed)

// declaredShape returns the shape that some ports declare.
func (r *Resolver) declaredShape(ports []component.Port, others shape.Others) *shape.Shape {
	fields := make([]shape.Field, 0, len(ports))
	for i := range ports[:min(len(ports), mostBoardPorts)] {
		port := &ports[i]
		field := shape.Field{Name: port.Name, Shape: port.Type.Shape(), Optional: true, Doc: port.Doc}
		if port.Schema != nil {
			field.Shape = r.shapeOf(port.Schema)
		}
		fields = append(fields, field)
	}
	if len(ports) > mostBoardPorts {
		others = shape.Open
	}
	return shape.ObjectOf(others, fields...)
}

// shapeOf returns the shape that a port's schema declares.
func (r *Resolver) shapeOf(portSchema *jsontree.Node) *shape.Shape {
	declared, known := r.schemas[portSchema]
	if !known {
		declared = shape.OfSchema(portSchema)
		r.schemas[portSchema] = declared
	}
	return declared
}
