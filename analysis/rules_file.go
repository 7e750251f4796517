package analysis

import (
	"slices"

	"bgltools/analysis/edit"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

const syntaxRule = "json-syntax"

func fileRules() []*Rule {
	return []*Rule{
		{
			Name: syntaxRule, Severity: Error, checkFile: checkSyntax,
			Summary: "The file is not JSON.",
			Explanation: "A board is strict JSON, so it has no comments and no trailing commas. A byte-order mark is fine. " +
				"Nesting may be 1,000 levels deep, and a file may have 2 million nodes and wires. While there is a syntax error, other findings are kept only where they are still certain.",
			Fix:     "Removes a trailing comma or a comment, adds a missing comma, or puts a name in double quotes.",
			SafeFix: "removing a trailing comma from a file whose structure is clear",
			Wrong:   example(`{"id": "say", "type": "output"},`, ""),
			Right:   example(`{"id": "say", "type": "output"}`, ""),
		},
		{
			Name: "duplicate-key", Severity: Warning, checkFile: checkDuplicateKeys,
			Summary:     "An object has the same key twice.",
			Explanation: "The last value wins, and the earlier one is lost without a word.",
			Wrong:       example(`{"id": "say", "type": "output", "configuration": {"text": "Hello", "text": "Goodbye"}}`, ""),
			Right:       example(`{"id": "say", "type": "output", "configuration": {"text": "Hello"}}`, ""),
		},
		{
			Name: "schema", Severity: Error, checkFile: checkSchema,
			Summary:     "A value has the wrong type, or a required key is absent.",
			Explanation: "The file is held against the JSON Schema of boards and kit manifests. A misspelt required key is one finding, at that key.",
			Fix:         "Renames a misspelt required key.",
			Wrong:       example(ask+say, `{"form": "ask", "out": "text", "to": "say", "in": "text"}`),
			Right:       example(ask+say, askToSay),
		},
		{
			Name: "unknown-key", Severity: Warning, checkFile: checkUnknownKeys,
			Summary:     "The format has no such key, so it has no effect.",
			Explanation: "A board's `metadata`, any `visual` and a node's `configuration` may hold any key. The other objects may not.",
			Fix:         "Renames the key to a near one, or removes it.",
			Wrong:       example(ask+say, `{"from": "ask", "out": "text", "to": "say", "in": "text", "optinal": true}`),
			Right:       example(ask+say, `{"from": "ask", "out": "text", "to": "say", "in": "text", "optional": true}`),
		},
	}
}

func checkSyntax(p *filePass) {
	text, guessing := p.doc.Text, p.parserGuessed()
	for _, e := range p.doc.Errors {
		f := p.report(valueAround(p.doc, e.Span), "%s", e.Message).marking(e.Span)
		switch e.Fault {
		case jsontree.TrailingComma:
			// Where a quote is astray, the comma may be part of a string.
			f.offerSafeIf(!guessing, "Remove the trailing comma", edit.Edit{Span: e.Span})
		case jsontree.Comment:
			f.offer("Remove the comment", edit.RemoveText(text, e.Span))
		case jsontree.MissingComma:
			f.offer("Add the comma", edit.Edit{Span: jsontree.Span{Start: e.Span.End, End: e.Span.End}, Text: ","})
		case jsontree.Unquoted:
			offerQuotes(f, valueAround(p.doc, e.Span))
		}
	}
}

// parserGuessed reports whether some syntax error has no evident repair.
func (p *filePass) parserGuessed() bool {
	return slices.ContainsFunc(p.doc.Errors, func(e jsontree.Error) bool { return e.Fault == jsontree.Malformed })
}

func offerQuotes(f *Finding, at *jsontree.Node) {
	const title = "Put it in double quotes"
	if at.IsMember() && at.KeySpan() == f.Span {
		f.offer(title, edit.ReplaceKey(at, at.Key))
	} else if at.Span() == f.Span && at.Kind == jsontree.String {
		f.offer(title, edit.Replace(at, at.Text))
	}
}

func checkDuplicateKeys(p *filePass) { p.findDuplicateKeys(p.doc.Root) }

func (p *filePass) findDuplicateKeys(parent *jsontree.Node) {
	const longestSearch = 12
	children := parent.Children
	compare := parent.Kind == jsontree.Object && !parent.Broken
	var seen map[string]int
	if compare && len(children) > longestSearch {
		seen = make(map[string]int, len(children))
	}
	for i := range children {
		child := &children[i]
		if len(child.Children) > 0 {
			p.findDuplicateKeys(child)
		}
		earlier := -1
		if seen != nil {
			earlier, seen[child.Key] = seen[child.Key]-1, i+1
		} else if compare {
			for earlier = i - 1; earlier >= 0 && children[earlier].Key != child.Key; {
				earlier--
			}
		}
		if earlier >= 0 {
			f := p.report(child, "%s is given twice in this object, and only the last value counts: remove one, or rename it", quote(child.Key))
			p.place(f, child).marking(child.KeySpan()).relate(p.doc, children[earlier].KeySpan(), "this earlier value is lost")
		}
	}
}

// fault is a departure from the JSON Schema, with the object or list that holds it.
type fault struct {
	schema.Fault
	parent *jsontree.Node
}

// schemaFaults returns the faults that are certain, and that no start-tag rule owns.
func (p *filePass) schemaFaults() []fault {
	if p.faults != nil {
		return p.faults
	}
	p.faults = []fault{}
	guessing := p.parserGuessed()
	for _, found := range p.doc.Validate() {
		path := p.doc.Root.PathTo(found.Node)
		parent := path[max(len(path)-2, 0)]
		if found.Kind == schema.MissingKey {
			parent = found.Node
		}
		if (!guessing || !parent.Broken) && !slices.ContainsFunc(path, p.isTagMistake) {
			p.faults = append(p.faults, fault{found, parent})
		}
	}
	return p.faults
}

func (p *filePass) reportFault(found fault) *Finding {
	f := p.place(p.report(found.Node, "%s", found.Message), found.Node).marking(found.Span())
	if found.Kind != schema.UnknownKey || found.Key != "" {
		p.noteFlaw(found.parent, f)
	}
	if found.Key != "" && found.Kind != schema.MissingKey {
		f.offer(changeTo(found.Key), edit.ReplaceKey(found.Node, found.Key))
	}
	return f
}

func checkSchema(p *filePass) {
	for _, found := range p.schemaFaults() {
		if found.Kind != schema.UnknownKey {
			p.reportFault(found)
		}
	}
}

func checkUnknownKeys(p *filePass) {
	for _, found := range p.schemaFaults() {
		if found.Kind == schema.UnknownKey {
			p.reportFault(found).offer("Remove "+quote(found.Node.Key), edit.Remove(p.doc.Text, found.parent, found.Node))
		}
	}
}
