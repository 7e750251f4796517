package sema

import (
	"slices"

	"bgltools/analysis/internal/digraph"
	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// Graph is a graph with what is known of it.
type Graph struct {
	*schema.Graph
	Entries runtime.Entries
	// Cyclic is set when the wires form a cycle.
	Cyclic bool

	resolver   *Resolver
	nodes      []Node
	resolved   bool
	ids        []string
	nearIDs    map[string]int
	strays     map[string]bool
	references []Reference
	memos      []any
	runs       []*shapeRun
	own        *shapeRun
}

// Memo returns what compute gives for a graph, and calls it only once. The result is remembered by
// its type, so each use has a type of its own. This is how flow and other analyses extend this layer.
func Memo[T any](g *Graph, compute func(*Graph) *T) *T {
	for _, memo := range g.memos {
		if known, ok := memo.(*T); ok {
			return known
		}
	}
	result := compute(g)
	g.memos = append(g.memos, result)
	return result
}

// Resolver returns the resolver that the graph came from.
func (g *Graph) Resolver() *Resolver { return g.resolver }

// Whole reports whether the graph's nodes and wires are all there, and no syntax error leaves them in doubt.
func (g *Graph) Whole() bool { return g.Runnable() && !g.Source.Broken }

// Node returns what is known of the node at that index of Nodes.
func (g *Graph) Node(index int) *Node { return &g.nodes[index] }

// FirstNode returns the index of the first node that passes a test, or -1.
func (g *Graph) FirstNode(test func(*Node) bool) int {
	for i := range g.nodes {
		if test(&g.nodes[i]) {
			return i
		}
	}
	return -1
}

// HasNode reports whether any node passes a test.
func (g *Graph) HasNode(test func(*Node) bool) bool { return g.FirstNode(test) >= 0 }

// AllNodes yields the nodes in file order.
func (g *Graph) AllNodes(yield func(*Node) bool) {
	for i := range g.nodes {
		if !yield(g.Node(i)) {
			return
		}
	}
}

// NearNode returns the index of the node that an unknown id most likely means, or -1.
func (g *Graph) NearNode(id string) int {
	if index, known := g.nearIDs[id]; known {
		return index
	}
	if g.nearIDs == nil {
		g.nearIDs = map[string]int{}
		for i := range g.Nodes {
			g.ids = append(g.ids, g.Nodes[i].ID)
		}
	}
	index := -1
	if name, found := g.resolver.near.Near(id, g.ids); found {
		index = g.NodeIndex(name)
	}
	g.nearIDs[id] = index
	return index
}

// HasStrayWire reports whether the "to" of some wire is neither the id of a node nor near one.
func (g *Graph) HasStrayWire() bool { return len(g.strays) > 0 }

// StrayWireCarries reports whether a stray wire (see HasStrayWire) would deliver
// that port. Any node could be the one that it was meant for.
func (g *Graph) StrayWireCarries(port string) bool {
	return g.strays[port] || g.strays[schema.AllPorts]
}

// resolveNodes gives each node its ports. These depend on what "*" wires bring, which depends on other nodes' ports,
// so they are grown until nothing changes. Reading code is slow, so a node with code gets its ports when they are asked for.
func (g *Graph) resolveNodes() {
	g.nodes = make([]Node, len(g.Nodes))
	for i := range g.nodes {
		g.nodes[i] = Node{Node: &g.Nodes[i], graph: g, pending: true}
		g.nodes[i].findProvider()
		g.nodes[i].Doubtful = hasMistakenConfig(&g.Nodes[i])
	}
	arcs := make([]digraph.Arc, 0, len(g.Edges))
	for i := range g.Edges {
		edge := &g.Edges[i]
		if edge.FromNode >= 0 && edge.ToNode >= 0 {
			arcs = append(arcs, digraph.Arc{From: int32(edge.FromNode), To: int32(edge.ToNode)})
		}
		g.noteMistakenWire(edge)
	}
	wires := digraph.New(len(g.nodes), arcs)
	g.Cyclic = wires.HasCycle()
	for queue := slices.Clip(wires.Order); len(queue) > 0; queue = queue[1:] {
		node := &g.nodes[queue[0]]
		node.pending, node.ports = false, nil
		if !node.holdsCode() {
			node.findPorts()
		}
		queue = g.spread(node, queue)
	}
	g.resolved = true
}

func (n *Node) holdsCode() bool {
	return n.Definition != nil && slices.ContainsFunc(n.Definition.Ports.Inputs, func(port component.Port) bool {
		return port.Holds == component.JavaScript || port.Holds == component.JSONata || port.Holds == component.ModuleID
	})
}

// spread takes a node's outputs over its "*" wires, and queues the targets that gain a port.
func (g *Graph) spread(node *Node, queue []int32) []int32 {
	var given PortSet
	for _, index := range node.Out {
		edge := &g.Edges[index]
		if !edge.CarriesAll() || edge.ToNode < 0 {
			continue
		}
		if given.Names == nil && !given.Open {
			given = node.Given()
		}
		if target := &g.nodes[edge.ToNode]; target.Starred.merge(given) && !target.pending {
			target.pending = true
			queue = append(queue, int32(edge.ToNode))
		}
	}
	return queue
}

func (n *Node) findProvider() {
	r := n.graph.resolver
	if n.Definition, n.Callee = r.Components.Provider(n.Type, r.Kits); n.Definition != nil {
		n.Provider = BuiltIn
	} else if n.Callee != nil {
		n.Provider = Kit
	} else if slices.Contains(r.Types, n.Type) {
		n.Provider = OtherHost
	} else if loader.IsURLLike(n.Type) {
		n.Provider = URL
		n.Callee, _ = r.Resolve(n.graph.Graph, n.Type)
	} else if n.Callee = r.ownComponents(n.graph.Doc)[n.Type]; n.Callee != nil {
		n.Provider = Kit
	}
}

func (n *Node) portsAt(s site) component.Ports {
	switch {
	case n.Definition == nil:
		ports, _ := n.graph.resolver.BoardPortsIn(n.graph.Doc, n.Callee)
		return ports
	case n.Definition.Refine == nil:
		return n.Definition.Ports
	}
	refining := s // Only a site that is handed on needs the heap.
	ports := n.Definition.PortsAt(&refining)
	n.takeReturnedKeys(&ports, &refining)
	if refining.borrowedFrom != nil {
		ports.Outputs = declaredIn(refining.borrowedFrom, ports.Outputs)
	}
	return ports
}

func hasMistakenConfig(node *schema.Node) bool {
	return node.Config == nil && slices.ContainsFunc(node.Source.Members(), func(member jsontree.Node) bool {
		switch member.Key {
		case "id", "type", "metadata":
			return false
		case "configuration", "config":
			return true
		}
		return words.Resembles(member.Key, "configuration")
	})
}

// noteMistakenWire marks the node to which a faulty wire was meant to bring a port.
func (g *Graph) noteMistakenWire(edge *schema.Edge) {
	target := edge.ToNode
	if target < 0 {
		target = g.NearNode(edge.To)
	}
	switch {
	case target < 0:
		if g.strays == nil {
			g.strays = map[string]bool{}
		}
		g.strays[edge.In] = true
		g.strays[schema.AllPorts] = g.strays[schema.AllPorts] || edge.CarriesAll()
	case edge.CarriesOne() && edge.ToNode >= 0:
	case edge.CarriesAll() && edge.ToNode >= 0 && edge.FromNode >= 0:
	case edge.Out != "" || edge.In != "":
		g.nodes[target].Doubtful = true
	}
}
