package rules

import (
	"fmt"
	"slices"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// supply is one place where a node is given a port: a key of its configuration, or the "in" of a wire.
type supply struct {
	port string
	at   *jsontree.Node
	// edge is nil for a configured port.
	edge *schema.Edge
}

func (s supply) rename(port string) edit.Edit {
	if s.edge == nil {
		return edit.ReplaceKey(s.at, port)
	}
	return edit.Replace(s.at, port)
}

func (s supply) span() jsontree.Span {
	if s.edge == nil {
		return s.at.KeySpan()
	}
	return s.at.Span()
}

// unlisted returns the places where a node is given a port that is not among its inputs.
func (g *graphCheck) unlisted(node *sema.Node) []supply {
	var supplies []supply
	members := node.Config.Members()
	for i := range members {
		if node.Input(members[i].Key) == nil {
			supplies = append(supplies, supply{members[i].Key, &members[i], nil})
		}
	}
	for _, wire := range node.In {
		if edge := &g.Edges[wire]; edge.CarriesOne() && node.Input(edge.In) == nil && !g.file.Flawed(edge.Source) {
			supplies = append(supplies, supply{edge.In, edge.Source.Get("in"), edge})
		}
	}
	return supplies
}

func checkUnusedPorts(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		if node.Ports.OpenInputs != "" || node.Shadowed || g.file.Flawed(node.Source) {
			continue
		}
		var taken []string
		for _, s := range g.unlisted(node) {
			if taken == nil {
				taken = portNames(node.Ports.Inputs)
			}
			g.reportUnused(node, s, taken)
		}
	}
}

func (g *graphCheck) reportUnused(node *sema.Node, s supply, taken []string) {
	const format = "%s has no port %s, so this value is ignored"
	var f *Finding
	if s.edge != nil {
		f = g.reportWire(s.edge, "in", format, describeNode(node), quote(s.port))
	} else {
		f = g.reportAt(node.Node, s.at, format, describeNode(node), quote(s.port)).marking(s.span())
	}
	f.symptomOf(misread(s.at))
	if meant, isNear := g.near.Near(s.port, taken); isNear && (s.edge != nil || node.Configured(meant) == nil) {
		f.suggest(meant, s.rename(meant))
	} else if isNear {
		f.Message += ", and " + quote(meant) + " is configured already: remove one of them"
	} else if f.Severity = Info; len(taken) > 0 {
		f.Message += ": it takes " + quoteAll(taken, "and")
	}
	if s.edge == nil {
		f.offer("Remove "+quote(s.port), edit.Remove(g.doc.Text, node.Config, s.at))
	} else {
		f.offer("Remove the wire", g.removeWire(s.edge))
	}
}

func checkMissingPorts(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		if len(node.Ports.Inputs) == 0 || node.Shadowed || g.file.Flawed(node.Source) {
			continue
		}
		mayArrive := func(port string) bool { return node.Wired(port) || g.StrayWireCarries(port) }
		var missing, idle []string
		for k := range node.Ports.Inputs {
			switch port := &node.Ports.Inputs[k]; {
			case !port.Required && !port.Idle, node.Configured(port.Name) != nil, mayArrive(port.Name):
			case port.Required:
				missing = append(missing, port.Name)
			default:
				idle = append(idle, port.Name)
			}
		}
		oneOf := node.Ports.OneOf
		switch {
		case len(missing) > 0:
			g.reportMissing(i, missing, "fails without "+counted("port", missing), words.Plural(len(missing), "it", "them"))
		case len(oneOf) > 0 && !slices.ContainsFunc(oneOf, func(port string) bool { return node.Configured(port).Truthy() || mayArrive(port) }):
			g.reportMissing(i, oneOf, "fails without port "+quoteAll(oneOf, "or"), "one")
		case len(idle) > 0 && node.Output(idle[0]) != nil:
			// The output of the same name is then never given.
			if f := g.reportMissing(i, idle, "gives nothing without "+counted("port", idle), "it"); !g.starvesAnother(node, idle[0]) {
				f.Severity = Warning
			}
		case len(idle) > 0:
			// A misspelt port gets the warning of unused-port instead.
			if !slices.ContainsFunc(g.unlisted(node), func(s supply) bool { return words.Resembles(s.port, idle[0]) }) {
				g.reportNode(node.Node, "%s only passes its input on without %s: wire or configure it", describeNode(node), counted("port", idle)).Severity = Info
			}
		default:
			g.checkCallsWith(node)
		}
	}
}

// starvesAnother reports whether some node waits for a port that only this output of the node could bring.
func (g *graphCheck) starvesAnother(node *sema.Node, out string) bool {
	return slices.ContainsFunc(node.Out, func(wire int32) bool {
		return g.Edges[wire].Out == out && g.flow().IsOnlySupply(wire)
	})
}

