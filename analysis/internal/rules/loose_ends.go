package rules

import (
	"slices"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
)

func looseEndRules() []*Rule {
	const nodes = ask + `{"id": "pack", "type": "jsonata", "configuration": {"expression": "{'note': text}"}},` + "\n" +
		`{"id": "post", "type": "fetch", "configuration": {"url": "https://api.example/notes", "method": "POST"}},` + "\n" + say
	return []*Rule{{
		Name: "missing-wire", Severity: Warning, checkGraph: checkLooseEnds,
		Summary: "One node's result goes nowhere, while another node lacks an input.",
		Explanation: "Either alone may be meant. Together they look like the two ends of a wire that was forgotten or deleted. " +
			"A node lacks an input if it is a called board with no wire into it, a request that is posted with no body, or code that reads a port which never comes. " +
			"A single port that no wire takes counts only where code lacks a port of that very name.",
		Wrong: example(nodes, wires("ask.text > pack.text", "post.status > say.status")),
		Right: example(nodes, wires("ask.text > pack.text", "pack.result > post.body", "post.status > say.status")),
	}}
}

func checkLooseEnds(g *graphCheck) {
	if len(g.Nodes) > mostMatched || g.FirstNode(func(n *sema.Node) bool { return n.Doubtful || g.file.Flawed(n.Source) }) >= 0 || g.HasStrayWire() {
		return
	}
	var deadEnds, spare []*sema.Node
	for i := range g.Nodes {
		if node := g.Node(i); isDeadEnd(node) {
			deadEnds = append(deadEnds, node)
		} else if len(g.untakenPorts(node)) > 0 {
			spare = append(spare, node)
		}
	}
	if deadEnds == nil && spare == nil || g.flow().HasDeadNode() {
		return
	}
	for i := range g.Nodes {
		target := g.Node(i)
		lack, ports := g.lackOf(target)
		if k := slices.IndexFunc(deadEnds, func(source *sema.Node) bool { return source != target }); k >= 0 && lack != "" {
			g.reportLooseEnds(target, lack, deadEnds[k], "the result", ports)
			deadEnds = slices.Delete(deadEnds, k, k+1)
			continue
		}
		for _, source := range spare {
			untaken := g.untakenPorts(source)
			if k := slices.IndexFunc(ports, func(port string) bool { return slices.Contains(untaken, port) }); k >= 0 && source != target {
				g.reportLooseEnds(target, "reads "+quote(ports[k])+", which never comes", source, "that port", ports[k:])
				break
			}
		}
	}
}

func (g *graphCheck) reportLooseEnds(target *sema.Node, lack string, source *sema.Node, what string, ports []string) {
	f := g.reportNode(target.Node, "%s %s, while no wire takes %s of %s: is a wire missing between them?", named(target.Node), lack, what, named(source.Node))
	f.relate(g.doc, source.Source.Get("id").Span(), "no wire takes %s of this node", what)
	if len(ports) > 0 {
		f.causes(unsupplied(target, ports[0]))
	}
}

// isDeadEnd reports whether a node has no wire out, though giving results is all that it is known to do.
func isDeadEnd(node *sema.Node) bool {
	if len(node.Out) > 0 || node.ChangesSomething() {
		return false
	}
	if code := node.Code(); code != nil {
		return code.Module == nil
	}
	isOutput := node.Definition != nil && node.Definition.Ports.Boundary == component.Exit
	return !isOutput && len(node.Intended().Outputs) > 0
}

// untakenPorts lists the ports that an input declares, or code returns, and that no wire reads.
func (g *graphCheck) untakenPorts(node *sema.Node) []string {
	if !node.IsInput() && node.Code() == nil || len(node.Intended().Outputs) > mostMatched {
		return nil
	}
	return slices.DeleteFunc(portNames(node.Intended().Outputs), func(port string) bool {
		return slices.ContainsFunc(node.Out, func(wire int32) bool { return g.Edges[wire].Out == port || g.Edges[wire].CarriesAll() })
	})
}

// lackOf says what a node goes without, as the rest of a sentence about it, or "". For code it lists the ports too.
// It leaves out what the node fails without, which other rules report.
func (g *graphCheck) lackOf(node *sema.Node) (lack string, ports []string) {
	switch code := node.Code(); {
	case node.Starred.Open:
	case code != nil && code.TakesPorts() && len(g.matchOf(node).mismatches) == 0:
		for _, read := range readsByKey(code.Reading()) {
			if !node.Brought(read.key) && isHarmless(node, read) {
				ports = append(ports, read.key)
			}
		}
		if len(ports) > 0 {
			return "reads " + quote(ports[0]) + ", which never comes", ports
		}
	case node.Callee != nil && len(node.In) == 0 && len(node.Out) > 0:
		isLeftOut := func(port component.Port) bool { return node.Configured(port.Name) == nil }
		isRequired := func(port component.Port) bool { return port.Required && isLeftOut(port) }
		if slices.ContainsFunc(node.Ports.Inputs, isLeftOut) && !slices.ContainsFunc(node.Ports.Inputs, isRequired) {
			return "has no wire into it", nil
		}
	case node.ChangesSomething() && node.Definition.Traffic != nil && node.Definition.Traffic.Body != nil:
		method := node.Configured(node.Definition.Traffic.MethodPort).Str()
		if (method == "POST" || method == "PUT") && node.Definition.Traffic.Body(node.Inputs()) == shape.Never {
			return "sends a " + method + " with no body", nil
		}
	}
	return "", nil
}

// isHarmless reports whether unsupplied-port has no more than an info for a port that never comes.
func isHarmless(node *sema.Node, read keyReads) bool {
	_, isWithin := reading.Holder(node.Code().Argument().Sure(), read.key)
	isOwn := slices.Contains(node.Code().Use.Withheld, read.key)
	return !isWithin && !isOwn && (read.guarded || !read.entered && node.Input(read.key) == nil)
}
