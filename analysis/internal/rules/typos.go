package rules

import (
	"slices"
	"unicode"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

// These rules are for the nodes that take or give ports of any name, where only a second clue shows a mistake.
func typoRules() []*Rule {
	const replying = `{"id": "say", "type": "output", "configuration": {"schema": {"properties": {"reply": {"type": "string"}}}}}`
	const unpacking = `{"id": "parts", "type": "runModule", "configuration": {"$module": "split", "$outputSchema": {"properties": {"first": {}}}}},` + "\n"
	splitting := func(wire string) Example {
		return example(ask+unpacking+replying, wires("ask.text > parts.text", wire), `"modules": {"split": {"code": "export default ({text}) => JSON.parse(text);"}}`)
	}
	return []*Rule{
		{
			Name: "misspelt-port", Severity: Warning, Also: Error, checkGraph: checkMisspeltPorts,
			Summary: "A port is left empty or unread, while a name near it is wired or configured.",
			Explanation: "Outputs, scripts, called boards and kit components accept any name, so a typo there fails nothing by itself: the value just never arrives. " +
				"A wire whose two names differ by a slip of the hand is reported too, where nothing else uses one of them. " +
				"A name that the node's code contains is taken to be meant, and so are names that differ only by a number. It is an error where a node is sure to starve for the typo.",
			Fix:   "Changes either spelling to the other.",
			Wrong: example(ask+replying, wires("ask.text > say.repyl")),
			Right: example(ask+replying, wires("ask.text > say.reply")),
		},
		{
			Name: "swapped-ports", Severity: Warning, Also: Error, checkGraph: checkSwappedPorts,
			Summary: `A wire's "in" and "out" are the wrong way round.`,
			Explanation: "`out` is a port of the node in `from`, and `in` is a port of the node in `to`. " +
				"This is reported where neither node lists its name, and the source lists the other one. It is an error where the target is sure to starve.",
			Fix:   "Swaps the two names.",
			Wrong: splitting("parts.reply > say.first"),
			Right: splitting("parts.first > say.reply"),
		},
	}
}

func checkMisspeltPorts(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		if node.Shadowed || g.file.Flawed(node.Source) {
			continue
		}
		if node.Ports().OpenInputs != "" {
			g.checkSpellingOfInputs(i)
		}
		if node.Ports().OtherOutputs == component.AnyOthers {
			g.checkSpellingOfOutputs(node)
			g.checkSpellingAgainstShape(node)
		}
	}
	for i := range g.Edges {
		if edge := &g.Edges[i]; edge.In != edge.Out && edge.ToNode >= 0 && isKeySlip(edge.In, edge.Out) && g.readsPort(edge) {
			g.checkSpellingOfEnds(edge)
		}
	}
}

// isKeySlip reports whether two names differ as only a slip of the hand makes them: by a letter that is
// doubled, or by one that is swapped or dropped within the word. Another ending or another letter often makes another word.
func isKeySlip(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) < 3 || len(b) < 4 || len(b)-len(a) > 1 {
		return false
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	if i == 0 || i == len(b) || !unicode.IsLetter(rune(b[i])) {
		return false
	}
	if len(a) == len(b) {
		return i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
	}
	return a[i:] == b[i+1:] && (i < len(a) || b[i] == b[i-1])
}

// maySearch reports whether the budget allows a search of the ports at both ends of one wire.
func (g *graphCheck) maySearch(source, target *sema.Node) bool {
	return g.near.Allows(len(source.Intended().Outputs) + len(target.Intended().Inputs) + len(target.In) + len(target.Config.Members()))
}

// checkSpellingOfEnds reports a wire whose two names are nearly the same, where nothing else knows one of them.
func (g *graphCheck) checkSpellingOfEnds(edge *schema.Edge) {
	source, target := g.Node(edge.FromNode), g.Node(edge.ToNode)
	if !g.maySearch(source, target) {
		return
	}
	gives, takes := source.Intended(), target.Shown()
	strangeIn := g.Uses(edge.In) == 1 && takes.OpenInputs != "" && takes.Input(edge.In) == nil && !target.CodeHasWord(edge.In)
	strangeOut := g.Uses(edge.Out) == 1 && source.Ports().OtherOutputs == component.AnyOthers && gives.Output(edge.Out) == nil && !source.CodeHasWord(edge.Out)
	u, other := wireEnd(edge, "in"), wireEnd(edge, "out")
	if !strangeIn {
		u, other = other, u
	}
	if !strangeIn && !strangeOut {
		return
	}
	f := g.reportWire(edge, u.at.Key, "this wire takes %s to %s, and nothing else names %s", quote(edge.Out), quote(edge.In), quote(u.port)).
		suggest(other.port, u.rename(other.port)).symptomOf(misread(u.at)).symptomOf(misread(other.at))
	if strangeIn && strangeOut {
		f.offer("Change "+quote(other.port)+" to "+quote(u.port), other.rename(u.port))
	}
}

