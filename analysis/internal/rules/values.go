package rules

import (
	"slices"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/analysis/sema/flow"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

// These rules hold the values that reach a node against what its component, or its board, takes.
func valueRules() []*Rule {
	calling := func(port string) Example {
		const echo = `{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"text": {}, "tone": {"default": "calm"}}}}},` + "\n"
		return through(`"type": "invoke", "configuration": {"$board": "#echo", "`+port+`": "bold"}`, "text", "text",
			subgraph("echo", example(echo+say, wires("ask.text > say.text", "ask.tone > say.tone"))))
	}
	mapping := func(port string) Example {
		return through(`"type": "map", "configuration": {"board": "#echo"}`, "list", "list", subgraph("echo", example(ask+say, wires("ask."+port+" > say.text"))))
	}
	return []*Rule{
		{
			Name: "always-fails", Severity: Warning, checkGraph: checkMistakes,
			Summary:     "A node's component cannot work with the values that it is given.",
			Explanation: "For example, `fetch` cannot send a body with GET, which is its default, and a model's turn needs `parts`.",
			Fix:         "Sets the port that mends it, where there is one.",
			Wrong:       through(`"type": "fetch", "configuration": {"url": "https://api.example/notes"}`, "body", "response"),
			Right:       through(`"type": "fetch", "configuration": {"url": "https://api.example/notes", "method": "POST"}`, "body", "response"),
		},
		{
			Name: "ignored-argument", Severity: Warning, Also: Info, checkGraph: checkIgnoredArguments,
			Summary: "A called board is given a port for which it has no use.",
			Explanation: "The board declares its ports, and not this one, and nothing in it or below it takes that name. Most often the port was renamed there. " +
				"It is an info where all of the board's ports are supplied, and the value comes over a wire, which may be there to make the node wait.",
			Wrong: calling("style"),
			Right: calling("tone"),
		},
		{
			Name: "missing-argument", Severity: Warning, checkGraph: checkMissingArguments,
			Summary: "A called board waits for a port that its caller never gives.",
			Explanation: "No schema says that the port is required, but the board reaches no output without it. " +
				"A `map` gives its board only `item`, `index` and `list`, and a `reduce` only `item` and `accumulator`; a `curry` can fix other values.",
			Wrong: mapping("city"),
			Right: mapping("item"),
		},
	}
}

func checkMistakes(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		if node.Shadowed || g.file.Flawed(node.Source) {
			continue
		}
		for _, mistake := range node.Mistakes() {
			f := g.reportPort(node, mistake.Port, "%s %s", describeNode(node), plainly(mistake.Message))
			for port, v := range mistake.Mend.All() {
				if node.Config != nil {
					f.offer("Set "+quote(port)+" to "+quote(mistake.Mend.Text(port)), edit.Set(g.doc.Text, node.Config, port, v))
				}
			}
		}
	}
}

// reportPort adds a finding at the wire into a port, or else at its configured value, or else at the node.
func (g *graphCheck) reportPort(node *sema.Node, port, format string, args ...any) *Finding {
	if wire := node.WireInto(port); wire != nil {
		return g.reportWire(wire, "in", format, args...)
	}
	if configured := node.Configured(port); configured != nil {
		return g.reportUse(node, portUse{port: port, at: configured}, format, args...)
	}
	return g.reportNode(node.Node, format, args...)
}

// refuses reports whether an input fails on every value of a shape.
func refuses(port *component.Port, given *shape.Shape) bool {
	given = given.Sure().Only(^shape.Null)
	return port.Accepts != component.Any && given != shape.Never && !given.May(port.Accepts.Shape().Kinds())
}

// checkCarriedType reports a wire whose every value fails its target, going by the value's shape. It reports whether it did.
func (g *graphCheck) checkCarriedType(edge *schema.Edge, in *component.Port) bool {
	if in.Accepts == component.Any {
		return false
	}
	given := g.Carried(edge)
	if edge.CarriesAll() {
		given = given.Member(in.Name)
	}
	if !refuses(in, given) {
		return false
	}
	f := g.reportWire(edge, "", "this wire brings %s from %s, and %s fails unless its %s has the type %s: ", given.Kinds(), g.named(edge.From), describeNode(g.Node(edge.ToNode)), quote(in.Name), in.Accepts)
	f.Message += adviceOnType(g.Node(edge.FromNode), in, given)
	f.Severity = Warning
	return true
}

func adviceOnType(source *sema.Node, in *component.Port, given *shape.Shape) string {
	for _, other := range source.Ports().Outputs {
		if slices.Contains(in.Aliases, other.Name) && other.Type.Overlaps(in.Accepts) {
			return "wire its port " + quote(other.Name) + " instead"
		}
	}
	for _, field := range given.Fields() {
		if field.Shape != nil && !refuses(in, field.Shape) && field.Shape.Items().Kinds() == in.Type.Shape().Items().Kinds() {
			return "take out its " + quote(field.Name) + " first"
		}
	}
	if given.Kinds() == shape.String && source.Code() == nil {
		return `if it is JSON text, parse it with "validateJson" first`
	}
	return "convert the value first"
}

// adviceOnPort says where a component takes what other tools give under a name that it ignores.
func adviceOnPort(ports *component.Ports, name string) (advice string, found bool) {
	switch meant, isWithin := ports.MeantPort(name); {
	case meant == nil:
		return "", false
	case isWithin:
		return "it belongs within " + quote(meant.Name), true
	default:
		return "that port is called " + quote(meant.Name), true
	}
}

