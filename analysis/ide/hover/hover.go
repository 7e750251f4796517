// Package hover describes the parts of a board in words: what is under a
// cursor, and the components, boards and ports that completion offers.
package hover

import (
	"strings"

	"bgltools/analysis"
	"bgltools/analysis/ide/internal/code"
	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// At describes what is at an offset, and returns where that stands. The page is empty if there is nothing to say.
func At(resolver *sema.Resolver, doc *schema.Document, offset int) (markup.Page, jsontree.Span) {
	at := cursor.At(resolver, doc, offset)
	if text := code.At(&at, offset); text != nil {
		if page, span := inCode(text, offset); !page.IsEmpty() {
			return page, span
		}
	}
	span := at.Span()
	isOn := span.Touches(offset) && (at.OnKey || at.Value.Kind != jsontree.Missing)
	if !at.OnKey && at.Value.Kind >= jsontree.Array {
		// Only the opening bracket stands for an object or an array.
		span.End, isOn = span.Start+1, offset == span.Start
	}
	if !isOn {
		return markup.Page{}, span
	}
	return describe(resolver, &at), span
}

func describe(resolver *sema.Resolver, at *cursor.Place) markup.Page {
	switch {
	case at.InConfigFile():
		return inConfigFile(at)
	case at.Reference != nil:
		return reference(resolver, at.Reference)
	case at.Named != nil:
		return Board(resolver, at.Named)
	case at.Role == cursor.Type && at.Name != "":
		return nodeType(at.Node)
	case at.Role == cursor.WirePort && at.Node != nil && at.Name != "":
		return wirePort(at)
	case at.Role == cursor.ConfigKey:
		return Input(at.Graph, at.Node, at.Name)
	case at.Role == cursor.DeclaredPort:
		return declaredPort(at)
	case at.Role == cursor.StartLabel:
		return label(at.Graph, at.Name)
	case at.Role == cursor.Code, !at.OnKey && strings.Contains(strings.TrimSpace(at.Value.Str()), "\n"):
		return unescaped(at.Holds, at.Name)
	case at.Node != nil && (at.Role == cursor.NodeID || at.Role == cursor.WireEnd || at.Value == at.Node.Source):
		return Node(at.Graph, at.NodeIndex)
	case at.OnKey:
	case at.Edge != nil && at.Value == at.Edge.Source:
		return wire(at.Graph, at.Edge)
	case at.Graph != nil && at.Value == at.Graph.Source && at.Graph.Runnable():
		return Board(resolver, at.Graph.Graph)
	case len(at.Configured) == 1 && at.Node.Input(at.Value.Key) != nil:
		return Input(at.Graph, at.Node, at.Value.Key)
	}
	return Schema(at.Schema())
}

// Schema gives a schema's description of a key or a value. The subschema may be nil.
func Schema(sub *schema.Subschema) (page markup.Page) {
	if sub != nil {
		page.Paragraph(markup.Text(sub.Description))
	}
	return page
}

// Rule describes one of the checker's rules.
func Rule(rule *analysis.Rule) (page markup.Page) {
	page.Paragraph(markup.Name(rule.Name), markup.Own(" · "+rule.Severity.String()))
	page.Paragraph(markup.Text(rule.Summary))
	return page
}

func inConfigFile(at *cursor.Place) markup.Page {
	if rule := analysis.FindRule(at.Name); rule != nil && at.NamesRule() {
		return Rule(rule)
	}
	return Schema(at.Schema())
}

func unescaped(holds component.Content, text string) (page markup.Page) {
	switch {
	case strings.TrimSpace(text) == "":
	case holds == component.JavaScript:
		page.Code("javascript", text)
	case holds == component.JSONata:
		page.Code("jsonata", text)
	default:
		page.Code("text", text)
	}
	return page
}

// heading starts a page with what it is about.
func heading(parts ...markup.Phrase) (page markup.Page) {
	page.Paragraph(markup.Join(" · ", parts...))
	return page
}