func (g *graphCheck) checkSpellingOfInputs(index int) {
	node := g.Node(index)
	starved := g.flow().IsDead(index)
	if len(node.Ports().Inputs) == 0 && node.Callee == nil && !starved {
		return
	}
	unlisted := g.unlisted(node)
	if len(unlisted) == 0 {
		return
	}
	ports := node.Shown()
	names := portNames(ports.Inputs)
	if starved {
		names = append(names, node.Supplied()...)
	}
	for _, u := range unlisted {
		meant, isNear := g.nearPort(u.port, names)
		if !isNear || ports.Input(u.port) != nil || node.CodeHasWord(u.port) {
			continue
		}
		port := ports.Input(meant)
		switch {
		case port != nil && !node.Brought(meant) && couldBeMeantAs(node, u, port):
			f := g.reportTypo(node, []portUse{u}, port, "%s is given %s, while its port %s is left empty", describeNode(node), quote(u.port), quote(meant))
			g.markMissing(f.causes(unsupplied(node, meant)).causes(misread(u.at)), node, Warning, meant)
			if ports.Code != nil && ports.Code.SpreadPort == meant {
				g.explainUnspreadPorts(f, node)
			} else {
				f.symptomOf(misread(u.at))
			}
		case starved && u.edge != nil && g.readsPort(u.edge) && g.Node(u.edge.FromNode).Gives(u.edge.Out) && g.waitsInVain(node, u.port, meant) && (port != nil || g.Uses(u.port) < g.Uses(meant)):
			g.reportUse(node, u, "%s never runs: it is given both %s and %s, and waits for one of them in vain", describeNode(node), quote(u.port), quote(meant)).
				suggest(meant, u.rename(meant)).causes(starves(node.Source)).causes(misread(u.at)).symptomOf(misread(u.at)).Severity = Error
		}
	}
}

// explainUnspreadPorts makes a finding on a misspelt "raw" the cause for each wire that reads a key of the code's value.
func (g *graphCheck) explainUnspreadPorts(f *Finding, node *sema.Node) {
	for _, wire := range node.Out {
		if edge := &g.Edges[wire]; edge.CarriesOne() && !node.Gives(edge.Out) {
			if f.causes(misread(edge.Source.Get("out"))); g.flow().Blocks(wire) {
				f.Severity = Error
			}
		}
	}
}

// couldBeMeantAs reports whether a supplied name may be a typo for a port. A component's own settings have short names
// that are near many ordinary words, so for those the value, or the wire, must also suit the port.
func couldBeMeantAs(node *sema.Node, u portUse, port *component.Port) bool {
	switch {
	case node.Definition == nil || node.Definition.Ports.Input(port.Name) == nil:
		return true
	case slices.Contains(node.Ports().OneOf, port.Name):
		return false
	case u.edge == nil:
		return port.Type.Overlaps(component.TypeOf(u.at))
	}
	return port.Default == nil && port.Holds == component.Data
}

// waitsInVain reports whether a node is given both of two ports, and starves for one of them.
func (g *graphCheck) waitsInVain(node *sema.Node, one, other string) bool {
	return node.Brought(other) && g.near.Allows(len(node.In)) && slices.ContainsFunc(node.In, func(wire int32) bool {
		return g.flow().Lacks(wire) && (g.Edges[wire].In == one || g.Edges[wire].In == other)
	})
}

