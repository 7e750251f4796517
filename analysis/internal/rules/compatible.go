package rules

import (
	"context"
	"fmt"
	"slices"

	"bgltools/analysis/sema"
	"bgltools/analysis/sema/flow"
	"bgltools/runtime/loader"
	"bgltools/runtime/takes"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// BreakingChange is the name of the rule that compares a file with an earlier version of it.
const BreakingChange = "breaking-change"

func compatibilityRules() []*Rule {
	return []*Rule{{
		Name: BreakingChange, Severity: Error, checkFile: checkCompatibility,
		Summary: "A board can no longer be called as it could at the revision that `--compatible-with` names.",
		Explanation: "A label or an input port is gone, a port is newly required or takes less, an output port is no longer given, or the board itself is gone or renamed. " +
			"This is checked for a file's top board, the subgraphs that it `exports`, and a kit's components. In the example, the earlier version is the right one. " +
			"Where the break is meant, list it under `ignore` in the config.",
		Wrong: example(ask+say, wires("ask.text > say.greeting")),
		Right: example(ask+say, wires("ask.text > say.text")),
	}}
}

func checkCompatibility(p *fileCheck) {
	if p.earlier == nil {
		return
	}
	if p.isGone {
		p.reportStart(p.doc.Root, "this file is gone, or is no longer a board, so nothing can call it")
		return
	}
	if p.doc.Root.Broken {
		return
	}
	for _, before := range p.earlier.Graphs() {
		name, isOffered := offeredAs(before.Graph)
		if !isOffered || !before.Whole() {
			continue
		}
		board, err := loader.Select(p.doc, name, "")
		if before.Doc.IsKit {
			board, err = loader.ComponentsOf(p.doc)[name], nil
		}
		if board == nil || err != nil {
			p.reportStart(p.doc.Root, "the board %s is gone from this file", quote(name))
		} else if now := p.resolver.Graph(board); now.Whole() {
			g := &graphCheck{fileCheck: p, Graph: now}
			g.compareWith(before)
		}
	}
}

// offeredAs returns the name under which a file offers a graph to others. That of the top board is "".
func offeredAs(g *schema.Graph) (name string, isOffered bool) {
	if g.Outer == nil {
		return g.Name, true
	}
	exports := g.Outer.Source.Get("exports")
	return g.Name, g.Outer == g.Doc.Board && (exports.Lists(g.Name) || exports.Lists("#"+g.Name))
}

// reportStart marks the first character of a value.
func (p *fileCheck) reportStart(at *jsontree.Node, format string, args ...any) *Finding {
	return p.report(at, format, args...).marking(at.Span().Head())
}

func (g *graphCheck) compareWith(before *sema.Graph) {
	said := map[string]bool{} // Labels often share their nodes.
	for _, label := range before.Entries.Labels {
		was, is := offerOf(before, label), offerOf(g.Graph, label)
		report := func(at *schema.Node, format string, args ...any) {
			message := fmt.Sprintf(format, args...)
			if said[message] {
				return
			}
			said[message] = true
			if at == nil {
				g.reportStart(g.Source, "%s", message).Graph = g.Graph.Graph
			} else {
				g.reportNode(at, "%s", message)
			}
		}
		if len(is.entries) == 0 {
			report(nil, "the label %s is gone, so a run that starts there fails", quote(label))
			continue
		}
		is.compareInputs(was, report)
		for _, port := range was.outputs {
			if !is.gives(port, was) {
				report(first(is.outputNodes), "the output port %s is no longer given", quote(port))
			}
		}
	}
}

func first(nodes []*schema.Node) *schema.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

// offer is what a board takes and gives under one label.
type offer struct {
	*sema.Graph
	entries                 []int
	inputNodes, outputNodes []*schema.Node
	// ports are those that a form asks for. inputs adds those that only a wire names.
	ports           takes.Ports
	inputs, outputs []string
	// declared are the ports in the outputs' schemas.
	declared           []string
	takesAny, givesAny bool
}

func offerOf(g *sema.Graph, label string) *offer {
	o := &offer{Graph: g, entries: g.Entries.For(label)}
	o.inputNodes = takes.Reachable(g.Graph, o.entries, "input")
	wanted, open := takes.Invocation(g.Graph, o.inputNodes)
	o.ports, o.takesAny = takes.PortsOf(wanted), open
	for _, input := range o.inputNodes {
		ports, _ := g.InputPorts(input)
		for _, port := range ports {
			o.inputs = append(o.inputs, port.Name)
		}
	}
	for _, output := range takes.Reachable(g.Graph, o.entries, "output") {
		index := g.NodeIndex(output.ID)
		node := g.Node(index)
		o.outputNodes = append(o.outputNodes, output)
		if !flow.Of(g).Fate(index).Runs {
			continue
		}
		o.outputs = append(o.outputs, slices.DeleteFunc(node.Supplied(), func(port string) bool { return port == "schema" })...)
		o.givesAny = o.givesAny || node.Starred.Open || node.Starred.Full() || node.Doubtful
		for _, port := range node.Config.Get("schema").Get("properties").Members() {
			o.declared = append(o.declared, port.Key)
			if node.Starred.Open {
				o.outputs = append(o.outputs, port.Key)
			}
		}
	}
	return o
}

// gives takes a "*" wire to bring any port, unless the output's schema has dropped that.
func (o *offer) gives(port string, was *offer) bool {
	isDropped := len(o.declared) > 0 && slices.Contains(was.declared, port)
	return slices.Contains(o.outputs, port) || o.givesAny && !isDropped
}

func (o *offer) compareInputs(was *offer, report func(at *schema.Node, format string, args ...any)) {
	at := first(o.inputNodes)
	for _, name := range was.inputs {
		if !o.takesAny && !slices.Contains(o.inputs, name) {
			report(at, "the input port %s is gone, so what a caller gives there is lost", quote(name))
		}
	}
	for _, port := range o.ports {
		var before takes.Port
		if i := slices.IndexFunc(was.ports, func(other takes.Port) bool { return other.Name == port.Name }); i >= 0 {
			before = was.ports[i]
		}
		isNew := !slices.Contains(was.inputs, port.Name)
		if port.Required && !before.Required {
			report(at, "the input port %s is newly required", quote(port.Name))
		} else if waiting := o.waitsFor(port, was); isNew && waiting != "" {
			report(at, "the input port %s is newly required, since %s waits for it", quote(port.Name), quote(waiting))
		}
		if isNew {
			continue
		}
		if reason := port.TakesLess(context.Background(), before); reason != "" {
			report(at, "the input port %s takes less: %s", quote(port.Name), reason)
		}
	}
}

// waitsFor returns the id of a node that could run before, and now cannot without a port of the first input. It is "" if there is none.
func (o *offer) waitsFor(port takes.Port, was *offer) string {
	if port.Schema.Has("default") || was.takesAny {
		return ""
	}
	for _, wire := range o.inputNodes[0].Out {
		edge := &o.Edges[wire]
		earlier := was.NodeIndex(edge.To)
		if edge.Out == port.Name && earlier >= 0 && flow.Of(was.Graph).Fate(earlier).Runs && flow.Of(o.Graph).IsOnlySupply(wire) {
			return edge.To
		}
	}
	return ""
}
