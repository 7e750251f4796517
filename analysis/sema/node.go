package sema

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Provider tells what runs a node.
type Provider uint8

const (
	// Unknown means that nothing does.
	Unknown Provider = iota
	// BuiltIn is a standard component.
	BuiltIn
	// Kit is a board in a loaded kit.
	Kit
	// URL is the board that a URL-like type names, which may not exist.
	URL
	// OtherHost is a type that the config lists.
	OtherHost
)

// Node is a node with what is known of it.
type Node struct {
	*schema.Node
	Provider Provider
	// Doubtful is set when a faulty wire or "configuration" was meant to give the node some port. The node is then assumed
	// to have every port, so that the one mistake does not also give findings about missing ports.
	Doubtful bool
	pending  bool
	// Definition is that of a built-in component, or nil.
	Definition *component.Definition
	// Callee is the board that a kit or URL-like type runs, or nil.
	Callee *schema.Graph
	// Starred holds the ports that "*" wires may bring.
	Starred PortSet

	graph    *Graph
	ports    *component.Ports
	lookups  *lookups
	code     *Code
	intended *component.Ports
}

// Ports returns the ports that hold on every run. The caller must not change them.
func (n *Node) Ports() *component.Ports {
	if n.ports == nil {
		n.findPorts()
	}
	return n.ports
}

var noPortsYet component.Ports

func (n *Node) findPorts() {
	if n.Definition != nil && n.Definition.Refine == nil {
		n.ports = &n.Definition.Ports
		return
	}
	n.ports = &noPortsYet // Around a loop, a node's ports may depend on themselves.
	n.ports, n.lookups = new(n.portsAt(site{Node: n})), nil
}

// Intended returns the ports as the author means them. Unlike Ports, it assumes that a "*" wire from a node that could give any
// port does not replace the configuration. Use them for display and for warnings, but not to prove an error.
func (n *Node) Intended() component.Ports {
	if n.Definition == nil || !n.Starred.Open && !n.Doubtful {
		return *n.Ports()
	}
	if !n.graph.resolved {
		return n.portsAt(site{Node: n, trusting: true})
	}
	if n.intended == nil {
		ports := n.portsAt(site{Node: n, trusting: true})
		n.intended = &ports
	}
	return *n.intended
}

// Declared returns the ports as the node's schemas declare them, without what its code shows.
func (n *Node) Declared() component.Ports {
	if n.Ports().Code == nil || !n.Ports().Code.Spread {
		return *n.Ports()
	}
	return n.Definition.PortsAt(&site{Node: n})
}

// Configured returns the configured value of port, or nil.
func (n *Node) Configured(port string) *jsontree.Node {
	members := n.Config.Members()
	if i := n.find(configured, len(members), port, func(i int) string { return members[i].Key }); i >= 0 {
		return &members[i]
	}
	return nil
}

// WireInto returns the last wire that delivers port by name, or nil.
func (n *Node) WireInto(port string) *schema.Edge {
	i := n.find(wired, len(n.In), port, func(i int) string {
		if edge := &n.graph.Edges[n.In[i]]; edge.CarriesOne() {
			return edge.In
		}
		return ""
	})
	if i < 0 || port == "" {
		return nil
	}
	return &n.graph.Edges[n.In[i]]
}

// OnlyWireInto returns the wire that delivers port by name if there is just one, and it comes from a node. Otherwise it is nil.
func (n *Node) OnlyWireInto(port string) *schema.Edge {
	wire := n.WireInto(port)
	if wire == nil || wire.FromNode < 0 || slices.ContainsFunc(n.In, func(index int32) bool {
		other := &n.graph.Edges[index]
		return other != wire && other.In == port
	}) {
		return nil
	}
	return wire
}

// Brought reports whether port is configured, or a wire is known to bring it. A "*"
// wire from a node that could give any port does not count.
func (n *Node) Brought(port string) bool { return n.Configured(port) != nil || n.WiredByName(port) }

// WiredByName reports whether a wire is known to bring port.
func (n *Node) WiredByName(port string) bool {
	return n.WireInto(port) != nil || slices.Contains(n.Starred.Names, port)
}

// Wired reports whether a wire may deliver port.
func (n *Node) Wired(port string) bool {
	return n.Doubtful || n.Starred.Has(port) || n.WireInto(port) != nil
}

// Input returns the input of that name among Ports, or nil.
func (n *Node) Input(name string) *component.Port { return n.port(inputs, n.Ports().Inputs, name) }

// Output returns the output of that name among Ports, or nil.
func (n *Node) Output(name string) *component.Port { return n.port(outputs, n.Ports().Outputs, name) }

