package rules

import (
	"slices"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/lang/reading"
	"bgltools/schema"
	"bgltools/schema/words"
)

func codeKeyRule() *Rule {
	routing := func(code string) Example {
		return through(`"type": "runJavascript", "configuration": {"raw": true, "code": "`+code+`"}`, "text", "verdict")
	}
	return &Rule{
		Name: "misspelt-key", Severity: Warning, checkGraph: checkKeys,
		Summary: "Code returns a key that nothing expects, in place of a near one that a wire reads, a schema declares, or a recorded request has.",
		Explanation: "This is about one of several objects that the code may return, or one that may have other keys too. " +
			"Where the code surely never returns what a wire reads, the finding is `unknown-port`. " +
			"The keys of a request's JSON body are compared with those that the same node sent in the recordings of the board's tests.",
		Fix:   "Changes the key.",
		Wrong: routing("({text}) => text ? {verdict: 'full'} : {verdcit: 'empty'}"),
		Right: routing("({text}) => text ? {verdict: 'full'} : {verdict: 'empty'}"),
	}
}

func checkKeys(g *graphCheck) {
	checkReturnedKeys(g)
	checkSentKeys(g)
}

func checkReturnedKeys(g *graphCheck) {
	for _, node := range g.codeNodes() {
		code := node.Code()
		if !code.Use.Spread || len(node.Out) > mostMatched || !g.returnsUnwiredKey(node) {
			continue
		}
		expected := g.expectedKeys(node)
		var reported []reading.Word
		for _, branch := range code.Reading().Branches {
			lacking := slices.DeleteFunc(slices.Clone(expected), func(name string) bool {
				return slices.ContainsFunc(branch.Keys, func(key reading.Key) bool { return key.Text == name })
			})
			for _, key := range branch.Keys {
				meant, isNear := reading.NearKey(key.Text, lacking)
				if isNear && key.Span.End > 0 && !slices.Contains(expected, key.Text) && !slices.Contains(reported, key.Word) && g.isOnlyClue(node, key.Text, meant) {
					reported = append(reported, key.Word)
					g.passageOf(node).reportKey(key.Word, meant)
				}
			}
		}
	}
}

func (g *graphCheck) returnsUnwiredKey(node *sema.Node) bool {
	isUnwired := func(key reading.Key) bool {
		return !slices.ContainsFunc(node.Out, func(wire int32) bool { return g.Edges[wire].Out == key.Text })
	}
	return slices.ContainsFunc(node.Code().Reading().Branches, func(branch reading.Branch) bool { return slices.ContainsFunc(branch.Keys, isUnwired) })
}

// expectedKeys lists the ports that wires read from a node by name, and those that its schema declares.
func (g *graphCheck) expectedKeys(node *sema.Node) []string {
	expected := append(node.DeclaredOutputs(), schema.ErrorPort)
	for _, wire := range node.Out {
		if edge := &g.Edges[wire]; edge.CarriesOne() {
			expected = append(expected, edge.Out)
		}
	}
	return expected
}

// isOnlyClue reports whether misspelt-key should report a returned key as a typo for meant. It should not if
// a wire reads meant and the node never gives it, because unknown-port reports that.
func (g *graphCheck) isOnlyClue(node *sema.Node, key, meant string) bool {
	isRead := slices.ContainsFunc(node.Out, func(wire int32) bool { return g.Edges[wire].Out == meant })
	if isRead && !node.Gives(meant) || key == "error" {
		return false
	}
	// Another branch may give the other name on purpose, as with "item" and "items".
	return words.IsMistyped(key, meant)
}

func (p passage) reportKey(key reading.Word, meant string) {
	f := p.suggestIn(p.reportWord(key, "returns %s, which no wire reads by name and no schema declares", quote(key.Text)), meant, key)
	var rewired []edit.Edit
	for _, wire := range p.node.Out {
		if edge := &p.Edges[wire]; edge.Out == meant {
			out := edge.Source.Get("out")
			f.causes(misread(out))
			rewired = append(rewired, edit.Replace(out, key.Text))
		}
	}
	if given := p.node.Intended(); rewired != nil && (given.Output(meant) == nil || given.Output(meant).Mentions == nil) {
		f.offer("Change the wire to read "+quote(key.Text), rewired...)
	}
}
