package rules

import (
	"fmt"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/words"
)

func checkUnusedPorts(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		if node.Ports().OpenInputs != "" || node.Shadowed || g.file.Flawed(node.Source) {
			continue
		}
		var taken []string
		for _, s := range g.unlisted(node) {
			if taken == nil {
				taken = portNames(node.Ports().Inputs)
			}
			g.reportUnused(node, s, taken)
		}
	}
}

func (g *graphCheck) reportUnused(node *sema.Node, u portUse, taken []string) {
	const format = "%s has no port %s, so this value is ignored"
	var f *Finding
	purpose := g.purposeOf(node, u.port)
	switch meant, isNear := g.near.Near(u.port, taken); {
	case purpose != "":
		f = g.reportUse(node, u, format+": %s", describeNode(node), quote(u.port), purpose).causes(unsupplied(node, u.port))
		f.Severity = Warning
		if meant, isWithin := node.Ports().MeantPort(u.port); meant != nil && !isWithin {
			f.offer(changeTo(meant.Name), u.rename(meant.Name)).causes(unsupplied(node, meant.Name))
		}
	case isNear && !node.Brought(meant):
		f = g.reportTypo(node, []portUse{u}, node.Input(meant), format, describeNode(node), quote(u.port))
		f.Severity = Warning
	case isNear && u.edge == nil && node.Configured(meant) != nil:
		f = g.reportUse(node, u, format+", and %s is configured already: remove one of them", describeNode(node), quote(u.port), quote(meant))
		f.Severity = Warning
	case isNear:
		f = g.reportUse(node, u, format, describeNode(node), quote(u.port)).suggest(meant, u.rename(meant))
		f.Severity = Warning
	case len(taken) > 0:
		f = g.reportUse(node, u, format+": it takes %s", describeNode(node), quote(u.port), quoteAll(taken, "and"))
	default:
		f = g.reportUse(node, u, format, describeNode(node), quote(u.port))
	}
	if f.Severity == Warning {
		f.causes(misread(u.at))
	}
	if f.symptomOf(misread(u.at)); u.edge == nil {
		f.offer("Remove "+quote(u.port), edit.Remove(g.doc.Text, node.Config, u.at))
	} else {
		f.offer("Remove the wire", g.removeWire(u.edge))
	}
}

// maySupply reports whether a node may get a port, or would but for a faulty wire.
func (g *graphCheck) maySupply(node *sema.Node, port string) bool {
	return node.Configured(port) != nil || node.Wired(port) || g.StrayWireCarries(port)
}

func checkMissingPorts(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		if len(node.Ports().Inputs) == 0 || node.Shadowed || g.file.Flawed(node.Source) {
			continue
		}
		var missing, idle, expected []string
		for k := range node.Ports().Inputs {
			switch port := &node.Ports().Inputs[k]; {
			case !port.Required && !port.Idle && !port.Expected, g.maySupply(node, port.Name):
			case port.Required:
				missing = append(missing, port.Name)
			case port.Idle:
				idle = append(idle, port.Name)
			default:
				expected = append(expected, port.Name)
			}
		}
		oneOf := node.Ports().OneOf
		expected = g.withoutMisspelt(node, expected)
		switch {
		case len(missing) > 0:
			g.reportMissing(node, missing, "fails without", Error)
		case len(oneOf) > 0 && !slices.ContainsFunc(oneOf, func(port string) bool {
			return node.Configured(port).Truthy() || node.Wired(port) || g.StrayWireCarries(port)
		}):
			if len(g.reportMisspelt(node, oneOf, "fails without", Error)) == len(oneOf) {
				g.reportNode(node.Node, "%s fails without port %s: wire or configure one", describeNode(node), quoteAll(oneOf, "or")).symptomOf(unsupplied(node, oneOf[0]))
			}
		case len(idle) > 0 && node.Output(idle[0]) != nil:
			// The output of the same name is then never given.
			severity := Warning
			if g.starvesAnother(node, idle[0]) {
				severity = Error
			}
			g.reportMissing(node, idle, "gives nothing without", severity)
		case len(idle) > 0:
			if len(g.withoutMisspelt(node, idle)) > 0 {
				g.reportNode(node.Node, "%s only passes its input on without %s: wire or configure it", describeNode(node), counted("port", idle)).Severity = Info
			}
		case len(expected) > 0 && node.IsOutput():
			g.reportMissing(node, expected, "breaks its own schema without", Warning)
		case len(expected) > 0:
			g.reportMissing(node, expected, "leaves a gap in its result without", Warning)
		case node.IsOutput():
			g.checkOutputIsWired(node)
		default:
			g.checkCallsWith(node)
		}
	}
}