// reportMissing also points to where the ports are declared, and to any port that was most likely meant as one of them.
func (g *graphCheck) reportMissing(index int, missing []string, consequence, pronoun string) *Finding {
	node := g.Node(index)
	f := g.reportNode(node.Node, "%s %s", describeNode(node), consequence)
	for _, name := range missing[:min(len(missing), longestList)] {
		g.relateDeclaration(f, node.Input(name))
	}
	unlisted := g.unlisted(node)
	// Where ports have no other use, one too many and one too few are most likely a port that was renamed.
	renamed := len(missing) == 1 && len(unlisted) == 1 && (node.Ports.OpenInputs == "" || node.Input(missing[0]).Schema != nil)
	for _, s := range unlisted {
		meant, isNear := g.near.Near(s.port, missing)
		if renamed {
			meant = missing[0]
		} else if !isNear {
			continue
		}
		if f.causes(misread(s.at)); len(f.Fixes) == 0 {
			f.Message += fmt.Sprintf(", and is given %s instead; did you mean %s?", quote(s.port), quote(meant))
		}
		if len(f.Fixes) < longestList {
			f.relate(g.doc, s.span(), "%s is given here", quote(s.port)).offer("Change "+quote(s.port)+" to "+quote(meant), s.rename(meant))
		}
	}
	if len(f.Fixes) == 0 {
		f.Message += ": wire or configure " + pronoun
	}
	return f
}

func (g *graphCheck) relateDeclaration(f *Finding, port *component.Port) {
	if port == nil || port.Schema == nil {
		return
	}
	doc := port.SchemaIn
	if doc == nil {
		doc = g.doc
	}
	f.relate(doc, port.Schema.KeySpan(), "%s is declared here", quote(port.Name))
}

// checkCallsWith reports a node, such as a map, that calls a board with fewer ports than the board requires.
func (g *graphCheck) checkCallsWith(node *sema.Node) {
	for k := range node.Ports.Inputs {
		port := &node.Ports.Inputs[k]
		if port.CallsWith == nil || node.Wired(port.Name) {
			continue
		}
		callee, _ := g.resolver.BoardPortsIn(g.doc, node.BoardIn(port.Name))
		unmet := slices.DeleteFunc(slices.Clone(callee.Inputs), func(input component.Port) bool {
			return !input.Required || slices.Contains(port.CallsWith, input.Name)
		})
		if len(unmet) > 0 {
			f := g.reportNode(node.Node, `%s fails on any item: its board requires %s, and is given only %s; rename the port there, or fix its value with "curry"`,
				describeNode(node), counted("port", portNames(unmet)), quoteAll(port.CallsWith, "and"))
			g.relateDeclaration(f, &unmet[0])
		}
	}
}

func checkOutputSchemas(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		if !node.IsOutput() || node.Shadowed {
			continue
		}
		unfilled := slices.DeleteFunc(portNames(node.Ports.Inputs), func(name string) bool {
			return node.Input(name).Schema == nil || node.Wired(name) || node.Configured(name) != nil
		})
		if len(unfilled) == 0 {
			continue
		}
		for _, s := range g.unlisted(node) {
			if s.edge == nil {
				continue
			}
			f := g.reportWire(s.edge, "in", "output %s declares %s but reports %s instead, so a caller that goes by its schema gets nothing",
				quote(node.ID), quoteAll(unfilled, "and"), quote(s.port))
			g.relateDeclaration(f, node.Input(unfilled[0]))
			for _, name := range unfilled[:min(len(unfilled), longestList)] {
				f.offer(changeTo(name), s.rename(name))
			}
		}
	}
}

func checkTypes(g *graphCheck) {
	g.checkWireTypes()
	for i := range g.Nodes {
		node := g.Node(i)
		members := node.Config.Members()
		for k := range members {
			member := &members[k]
			in := node.Input(member.Key)
			if in == nil || in.Accepts.Overlaps(component.TypeOf(member)) || node.Wired(in.Name) || node.Shadowed || node.Configured(in.Name) != member {
				continue
			}
			// What is given in place of a board is for missing-board.
			if member.Truthy() && in.Holds != component.BoardReference || !member.Truthy() && in.Required {
				g.reportAt(node.Node, member, "%s fails unless its %s has the type %s, and this value has the type %s", describeNode(node), quote(in.Name), in.Accepts, member.Kind)
			}
		}
	}
}

func (g *graphCheck) checkWireTypes() {
	for i := range g.Edges {
		edge := &g.Edges[i]
		if edge.ToNode < 0 || len(g.Node(edge.ToNode).Ports.Inputs) == 0 || !g.readsPort(edge) || g.file.Flawed(g.Nodes[edge.ToNode].Source) {
			continue
		}
		target := g.Node(edge.ToNode)
		out, in := g.Node(edge.FromNode).Output(edge.Out), target.Input(edge.In)
		if out == nil || in == nil || out.Type == component.Null {
			continue
		}
		var f *Finding
		if given := fmt.Sprintf("port %s of %s has the type %s", quote(edge.Out), quote(edge.From), out.Type); !out.Type.Overlaps(in.Accepts) {
			f = g.reportWire(edge, "", "%s, and %s fails unless its %s has the type %s: convert the value, or correct the schema", given, describeNode(target), quote(edge.In), in.Accepts)
		} else if !out.Type.Overlaps(in.Type) {
			f = g.reportWire(edge, "", "%s, but %s declares the type %s for %s", given, describeNode(target), in.Type, quote(edge.In))
			f.Severity = Info
		} else {
			continue
		}
		g.relateDeclaration(f, out)
		g.relateDeclaration(f, in)
	}
}
