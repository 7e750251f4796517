package rules

import (
	"slices"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

func looseEndRules() []*Rule {
	const nodes = ask + `{"id": "pack", "type": "jsonata", "configuration": {"expression": "{'note': text}"}},` + "\n" +
		`{"id": "post", "type": "fetch", "configuration": {"url": "https://api.example/notes", "method": "POST"}},` + "\n" + say
	return []*Rule{{
		Name: "missing-wire", Severity: Warning, checkGraph: checkLooseEnds,
		Summary: "One node's result goes nowhere, while another node lacks an input.",
		Explanation: "Either alone may be meant. Together they look like the two ends of a wire that was forgotten or deleted. " +
			"A node lacks an input if it is a called board with no wire into it, a request that is posted with no body, or an output or code that counts on a port which never comes. " +
			"A result is not expected to go anywhere if its node may be there to log, to throw, to send or to show something. " +
			"A single port that no wire takes counts only where another node reads or declares a port of that very name, and is not given it.",
		Wrong: example(nodes, wires("ask.text > pack.text", "post.status > say.status")),
		Right: example(nodes, wires("ask.text > pack.text", "pack.result > post.body", "post.status > say.status")),
	}}
}

func checkLooseEnds(g *graphCheck) {
	isInDoubt := func(n *sema.Node) bool { return n.Doubtful || g.file.Flawed(n.Source) }
	if len(g.Nodes) > mostMatched || g.HasNode(isInDoubt) || g.HasStrayWire() {
		return
	}
	var deadEnds []*sema.Node
	var untaken []sparePort
	for node := range g.AllNodes {
		switch {
		case len(node.Out) > 0 || !g.onlyGivesResults(node):
		case node.IsInput():
			deadEnds = slices.Insert(deadEnds, 0, node) // It is the likeliest source.
		default:
			deadEnds = append(deadEnds, node)
		}
		untaken = append(untaken, g.untakenPorts(node)...)
	}
	if deadEnds == nil && untaken == nil || g.flow().HasDeadNode() {
		return
	}
	for target := range g.AllNodes {
		if target.Starred.Open {
			continue
		}
		k := slices.IndexFunc(deadEnds, func(source *sema.Node) bool { return source != target })
		if lack, port := g.lackOf(target); k >= 0 && lack != "" {
			g.reportLooseEnds(target, lack, deadEnds[k], "the result").causes(unsupplied(target, port))
			untaken = slices.DeleteFunc(untaken, func(spare sparePort) bool { return spare.node == deadEnds[k] })
			deadEnds = slices.Delete(deadEnds, k, k+1)
		} else if spare, found := g.sparePortFor(target, untaken); found {
			g.reportLooseEnds(target, "is never given port "+quote(spare.name), spare.node, "that port").causes(unsupplied(target, spare.name))
			untaken = slices.DeleteFunc(untaken, func(other sparePort) bool { return other == spare })
		}
	}
}

func (g *graphCheck) reportLooseEnds(target *sema.Node, lack string, source *sema.Node, what string) *Finding {
	f := g.reportNode(target.Node, "%s %s, while no wire takes %s of %s: is a wire missing between them?", named(target.Node), lack, what, named(source.Node))
	return f.relate(g.doc, source.Source.Get("id").Span(), "no wire takes %s of this node", what)
}

// onlyGivesResults reports whether a node is of no use unless a wire takes its results.
func (g *graphCheck) onlyGivesResults(node *sema.Node) bool {
	switch code := node.Code(); {
	case code != nil:
		hasWord := func(word string) bool { return words.HasWord(code.Text.Text(), word) }
		return code.Module == nil && !slices.ContainsFunc([]string{"console", "throw", "$assert", "$error"}, hasWord)
	case node.Callee != nil:
		acts := func(n *sema.Node) bool { return n.ChangesSomething() || n.IsOutput() && n.Bubbles() }
		return len(node.Ports().Outputs) > 0 && !g.resolver.Graph(node.Callee).HasNode(acts)
	case node.IsInput():
		return len(node.In) == 0 && len(node.Ports().Outputs) > 0 // A later one may only make the run wait.
	}
	return node.Definition != nil && slices.ContainsFunc(node.Definition.Ports.Inputs, func(port component.Port) bool {
		return port.Holds == component.Template || port.Holds == component.URITemplate
	})
}

// sparePort is a result that no node takes.
type sparePort struct {
	node *sema.Node
	name string
}

// untakenPorts lists those that an input declares, or code returns.
func (g *graphCheck) untakenPorts(node *sema.Node) (untaken []sparePort) {
	if !node.IsInput() && node.Code() == nil || len(node.Intended().Outputs) > mostMatched || len(node.Out) > mostMatched {
		return nil
	}
	for _, port := range node.Intended().Outputs {
		takes := func(wire int32) bool {
			edge := &g.Edges[wire]
			return edge.CarriesAll() || edge.Out == port.Name && (edge.ToNode < 0 || !g.isIgnored(g.Node(edge.ToNode), edge.In))
		}
		if !slices.ContainsFunc(node.Out, takes) {
			untaken = append(untaken, sparePort{node, port.Name})
		}
	}
	return untaken
}

// sparePortFor finds a port that a node reads or declares, and is not given.
func (g *graphCheck) sparePortFor(target *sema.Node, untaken []sparePort) (sparePort, bool) {
	if len(untaken) == 0 {
		return sparePort{}, false
	}
	reads := g.harmlessReads(target)
	for _, spare := range untaken {
		isRead := slices.ContainsFunc(reads, func(read keyReads) bool { return read.key == spare.name })
		isDeclaredByBoth := spare.node.IsInput() && leavesOptionalPortEmpty(target, spare.name)
		if (isRead || isDeclaredByBoth) && spare.node != target && !g.wouldMakeFirstLoop(spare.node, target) {
			return spare, true
		}
	}
	return sparePort{}, false
}

func leavesOptionalPortEmpty(node *sema.Node, name string) bool {
	port := node.Input(name)
	return port != nil && port.Schema != nil && !port.Required && !node.Brought(name) && !node.IsOutput()
}

// wouldMakeFirstLoop reports whether a wire between two nodes would lead backwards, in a graph that has no loop.
func (g *graphCheck) wouldMakeFirstLoop(from, to *sema.Node) bool {
	return !g.Cyclic && g.flow().LeadsTo(g.NodeIndex(to.ID), g.NodeIndex(from.ID))
}

// lackOf says what a node goes without, as the rest of a sentence about it, or "". It names the port if it can.
// It leaves out what the node fails without, which other rules report.
func (g *graphCheck) lackOf(node *sema.Node) (lack, port string) {
	isLeftOut := func(port component.Port) bool { return !node.Brought(port.Name) }
	switch {
	case node.Code() != nil:
		for _, read := range g.harmlessReads(node) {
			if !read.guarded {
				return "reads " + quote(read.key) + ", which never comes", read.key
			}
		}
	case node.IsOutput():
		for _, declared := range node.Ports().Inputs {
			if declared.Schema != nil && isLeftOut(declared) {
				return "declares " + quote(declared.Name) + ", which never comes", declared.Name
			}
		}
	case node.Callee != nil && len(node.In) == 0 && len(node.Out) > 0:
		isRequired := func(port component.Port) bool { return port.Required && isLeftOut(port) }
		if slices.ContainsFunc(node.Ports().Inputs, isLeftOut) && !slices.ContainsFunc(node.Ports().Inputs, isRequired) {
			return "has no wire into it", ""
		}
	case node.ChangesSomething() && node.Definition.Traffic != nil && node.Definition.Traffic.Body != nil:
		method := node.Configured(node.Definition.Traffic.MethodPort).Str()
		if (method == "POST" || method == "PUT") && node.Definition.Traffic.Body(node.Inputs()) == shape.Never {
			return "sends a " + method + " with no body", ""
		}
	}
	return "", ""
}

// harmlessReads lists the ports that a node's code reads and is never given, where no other rule has more than an info for that.
func (g *graphCheck) harmlessReads(node *sema.Node) []keyReads {
	code := node.Code()
	if code == nil || !code.TakesPorts() || len(g.matchOf(node).mismatches) > 0 {
		return nil
	}
	return slices.DeleteFunc(readsByKey(code.Reading()), func(read keyReads) bool {
		if node.Brought(read.key) || slices.Contains(code.Use.Withheld, read.key) {
			return true
		}
		_, isWithin := reading.Holder(code.Argument().Sure(), read.key)
		isNeeded := !read.guarded && (read.entered || node.Input(read.key) != nil)
		return isWithin || isNeeded
	})
}
