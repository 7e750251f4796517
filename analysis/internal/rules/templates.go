package rules

import (
	"fmt"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/template"
	"bgltools/runtime/lang/uritemplate"
	"bgltools/schema/jsontree"
)

func templateRules() []*Rule {
	greeting := func(placeholder string) Example {
		return through(`"type": "promptTemplate", "configuration": {"template": "Hello, `+placeholder+`!"}`, "name", "text")
	}
	return []*Rule{{
		Name: "stray-placeholder", Severity: Warning, Also: Info, checkParts: checkLookalikes,
		Summary: "A template has braces that look like a placeholder, but stay as text.",
		Explanation: "A placeholder is exactly `{{name}}`. With a space inside, as in `{{ name }}`, or a path, as in `{{name.part}}`, nothing is filled in. " +
			"This is a warning where the node may be given a port of that name, and otherwise an info. " +
			"Forms such as `{name}`, `${name}`, `$name` and `{{name | upper}}` are reported only where that port is given and fills no placeholder. " +
			"So are Mustache's `{{{name}}}`, and tags such as `{{#if name}}` that name a port. " +
			"In a `urlTemplate` a variable is `{name}`, and doubled braces are a warning.",
		Fix:   "Writes the placeholder as its component reads it.",
		Wrong: greeting("{{ name }}"),
		Right: greeting("{{name}}"),
	}}
}

func checkLookalikes(g *graphCheck) {
	g.eachText(component.Template, func(node *sema.Node, text *jsontree.Node) {
		lookalikes := template.Lookalikes(text.Text())
		first := map[string]*Finding{}
		// Finding a place within a string takes time in proportion to the string.
		for _, found := range lookalikes[:min(len(lookalikes), mostRelated)] {
			span, written := g.spanWithin(text, found.Span.Start, found.Span.End), text.Text()[found.Span.Start:found.Span.End]
			mend := edit.Edit{Span: span, Text: "{{" + found.Name + "}}"}
			if f := first[written]; f != nil {
				if f.relate(g.doc, span, "it is written here too"); found.Path == "" {
					f.Fixes[0].Edits = append(f.Fixes[0].Edits, mend)
				}
				continue
			}
			f := g.reportAt(node.Node, text, "%s stays as text, since ", quote(written)).marking(span)
			if first[written] = f; found.Path == "" {
				f.Message += "a placeholder has no spaces"
				f.suggest(mend.Text, mend)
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
		if len(node.In)+len(node.Config.Members()) <= mostMatched {
			g.checkIgnoredVariables(node, text, "{{%s}}", lookalikes)
			g.checkForeignTags(node, text, lookalikes)
		}
	})
	g.eachText(component.URITemplate, func(node *sema.Node, text *jsontree.Node) {
		g.checkDoubledBraces(node, text)
		g.checkDollars(node, text)
		if len(node.In)+len(node.Config.Members()) <= mostMatched {
			g.checkIgnoredVariables(node, text, "{%s}", nil)
		}
	})
}

// checkDoubledBraces reports a URL template whose variables are written as a prompt's placeholders are.
func (g *graphCheck) checkDoubledBraces(node *sema.Node, text *jsontree.Node) {
	var f *Finding
	var edits []edit.Edit
	for found := range template.Placeholders(text.Text()) {
		span, meant := g.spanWithin(text, found.Span.Start-len("{{"), found.Span.End+len("}}")), "{"+found.Name+"}"
		if f == nil {
			f = g.reportAt(node.Node, text, "a URL's variable has single braces, so the outer ones of %s stay as text", quote("{"+meant+"}")).marking(span).hint(meant)
		}
		if edits = append(edits, edit.Edit{Span: span, Text: meant}); len(edits) == mostRelated {
			break
		}
	}
	if f != nil {
		f.offer("Use single braces", edits...)
	}
}

// checkIgnoredVariables reports a port that fills no placeholder, where the template has its name in another form, as in "{name}".
// braces is how the component writes a placeholder, with %s for the name.
func (g *graphCheck) checkIgnoredVariables(node *sema.Node, text *jsontree.Node, braces string, lookalikes []template.Lookalike) {
	intended, given := node.Intended(), g.unlisted(node)
	for _, name := range node.Starred.Names {
		given = append(given, portUse{port: name})
	}
	for _, u := range given {
		if intended.Input(u.port) != nil || slices.ContainsFunc(lookalikes, func(found template.Lookalike) bool { return found.Name == u.port }) {
			continue
		}
		at, found := template.Variable(text.Text(), u.port)
		if !found {
			continue
		}
		span, written, meant := g.spanWithin(text, at.Start, at.End), text.Text()[at.Start:at.End], fmt.Sprintf(braces, u.port)
		f := g.reportAt(node.Node, text, "%s stays as text, so port %s is ignored", quote(written), quote(u.port)).marking(span)
		f.symptomOf(misspelt(text, u.port)).causes(misspelt(text, u.port))
		if strings.ContainsAny(strings.TrimLeft(written, "["), ".[") {
			f.Message += ": a placeholder is " + quote(meant) + ", and names a whole port"
		} else {
			f.suggest(meant, edit.Edit{Span: span, Text: meant})
		}
		if u.at != nil {
			f.causes(misread(u.at))
		}
	}
}

// checkDollars reports the first variable of a URL that is written as in a template literal, after the start of a segment or a value.
func (g *graphCheck) checkDollars(node *sema.Node, text *jsontree.Node) {
	for variable := range uritemplate.Variables(text.Text()) {
		before, isDollar := strings.CutSuffix(text.Text()[:variable.Span.Start], "${")
		if isDollar && (before == "" || strings.HasSuffix(before, "/") || strings.HasSuffix(before, "=")) {
			span := g.spanWithin(text, len(before), len(before)+1)
			g.reportAt(node.Node, text, `a URL's variable has only braces, so the "$" before %s stays as text`, quote("{"+variable.Name+"}")).marking(span).offer(`Remove the "$"`, edit.Edit{Span: span})
			return
		}
	}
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
