package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/lang/javascript"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

func codeNameRules() []*Rule {
	const listing = `{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"book": {"properties": {"title": {}, "year": {}}}}}}},` + "\n"
	titled := func(code string) Example {
		return example(listing+`{"id": "work", "type": "runJavascript", "configuration": {"code": "`+code+`"}},`+"\n"+say, wires("ask.book > work.book", "work.result > say.text"))
	}
	return []*Rule{
		{
			Name: "unknown-name", Severity: Warning, Also: Info, checkFile: checkFaults(reading.UnknownName),
			Summary: "Code uses a variable or a function that nothing declares.",
			Explanation: "A script fails there, and so does an expression that calls it. The sandbox has no `process`, `require`, `window` or `fetch`. " +
				"A name that the script tests with `typeof` is fine. Without a near name, it is an info where the code goes on: " +
				"inside `try`, in a script that tests for a browser or for Node, in a function that nothing calls, and for a JSONata variable, which is then empty.",
			Fix:   "Changes the name to a near one, or changes the declaration if nothing uses that.",
			Wrong: scripted("({text}) => { const words = text.split(' '); return word.length; }"),
			Right: scripted("({text}) => { const words = text.split(' '); return words.length; }"),
		},
		{
			Name: "unknown-member", Severity: Warning, checkFile: checkFaults(reading.UnknownMember, reading.UnknownMethod),
			Summary: "Code reads a member, or calls a method, that the value lacks, and a near one exists.",
			Explanation: "What a value holds is known from schemas, from literals, from components' outputs and from what code returns, along wires and through calls, and from the recordings of the board's tests. " +
				"Where it is not known, nothing is reported but a misspelt `length` or group of a regular expression, a member that the script spells right elsewhere but for a doubled or swapped letter, and a method that neither the sandbox nor the code has anywhere.",
			Fix:   "Changes the name to the near one.",
			Wrong: titled("({book}) => book.titel"),
			Right: titled("({book}) => book.title"),
		},
		{
			Name: "argument-count", Severity: Error, checkFile: checkFaults(reading.ArgumentCount),
			Summary:     "A JSONata function is given too few or too many arguments.",
			Explanation: "The expression fails there. The left side of `~>` counts as the first argument, and some functions take the context in place of that.",
			Wrong:       queried("$uppercase(text, 1)"),
			Right:       queried("$uppercase(text)"),
		},
	}
}

// passage is a string of the board that holds code, together with the name by which messages refer to it.
type passage struct {
	*graphCheck
	text *jsontree.Node
	// node runs the code. It is nil for a module that is taken by itself.
	node    *sema.Node
	subject string
}

func (g *graphCheck) passageOf(node *sema.Node) passage {
	switch code := node.Code(); {
	case code.Module != nil:
		return passage{g, code.Text, node, "module " + quote(code.Module.Key)}
	case code.Program != nil:
		return passage{g, code.Text, node, "the script of " + named(node.Node)}
	default:
		return passage{g, code.Text, node, "the expression of " + named(node.Node)}
	}
}

// reportWord adds a finding at a word of the code. Its message begins with the code's name.
func (p passage) reportWord(word reading.Word, format string, args ...any) *Finding {
	return p.reportAtText("%s%s %s", p.subject, lineWithin(p.text.Text(), word.Span.Start), fmt.Sprintf(format, args...)).marking(p.span(word))
}

func (p passage) reportAtText(format string, args ...any) *Finding {
	f := p.report(p.text, format, args...)
	if f.Graph = p.Graph.Graph; p.node != nil {
		f.Node = p.node.ID
	}
	return f
}

func (p passage) span(word reading.Word) jsontree.Span {
	return p.spanWithin(p.text, word.Span.Start, word.Span.End)
}

