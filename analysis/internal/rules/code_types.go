package rules

import (
	"fmt"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// typed returns an example whose code is given the string "text" and the list "rows".
func typed(nodeType, port, code string) Example {
	const declaring = `{"id": "ask", "type": "input", "configuration": {"schema": {"required": ["rows", "text"], "properties": {` + "\n" +
		`  "text": {"type": "string"}, "rows": {"items": {"properties": {"kind": {"type": "string"}}}}}}}},` + "\n"
	work := `{"id": "work", "type": "` + nodeType + `", "configuration": {"` + port + `": "` + code + `"}},` + "\n"
	return example(declaring+work+say, wires("ask.* > work", "work.result > say.text"))
}

func codeTypeRules() []*Rule {
	return []*Rule{
		{
			Name: "wrong-type", Severity: Warning, checkFile: checkFaults(reading.WrongType),
			Summary: "Code uses a value in a way that its type does not allow.",
			Explanation: "That is a member or a method of another type, a member that a closed object lacks, a promise that is not awaited, an object made into `[object Object]`, " +
				"or an operator or a JSONata function that fails on that type. The type must be sure: it comes from a schema, a literal, a component or code, and never from a recording. " +
				"Nothing is reported where the code itself asks for the type, as with `typeof`, `Array.isArray` or `$type`.",
			Wrong: typed("runJavascript", "code", "({text}) => text.map((row) => row.id)"),
			Right: typed("runJavascript", "code", "({text}) => JSON.parse(text).map((row) => row.id)"),
		},
		{
			Name: "never-true", Severity: Warning, checkFile: checkComparisons,
			Summary: "A comparison always has the same outcome.",
			Explanation: "Its sides have different types, or it tests for a value that never arrives: one outside an input's `enum`, or a `status` on which `fetch` fails. " +
				"In JSONata, every comparison with a missing value is false, and `undefined` is only a name.",
			Wrong: typed("jsonata", "expression", "text = 154"),
			Right: typed("jsonata", "expression", "text = '154'"),
		},
		{
			Name: "misread-query", Severity: Warning, checkFile: checkFaults(reading.Misread),
			Summary: "JSONata reads a name or a string in another way than was meant.",
			Explanation: "In a filter, and after a dot, a name is a member of the item, and a port is `$$.name`. Quotes make text, backticks make a name, and a name with a hyphen needs them. " +
				"An object's key needs quotes, and each part of a date's picture needs brackets.",
			Fix:   "Writes it as JSONata reads it.",
			Wrong: typed("jsonata", "expression", "rows[kind = text]"),
			Right: typed("jsonata", "expression", "rows[kind = $$.text]"),
		},
	}
}

// reportMisuse reports a fault that brings its own words.
func (p passage) reportMisuse(fault reading.Fault) {
	f := p.reportWord(fault.Word, "%s", plainly(fault.Detail)).symptomOf(misread(p.text))
	p.relateAgain(f, fault.Again)
	places := append([]reading.Word{fault.Word}, fault.Again...)
	if fault.Near != "" {
		p.suggestIn(f, fault.Near, places...)
	}
	if fault.Rewrite != "" {
		var edits []edit.Edit
		for _, word := range places[:min(len(places), mostRelated)] {
			written := value.JSON(fault.Rewrite)
			edits = append(edits, edit.Edit{Span: p.span(word), Text: written[1 : len(written)-1]})
		}
		f.offer(changeTo(fault.Rewrite), edits...)
	}
	if p.node == nil {
		return
	}
	// The ports that then seem unread or unsupplied are part of the same mistake.
	for _, u := range p.argumentPorts(p.node) {
		if fault.Kind == reading.Misread && u.at != nil && words.HasWord(fault.Text, u.port) {
			f.causes(misread(u.at))
		}
	}
	for _, read := range p.node.Code().Reading().Reads {
		if fault.Kind != reading.WrongType && slices.ContainsFunc(places, func(word reading.Word) bool { return word.Span.Touches(read.Span.Start) }) {
			f.causes(unsupplied(p.node, read.Text))
		}
	}
}

func checkComparisons(p *fileCheck) {
	checkFaults(reading.NeverTrue)(p)
	for g := range p.graphs() {
		for _, node := range g.codeNodes() {
			if code := node.Code(); code.TakesPorts() {
				g.passageOf(node).checkTests(code.Reading().Tests)
			}
		}
	}
}

// checkTests reports the first test of each port for a value that the one wire into it never brings.
func (p passage) checkTests(tests []reading.Test) {
	reported := map[string]bool{}
	for _, test := range tests[:min(len(tests), mostMatched)] {
		source, port := p.onlySource(p.node, test.Key)
		if port == nil || reported[test.Key] {
			continue
		}
		number, isNumber := test.Constant.(float64)
		switch choices := port.Schema.Get("enum"); {
		case isNumber && port.Range != nil && isFixed(test.Operator, number, *port.Range) && !p.isRead(source, "$error"):
			p.reportWord(test.Word, `tests %s against %v, but %s gives only %v to %v there, and fails on any other: take that case from its "$error" port`,
				quote(test.Key), number, describeNode(source), port.Range.Least, port.Range.Most)
		case source.IsInput() && strings.HasSuffix(test.Operator, "=") && isOutside(test, choices):
			p.reportOutsideChoices(test, port, choices)
		default:
			continue
		}
		reported[test.Key] = true
	}
}

// onlySource returns the output that alone supplies a port of a node, or nil.
func (g *graphCheck) onlySource(node *sema.Node, port string) (*sema.Node, *component.Port) {
	var source *sema.Node
	var out string
	for _, wire := range node.In[:min(len(node.In), mostMatched)] {
		edge := &g.Edges[wire]
		brings := edge.FromNode >= 0 && (edge.CarriesOne() && edge.In == port || edge.CarriesAll() && g.Node(edge.FromNode).Gives(port))
		if !brings {
			continue
		}
		if source != nil {
			return nil, nil
		}
		source, out = g.Node(edge.FromNode), edge.Out
		if edge.CarriesAll() {
			out = port
		}
	}
	if source == nil || node.Configured(port) != nil || len(node.In) > mostMatched {
		return nil, nil
	}
	return source, source.Output(out)
}

// isFixed reports whether a comparison with a number has one outcome for a whole range, and is about the numbers beyond it.
func isFixed(operator string, number float64, r component.Range) bool {
	if operator == ">" || operator == "<=" {
		return number >= r.Most
	}
	return number > r.Most
}

func isOutside(test reading.Test, choices *jsontree.Node) bool {
	return (test.Operator == "=" || test.Operator == "!=") && len(choices.Items()) > 0 && !value.Empty(test.Constant) &&
		!slices.ContainsFunc(choices.Items(), func(choice jsontree.Node) bool { return value.Text(choice.Value()) == value.Text(test.Constant) })
}

func (p passage) reportOutsideChoices(test reading.Test, port *component.Port, choices *jsontree.Node) {
	names := make([]string, len(choices.Items()))
	for i, choice := range choices.Items() {
		names[i] = value.Text(choice.Value())
	}
	f := p.reportWord(test.Word, "compares %s with %s, but its schema allows only %s", quote(test.Key), quote(fmt.Sprint(test.Constant)), quoteAll(names, "and"))
	p.relateDeclaration(f, port)
}
