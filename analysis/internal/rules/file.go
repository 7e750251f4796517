package rules

import (
	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

const syntaxRule = "json-syntax"

func fileRules() []*Rule {
	return []*Rule{
		{
			Name: syntaxRule, Severity: Error, forAnyFile: true, checkFile: checkSyntax,
			Summary: "The file is not JSON.",
			Explanation: "A board is strict JSON, so it has no comments and no trailing commas. A byte-order mark is fine. " +
				"Nesting may be 1,000 levels deep, and a file may have 2 million nodes and wires. While there is a syntax error, other findings are kept only where they are still certain.",
			Fix:     "Removes a trailing comma or a comment, adds a missing comma, puts a name in double quotes, or escapes the line breaks, quotes and backslashes of a string.",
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

func checkSyntax(p *fileCheck) {
	text, guessing := p.doc.Text, p.file.ParserGuessed()
	var escaped *jsontree.Node
	for _, e := range p.doc.Errors {
		f := p.report(p.doc.Root.Around(e.Span), "%s", e.Message).marking(e.Span)
		switch e.Fault {
		case jsontree.TrailingComma:
			// Where a quote is astray, the comma may be part of a string.
			f.offerSafeIf(!guessing, "Remove the trailing comma", edit.Edit{Span: e.Span})
		case jsontree.Comment:
			f.offer("Remove the comment", edit.RemoveText(text, e.Span))
		case jsontree.MissingComma:
			f.offer("Add the comma", edit.Edit{Span: jsontree.Span{Start: e.Span.End, End: e.Span.End}, Text: ","})
		case jsontree.Unquoted:
			offerQuotes(f, p.doc.Root.Around(e.Span))
		case jsontree.Unescaped:
			// The fix mends all of a string, so only the first finding in it has one.
			if at := p.doc.Root.Around(e.Span); at != escaped {
				escaped = at
				offerEscapes(f, text, at)
			}
		}
	}
}

func offerEscapes(f *Finding, text string, at *jsontree.Node) {
	token := at.Span()
	if at.IsMember() && at.KeySpan().Touches(f.Span.Start) {
		token = at.KeySpan()
	}
	if token.End-token.Start > 2 && text[token.Start] == '"' && text[token.End-1] == '"' {
		inside := jsontree.Span{Start: token.Start + 1, End: token.End - 1}
		f.offer("Escape the string's text", edit.Edit{Span: inside, Text: jsontree.Escape(text[inside.Start:inside.End])})
	}
}

func offerQuotes(f *Finding, at *jsontree.Node) {
	const title = "Put it in double quotes"
	if at.IsMember() && at.KeySpan() == f.Span {
		f.offer(title, edit.ReplaceKey(at, at.Key))
	} else if at.Span() == f.Span && at.Kind == jsontree.String {
		f.offer(title, edit.Replace(at, at.Text()))
	}
}

func checkDuplicateKeys(p *fileCheck) {
	for _, repeat := range p.doc.Root.Repeats() {
		later := repeat.Later
		f := p.report(later, "%s is given twice in this object, and only the last value counts: remove one, or rename it", quote(later.Key))
		p.place(f, later).marking(later.KeySpan()).relate(p.doc, repeat.Earlier.KeySpan(), "this earlier value is lost")
	}
}

func (p *fileCheck) reportFault(found sema.Fault) *Finding {
	f := p.place(p.report(found.Node, "%s", found.Message), found.Node).marking(found.Span())
	if found.ChangesMeaning() {
		f.causes(starves(found.Parent))
	}
	// A start-tag rule may say more about the value, or about the tag or the list of tags around it.
	path := p.doc.Root.PathTo(found.Node)
	for _, v := range path[max(len(path)-3, 0):] {
		f.symptomOf(misread(v))
	}
	if found.Key != "" && found.Kind != schema.MissingKey {
		f.offer(changeTo(found.Key), edit.ReplaceKey(found.Node, found.Key))
	}
	return f
}

func checkSchema(p *fileCheck) {
	for _, found := range p.file.Faults() {
		if found.Kind != schema.UnknownKey {
			p.reportFault(found)
		}
	}
}

func checkUnknownKeys(p *fileCheck) {
	for _, found := range p.file.Faults() {
		if found.Kind == schema.UnknownKey {
			p.reportFault(found).offer("Remove "+quote(found.Node.Key), edit.Remove(p.doc.Text, found.Parent, found.Node))
		}
	}
}
