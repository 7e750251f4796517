package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// portUse is one place that names a port of a node: a key of its configuration, or the "in" or "out" of a wire.
type portUse struct {
	port string
	at   *jsontree.Node
	// edge is nil for a configured port.
	edge *schema.Edge
}

func wireEnd(edge *schema.Edge, key string) portUse {
	at := edge.Source.Get(key)
	return portUse{at.Str(), at, edge}
}

func (u portUse) rename(port string) edit.Edit {
	if u.edge == nil {
		return edit.ReplaceKey(u.at, port)
	}
	return edit.Replace(u.at, port)
}

func (u portUse) span() jsontree.Span {
	if u.edge == nil {
		return u.at.KeySpan()
	}
	return u.at.Span()
}

// unlisted returns the places where a node is given a port that is not among its inputs.
func (g *graphCheck) unlisted(node *sema.Node) []portUse {
	var uses []portUse
	members := node.Config.Members()
	for i := range members {
		if node.Input(members[i].Key) == nil {
			uses = append(uses, portUse{members[i].Key, &members[i], nil})
		}
	}
	for _, wire := range node.In {
		if edge := &g.Edges[wire]; edge.CarriesOne() && node.Input(edge.In) == nil && !g.file.Flawed(edge.Source) {
			uses = append(uses, wireEnd(edge, "in"))
		}
	}
	return uses
}

func (g *graphCheck) reportUse(node *sema.Node, u portUse, format string, args ...any) *Finding {
	if u.edge != nil {
		return g.reportWire(u.edge, u.at.Key, format, args...)
	}
	return g.reportAt(node.Node, u.at, format, args...).marking(u.span())
}

// nearPort returns the port that a name was most likely meant as. Names that differ only by a number are both meant.
func (g *graphCheck) nearPort(name string, ports []string) (string, bool) {
	stem := func(name string) string { return strings.TrimRightFunc(name, unicode.IsDigit) }
	meant, isNear := g.near.Near(name, ports)
	return meant, isNear && stem(meant) != stem(name)
}

// reportTypo reports that a port is supplied or read under a slightly different name, which all of uses
// share. If the port's own name is written in this node too, either could be the typo: the finding then
// marks the spelling that is rarer in the graph, and offers to change either.
func (g *graphCheck) reportTypo(node *sema.Node, uses []portUse, port *component.Port, format string, args ...any) *Finding {
	u := uses[0]
	at, span, edits := g.respell(node, port, u.port)
	isInPort, isOutput := edits != nil && g.Uses(port.Name) < g.Uses(u.port), u.edge != nil && u.at.Key == "out"
	if isInPort && isOutput && g.near.Allows(len(node.Out)) {
		for _, wire := range node.Out {
			if edge := &g.Edges[wire]; edge != u.edge && edge.Out == u.port {
				uses = append(uses, wireEnd(edge, "out"))
			}
		}
	}
	renames := make([]edit.Edit, len(uses))
	for i, use := range uses {
		renames[i] = use.rename(port.Name)
	}
	changeUse := "Change " + quote(u.port) + " to " + quote(port.Name)
	changePort := "Change " + quote(port.Name) + " to " + quote(u.port)
	if isInPort {
		f := g.reportAt(node.Node, at, format, args...).marking(span).relate(g.doc, u.span(), "%s is named here", quote(u.port))
		if u.edge != nil {
			f.OtherNode = map[string]string{"in": u.edge.From, "out": u.edge.To}[u.at.Key]
		}
		if isOutput {
			// Several wires may read the one misspelt port.
			f.causes(misspelt(at, port.Name)).symptomOf(misspelt(at, port.Name))
		}
		f.Message += "; did you mean " + quote(u.port) + " here, in place of " + quote(port.Name) + "?"
		return f.offer(changePort, edits...).offer(changeUse, renames...)
	}
	f := g.reportUse(node, u, format, args...).hint(port.Name).offer(changeUse, renames...)
	if g.relateDeclaration(f, port); edits != nil {
		f.offer(changePort, edits...)
	}
	return f
}

// respell returns where a node's own template, code or schema first names a port, and the edits that give it another name there.
// There are none for a port that a component or another board names.
func (g *graphCheck) respell(node *sema.Node, port *component.Port, name string) (at *jsontree.Node, span jsontree.Span, edits []edit.Edit) {
	if len(port.Mentions) > mostRelated || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
		return nil, span, nil
	}
	for _, mention := range port.Mentions {
		change := edit.Edit{Span: g.spanWithin(mention.Text, mention.Span.Start, mention.Span.End), Text: name}
		if mention.Shorthand {
			change.Text += ": " + port.Name
		}
		edits = append(edits, change)
	}
	if edits != nil {
		at, span = port.Mentions[0].Text, edits[0].Span
	}
	if port.Schema == nil || port.SchemaIn != nil || node.Config == nil {
		return at, span, edits
	}
	// The path leads through the configured schema and its "properties".
	if path := node.Config.PathTo(port.Schema); len(path) == 4 && path[3] == port.Schema {
		edits = append(edits, edit.ReplaceKey(port.Schema, name))
		required := path[1].Get("required").Items()
		if i := slices.IndexFunc(required, func(item jsontree.Node) bool { return item.Str() == port.Name }); i >= 0 {
			edits = append(edits, edit.Replace(&required[i], name))
		}
		if at == nil {
			at, span = port.Schema, port.Schema.KeySpan()
		}
	}
	return at, span, edits
}

// relateDeclaration points to the schema, or else the placeholder, that names a port.
func (g *graphCheck) relateDeclaration(f *Finding, port *component.Port) {
	switch {
	case port == nil:
	case port.Schema != nil:
		f.relate(cmp.Or(port.SchemaIn, g.doc), port.Schema.KeySpan(), "%s is declared here", quote(port.Name))
	case len(port.Mentions) > 0:
		first := port.Mentions[0]
		f.relate(g.doc, g.spanWithin(first.Text, first.Span.Start, first.Span.End), "%s is named here", quote(port.Name))
	}
}