// Forwards reports whether the node gives port exactly when it has it as an input.
func (n *Node) Forwards(port string) bool {
	return n.Ports().OtherOutputs == component.ForwardedInputs && port != schema.ErrorPort && n.Input(port) == nil
}

// GivesAny reports whether the node may give ports of any name, whatever it is given.
func (n *Node) GivesAny() bool {
	others := n.Ports().OtherOutputs
	return others == component.AnyOthers || others == component.UndeclaredOthers || others == component.ForwardedInputs && n.Doubtful
}

// Gives reports whether the node may ever give port.
func (n *Node) Gives(port string) bool {
	return port == schema.ErrorPort || n.GivesAny() || n.Output(port) != nil ||
		n.Forwards(port) && (n.Wired(port) || n.Configured(port) != nil)
}

// Given returns the ports that a "*" wire from the node may carry.
func (n *Node) Given() PortSet {
	given := PortSet{Open: n.GivesAny()}
	forwards := n.Ports().OtherOutputs == component.ForwardedInputs
	if forwards && len(n.Ports().Inputs) == 0 {
		given.merge(n.Starred) // A chain of passthroughs then shares one list.
	} else if forwards {
		given.merge(PortSet{slices.DeleteFunc(slices.Clone(n.Starred.Names), func(name string) bool { return !n.Forwards(name) }), n.Starred.Open})
	}
	for i := range n.Ports().Outputs {
		given.add(n.Ports().Outputs[i].Name)
	}
	if forwards {
		for _, name := range n.named() {
			if n.Input(name) == nil {
				given.add(name)
			}
		}
	}
	return given
}

// Supplied lists the ports that are configured, or wired under a known name. A name may come twice.
func (n *Node) Supplied() []string { return append(n.named(), n.Starred.Names...) }

func (n *Node) named() []string {
	var names []string
	for _, member := range n.Config.Members() {
		names = append(names, member.Key)
	}
	for _, index := range n.In {
		if edge := &n.graph.Edges[index]; edge.CarriesOne() {
			names = append(names, edge.In)
		}
	}
	return names
}

// BoardIn returns the board that is configured in port, written in place or by a reference that resolves, or nil.
func (n *Node) BoardIn(port string) *schema.Graph { return n.BoardOf(n.Configured(port)) }

// BoardOf returns the board that a value in the node's configuration gives, or nil.
func (n *Node) BoardOf(written *jsontree.Node) *schema.Graph {
	given := BoardValue(written)
	if given.Is(jsontree.String) {
		board, _ := n.graph.resolver.Resolve(n.graph.Graph, given.Text())
		return board
	}
	if i := slices.IndexFunc(n.Inline, func(board *schema.Graph) bool { return board.Source == given }); i >= 0 {
		return n.Inline[i]
	}
	return nil
}

// BoardValue returns the part of a value that gives a board: a capability's target, which may be nil, or else the value itself.
func BoardValue(v *jsontree.Node) *jsontree.Node {
	switch key, isCapability := capabilityKey(v); {
	case !isCapability:
		return v
	case key == "":
		return nil
	default:
		return v.Get(key)
	}
}

// IsCapability reports whether a value is a board capability.
func IsCapability(v *jsontree.Node) bool {
	_, isCapability := capabilityKey(v)
	return isCapability
}

func capabilityKey(v *jsontree.Node) (string, bool) {
	return loader.CapabilityKey(v.Get("kind").Str(), func(key string) bool { return v.Get(key) != nil && !v.Get(key).Is(jsontree.Null) })
}

// BoardOutput returns the output on which the node's component gives a board, or "".
func (n *Node) BoardOutput() string {
	if n.Definition != nil {
		for _, port := range n.Definition.Ports.Outputs {
			if port.Holds == component.BoardReference {
				return port.Name
			}
		}
	}
	return ""
}

// IsInput reports whether the node gives the values that its board is given.
func (n *Node) IsInput() bool {
	return n.Definition != nil && n.Definition.Ports.Boundary == component.Entrance
}

// IsOutput reports whether the node reports its values as its board's.
func (n *Node) IsOutput() bool {
	return n.Definition != nil && n.Definition.Ports.Boundary == component.Exit
}

// EndsCall reports whether the node is an output that ends a called board, rather than one that bubbles.
func (n *Node) EndsCall() bool { return n.IsOutput() && !n.Bubbles() }

func hasBehavior(portSchema *jsontree.Node, behavior string) bool {
	return portSchema.Get("behavior").Lists(behavior)
}
