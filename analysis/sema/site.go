package sema

import (
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// site shows a node to its component's definition. It implements component.Site.
type site struct {
	*Node
	// When trusting is set, a port counts as wired only if a wire is known to bring it.
	// A "*" wire from a node that could give any port is ignored.
	trusting bool
	// borrowedFrom is the other file, if any, that holds a schema that Incoming returned.
	borrowedFrom *schema.Document
}

func (s *site) Wired(port string) bool {
	if s.trusting {
		return s.WiredByName(port)
	}
	return s.Node.Wired(port)
}

func (s *site) Incoming(port string) *jsontree.Node {
	wire := s.OnlyWireInto(port)
	if wire == nil {
		return nil
	}
	from := s.graph.Node(wire.FromNode)
	if from.pending && from.ports == nil {
		return nil // Around a loop, the source may come later.
	}
	source := from.Output(wire.Out)
	if source == nil {
		return nil
	}
	s.borrowedFrom = source.SchemaIn
	return source.Schema
}

func (s *site) Board(port string) (component.Ports, bool) {
	if s.Wired(port) {
		return openPorts(), false
	}
	return s.graph.resolver.BoardPortsIn(s.graph.Doc, s.BoardIn(port))
}
