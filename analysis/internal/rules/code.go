package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/javascript"
	"bgltools/runtime/lang/jsonata"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

// scripted returns an example whose script is given "text".
func scripted(code string) Example {
	return through(`"type": "runJavascript", "configuration": {"code": "`+code+`"}`, "text", "result")
}

func queried(expression string) Example {
	return through(`"type": "jsonata", "configuration": {"expression": "`+expression+`"}`, "text", "result")
}

func codeRules() []*Rule {
	const address = `{"id": "address", "type": "urlTemplate", "configuration": {"template": "https://api.example/search?key=`
	return []*Rule{
		{
			Name: "script-syntax", Severity: Error, checkParts: checkScripts,
			Summary:     "A script or a module does not compile.",
			Explanation: "The code is compiled by the engine that runs it, and none of it is run. The position is inside the string, and allows for JSON escapes.",
			Wrong:       scripted("({text}) => text.toUpperCase("),
			Right:       scripted("({text}) => text.toUpperCase()"),
		},
		{
			Name: "missing-function", Severity: Error, checkParts: checkFunctions,
			Summary:     "A script has no function to call.",
			Explanation: "The function is the one that `name` names, which is `run` by default, or else the one that the code begins with. Without either, the node fails on each visit.",
			Fix:         "Changes a declaration whose name is near that of the function to call.",
			Wrong:       scripted("const rnu = ({text}) => text.toUpperCase();"),
			Right:       scripted("const run = ({text}) => text.toUpperCase();"),
		},
		{
			Name: "wrong-function", Severity: Warning, checkGraph: checkCalledFunctions,
			Summary:     "A script's helper is called, since it comes first and no function has the right name.",
			Explanation: "Without a function named as `name` says, which is `run` by default, the one that the code begins with is called. This is reported where a later function uses that one, and is itself never used.",
			Fix:         "Renames the later function.",
			Wrong:       scripted("function loud(s) { return s + '!'; } function main({text}) { return loud(text); }"),
			Right:       scripted("function loud(s) { return s + '!'; } function run({text}) { return loud(text); }"),
		},
		{
			Name: "unusable-result", Severity: Warning, checkGraph: checkReturns,
			Summary: "A script or a module returns no value, or one that cannot become ports.",
			Explanation: "A node fails when its function returns `undefined`. After `=>`, a brace begins a block, so an object there needs parentheses around it. " +
				"A stub that ignores its argument, and code that contains `throw`, are not reported for that. A `raw` script also fails when it returns a string or an array.",
			Wrong: scripted("({text}) => { text.toUpperCase(); }"),
			Right: scripted("({text}) => { return text.toUpperCase(); }"),
		},
		{
			Name: "jsonata-syntax", Severity: Error, checkParts: checkExpressions,
			Summary:     "A JSONata expression does not parse.",
			Explanation: "The node fails on each visit. The position is inside the string.",
			Wrong:       queried("$uppercase(text"),
			Right:       queried("$uppercase(text)"),
		},
		{
			Name: "hardcoded-secret", Severity: Warning, forAnyFile: true, checkFile: checkSecrets,
			Summary: "A literal has the shape of a well-known API key.",
			Explanation: "Whoever can read the board can use the key. Revoke it, and read the new one with a `secrets` node. " +
				"The shapes are those of Google, OpenAI, Anthropic, GitHub, GitLab, AWS, Slack, Stripe, Hugging Face and Groq. No message or excerpt repeats the key.",
			// The key is made up, and is put together here so that no scanner takes this file for a leak.
			Wrong: example(address+"AIza"+strings.Repeat("n0t-a-k", 5)+`"}},`+"\n"+say, wires("address.url > say.url")),
			Right: example(`{"id": "keys", "type": "secrets", "configuration": {"keys": ["SEARCH_KEY"]}},`+"\n"+address+`{SEARCH_KEY}"}},`+"\n"+say,
				wires("keys.SEARCH_KEY > address.SEARCH_KEY", "address.url > say.url")),
		},
	}
}

// spanWithin returns where some bytes of a string's content are written. It covers at least one character.
func (p *fileCheck) spanWithin(text *jsontree.Node, start, end int) jsontree.Span {
	if end <= start && start < len(text.Text()) {
		_, size := utf8.DecodeRuneInString(text.Text()[start:])
		end = start + size
	}
	span := jsontree.Span{Start: text.OffsetOf(p.doc.Text, start), End: text.OffsetOf(p.doc.Text, end)}
	span.End = max(span.End, span.Start+1)
	return span
}