// checkOutputIsWired reports an output that declares ports, and that nothing leads to.
func (g *graphCheck) checkOutputIsWired(node *sema.Node) {
	declared := slices.DeleteFunc(portNames(node.Ports().Inputs), func(name string) bool { return node.Input(name).Schema == nil })
	if len(declared) > 0 && len(g.Nodes) > 1 && len(node.In) == 0 && !g.Entries.Tagged && len(node.Config.Members()) == 1 && !node.Doubtful && !g.HasStrayWire() {
		f := g.reportNode(node.Node, "output %s declares %s, but no wire leads to it, so it runs at the start and reports nothing: wire it in, or remove it",
			named(node.Node), counted("port", declared))
		g.markMissing(f, node, Warning, declared...)
	}
}

// starvesAnother reports whether some node waits for a port that only this output of the node could bring.
func (g *graphCheck) starvesAnother(node *sema.Node, out string) bool {
	return slices.ContainsFunc(node.Out, func(wire int32) bool {
		return g.Edges[wire].Out == out && g.flow().IsOnlySupply(wire)
	})
}

// withoutMisspelt leaves out the ports that the node is given under a near name, which are for unused-port and misspelt-port.
func (g *graphCheck) withoutMisspelt(node *sema.Node, ports []string) []string {
	if len(ports) == 0 {
		return nil
	}
	found := map[string]bool{}
	for _, u := range g.unlisted(node) {
		meant, isNear := g.nearPort(u.port, ports)
		found[meant] = found[meant] || isNear
	}
	return slices.DeleteFunc(ports, func(name string) bool { return found[name] })
}

// reportMisspelt reports the missing ports that the node is given under a near name, each at the typo. It returns the others.
func (g *graphCheck) reportMisspelt(node *sema.Node, missing []string, consequence string, severity Severity) []string {
	// Of several names near one port, the rarest is the typo.
	typos := map[string][]portUse{}
	for _, u := range g.unlisted(node) {
		switch meant, isNear := g.near.Near(u.port, missing); {
		case !isNear:
		case typos[meant] == nil || g.Uses(u.port) < g.Uses(typos[meant][0].port):
			typos[meant] = []portUse{u}
		case u.port == typos[meant][0].port:
			typos[meant] = append(typos[meant], u)
		}
	}
	var rest []string
	for _, name := range missing {
		uses := typos[name]
		if uses == nil {
			rest = append(rest, name)
			continue
		}
		f := g.reportTypo(node, uses, node.Input(name), "%s %s port %s, and is given %s instead", describeNode(node), consequence, quote(name), quote(uses[0].port))
		for _, u := range uses {
			f.causes(misread(u.at))
		}
		g.markMissing(f, node, severity, name)
	}
	return rest
}

// markMissing completes a finding on ports that a node lacks.
func (g *graphCheck) markMissing(f *Finding, node *sema.Node, severity Severity, ports ...string) {
	if f.Severity = severity; node.EndsCall() {
		for _, port := range ports {
			f.causes(unreported(g.Graph.Graph, port))
		}
	}
}

func (g *graphCheck) reportMissing(node *sema.Node, missing []string, consequence string, severity Severity) {
	rest := g.reportMisspelt(node, missing, consequence, severity)
	if len(rest) == 0 {
		return
	}
	f := g.reportNode(node.Node, "%s %s %s", describeNode(node), consequence, counted("port", rest))
	if len(rest) == 1 {
		f.symptomOf(unsupplied(node, rest[0]))
	}
	g.markMissing(f, node, severity, rest...)
	for _, name := range rest[:min(len(rest), longestList)] {
		g.relateDeclaration(f, node.Input(name))
	}
	port, unlisted := node.Input(rest[0]), g.unlisted(node)
	if port.Required && port.Schema.Get("default") != nil {
		f.Message += ", since a called board does not use the default of a required port"
	}
	// Where ports have no other use, one too many and one too few are most likely a port that was renamed.
	if len(missing) == 1 && len(unlisted) == 1 && (node.Ports().OpenInputs == "" || port.Schema != nil) {
		u := unlisted[0]
		f.Message += ", and is given " + quote(u.port) + " instead"
		f.hint(port.Name).relate(g.doc, u.span(), "%s is given here", quote(u.port)).offer("Change "+quote(u.port)+" to "+quote(port.Name), u.rename(port.Name)).causes(misread(u.at))
	} else {
		f.Message += ": wire or configure " + words.Plural(len(rest), "it", "them")
	}
}

