package rules

import (
	"cmp"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

func portRules() []*Rule {
	const fetch = `"type": "fetch"`
	declaring := func(port, kind string) string {
		return `{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"` + port + `": {"type": "` + kind + `"}}}}},` + "\n"
	}
	batching := func(kind string) Example {
		return example(declaring("items", kind)+`{"id": "work", "type": "batch", "configuration": {"size": 10}},`+"\n"+say, wires("ask.items > work.list", "work.list > say.batches"))
	}
	const replying = `{"id": "say", "type": "output", "configuration": {"schema": {"properties": {"reply": {"type": "string"}}}}}`
	const greet = `"type": "promptTemplate", "configuration": {"template": "Hello, {{name}}!"}`
	return []*Rule{
		{
			Name: "unknown-port", Severity: Error, Also: Warning, checkGraph: checkUnknownPorts,
			Summary: "A wire's source can never give that port.",
			Explanation: "The wire carries nothing, so a target that waits for it never runs. Where the target does not wait for this wire, it is a warning. " +
				"A called board gives what is wired or configured into its outputs, whatever their schemas say. A script gives only `result`, unless it is `raw`.",
			Fix:   "Changes `out` to a port that the source gives, or makes a script `raw`.",
			Wrong: through(fetch, "url", "responsse"),
			Right: through(fetch, "url", "response"),
		},
		{
			Name: "undeclared-port", Severity: Warning, checkGraph: checkUndeclaredPorts,
			Summary: "A wire reads a port that its source's schema does not list.",
			Explanation: "An `input` or a `raw` script may give any port, whatever its schema says. But prompts ask only for the declared ones, and callers go by them. " +
				"Most often the port was renamed in one place. It is not reported where a caller in the same file supplies that port.",
			Fix:   "Changes `out` to a declared port, or declares this one.",
			Wrong: example(declaring("question", "string")+say, askToSay),
			Right: example(declaring("question", "string")+say, wires("ask.question > say.text")),
		},
		{
			Name: "unused-port", Severity: Info, Also: Warning, checkGraph: checkUnusedPorts,
			Summary: "A node ignores a wired or configured port.",
			Explanation: "A closed component, or a template, uses only the ports that it names. This is a warning where the name is near one of those, " +
				"or was plainly meant to be used: it is another tool's name for a port, a setting that belongs within one, or a name that a mapped board takes. " +
				"Otherwise it is an info, since such a wire still makes the node wait, which may be its purpose.",
			Fix:   "Renames the port to the near one, or removes the configured value.",
			Wrong: through(fetch+`, "configuration": {"methd": "DELETE"}`, "url", "response"),
			Right: through(fetch+`, "configuration": {"method": "DELETE"}`, "url", "response"),
		},
		{
			Name: "missing-port", Severity: Error, Also: Warning, checkGraph: checkMissingPorts,
			Summary: "A port that the node fails without is neither wired nor configured.",
			Explanation: "Such a port is a component's own, a placeholder of a `promptTemplate`, or one that is required by the input at which a called board starts. " +
				"A `*` wire from an open node is taken to bring it. Where a near name is wired or configured, the finding is at the typo.\n\n" +
				"It is a warning where the node does not fail, but its result is wrong: a variable of a URL's path, a port that an output's schema requires, an output that no wire leads to, " +
				"and the input of a `cast`, `inflate` or `deflate` unless another node starves for it. A `map` or `reduce` without a board passes its input on, which is only an info.",
			Fix:   "Changes either spelling of a misspelt port to the other.",
			Wrong: through(greet, "naem", "text"),
			Right: through(greet, "name", "text"),
		},
		{
			Name: "output-mismatch", Severity: Info, checkGraph: checkOutputSchemas,
			Summary:     "An output is wired on a port that its schema does not declare, while a declared port gets nothing.",
			Explanation: "An output reports what reaches it, whatever its schema says, so the board runs. But editors and callers that go by the schema look for the other name.",
			Fix:         "Changes `in` to a declared port.",
			Wrong:       example(ask+replying, askToSay),
			Right:       example(ask+replying, wires("ask.text > say.reply")),
		},
		{
			Name: "unknown-value", Severity: Warning, checkParts: checkAllowedValues,
			Summary:     "A setting has a value that is not among those that its component accepts.",
			Explanation: "For example, Gemini refuses a request whose `responseMimeType` it does not know.",
			Fix:         "Changes the value to one that is accepted.",
			Wrong:       through(`"type": "text", "configuration": {"responseMimeType": "json"}`, "text", "text"),
			Right:       through(`"type": "text", "configuration": {"responseMimeType": "application/json"}`, "text", "text"),
		},
		{
			Name: "type-mismatch", Severity: Info, Also: Warning, checkGraph: checkTypes,
			Summary: "The two ends of a wire declare types that have no value in common.",
			Explanation: "Nothing is validated or converted on a wire. This is a warning where the target would fail on every value that the wire brings, " +
				"and an info where the target only declares another type. A configured value on which the node is sure to fail is a warning too.",
			Wrong: batching("number"),
			Right: batching("array"),
		},
	}
}

// describeNode names a node with what it runs, as in `"get" (fetch)` or `"get" (Read the page, fetch)`.
func describeNode(node *sema.Node) string {
	return named(node.Node, strings.Trim(quote(node.Type), `"`))
}

func portNames(ports []component.Port) []string {
	names := make([]string, 0, len(ports))
	for i := range ports {
		if ports[i].Name != "" {
			names = append(names, ports[i].Name)
		}
	}
	return names
}

// readsPort reports whether a wire reads a named port from an existing node, and neither is
// malformed. Only then can its "out" be checked against that node.
func (g *graphCheck) readsPort(edge *schema.Edge) bool {
	return edge.CarriesOne() && edge.FromNode >= 0 && !g.file.Flawed(edge.Source) && !g.file.Flawed(g.Nodes[edge.FromNode].Source)
}

func checkUnknownPorts(g *graphCheck) {
	for from := range g.Nodes {
		source := g.Node(from)
		var given []string
		for _, wire := range source.Out {
			edge := &g.Edges[wire]
			if !edge.CarriesOne() {
				continue
			}
			if source.Gives(edge.Out) {
				g.checkIntendedPort(source, edge)
				continue
			}
			if !g.readsPort(edge) || source.Forwards(edge.Out) && g.StrayWireCarries(edge.Out) {
				g.excuse().causes(starves(edge.Source))
				continue
			}
			if given == nil {
				given = givenBy(source)
			}
			out := edge.Source.Get("out")
			g.reportUnknownPort(wire, given).causes(starves(edge.Source)).causes(misread(out)).symptomOf(misread(out))
		}
	}
}

// checkIntendedPort reports a port that a node gives only if a "*" wire happens to replace its configuration.
// It needs a second clue: a near name, or a schema of the node that declares the port.
func (g *graphCheck) checkIntendedPort(source *sema.Node, edge *schema.Edge) {
	if !source.Starred.Open || source.Doubtful || edge.Out == schema.ErrorPort {
		return
	}
	ports := source.Intended()
	if ports.OtherOutputs != component.NoOthers || !g.near.Allows(len(ports.Outputs)) || ports.Output(edge.Out) != nil || !g.readsPort(edge) {
		return
	}
	const format = "as it is configured, %s never gives port %s, so this wire carries nothing"
	u, given := wireEnd(edge, "out"), portNames(ports.Outputs)
	var f *Finding
	if meant, isNear := g.near.Near(edge.Out, given); isNear {
		f = g.reportTypo(source, []portUse{u}, ports.Output(meant), format, describeNode(source), quote(edge.Out))
	} else if declares(source, edge.Out) {
		f = g.reportUse(source, u, format, describeNode(source), quote(edge.Out))
		g.adviseOnUnknownPort(f, source, edge, given)
	} else {
		return
	}
	f.causes(misread(u.at)).symptomOf(misread(u.at)).Severity = Warning
}

func givenBy(node *sema.Node) []string {
	given := portNames(node.Ports().Outputs)
	if node.Ports().OtherOutputs == component.ForwardedInputs {
		given = append(given, slices.DeleteFunc(node.Supplied(), func(name string) bool { return !node.Forwards(name) })...)
	}
	return words.Distinct(given)
}

func (g *graphCheck) reportUnknownPort(wire int32, given []string) *Finding {
	edge := &g.Edges[wire]
	source := g.Node(edge.FromNode)
	consequence, severity := "this wire carries nothing", Warning
	if g.flow().Blocks(wire) {
		consequence, severity = g.named(edge.To)+" waits for ever", Error
	}
	const format = "%s never gives port %s, so %s"
	var f *Finding
	meant, isNear := g.near.Near(edge.Out, given)
	if isNear {
		f = g.reportTypo(source, []portUse{wireEnd(edge, "out")}, cmp.Or(source.Output(meant), &component.Port{Name: meant}), format, describeNode(source), quote(edge.Out), consequence)
	} else {
		f = g.reportWire(edge, "out", format, describeNode(source), quote(edge.Out), consequence)
		g.adviseOnUnknownPort(f, source, edge, given)
	}
	if f.Severity = severity; source.Board() != nil {
		f.symptomOf(unreported(source.Board(), edge.Out)).asRelated = "so " + named(source.Node) + " never gives this port"
	}
	return f
}

// declares reports whether some schema in a node's configuration has a property.
func declares(node *sema.Node, port string) bool {
	return slices.ContainsFunc(node.Config.Members(), func(member jsontree.Node) bool { return member.Get("properties").Get(port) != nil })
}

// isRead reports whether a wire may take a port from a node.
func (g *graphCheck) isRead(node *sema.Node, port string) bool {
	return !g.near.Allows(len(node.Out)) || slices.ContainsFunc(node.Out, func(wire int32) bool { return g.Edges[wire].Out == port })
}

// adviseOnUnknownPort ends a finding on a port that is not near any that the source gives.
func (g *graphCheck) adviseOnUnknownPort(f *Finding, source *sema.Node, edge *schema.Edge, given []string) {
	out := edge.Source.Get("out")
	switch {
	case edge.Out == "error" || words.Resembles(edge.Out, schema.ErrorPort):
		f.suggest(schema.ErrorPort, edit.Replace(out, schema.ErrorPort))
		return
	case len(given) == 0 && (source.Callee != nil || len(source.Ports().OneOf) > 0):
		f.Message += ": nothing reaches an output of the board that it calls; wire that port into one"
	case len(given) == 0:
		f.Message += ": it gives no ports at all; remove the wire's ports, if it should only wake its target"
	case source.Forwards(edge.Out):
		f.Message += ": it passes on only what it gets, which is " + quoteAll(given, "and")
	default:
		f.Message += ": it gives only " + quoteAll(given, "and")
	}
	if code := source.Intended().Code; code != nil && code.SpreadPort != "" && code.Result != "" && source.Config != nil {
		setting := quote(code.SpreadPort) + ": true"
		f.Message += "; set " + setting + " to make each property of that a port"
		f.offer("Set "+setting+" on "+quote(source.ID), edit.Set(g.doc.Text, source.Config, code.SpreadPort, true))
		// That one setting is the cause for each wire that reads a key of the code's value.
		if unset := misspelt(source.Source, code.SpreadPort); len(source.Out) > 1 && (source.CodeHasWord(edge.Out) || declares(source, edge.Out)) {
			f.causes(unset).symptomOf(unset).asRelated = "this wire carries nothing either"
			return
		}
	}
	for _, name := range given[:min(len(given), longestList)] {
		f.offer(changeTo(name), edit.Replace(out, name))
	}
	f.offer("Remove the wire", g.removeWire(edge))
}

func checkUndeclaredPorts(g *graphCheck) {
	for from := range g.Nodes {
		source := g.Node(from)
		isDeclared := func(wire int32) bool {
			port := source.Output(g.Edges[wire].Out)
			return port != nil && port.Schema != nil
		}
		if !slices.ContainsFunc(source.Out, func(wire int32) bool { return g.Edges[wire].CarriesOne() && !isDeclared(wire) }) {
			continue
		}
		declared := source.Declared()
		if declared.OtherOutputs != component.UndeclaredOthers {
			continue
		}
		var unread []string
		for _, wire := range source.Out {
			edge := &g.Edges[wire]
			if isDeclared(wire) || !g.readsPort(edge) || edge.Out == schema.ErrorPort || !source.Gives(edge.Out) || source.IsInput() && g.CallerGives(edge.Out) {
				continue
			}
			if unread == nil {
				unread = g.unreadFirst(source, declared)
			}
			g.reportUndeclared(edge, source, declared.Outputs[0].Schema, unread)
		}
	}
}

// unreadFirst lists a node's outputs, beginning with those that no wire reads, one of which a stale wire most likely means.
func (g *graphCheck) unreadFirst(node *sema.Node, ports component.Ports) []string {
	read, names := g.portsRead(node), portNames(ports.Outputs)
	unread := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return read[name] })
	return words.Distinct(append(unread, names...))
}