func checkScripts(g *graphCheck) {
	for _, node := range g.codeNodes() {
		if code := node.Code(); code.Language == component.JavaScript {
			if fault := code.Program.SyntaxError(); fault != nil {
				p := g.passageOf(node)
				f := p.reportSyntax("cannot run", fault.Offset, fault.Offset, fault.Message).causes(misread(code.Text))
				if javascript.Script("async () => {\n"+code.Text.Text()+"\n}").SyntaxError() == nil {
					f.Message += p.functionForm()
				}
			}
		}
	}
	for _, p := range g.modules() {
		if fault := javascript.Module(p.text.Text()).SyntaxError(); fault != nil {
			p.reportSyntax("does not compile", fault.Offset, fault.Offset, fault.Message)
		}
	}
}

func checkFunctions(g *graphCheck) {
	for _, node := range g.codeNodes() {
		if code := node.Code(); code.Language == component.JavaScript && code.Program.Lacks(code.Use.Function) {
			g.passageOf(node).reportNoFunction(code.Use.Function, code.Program.TopLevel())
		}
	}
}

func checkCalledFunctions(g *graphCheck) {
	for _, node := range g.codeNodes() {
		code := node.Code()
		if code.Language != component.JavaScript {
			continue
		}
		if meant, first, found := code.Program.PassedOver(code.Use.Function); found {
			p := g.passageOf(node)
			f := p.reportWord(meant, "never runs %s: with no function named %s, the first one, %s, is called", quote(meant.Text), quote(code.Use.Function), quote(first.Text))
			p.suggestIn(f, code.Use.Function, meant).causes(misread(p.text))
		}
	}
}

func checkReturns(g *graphCheck) {
	for _, node := range g.codeNodes() {
		var fault string
		switch code := node.Code(); {
		case code.Program == nil:
			continue
		case code.Program.ReturnsNothing(code.Use.Function):
			fault = `returns no value, so the node fails: add a "return", or write an arrow's object in parentheses`
		case code.Use.Spread && code.Use.SpreadPort != "" && isStringOrArray(code.Reading().Result):
			fault = "returns a string or an array, so the node fails: return an object of ports, or remove " + quote(code.Use.SpreadPort)
		default:
			continue
		}
		p := g.passageOf(node)
		p.reportAtText("%s %s", p.subject, fault).marking(p.spanWithin(p.text, 0, 0)).symptomOf(misread(p.text))
	}
}

func isStringOrArray(s *shape.Shape) bool {
	return s != shape.Never && !s.May(^(shape.String | shape.Array))
}

func (p passage) reportNoFunction(function string, declared []reading.Word) {
	f := p.reportSyntax("cannot run", 0, 0, "the code neither begins with a function nor declares one named "+quote(function)).symptomOf(misread(p.text))
	names := make([]string, len(declared))
	for i, name := range declared {
		names[i] = name.Text
	}
	if near, isNear := p.near.Near(function, names); isNear {
		word := whole(declared[slices.Index(names, near)])
		f.Message += ", but declares " + quote(near)
		p.suggestIn(f.marking(p.span(word[0])), function, word...)
	} else if len(declared) == 0 || !strings.Contains(p.text.Text(), "=>") && !words.HasWord(p.text.Text(), "function") {
		f.Message += p.functionForm()
		for _, fault := range p.node.Code().Reading().Faults {
			f.causes(misspelt(p.text, fault.Text)) // In a bare body, ports are used as variables.
		}
	}
	for _, s := range p.argumentPorts(p.node) {
		if s.at != nil && meansOwnPort(p.node, s) {
			f.symptomOf(misread(s.at))
		}
	}
}

func (p passage) reportSyntax(verdict string, start, end int, cause string) *Finding {
	return p.reportAtText("%s %s%s: %s", p.subject, verdict, lineWithin(p.text.Text(), start), shorten(cause, longestCause)).marking(p.spanWithin(p.text, start, end))
}

// lineWithin says which line of some code holds offset, since in the file all are on one. It is "" for code of one line.
func lineWithin(code string, offset int) string {
	if !strings.Contains(strings.TrimSpace(code), "\n") {
		return ""
	}
	return fmt.Sprintf(" (its line %d)", strings.Count(code[:min(offset, len(code))], "\n")+1)
}

func checkExpressions(g *graphCheck) {
	for _, node := range g.codeNodes() {
		if fault, ok := errors.AsType[*jsonata.SyntaxError](node.Code().ExpressionError); ok {
			g.passageOf(node).reportSyntax("does not parse", fault.Offset, fault.End, fault.Message)
		}
	}
}

func checkSecrets(p *fileCheck) {
	for _, key := range p.file.APIKeys() {
		at := p.doc.Root.Around(key.Span)
		f := p.report(at, `this looks like %s, which anyone who can read the board can use: revoke it, and read the new one with a "secrets" node`, key.Kind)
		p.place(f, at).marking(key.Span)
	}
}
