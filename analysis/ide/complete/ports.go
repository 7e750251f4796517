package complete

import (
	"slices"

	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/lists"
)

func (r *request) wirePorts() []choice {
	switch {
	case r.Node == nil && r.AtSource():
		return []choice{{name: schema.AllPorts, detail: "every port", kind: Port}}
	case r.Node == nil:
		return nil
	case r.AtSource():
		return r.outputs()
	}
	ports := r.Node.Shown()
	choices := r.inputs(ports)
	if ports.OpenInputs == "" {
		return choices
	}
	for _, name := range append(r.portsOn(r.Node.In, false), r.Node.Supplied()...) {
		choices = append(choices, choice{name: name, detail: "supplied already", kind: Port, rank: last})
	}
	if r.Edge.Out != schema.AllPorts {
		choices = append(choices, choice{name: r.Edge.Out, detail: `as in "out"`, kind: Port, rank: likely})
	}
	return choices
}

// inputs puts first the ports that the node fails without and still lacks, and last those that it has.
func (r *request) inputs(ports component.Ports) []choice {
	supplied := map[string]string{}
	for _, member := range r.Node.Config.Members() {
		supplied[member.Key] = "configured"
	}
	for _, name := range append(r.portsOn(r.Node.In, false), r.Node.Starred.Names...) {
		supplied[name] = "wired"
	}
	hasOneOf := slices.ContainsFunc(ports.OneOf, func(name string) bool { return supplied[name] != "" })

	choices := make([]choice, len(ports.Inputs))
	for i := range ports.Inputs {
		port := &ports.Inputs[i]
		c := choice{name: port.Name, detail: hover.Type(port), kind: Port, keyValue: templateOfPort(port), doc: func() markup.Page { return hover.Port(port) }}
		switch {
		case supplied[port.Name] != "":
			c.rank, c.detail = last, c.detail+", "+supplied[port.Name]
		case port.Required, !hasOneOf && slices.Index(ports.OneOf, port.Name) == 0:
			c.rank, c.detail = needed, c.detail+", required"
		case port.Schema != nil:
			c.rank = likely
		}
		choices[i] = c
	}
	for _, peer := range r.peers() {
		for _, name := range peer.Supplied() {
			if supplied[name] == "" {
				choices = append(choices, choice{name: name, detail: likePeer, kind: Port, rank: unlikely, keyValue: stringTemplate})
			}
		}
	}
	return choices
}

const likePeer = "as on another node of this type"

// peers returns the graph's other nodes of the same type, unless that is built in. For a kit that is not loaded they are all that is known.
func (r *request) peers() []*sema.Node {
	var peers []*sema.Node
	for i := range r.Graph.Nodes {
		if peer := r.Graph.Node(i); r.Node.Definition == nil && peer.Type == r.Node.Type && peer != r.Node {
			peers = append(peers, peer)
		}
	}
	return peers
}

func (r *request) outputs() []choice {
	node := r.Node
	output := func(name, detail string, rank rank) choice {
		return choice{name: name, detail: detail, kind: Port, rank: rank, doc: func() markup.Page { return hover.Output(node, name) }}
	}
	wired := r.portsOn(node.Out, true)
	isWired := make(map[string]bool, len(wired))
	for _, name := range wired {
		isWired[name] = true
	}
	var choices []choice
	for _, port := range hover.OutputsOf(node) {
		if isWired[port.Name] {
			choices = append(choices, output(port.Name, hover.Type(&port)+", wired", usual))
		} else {
			choices = append(choices, output(port.Name, hover.Type(&port), likely))
		}
	}
	choices = append(choices, output(schema.AllPorts, "every port", unlikely), output(schema.ErrorPort, "a failure", last))
	if node.Intended().OtherOutputs == component.AnyOthers {
		for _, name := range wired {
			choices = append(choices, output(name, "wired", usual))
		}
		for _, peer := range r.peers() {
			for _, name := range r.portsOn(peer.Out, true) {
				choices = append(choices, output(name, likePeer, usual))
			}
		}
		choices = append(choices, output(r.Edge.In, `as in "in"`, usual))
	}
	return choices
}

func (r *request) configKeys() []choice {
	choices := r.inputs(r.Node.Shown())
	for _, name := range r.portsOn(r.Node.Out, true) {
		if r.Node.Forwards(name) && r.Node.WireInto(name) == nil {
			choices = append(choices, choice{name: name, detail: "a wire takes it from here", kind: Port, keyValue: stringTemplate})
		}
	}
	return choices
}

// portsToDeclare returns the ports that wires name on the side of the node that the schema declares.
func (r *request) portsToDeclare() []choice {
	var names []string
	switch key := r.Configured[0].Key; {
	case r.Node.IsOutput(), key == "inputSchema", key == "$inputSchema", key == "$schema":
		names = r.portsOn(r.Node.In, false)
	default:
		names = r.portsOn(r.Node.Out, true)
	}
	var choices []choice
	for _, name := range names {
		if port := r.Node.Definition.Ports.Input(name); port == nil {
			choices = append(choices, choice{name: name, detail: "named by a wire", kind: Port, keyValue: portTemplate})
		}
	}
	return choices
}

func (r *request) declaredPorts() []choice {
	var choices []choice
	for _, port := range component.Declared(r.Configured[0]) {
		choices = append(choices, choice{name: port.Name, detail: hover.Type(&port), kind: Port, doc: func() markup.Page { return hover.Port(&port) }})
	}
	return r.unlisted(choices)
}

// portsOn returns the ordinary ports that these wires name at their sources, or else at their targets.
func (r *request) portsOn(wires []int32, atSource bool) []string {
	var names []string
	for _, index := range wires {
		name := r.Graph.Edges[index].In
		if atSource {
			name = r.Graph.Edges[index].Out
		}
		if name != schema.AllPorts && (name != schema.ErrorPort || !atSource) {
			names = append(names, name)
		}
	}
	return names
}

func valuesOfPort(port *component.Port) []choice {
	if port == nil {
		return nil
	}
	choices := lists.Map(hover.Choices(port), literal)
	if port.Type&component.Boolean != 0 {
		choices = append(choices, literal(true), literal(false))
	}
	return choices
}