// reportUndeclared is given one property of the source's schema, and the names of all of them.
func (g *graphCheck) reportUndeclared(edge *schema.Edge, source *sema.Node, property *jsontree.Node, declared []string) {
	out := edge.Source.Get("out")
	f := g.reportWire(edge, "out", "the schema of %s does not list port %s, ", describeNode(source), quote(edge.Out)).
		causes(misread(out)).symptomOf(misread(out))
	switch meant, isNear := g.near.Near(edge.Out, declared); {
	case source.Output(edge.Out) != nil:
		f.Message += "though its code returns it: declare it, since editors and readers go by the schema"
	case isNear:
		f.Message += "so this wire most likely carries nothing"
		f.suggest(meant, edit.Replace(out, meant))
	default:
		f.Message += "so this wire most likely carries nothing"
		if len(declared) > 0 {
			f.Message += ": use " + quoteAll(declared, "or") + ", or declare it"
		}
		for _, name := range declared[:min(len(declared), longestList)] {
			f.offer(changeTo(name), edit.Replace(out, name))
		}
	}
	path := g.doc.Root.PathTo(property)
	properties := path[len(path)-2]
	f.relate(g.doc, properties.KeySpan(), "the declared ports").
		offer("Declare "+quote(edge.Out), edit.InsertMember(g.doc.Text, properties, len(properties.Children()), edge.Out, value.NewObject(0)))
}
