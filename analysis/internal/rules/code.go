package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/jsonata"
	"bgltools/runtime/lang/script"
	"bgltools/schema/jsontree"
)

func codeRules() []*Rule {
	javascript := func(code string) string {
		return through(`"type": "runJavascript", "configuration": {"code": "`+code+`"}`, "text", "result")
	}
	query := func(expression string) string {
		return through(`"type": "jsonata", "configuration": {"expression": "`+expression+`"}`, "text", "result")
	}
	const address = `{"id": "address", "type": "urlTemplate", "configuration": {"template": "https://api.example/search?key=`
	return []*Rule{
		{
			Name: "script-syntax", Severity: Error, checkParts: checkScripts,
			Summary: "A script or a module does not compile.",
			Explanation: "The code is compiled by the engine that runs it, and none of it is run. The position is inside the string, and allows for JSON escapes. " +
				"Code that neither begins with a function nor mentions the one to call is reported too.",
			Wrong: javascript("({text}) => text.toUpperCase("),
			Right: javascript("({text}) => text.toUpperCase()"),
		},
		{
			Name: "reserved-port", Severity: Warning, checkParts: checkReservedPorts,
			Summary: "A script reads a port that runJavascript keeps for itself.",
			Explanation: "`code`, `name`, `raw`, `inputSchema`, `outputSchema` and `schema` steer the component, and are never in the function's argument. " +
				"This is reported where a wire goes to one of them and the function's parameter unpacks it. Give the port another name.",
			Wrong: through(`"type": "runJavascript", "configuration": {"code": "({name}) => 'Hello, ' + name"}`, "name", "result"),
			Right: through(`"type": "runJavascript", "configuration": {"code": "({person}) => 'Hello, ' + person"}`, "person", "result"),
		},
		{
			Name: "jsonata-syntax", Severity: Error, checkParts: checkExpressions,
			Summary:     "A JSONata expression does not parse.",
			Explanation: "The node fails on each visit. The position is inside the string.",
			Wrong:       query("$uppercase(text"),
			Right:       query("$uppercase(text)"),
		},
		{
			Name: "hardcoded-secret", Severity: Warning, checkFile: checkSecrets,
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

// eachCode calls check for each configured string of that kind that no wire replaces by name.
func (g *graphCheck) eachCode(kind component.Content, check func(*sema.Node, *jsontree.Node)) {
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

// spanWithin returns where some bytes of a string's content are written. It covers at least one character.
func (p *fileCheck) spanWithin(text *jsontree.Node, start, end int) jsontree.Span {
	if end <= start && start < len(text.Text) {
		_, size := utf8.DecodeRuneInString(text.Text[start:])
		end = start + size
	}
	span := jsontree.Span{Start: text.OffsetOf(p.doc.Text, start), End: text.OffsetOf(p.doc.Text, end)}
	span.End = max(span.End, span.Start+1)
	return span
}

func checkScripts(g *graphCheck) {
	g.eachCode(component.JavaScript, func(node *sema.Node, code *jsontree.Node) {
		if fault := script.CheckFunction(code.Text, functionName(node)); fault != nil {
			g.reportAt(node.Node, code, "the script of %s cannot run%s: %s", quote(node.ID), lineWithin(code.Text, fault.Offset), shorten(fault.Message, longestCause)).
				marking(g.spanWithin(code, fault.Offset, fault.Offset))
		}
	})
	for _, module := range g.Source.Get("modules").Members() {
		code := module.Get("code")
		if !code.Is(jsontree.String) || code.Broken || g.cancelled() {
			continue
		}
		if fault := script.CheckModule(code.Text); fault != nil {
			f := g.report(code, "module %s does not compile%s: %s", quote(module.Key), lineWithin(code.Text, fault.Offset), shorten(fault.Message, longestCause))
			f.marking(g.spanWithin(code, fault.Offset, fault.Offset)).Graph = g.Graph.Graph
		}
	}
}

func checkReservedPorts(g *graphCheck) {
	g.eachCode(component.JavaScript, func(node *sema.Node, code *jsontree.Node) {
		for _, own := range node.Definition.Ports.Inputs {
			if edge := node.WireInto(own.Name); edge != nil && slices.Contains(unpackedNames(code.Text), own.Name) {
				g.reportWire(edge, "in", "the script of %s reads %s, but never gets it, since %s takes that port for itself: give the port another name, here and in the script",
					quote(node.ID), quote(own.Name), node.Type)
			}
		}
	})
}

// unpackedNames returns the properties that a script unpacks if its first parenthesis opens a pattern, as in "({a, b: c = 1})".
func unpackedNames(code string) []string {
	_, parameters, _ := strings.Cut(code, "(")
	pattern, isPattern := strings.CutPrefix(strings.TrimSpace(parameters), "{")
	end := strings.IndexAny(pattern, "{}[")
	if !isPattern || end < 0 {
		return nil
	}
	names := strings.Split(pattern[:end], ",")
	for i, name := range names {
		names[i] = strings.TrimSpace(name[:strings.IndexAny(name+":", ":=")])
	}
	return names
}

// functionName returns the function that a script node calls, or "" where that cannot be known.
func functionName(node *sema.Node) string {
	const port = "name"
	if node.Wired(port) || node.Source.Broken {
		return ""
	}
	if name := node.Configured(port); name != nil {
		return name.Str()
	}
	name, _ := node.Input(port).Default.(string)
	return name
}

// lineWithin says which line of some code holds offset, since in the file all are on one. It is "" for code of one line.
func lineWithin(code string, offset int) string {
	if !strings.Contains(strings.TrimSpace(code), "\n") {
		return ""
	}
	return fmt.Sprintf(" (its line %d)", strings.Count(code[:min(offset, len(code))], "\n")+1)
}

func checkExpressions(g *graphCheck) {
	g.eachCode(component.JSONata, func(node *sema.Node, code *jsontree.Node) {
		_, err := jsonata.Parse(code.Text)
		if fault, ok := errors.AsType[*jsonata.SyntaxError](err); ok {
			g.reportAt(node.Node, code, "the expression of %s does not parse%s: %s", quote(node.ID), lineWithin(code.Text, fault.Offset), shorten(fault.Message, longestCause)).
				marking(g.spanWithin(code, fault.Offset, fault.End))
		}
	})
}

func checkSecrets(p *fileCheck) {
	for _, key := range p.file.APIKeys() {
		at := p.doc.Root.Around(key.Span)
		f := p.report(at, `this looks like %s, which anyone who can read the board can use: revoke it, and read the new one with a "secrets" node`, key.Kind)
		p.place(f, at).marking(key.Span)
	}
}
