package rules

import (
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

func codePortRules() []*Rule {
	return []*Rule{
		{
			Name: "code-port-mismatch", Severity: Warning, checkGraph: checkPortMismatches,
			Summary: "Code reads a port that never comes, and its node is given one with another name.",
			Explanation: "The two names are near, or they are the only port that never comes and the only one that is never read. " +
				"The finding marks the spelling that has less support in the node's schema, its wires and its code.",
			Fix:   "Changes the name in the code, or else on the wire.",
			Wrong: scripted("(inputs) => [inputs.txet]"),
			Right: scripted("(inputs) => [inputs.text]"),
		},
		{
			Name: "unsupplied-port", Severity: Warning, Also: Info, checkGraph: checkUnsuppliedPorts,
			Summary: "Code reads a port that is neither wired nor configured.",
			Explanation: "This is a warning where the code looks inside the missing value, or where the node's schema declares the port. Otherwise it is an info. " +
				"Nothing is reported where the code gives the port a default or tests it, or where a `*` wire from an open node may bring it.",
			Wrong: scripted("({text, ending}) => text + ending.trim()"),
			Right: scripted("({text, ending = ''}) => text + ending.trim()"),
		},
		{
			Name: "unread-port", Severity: Info, checkGraph: checkUnreadPorts,
			Summary:     "A node is given a port that its code never reads.",
			Explanation: "A wire into such a port still makes the node wait, which may be its purpose. Nothing is reported where the code uses its argument as a whole.",
			Wrong:       scripted("() => 'Hello'"),
			Right:       scripted("({text}) => 'Hello, ' + text"),
		},
		{
			Name: "port-as-parameter", Severity: Warning, checkGraph: checkParameters,
			Summary: "A function names its parameter after a port, and uses it as that port's value.",
			Explanation: "The function's one argument is an object that holds all the ports. This is reported where the code reads none of them from it, " +
				"and instead computes with it or reads members that are no ports.",
			Fix:   "Puts the parameter in braces.",
			Wrong: scripted("(text) => text.toUpperCase()"),
			Right: scripted("({text}) => text.toUpperCase()"),
		},
		codeKeyRule(),
		{
			Name: "reserved-port", Severity: Warning, checkGraph: checkReservedPorts,
			Summary: "Code reads a port that its component keeps for itself.",
			Explanation: "A script's `code`, `name`, `raw`, `inputSchema`, `outputSchema` and `schema` steer the component, and are never in the function's argument. " +
				"Nor are an expression's `expression` and `raw`. A value on `code`, `expression` or `template` even replaces the node's own text. This is reported where a wire goes to one of them and the code reads it. Give the port another name.",
			Wrong: through(`"type": "runJavascript", "configuration": {"code": "({name}) => 'Hello, ' + name"}`, "name", "result"),
			Right: through(`"type": "runJavascript", "configuration": {"code": "({person}) => 'Hello, ' + person"}`, "person", "result"),
		},
	}
}

// portMatch is the result of comparing the keys that a node's code reads with the ports that the node is given.
type portMatch struct {
	mismatches []mismatch
	unsupplied []keyReads
	unread     []portUse
	// parameter is set, in place of the rest, where the code takes its whole argument for the port of that name.
	parameter reading.Word
}

// keyReads are the places that surely read one key of the argument.
type keyReads struct {
	key              string
	words            []reading.Word
	guarded, entered bool
}

// mismatch is a key that never comes, and the port that was most likely meant to be the same.
type mismatch struct {
	keyReads
	// given is that port. Its at is nil if it comes over a "*" wire.
	given portUse
	// alsoRead is set if the code reads the given port too.
	alsoRead bool
}

// A node with more ports or keys than this is not matched.
const mostMatched = 200

type portMatches map[*sema.Node]*portMatch

func (g *graphCheck) matchOf(node *sema.Node) *portMatch {
	matches := *sema.Memo(g.Graph, func(*sema.Graph) *portMatches { return &portMatches{} })
	if matches[node] == nil {
		matches[node] = g.matchPorts(node)
	}
	return matches[node]
}

func (g *graphCheck) matchPorts(node *sema.Node) *portMatch {
	code, m := node.Code(), &portMatch{}
	if !code.TakesPorts() || node.Doubtful || !g.Whole() || g.file.Flawed(node.Source) {
		return m
	}
	found, given := code.Reading(), g.argumentPorts(node)
	missing := slices.DeleteFunc(readsByKey(found), func(read keyReads) bool {
		return node.WireInto(read.key) != nil || g.StrayWireCarries(read.key) ||
			slices.ContainsFunc(given, func(s portUse) bool { return s.port == read.key })
	})
	if len(missing) > mostMatched || len(given) > mostMatched {
		return m
	}
	if code.Program != nil {
		isPort := func(name reading.Word) bool {
			return slices.ContainsFunc(given, func(s portUse) bool { return s.port == name.Text })
		}
		if names := code.Program.Parameters(code.Use.Function); names != nil && slices.ContainsFunc(names[1:], isPort) {
			span := jsontree.Span{Start: names[0].Span.Start, End: names[len(names)-1].Span.End}
			return &portMatch{parameter: reading.Word{Text: code.Text.Text()[span.Start:span.End], Span: span}}
		}
	}
	unread := slices.DeleteFunc(slices.Clone(given), func(s portUse) bool { return found.ReadOf(s.port) != nil })
	if len(unread) == len(given) && code.Program != nil && slices.ContainsFunc(given, func(s portUse) bool { return node.CodeHasWord(s.port) }) {
		name, usedAsScalar := code.Program.Parameter(code.Use.Function)
		isPort := slices.ContainsFunc(given, func(s portUse) bool { return s.port == name.Text })
		readsOthers := !node.Starred.Open && slices.ContainsFunc(missing, func(read keyReads) bool {
			_, isTypo := nearSupply(read.key, given)
			return !isTypo && !read.guarded
		})
		if isPort && (usedAsScalar || readsOthers) {
			return &portMatch{parameter: name}
		}
	}
	for _, read := range missing {
		if s, isNear := nearSupply(read.key, unread); isNear {
			m.mismatches = append(m.mismatches, mismatch{read, s, false})
			unread = slices.DeleteFunc(unread, func(other portUse) bool { return other.port == s.port })
		} else if s, isNear := nearSupply(read.key, given); isNear && isStraySpelling(node, read, s.port) {
			m.mismatches = append(m.mismatches, mismatch{read, s, true})
		} else if !node.Starred.Open && !read.guarded {
			m.unsupplied = append(m.unsupplied, read)
		}
	}
	if found.Whole {
		return m
	}
	m.unread = slices.DeleteFunc(unread, func(s portUse) bool { return s.at == nil })
	if len(m.unsupplied) == 1 && len(m.unread) == 1 && len(m.mismatches) == 0 && !meansOwnPort(node, m.unread[0]) {
		m.mismatches, m.unsupplied, m.unread = []mismatch{{m.unsupplied[0], m.unread[0], false}}, nil, nil
	}
	if slices.ContainsFunc(m.unread, func(s portUse) bool { return code.Use.Document != "" && words.Resembles(s.port, code.Use.Document) }) {
		m.unsupplied = nil // They are members of the document.
	}
	return m
}

// argumentPorts lists the known ports that are meant for a node's code.
func (g *graphCheck) argumentPorts(node *sema.Node) (given []portUse) {
	members := node.Config.Members()
	for i := range members {
		given = append(given, portUse{port: members[i].Key, at: &members[i]})
	}
	for _, wire := range node.In {
		if edge := &g.Edges[wire]; edge.CarriesOne() {
			given = append(given, wireEnd(edge, "in"))
		}
	}
	for _, name := range node.Starred.Names {
		given = append(given, portUse{port: name})
	}
	return slices.DeleteFunc(given, func(s portUse) bool {
		return slices.Contains(node.Code().Use.Withheld, s.port) || node.Definition.Ports.Input(s.port) != nil && node.Code().Reading().ReadOf(s.port) == nil
	})
}

func readsByKey(found *reading.Reading) (reads []keyReads) {
	index := map[string]int{}
	for _, read := range found.Reads {
		if _, seen := index[read.Text]; !seen {
			index[read.Text], reads = len(reads), append(reads, keyReads{key: read.Text})
		}
		key := &reads[index[read.Text]]
		if key.guarded = key.guarded || read.Guarded; read.Certain {
			key.words, key.entered = append(key.words, read.Word), key.entered || read.Entered
		}
	}
	return slices.DeleteFunc(reads, func(read keyReads) bool { return read.words == nil })
}

func nearSupply(key string, supplies []portUse) (portUse, bool) {
	names := make([]string, len(supplies))
	for i, s := range supplies {
		names[i] = s.port
	}
	if near, found := reading.NearKey(key, names); found {
		return supplies[slices.Index(names, near)], true
	}
	return portUse{}, false
}

// isStraySpelling reports whether a key is a slip for a port that the code reads too, rather than a port of its own that is left out.
func isStraySpelling(node *sema.Node, read keyReads, port string) bool {
	return len(read.words) == 1 && !read.words[0].Shorthand && node.Input(read.key) == nil &&
		len(port) > 3 && words.IsMistyped(read.key, port)
}

// meansOwnPort reports whether a port's name is near one of the component's own.
func meansOwnPort(node *sema.Node, s portUse) bool {
	_, isNear := words.Near(s.port, portNames(node.Definition.Ports.Inputs))
	return isNear
}

// mendsAt reports whether a mismatch is already reported at that word of the code.
func (m *portMatch) mendsAt(word reading.Word) bool {
	return slices.ContainsFunc(m.mismatches, func(found mismatch) bool { return found.words[0].Span == word.Span })
}

// usesUndeclared reports whether the code uses a port's name as a variable, and declares the misspelt key in its place.
func (m mismatch) usesUndeclared(node *sema.Node) bool {
	return slices.ContainsFunc(node.Code().Reading().Faults, func(fault reading.Fault) bool {
		return fault.Text == m.given.port && fault.Unused != nil && fault.Unused.Span == m.words[0].Span
	})
}

// isInCode reports whether the typo is more likely in the code than in the port's
// name, going by which spelling the schema and the wire use.
func (m mismatch) isInCode(node *sema.Node) bool {
	if m.given.at == nil || m.alsoRead || m.usesUndeclared(node) {
		return true
	}
	support := func(name string) (votes int) {
		if node.Input(name) != nil {
			votes += 2
		}
		if m.given.edge != nil && m.given.edge.Out == name {
			votes++
		}
		return votes
	}
	return support(m.given.port) > support(m.key)+min(len(m.words)-1, 1)
}

func checkPortMismatches(g *graphCheck) {
	for _, node := range g.codeNodes() {
		for _, m := range g.matchOf(node).mismatches {
			g.passageOf(node).reportMismatch(m)
		}
	}
}

func (p passage) reportMismatch(m mismatch) {
	reads := m.words
	if m.usesUndeclared(p.node) {
		reads = whole(slices.Clone(reads)...)
	}
	var f *Finding
	if m.isInCode(p.node) {
		f = p.suggestIn(p.reportWord(m.words[0], "reads port %s, which never comes", quote(m.key)), m.given.port, reads...)
		if p.relateAgain(f, m.words[1:]); m.given.at == nil || m.alsoRead {
			return
		}
		f.relate(p.doc, m.given.span(), "%s is given here, and never read", quote(m.given.port)).
			offer("Change the port to "+quote(m.key), p.renameSupplies(m.given.port, m.key)...)
	} else {
		f = p.reportUse(p.node, m.given, "%s never reads port %s, and reads %s, which never comes", p.subject, quote(m.given.port), quote(m.key)).
			suggest(m.key, p.renameSupplies(m.given.port, m.key)...).relate(p.doc, p.span(m.words[0]), "%s is read here", quote(m.key))
		if edits := p.respell(m.given.port, reads...); edits != nil {
			f.offer("Change the code to read "+quote(m.given.port), edits...)
		}
	}
	if f.causes(misread(m.given.at)); !words.Resembles(m.key, m.given.port) {
		f.symptomOf(misread(m.given.at)).symptomOf(unsupplied(p.node, m.key)) // Another rule may have a better clue.
	}
}

// renameSupplies renames a port wherever the node is given it by name.
func (p passage) renameSupplies(port, name string) (edits []edit.Edit) {
	for _, s := range p.argumentPorts(p.node) {
		if s.port == port && s.at != nil {
			edits = append(edits, s.rename(name))
		}
	}
	return edits
}

func checkParameters(g *graphCheck) {
	for _, node := range g.codeNodes() {
		name := g.matchOf(node).parameter
		if name.Text == "" {
			continue
		}
		p, unpacked := g.passageOf(node), "{"+name.Text+"}"
		if strings.HasPrefix(strings.TrimSpace(p.text.Text()[name.Span.End:]), "=>") {
			unpacked = "(" + unpacked + ")"
		}
		span := p.span(name)
		opening, closing, _ := strings.Cut(unpacked, name.Text)
		f := p.reportWord(name, "takes its argument for port %s, but the argument is an object of all the ports", quote(name.Text))
		f.suggest(unpacked, edit.Edit{Span: span, Text: opening + g.doc.Text[span.Start:span.End] + closing}).causes(misread(p.text))
	}
}

func checkUnsuppliedPorts(g *graphCheck) {
	for _, node := range g.codeNodes() {
		for _, read := range g.matchOf(node).unsupplied {
			f := g.passageOf(node).reportWord(read.words[0], "reads port %s, which is neither wired nor configured", quote(read.key)).symptomOf(unsupplied(node, read.key))
			holder, isWithin := reading.Holder(node.Code().Argument().Sure(), read.key)
			switch declared := node.Input(read.key); {
			case slices.Contains(node.Code().Use.Withheld, read.key) && slices.Contains(node.Starred.Names, read.key):
				f.Message += `: the "*" wire brings it, but ` + node.Type + " takes that name for itself; give the port another name"
			case slices.Contains(node.Code().Use.Withheld, read.key):
				f.Message, f.Severity = f.Message+": "+node.Type+" keeps that name for itself", Info
			case isWithin:
				f.Message += ": that is found within port " + quote(holder)
			case read.entered && node.Code().Program == nil:
				f.Message += ", so this path never matches"
			case read.entered:
				f.Message += ", and fails where it looks inside"
			case declared != nil && declared.Schema != nil:
				g.relateDeclaration(f, declared)
			default:
				f.Severity = Info
			}
		}
	}
}

func checkUnreadPorts(g *graphCheck) {
	for _, node := range g.codeNodes() {
		for _, s := range g.matchOf(node).unread {
			g.reportUse(node, s, "%s never reads port %s", g.passageOf(node).subject, quote(s.port)).symptomOf(misread(s.at))
		}
	}
}

func checkReservedPorts(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		for _, port := range node.Ports().Inputs {
			if port.Holds == component.Template && node.WiredByName(port.Name) && strings.Contains(node.Configured(port.Name).Str(), "{{"+port.Name+"}}") {
				g.reportPort(node, port.Name, "a value on port %s replaces the template of %s, and fills no placeholder: give the port another name, here and in the template", quote(port.Name), named(node.Node))
			}
		}
		if node.ReadsItsCodePort() {
			port := node.Ports().Code.Port
			g.reportPort(node, port, "the code of %s reads %s, but a value on that port replaces the code itself, and is run: give the port another name, here and in the code", named(node.Node), quote(port))
		}
	}
	for _, node := range g.codeNodes() {
		code := node.Code()
		for _, own := range code.Use.Withheld {
			edge := node.WireInto(own)
			if edge == nil || own == code.Use.Document || !code.TakesPorts() {
				continue
			}
			if read := code.Reading().ReadOf(own); read != nil && read.Certain {
				g.reportWire(edge, "in", "%s reads %s, but never gets it, since %s takes that port for itself: give the port another name, here and in the code",
					g.passageOf(node).subject, quote(own), node.Type)
			}
		}
	}
}
