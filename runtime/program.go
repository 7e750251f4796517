package runtime

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/standard"
	"bgltools/schema"
	"bgltools/schema/value"
)

// program is what a run has worked out about one graph, once for all of its calls.
type program struct {
	library *library
	graph   *schema.Graph
	entries Entries
	args    *value.Object
	steps   []step

	object   *value.Object            // the board as a value, once that is needed
	resolved map[string]*schema.Graph // by reference
	changes  *bool                    // whether it may send a request that changes something, once that is asked
}

// step is a node made ready to visit.
type step struct {
	ready   bool
	catches bool // it has a "$error" wire
	config  *value.Object
	// awaited has a key for each required port that the configuration does not supply.
	awaited value.Object

	definition *component.Definition
	// foreign is set for an embedder's component, whose results may hold any Go value.
	foreign  bool
	kitBoard *schema.Graph
}

func (l *library) program(graph *schema.Graph) *program {
	p := l.programs[graph]
	if p == nil {
		p = &program{library: l, graph: graph, entries: EntryPoints(graph), args: graph.Source.Get("args").ObjectValue(), steps: make([]step, len(graph.Nodes))}
		p.resolved = map[string]*schema.Graph{}
		l.programs[graph] = p
	}
	return p
}

// step prepares a node when it is first reached, so that a short run of a large board stays short.
func (p *program) step(index int) *step {
	s := &p.steps[index]
	if s.ready {
		return s
	}
	graph := p.graph
	node := &graph.Nodes[index]
	s.ready, s.config = true, node.Config.ObjectValue()
	s.definition, s.kitBoard = p.library.components.Provider(node.Type, p.library.kits)
	s.foreign = s.definition != nil && s.definition != standard.Registry().Lookup(node.Type)
	s.catches = slices.ContainsFunc(node.Out, func(edge int32) bool { return graph.Edges[edge].Out == schema.ErrorPort })
	for _, index := range node.In {
		if edge := &graph.Edges[index]; edge.Awaited() && !s.config.Has(edge.In) {
			s.awaited.Set(edge.In, nil)
		}
	}
	p.library.rememberInline(node, s.config)
	return s
}

func (p *program) hasExit() bool {
	for index := range p.steps {
		if p.step(index).isExit() {
			return true
		}
	}
	return false
}

func (s *step) isEntrance() bool {
	return s.definition != nil && s.definition.Ports.Boundary == component.Entrance
}

func (s *step) isExit() bool {
	return s.definition != nil && s.definition.Ports.Boundary == component.Exit
}
