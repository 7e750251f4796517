package runtime

import (
	"errors"
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

// mayChange reports whether an item may still send a request that changes something. If its boards cannot be read, the answer is yes.
func (s *shared) mayChange(item *task) bool {
	if item.ended || item.board == nil {
		return !item.ended
	}
	if item.board.changes == nil {
		item.board.changes = new(changeSearch{s, map[*schema.Graph]bool{}}.inBoard(item.board.graph))
	}
	return *item.board.changes
}

// changeSearch looks for a node that may change something, in a board and in those that it calls.
type changeSearch struct {
	*shared
	seen map[*schema.Graph]bool
}

// inBoard takes nil for a board that is not known.
func (s changeSearch) inBoard(graph *schema.Graph) bool {
	if graph == nil || s.seen[graph] {
		return graph == nil
	}
	s.seen[graph] = true
	for index := range graph.Nodes {
		if s.inNode(nodeSite{program: s.program(graph), index: index}) {
			return true
		}
	}
	return false
}

func (s changeSearch) inNode(site nodeSite) bool {
	step, node := site.step(site.index), site.node()
	switch definition := step.definition; {
	case step.kitBoard != nil:
		return s.inBoard(step.kitBoard)
	case definition == nil:
		return loader.IsURLLike(node.Type) && s.inBoard(s.named(site.graph, node.Type))
	case !definition.OutOfOrder, definition.Changes != nil && definition.Changes(site.graph, site):
		return true
	}
	return slices.ContainsFunc(step.definition.PortsAt(site).Inputs, func(port component.Port) bool {
		switch {
		case component.Absent(site, port.Name):
			return false
		case port.Holds == component.BoardList:
			list := component.Fixed(site, port.Name)
			for i := range list.Items() {
				if s.inBoard(s.written(site, &list.Children()[i])) {
					return true
				}
			}
			return list == nil
		}
		return port.Holds == component.BoardReference && s.inBoard(s.written(site, component.Fixed(site, port.Name)))
	})
}

// written returns the board that a value in a node's configuration gives, or nil.
func (s changeSearch) written(site nodeSite, reference *jsontree.Node) *schema.Graph {
	if key, _ := capabilityKey(reference.ObjectValue()); key != "" {
		reference = reference.Get(key)
	}
	if reference.Is(jsontree.String) {
		return s.named(site.graph, reference.Text())
	}
	return lists.Find(site.node().Inline, func(inline *schema.Graph) bool { return inline.Source == reference })
}

// named returns the board of a reference, or nil if that cannot be had without the network.
func (s changeSearch) named(from *schema.Graph, reference string) *schema.Graph {
	open := func(location string) (*schema.Document, error) {
		if loader.IsRemote(location) && s.documents[location] == nil {
			return nil, errors.ErrUnsupported
		}
		return s.openFile(location)
	}
	graph, _ := loader.Resolve(s.Replace.Opener(open), from, reference)
	return graph
}

// nodeSite is the component.Site of a node, as far as its own board tells.
type nodeSite struct {
	*program
	index int
	// shallow takes a "*" wire to carry any port, without asking its source. That ends the asking in a loop.
	shallow bool
}

func (s nodeSite) node() *schema.Node                    { return &s.graph.Nodes[s.index] }
func (s nodeSite) Configured(port string) *jsontree.Node { return s.node().Config.Get(port) }
func (nodeSite) Incoming(string) *jsontree.Node          { return nil }
func (nodeSite) Board(string) (component.Ports, bool)    { return component.Ports{}, false }

func (s nodeSite) Wired(port string) bool {
	return slices.ContainsFunc(s.node().In, func(wire int32) bool {
		edge := &s.graph.Edges[wire]
		if !edge.CarriesAll() || edge.FromNode < 0 {
			return edge.In == port
		}
		source := s.step(edge.FromNode).definition
		if source == nil || s.shallow {
			return true
		}
		ports := source.PortsAt(nodeSite{s.program, edge.FromNode, true})
		return ports.OtherOutputs != component.NoOthers || ports.Output(port) != nil
	})
}
