package rules

import (
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/template"
	"bgltools/runtime/lang/uritemplate"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// This file finds the habits of other tools' templates.

func foreignTemplateRules() []*Rule {
	addressing := func(base string) Example {
		return through(`"type": "urlTemplate", "configuration": {"template": "`+base+`/item/{id}", "base": "https://api.example"}`, "id", "url")
	}
	return []*Rule{
		{
			Name: "unfilled-placeholder", Severity: Warning, checkGraph: checkUnfilledPlaceholders,
			Summary: "A setting has a placeholder, and its component fills none.",
			Explanation: "Only `promptTemplate` and `urlTemplate` fill placeholders. Anywhere else, code included, `{{name}}` is used as it is. " +
				"Since such text may be meant, it is reported only in a URL, or where the name is that of a port.",
			Wrong: through(`"type": "text", "configuration": {"systemInstruction": "Answer {{text}} briefly."}`, "text", "text"),
			Right: through(`"type": "text", "configuration": {"systemInstruction": "Answer briefly."}`, "text", "text"),
		},
		{
			Name: "escaped-base", Severity: Warning, checkGraph: checkEscapedBases,
			Summary:     "A URL template begins with a variable whose `://` is escaped.",
			Explanation: "`{name}` escapes all punctuation, so the result is no URL. `{+name}` keeps it.",
			Fix:         "Adds the `+`.",
			Wrong:       addressing("{base}"),
			Right:       addressing("{+base}"),
		},
	}
}

// checkForeignTags reports the first tag of another template language that names a port of the node, such as {{#if name}}.
func (g *graphCheck) checkForeignTags(node *sema.Node, text *jsontree.Node, lookalikes []template.Lookalike) {
	ports := append(portNames(node.Intended().Inputs), node.Supplied()...)
	for _, tag := range template.Tags(text.Text()) {
		written := text.Text()[tag.Start:tag.End]
		span := g.spanWithin(text, tag.Start, tag.End)
		if name, isTripled := template.Tripled(text.Text(), tag); isTripled {
			meant := "{{" + name + "}}"
			g.reportAt(node.Node, text, "%s leaves a brace on each side of the value, and nothing is escaped here anyway", quote(written)).marking(span).suggest(meant, edit.Edit{Span: span, Text: meant})
			return
		}
		isKnown := template.IsPlaceholder(written) || template.IsPlaceholder(written[1:len(written)-1]) ||
			slices.ContainsFunc(lookalikes, func(other template.Lookalike) bool { return other.Span == tag })
		named := slices.IndexFunc(ports, func(port string) bool { return port != text.Key && words.HasWord(written, port) })
		if isKnown || named < 0 && (!node.Starred.Open || !template.IsBlock(written)) {
			continue
		}
		f := g.reportAt(node.Node, text, "%s stays as text, since a template has only plain placeholders such as {{name}}: work that part out in a script before it", quote(written)).marking(span)
		for _, port := range ports {
			f.causes(unsupplied(node, port)).causes(misspelt(text, port))
		}
		for _, u := range g.unlisted(node) {
			f.causes(misread(u.at))
		}
		if named >= 0 {
			f.symptomOf(misspelt(text, ports[named]))
		}
		return
	}
}

func checkUnfilledPlaceholders(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		if node.Definition == nil || node.Shadowed || g.file.Flawed(node.Source) {
			continue
		}
		members := node.Config.Members()
		for k := range members {
			member := &members[k]
			switch own := node.Definition.Ports.Input(member.Key); {
			case node.WireInto(member.Key) != nil:
			case own == nil && node.IsOutput(), own != nil && own.Holds == component.Data && node.Ports().Code == nil:
				g.checkUnfilled(node, own, member)
			case own != nil && node.Code() != nil && node.Code().Use.Port == member.Key:
				g.passageOf(node).checkPlaceholdersInCode()
			}
		}
	}
}