// purposeOf says what shows that a port which a node ignores was meant to be used, and what to do. It is "" where nothing does.
func (g *graphCheck) purposeOf(node *sema.Node, port string) string {
	if meant, isWithin := node.Ports().MeantPort(port); meant != nil && (isWithin || !node.Brought(meant.Name)) {
		advice, _ := adviceOnPort(node.Ports(), port)
		return advice
	}
	if code := node.Code(); code != nil && !code.TakesPorts() && node.CodeHasWord(port) && !reading.Anywhere(code.Argument(), port) {
		return "with " + quote(code.Use.Document) + ", that alone is the document; give its value another port's name, and the expression sees all of the ports"
	}
	for _, input := range node.Ports().Inputs {
		if input.CallsWith == nil || node.Wired(input.Name) || slices.Contains(input.CallsWith, port) {
			continue
		}
		if board := node.BoardIn(input.Name); board != nil && g.takesByName(board, port) {
			return "its board takes that name, but is given only " + quoteAll(input.CallsWith, "and") + `; fix the value with a "curry", and wire that board in`
		}
	}
	return ""
}

func (g *graphCheck) takesByName(board *schema.Graph, port string) bool {
	declared, _ := g.resolver.BoardPorts(board)
	used := g.resolver.WithUsedInputs(declared, board)
	return used.Input(port) != nil
}

// calledBoard returns the board that a node hands its other ports to, if that is sure and can be read.
func (g *graphCheck) calledBoard(node *sema.Node) *sema.Graph {
	board := node.Board()
	if board == nil || node.Shadowed || node.Doubtful || g.file.Flawed(node.Source) {
		return nil
	}
	isReplaced := func(own component.Port) bool {
		return own.Holds == component.BoardReference && node.WiredByName(own.Name)
	}
	if node.Definition != nil && slices.ContainsFunc(node.Definition.Ports.Inputs, isReplaced) {
		return nil
	}
	if _, known := g.resolver.BoardPorts(board); !known || !g.resolver.Graph(board).Whole() {
		return nil
	}
	return g.resolver.Graph(board)
}

func checkIgnoredArguments(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		callee := g.calledBoard(node)
		if callee == nil || node.Ports().OpenInputs == "" {
			continue
		}
		ports := node.Intended()
		unfilled := slices.DeleteFunc(portNames(ports.Inputs), func(name string) bool { return ports.Input(name).Schema == nil || node.Brought(name) })
		if slices.ContainsFunc(unfilled, func(name string) bool { return ports.Input(name).Required }) {
			continue // That is for missing-port.
		}
		for _, u := range g.unlisted(node) {
			if !g.near.Allows(len(callee.Nodes)) || ports.Input(u.port) != nil || !callee.Ignores(u.port) {
				continue
			}
			f := g.reportUse(node, u, "the board that %s calls has no port %s, so this value is ignored", describeNode(node), quote(u.port)).symptomOf(misread(u.at))
			if len(unfilled) > 0 {
				f.Message += ": its " + counted("port", unfilled) + words.Plural(len(unfilled), " is", " are") + " left empty"
				g.relateDeclaration(f, ports.Input(unfilled[0]))
			} else if u.edge != nil {
				f.Severity = Info
			}
		}
	}
}

func checkMissingArguments(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		callee := g.calledBoard(node)
		if callee == nil || node.BoardOutput() != "" || len(node.Out) == 0 {
			continue
		}
		isGiven, advice := func(port string) bool { return g.maySupply(node, port) }, "wire or configure it"
		if k := slices.IndexFunc(node.Ports().Inputs, func(port component.Port) bool { return port.CallsWith != nil }); k >= 0 {
			fixed := node.Ports().Inputs[k].CallsWith
			isGiven = func(port string) bool { return slices.Contains(fixed, port) }
			advice = "it is given only " + quoteAll(fixed, "and") + `; rename the port there, or fix its value with a "curry"`
			g.checkItemIsTaken(node, callee, fixed, advice)
		}
		for _, need := range flow.Needs(callee) {
			if isGiven(need.Port) || callee.Source.Get("args").Get(need.Port) != nil {
				continue
			}
			wire := callee.Edges[need.Wire].Source
			f := g.reportNode(node.Node, "the board that %s calls reaches no output without port %s: %s", describeNode(node), quote(need.Port), advice)
			f.relate(callee.Doc, wire.Span(), "%s is taken here", quote(need.Port)).symptomOf(unsupplied(node, need.Port)).symptomOf(misread(wire.Get("out")))
			break
		}
	}
}

// checkItemIsTaken reports a board that takes none of the fixed ports that it is given, and so asks the user for one of its own.
func (g *graphCheck) checkItemIsTaken(node *sema.Node, callee *sema.Graph, fixed []string, advice string) {
	ports, _ := g.resolver.BoardPortsIn(g.doc, callee.Graph)
	asked := slices.IndexFunc(ports.Inputs, func(port component.Port) bool {
		return port.Schema.Get("default") == nil && callee.Source.Get("args").Get(port.Name) == nil
	})
	if asked < 0 || slices.ContainsFunc(ports.Inputs, func(port component.Port) bool { return port.Required }) ||
		slices.ContainsFunc(fixed, func(port string) bool { return !callee.Ignores(port) }) {
		return
	}
	port := &ports.Inputs[asked]
	f := g.reportNode(node.Node, "the board that %s calls ignores each item, and asks for %s instead: %s", describeNode(node), quote(port.Name), advice)
	g.relateDeclaration(f.symptomOf(unsupplied(node, port.Name)), port)
}