func (g *graphCheck) checkSpellingOfOutputs(node *sema.Node) {
	ports := node.Intended()
	if len(ports.Outputs) == 0 || ports.OtherOutputs == component.NoOthers {
		return
	}
	listed, read := portNames(ports.Outputs), g.portsRead(node)
	for _, wire := range node.Out {
		edge := &g.Edges[wire]
		if !g.readsPort(edge) || edge.Out == schema.ErrorPort || ports.Output(edge.Out) != nil {
			continue
		}
		if meant, isNear := g.nearPort(edge.Out, listed); isNear && (node.Board() != nil || !read[meant] && !node.CodeHasWord(edge.Out)) {
			u := wireEnd(edge, "out")
			g.reportTypo(node, []portUse{u}, ports.Output(meant), "%s is not known to give port %s, so this wire most likely carries nothing", describeNode(node), quote(edge.Out)).
				causes(misread(u.at)).symptomOf(misread(u.at))
		}
	}
}

// checkSpellingAgainstShape is for a node that lists no outputs, such as an unnest or the input of a board that a map calls.
// It reports a wire that reads a port which the node's values lack, where they have a near one that no wire reads.
func (g *graphCheck) checkSpellingAgainstShape(node *sema.Node) {
	if node.Definition == nil || node.Definition.Gives == nil || len(node.Ports().Outputs) > 0 || len(node.Ports().OneOf) > 0 ||
		node.IsInput() && g.Outer == nil || len(node.Out) > mostMatched {
		return
	}
	for _, wire := range node.Out {
		edge := &g.Edges[wire]
		if !g.readsPort(edge) || edge.Out == schema.ErrorPort {
			continue
		}
		results := node.Results()
		if _, listed := results.Field(edge.Out); listed || results.Others() == shape.Open {
			continue
		}
		if meant, isNear := g.nearPort(edge.Out, results.Names()); isNear && !g.isRead(node, meant) && words.IsMistyped(edge.Out, meant) {
			u := wireEnd(edge, "out")
			g.reportUse(node, u, "what reaches %s has no %s, so this wire carries nothing", describeNode(node), quote(edge.Out)).
				suggest(meant, u.rename(meant)).causes(misread(u.at)).symptomOf(misread(u.at))
		}
	}
}

// portsRead returns the outputs of a node that wires name.
func (g *graphCheck) portsRead(node *sema.Node) map[string]bool {
	read := make(map[string]bool, len(node.Out))
	for _, wire := range node.Out {
		read[g.Edges[wire].Out] = true
	}
	return read
}

// seemsSwapped reports whether each name of a wire fits the other end better than its own.
func (g *graphCheck) seemsSwapped(edge *schema.Edge) bool {
	source, target := g.Node(edge.FromNode), g.Node(edge.ToNode)
	gives := source.Intended()
	if len(gives.Outputs) == 0 || !g.maySearch(source, target) || gives.Output(edge.In) == nil || gives.Output(edge.Out) != nil || source.Forwards(edge.Out) {
		return false
	}
	isCall := source.Board() != nil
	switch takes := target.Shown(); {
	case takes.Input(edge.In) != nil || !isCall && source.GivesAny() && source.CodeHasWord(edge.Out):
		return false
	case takes.Input(edge.Out) != nil:
		return true
	case readsKey(target, edge.Out) && !readsKey(target, edge.In) && !target.Brought(edge.Out):
		return true
	}
	// Where the target takes any name, only a called board's outputs are sure enough to go by. A near name is a typo instead.
	return isCall && gives.OtherOutputs == component.AnyOthers && !words.Resembles(edge.Out, edge.In)
}

// readsKey reports whether a node's code reads a port by name.
func readsKey(node *sema.Node, port string) bool {
	code := node.Code()
	return code != nil && code.TakesPorts() && code.Reading().ReadOf(port) != nil
}

func checkSwappedPorts(g *graphCheck) {
	for i := range g.Edges {
		edge := &g.Edges[i]
		if edge.ToNode < 0 || edge.In == edge.Out || edge.Out == schema.ErrorPort || !g.readsPort(edge) || !g.seemsSwapped(edge) {
			continue
		}
		source, target := g.Node(edge.FromNode), g.Node(edge.ToNode)
		out, in := edge.Source.Get("out"), edge.Source.Get("in")
		f := g.reportWire(edge, "", `"out" and "in" seem to be swapped: %s gives %s, and is not known to give %s`, describeNode(source), quote(edge.In), quote(edge.Out)).
			offer(`Swap "out" and "in"`, edit.Replace(out, edge.In), edit.Replace(in, edge.Out)).
			causes(misread(out)).causes(misread(in)).causes(starves(edge.Source)).causes(unsupplied(target, edge.Out))
		if !source.Gives(edge.Out) && g.flow().Blocks(int32(i)) {
			f.Severity = Error
		}
	}
}