// checkUnfilled reports the first placeholder within a configured value, and whether there is one. port is nil for an output's.
func (g *graphCheck) checkUnfilled(node *sema.Node, port *component.Port, v *jsontree.Node) bool {
	for i := range v.Children() {
		if g.checkUnfilled(node, port, &v.Children()[i]) {
			return true
		}
	}
	isURL := port != nil && port.IsURL
	at, given, found := g.findUnfilled(node, v.Str(), isURL)
	if !found {
		return false
	}
	advice := `build the text in a "promptTemplate"`
	if isURL {
		advice = `build the URL in a "urlTemplate", where a variable is {name}`
	}
	f := g.reportAt(node.Node, v, "%s fills no placeholders, so %s is used as it is: %s, and wire that in", describeNode(node), quote(v.Text()[at.Start:at.End]), advice).
		marking(g.spanWithin(v, at.Start, at.End))
	for _, u := range given {
		f.causes(misread(u.at))
	}
	return true
}

// findUnfilled finds braces that were meant to be filled, and the ignored ports that they name.
func (g *graphCheck) findUnfilled(node *sema.Node, text string, isURL bool) (at jsontree.Span, given []portUse, found bool) {
	if !strings.ContainsAny(text, "{$") && !isURL {
		return at, nil, false
	}
	if !node.IsOutput() {
		given = slices.DeleteFunc(g.unlisted(node), func(u portUse) bool { return !words.HasWord(text, u.port) })
	}
	for _, tag := range template.Tags(text) {
		written := text[tag.Start:tag.End]
		// "$json" and its like are n8n's.
		if isURL || strings.HasPrefix(strings.TrimLeft(written, "{ "), "$") || slices.ContainsFunc(template.NamesIn(written), g.isPortName) {
			return tag, given, true
		}
	}
	names := slices.Clone(node.Starred.Names)
	for _, u := range given {
		names = append(names, u.port)
	}
	for variable := range uritemplate.Variables(text) {
		if isURL && g.isPortName(variable.Name) {
			names = append(names, variable.Name)
		}
	}
	for _, name := range names {
		if at, found := template.Variable(text, name); found && node.Input(name) == nil {
			return at, given, true
		}
	}
	return at, nil, false
}

// isPortName reports whether a name is written in the graph, and not only as a placeholder's or a node's.
func (g *graphCheck) isPortName(name string) bool {
	return g.Uses(name) > 1 || g.Uses(name) == 1 && g.NodeIndex(name) < 0
}

// checkPlaceholdersInCode reports a port that code never reads, but has in braces within a string.
func (p passage) checkPlaceholdersInCode() {
	for _, u := range p.matchOf(p.node).unread {
		for _, written := range [...]string{"{{" + u.port + "}}", "{{ " + u.port + " }}", "${" + u.port + "}"} {
			if start := strings.Index(p.text.Text(), written); start >= 0 && len(p.node.Code().Reading().Faults) == 0 {
				advice := "take the port from the argument, and write it in a `template ${literal}`"
				if p.node.Code().Expression != nil {
					advice = `join the port to the text with "&"`
				}
				p.reportAtText("%s has %s as plain text, and never reads port %s: %s", p.subject, quote(written), quote(u.port), advice).
					marking(p.spanWithin(p.text, start, start+len(written))).causes(misread(u.at))
				return
			}
		}
	}
}

func checkEscapedBases(g *graphCheck) {
	g.eachText(component.URITemplate, func(node *sema.Node, text *jsontree.Node) {
		name, rest, isClosed := strings.Cut(strings.TrimPrefix(text.Text(), "{"), "}")
		if !strings.HasPrefix(text.Text(), "{") || !isClosed || !template.IsPlaceholder("{{"+name+"}}") || strings.Contains(rest, "://") {
			return
		}
		isFetched := slices.ContainsFunc(node.Out, func(wire int32) bool {
			edge := &g.Edges[wire]
			if edge.ToNode < 0 || edge.Out == "" {
				return false
			}
			into := edge.In
			if edge.CarriesAll() {
				into = node.Definition.Ports.Outputs[0].Name
			}
			port := g.Node(edge.ToNode).Input(into)
			return port != nil && port.IsURL
		})
		if isFetched || rest != "" && strings.Contains(node.Configured(name).Str(), "://") {
			span, meant := g.spanWithin(text, 0, len("{"+name+"}")), "{+"+name+"}"
			g.reportAt(node.Node, text, `%s escapes the "://" of its value, so the result is no URL`, quote("{"+name+"}")).marking(span).suggest(meant, edit.Edit{Span: span, Text: meant})
		}
	})
}