// respell returns the edits that write a name in place of words. There are none if it would need quotes that a word lacks.
func (p passage) respell(name string, words ...reading.Word) []edit.Edit {
	const quotes = "\"'`"
	isPlain := !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	var edits []edit.Edit
	for _, word := range words[:min(len(words), mostRelated)] {
		isQuoted := word.Span.Start > 0 && strings.IndexByte(quotes, p.text.Text()[word.Span.Start-1]) >= 0
		if !isPlain && (!isQuoted || strings.ContainsAny(name, quotes+`\`) || strings.ContainsFunc(name, unicode.IsControl)) {
			return nil
		}
		change := edit.Edit{Span: p.span(word), Text: name}
		if word.Shorthand {
			change.Text += ": " + word.Text
		}
		if !slices.Contains(edits, change) {
			edits = append(edits, change)
		}
	}
	return edits
}

// suggestIn ends a message with the name that was most likely meant, and offers it where it can be written.
func (p passage) suggestIn(f *Finding, name string, words ...reading.Word) *Finding {
	f.Message += "; did you mean " + quote(name) + "?"
	if edits := p.respell(name, words...); edits != nil {
		f.offer(changeTo(name), edits...)
	}
	return f
}

// whole clears Shorthand on words, so that a fix replaces the key and the variable of {name} together.
func whole(words ...reading.Word) []reading.Word {
	for i := range words {
		words[i].Shorthand = false
	}
	return words
}

type nodesWithCode []*sema.Node

// codeNodes lists the nodes whose code can be read. The caller must not change the list.
func (g *graphCheck) codeNodes() []*sema.Node {
	if g.cancelled() {
		return nil
	}
	return *sema.Memo(g.Graph, func(*sema.Graph) *nodesWithCode {
		var nodes nodesWithCode
		for node := range g.AllNodes {
			if node.Code() != nil && !node.Shadowed && !node.Source.Broken && !g.cancelled() {
				nodes = append(nodes, node)
			}
		}
		return &nodes
	})
}

// modules lists the code of the graph's own modules.
func (g *graphCheck) modules() (modules []passage) {
	members := g.Source.Get("modules").Members()
	for i := range members {
		if code := members[i].Get("code"); code.Is(jsontree.String) && !code.Broken && !g.cancelled() {
			modules = append(modules, passage{g, code, nil, "module " + quote(members[i].Key)})
		}
	}
	return modules
}

// codePlace is an offset within a string of code.
type codePlace struct {
	text *jsontree.Node
	at   int
}

// eachReading visits all of the file's code. A module is read for each node that runs it, and then by itself.
func (p *fileCheck) eachReading(visit func(passage, *reading.Reading)) {
	for g := range p.graphs() {
		for _, node := range g.codeNodes() {
			if found := readingOf(node.Code()); len(found.Faults)+len(found.Calls) > 0 {
				visit(g.passageOf(node), found)
			}
		}
	}
	for g := range p.graphs() {
		for _, module := range g.modules() {
			visit(module, javascript.Module(module.text.Text()).Read("", nil))
		}
	}
}

// checkFaults reports the faults of these kinds.
func checkFaults(kinds ...reading.FaultKind) func(*fileCheck) {
	return func(p *fileCheck) {
		reported := map[codePlace]bool{}
		p.eachReading(func(in passage, found *reading.Reading) {
			for _, fault := range found.Faults {
				if at := (codePlace{in.text, fault.Span.Start}); slices.Contains(kinds, fault.Kind) && !reported[at] {
					reported[at] = true
					in.reportFault(fault)
				}
			}
		})
	}
}

// readingOf adds to a reading's faults the keys that a document lacks. Keys that are ports have rules of their own.
func readingOf(code *sema.Code) *reading.Reading {
	if code.TakesPorts() {
		return code.Reading()
	}
	found := reading.Reading{Faults: slices.Clone(code.Reading().Faults)}
	document := code.Argument()
	for document != nil && document.May(shape.Array) {
		document = shape.Join(document.Only(shape.Object), document.Items())
	}
	isExplained := func(read reading.Read) bool {
		return slices.ContainsFunc(code.Reading().Faults, func(fault reading.Fault) bool { return fault.Span.Touches(read.Span.Start) }) ||
			slices.ContainsFunc(code.Reading().Reads, func(other reading.Read) bool { return other.Text == read.Text && other.Guarded })
	}
	for _, read := range code.Reading().Reads {
		if _, listed := document.Field(read.Text); !listed {
			miss := reading.Miss{Name: read.Text, Members: document.Names(), Others: document.Others(), Guarded: read.Guarded}
			if near, isNear := miss.Meant(code.Text.Text()); isNear {
				found.AddFault(reading.Fault{Kind: reading.UnknownMember, Word: read.Word, Near: near, Origin: document.Origin()})
			} else if lack := reading.Lack(document.Sure(), read.Text, read.Next); lack != "" && !isExplained(read) {
				found.AddFault(reading.Fault{Kind: reading.WrongType, Word: read.Word, Detail: lack})
			}
		}
	}
	return &found
}

func (p passage) reportFault(fault reading.Fault) {
	var f *Finding
	switch fault.Kind {
	case reading.UnknownName:
		p.reportUnknownName(fault)
		return
	case reading.WrongType, reading.NeverTrue, reading.Misread:
		p.reportMisuse(fault)
		return
	case reading.ArgumentCount:
		f = p.reportWord(fault.Word, "fails at %s, which %s", fault.Text, fault.Detail)
	case reading.UnknownMethod:
		f = p.reportWord(fault.Word, "fails where it calls %s, since the value has no such method", quote(fault.Text))
	default:
		f = p.reportWord(fault.Word, "reads %s, which the value does not have", quote(fault.Text))
	}
	if fault.Origin != "" {
		f.Message += " in " + fault.Origin
	}
	p.relateAgain(f, fault.Again)
	if fault.Near != "" {
		p.suggestIn(f, fault.Near, append([]reading.Word{fault.Word}, fault.Again...)...)
	}
}

func (p passage) relateAgain(f *Finding, words []reading.Word) {
	for _, word := range words[:min(len(words), longestList)] {
		f.relate(p.doc, p.span(word), "%s is used here too", quote(word.Text))
	}
}

// portWrittenAsVariable finds the port that an expression never reads, because it writes "$name" for it.
func (p passage) portWrittenAsVariable(fault reading.Fault) (portUse, bool) {
	if p.node == nil || p.node.Code().Expression == nil || fault.Fails {
		return portUse{}, false
	}
	unread := p.matchOf(p.node).unread
	if i := slices.IndexFunc(unread, func(u portUse) bool { return "$"+u.port == fault.Text }); i >= 0 {
		return unread[i], true
	}
	return portUse{}, false
}

func (p passage) reportUnknownName(fault reading.Fault) {
	uses := append([]reading.Word{fault.Word}, fault.Again...)
	if fault.Unused != nil && p.node != nil && p.matchOf(p.node).mendsAt(*fault.Unused) {
		return
	}
	// If nothing uses a declaration, and a near name is used several times, the declaration is the typo.
	if declared := fault.Unused; declared != nil && len(uses) > 1 {
		f := p.reportWord(*declared, "declares %s and never uses it, but uses %s, which nothing declares", quote(declared.Text), quote(fault.Text))
		p.suggestIn(f, fault.Text, whole(*declared)...).offer("Change the uses to "+quote(declared.Text), p.respell(declared.Text, whole(uses...)...)...)
		f.relate(p.doc, p.span(fault.Word), "%s is used here", quote(fault.Text)).symptomOf(misread(p.text))
		return
	}
	f := p.reportWord(fault.Word, "uses %s, which is neither declared nor built in", quote(fault.Text)).symptomOf(misspelt(p.text, fault.Text))
	if port, found := p.portWrittenAsVariable(fault); found {
		fault.Near = port.port
		f.causes(misread(port.at))
	}
	if p.relateAgain(f, fault.Again); fault.Fails {
		f.Message += ", so it fails there"
	}
	if advice := p.adviceOnName(fault); advice != "" && fault.Unused == nil && (fault.Text[0] == '$' || !words.IsMistyped(fault.Text, fault.Near)) {
		f.Message += ": " + advice
		if !fault.Fails && (p.node == nil || p.node.Code().Expression == nil) {
			f.Severity = Info
		}
		return
	}
	if fault.Near == "" {
		if !fault.Fails {
			f.Severity = Info
		}
		return
	}
	p.suggestIn(f, fault.Near, whole(uses...)...)
	if declared := fault.Unused; declared != nil {
		f.offer("Change the declaration to "+quote(fault.Text), p.respell(fault.Text, whole(*declared)...)...).symptomOf(misread(p.text))
	}
	if fault.Shorthand && p.node != nil {
		// In {name}, the key is misspelt with the variable.
		for _, wire := range p.node.Out {
			if edge := &p.Edges[wire]; edge.Out == fault.Near {
				f.causes(misread(edge.Source.Get("out"))).causes(starves(edge.Source))
			}
		}
	}
}
