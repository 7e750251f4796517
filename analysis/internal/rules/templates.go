package rules

import (
	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/template"
	"bgltools/schema/jsontree"
)

func templateRules() []*Rule {
	greeting := func(placeholder string) string {
		return through(`"type": "promptTemplate", "configuration": {"template": "Hello, `+placeholder+`!"}`, "name", "text")
	}
	return []*Rule{{
		Name: "stray-placeholder", Severity: Warning, Also: Info, checkParts: checkLookalikes,
		Summary: "A template has braces that look like a placeholder, but stay as text.",
		Explanation: "A placeholder is exactly `{{name}}`. With a space inside, as in `{{ name }}`, or a path, as in `{{name.part}}`, nothing is filled in. " +
			"This is a warning where the node may be given a port of that name, and otherwise an info.",
		Fix:   "Removes the spaces.",
		Wrong: greeting("{{ name }}"),
		Right: greeting("{{name}}"),
	}}
}

func checkLookalikes(g *graphCheck) {
	g.eachText(component.Template, func(node *sema.Node, text *jsontree.Node) {
		lookalikes := template.Lookalikes(text.Text)
		// Finding a place within a string takes time in proportion to the string.
		for _, found := range lookalikes[:min(len(lookalikes), mostRelated)] {
			span := g.spanWithin(text, found.Span.Start, found.Span.End)
			f := g.reportAt(node.Node, text, "%s stays as text, since ", quote(text.Text[found.Span.Start:found.Span.End])).marking(span)
			if meant := "{{" + found.Name + "}}"; found.Path == "" {
				f.Message += "a placeholder has no spaces"
				f.suggest(meant, edit.Edit{Span: span, Text: meant})
			} else {
				f.Message += "a placeholder names a whole port: take that part out in an earlier node, and wire it to a port of its own"
			}
			if wire := node.WireInto(found.Name); wire != nil {
				f.causes(misread(wire.Source.Get("in")))
			} else if configured := node.Configured(found.Name); configured != nil {
				f.causes(misread(configured))
			} else if !node.Wired(found.Name) {
				f.Severity = Info
			}
		}
	})
}

// eachText calls check for each configured string of that kind that no wire replaces by name.
func (g *graphCheck) eachText(kind component.Content, check func(*sema.Node, *jsontree.Node)) {
	for i := range g.Nodes {
		node := g.Node(i)
		if node.Definition == nil || node.Config == nil {
			continue
		}
		for k := range node.Definition.Ports.Inputs {
			port := &node.Definition.Ports.Inputs[k]
			if port.Holds != kind {
				continue
			}
			if code := node.Configured(port.Name); code.Is(jsontree.String) && !code.Broken && node.WireInto(port.Name) == nil && !g.cancelled() {
				check(node, code)
			}
		}
	}
}