func checkOutputSchemas(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		if !node.IsOutput() || node.Shadowed {
			continue
		}
		unfilled := slices.DeleteFunc(portNames(node.Ports().Inputs), func(name string) bool {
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
				named(node.Node), quoteAll(unfilled, "and"), quote(s.port))
			g.relateDeclaration(f, node.Input(unfilled[0]))
			f.symptomOf(misread(s.at))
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
				g.reportAt(node.Node, member, "%s fails unless its %s has the type %s, and this value has the type %s", describeNode(node), quote(in.Name), in.Accepts, member.Kind).Severity = Warning
			}
		}
	}
}

func (g *graphCheck) checkWireTypes() {
	for i := range g.Edges {
		edge := &g.Edges[i]
		if edge.CarriesAll() && edge.ToNode >= 0 && edge.FromNode >= 0 {
			g.checkStarredTypes(edge)
		}
		if edge.ToNode < 0 || len(g.Node(edge.ToNode).Ports().Inputs) == 0 || !g.readsPort(edge) || g.file.Flawed(g.Nodes[edge.ToNode].Source) {
			continue
		}
		target := g.Node(edge.ToNode)
		out, in := g.Node(edge.FromNode).Output(edge.Out), target.Input(edge.In)
		if in == nil || (out == nil || out.Type.Overlaps(in.Accepts)) && g.checkCarriedType(edge, in) {
			continue
		}
		if out == nil || out.Type == component.Null || out.Type.Overlaps(in.Accepts) && out.Type.Overlaps(in.Type) {
			continue
		}
		var f *Finding
		if given := fmt.Sprintf("port %s of %s has the type %s", quote(edge.Out), g.named(edge.From), out.Type); !out.Type.Overlaps(in.Accepts) {
			f = g.reportWire(edge, "", "%s, and %s fails unless its %s has the type %s: ", given, describeNode(target), quote(edge.In), in.Accepts)
			if out.Schema == nil {
				f.Message += adviceOnType(g.Node(edge.FromNode), in, out.Type.Shape())
			} else {
				f.Message += "convert the value, or correct the schema"
			}
			f.Severity = Warning
		} else {
			f = g.reportWire(edge, "", "%s, but %s declares the type %s for %s", given, describeNode(target), in.Type, quote(edge.In))
		}
		g.relateDeclaration(f, out)
		g.relateDeclaration(f, in)
	}
}

// checkStarredTypes looks at the ports that a "*" wire is known to bring, and that nothing else supplies.
func (g *graphCheck) checkStarredTypes(edge *schema.Edge) {
	source, target := g.Node(edge.FromNode), g.Node(edge.ToNode)
	for _, name := range target.Starred.Names {
		if in := target.Input(name); in != nil && source.Output(name) != nil && target.WireInto(name) == nil {
			g.checkCarriedType(edge, in)
		}
	}
}

func checkAllowedValues(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		for k := range node.Ports().Inputs {
			port := &node.Ports().Inputs[k]
			if port.Allowed == nil || node.WireInto(port.Name) != nil || node.Source.Broken {
				continue
			}
			given := node.Configured(port.Name)
			if given.Str() == "" || slices.Contains(port.Allowed, given.Text()) {
				continue
			}
			f := g.reportAt(node.Node, given, "%s fails unless its %s is %s", describeNode(node), quote(port.Name), quoteAll(port.Allowed, "or"))
			meant, _ := words.Near(given.Text(), port.Allowed)
			for _, allowed := range port.Allowed {
				if meant == "" && words.HasWord(allowed, strings.ToLower(given.Text())) {
					meant = allowed
				}
			}
			if meant != "" {
				f.suggest(meant, edit.Replace(given, meant))
				continue
			}
			for _, choice := range port.Choices {
				f.offer(changeTo(choice), edit.Replace(given, choice))
			}
		}
	}
}
