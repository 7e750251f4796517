package rules

import (
	"slices"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/words"
)

func callRules() []*Rule {
	echo := subgraph("echo", example(ask+say, askToSay))
	choosing := func(out string) Example {
		const chooser = `{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"text": {}, "model": {"default": "#echo"}}}}},` + "\n"
		return example(chooser+`{"id": "work", "type": "invoke"},`+"\n"+say, wires("ask.model > work.$board", "ask.text > work.text", "work."+out+" > say.text"), echo)
	}
	keeping := func(port string) Example {
		return through(`"type": "reduce", "configuration": {"board": "#last"}`, "list", "accumulator",
			subgraph("last", example(ask+say, wires("ask.item > say."+port))))
	}
	return []*Rule{
		{
			Name: "default-board", Severity: Warning, checkGraph: checkDefaultBoards,
			Summary: "A call does not fit the board that it gets by default.",
			Explanation: "Where an input's port is wired into `$board`, and its default names a board, the call is held against that board: " +
				"its required ports must be supplied, and it must give the ports that are read. Another board may fit, so this is only a warning.",
			Wrong: choosing("reply"),
			Right: choosing("text"),
		},
		{
			Name: "no-accumulator", Severity: Warning, checkGraph: checkFeedback,
			Summary:     "The board of a reduce never gives the accumulator.",
			Explanation: "Only the board's `accumulator` output goes to its next run, and to the result of the `reduce`. Its other outputs are dropped.",
			Wrong:       keeping("total"),
			Right:       keeping("accumulator"),
		},
	}
}

func checkDefaultBoards(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		fallback, found := node.DefaultBoard()
		if !found || node.Shadowed || g.file.Flawed(node.Source) {
			continue
		}
		ports, known := g.resolver.BoardPortsIn(g.doc, fallback.Board)
		if !known {
			continue
		}
		lead := "with its default board, " + quote(fallback.Reference) + ", " + named(node.Node)
		relate := func(f *Finding) *Finding {
			return f.relate(g.doc, fallback.Source.Span(), "the default, in %s", named(fallback.Input.Node))
		}
		if unmet := requiredInputs(ports, func(port string) bool { return g.maySupply(node, port) }); len(unmet) > 0 {
			f := relate(g.reportNode(node.Node, "%s fails without %s: wire or configure %s, or change the default", lead, counted("port", portNames(unmet)), words.Plural(len(unmet), "it", "them")))
			g.relateDeclaration(f, &unmet[0])
		}
		for _, wire := range node.Out {
			edge := &g.Edges[wire]
			if !g.readsPort(edge) || edge.Out == schema.ErrorPort || ports.OtherOutputs != component.NoOthers || ports.Output(edge.Out) != nil {
				continue
			}
			f := relate(g.reportWire(edge, "out", "%s never gives port %s", lead, quote(edge.Out)))
			if len(ports.Outputs) > 0 {
				f.Message += ": that board gives only " + quoteAll(portNames(ports.Outputs), "and")
			}
		}
	}
}

// requiredInputs lists the inputs that a board requires and is not given.
func requiredInputs(board component.Ports, isGiven func(port string) bool) []component.Port {
	return slices.DeleteFunc(slices.Clone(board.Inputs), func(input component.Port) bool { return !input.Required || isGiven(input.Name) })
}

// eachItemBoard visits each port of a node that holds a known board, which is called with fixed ports.
func (g *graphCheck) eachItemBoard(node *sema.Node, visit func(port *component.Port, board component.Ports)) {
	for k := range node.Ports().Inputs {
		if port := &node.Ports().Inputs[k]; port.CallsWith != nil && !node.Wired(port.Name) {
			if board, known := g.resolver.BoardPortsIn(g.doc, node.BoardIn(port.Name)); known {
				visit(port, board)
			}
		}
	}
}

// checkCallsWith reports a node, such as a map, that calls a board with fewer ports than the board requires.
func (g *graphCheck) checkCallsWith(node *sema.Node) {
	g.eachItemBoard(node, func(port *component.Port, board component.Ports) {
		if unmet := requiredInputs(board, func(name string) bool { return slices.Contains(port.CallsWith, name) }); len(unmet) > 0 {
			f := g.reportNode(node.Node, `%s fails on any item: its board requires %s, and is given only %s; rename the port there, or fix its value with "curry"`,
				describeNode(node), counted("port", portNames(unmet)), quoteAll(port.CallsWith, "and"))
			g.relateDeclaration(f, &unmet[0])
		}
	})
}

func checkFeedback(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		g.eachItemBoard(node, func(port *component.Port, board component.Ports) {
			if port.Feedback == "" || board.OtherOutputs != component.NoOthers || board.Output(port.Feedback) != nil {
				return
			}
			// A board may be run only for its effects, or for outputs that bubble.
			if !g.isRead(node, port.Feedback) && len(board.Outputs) == 0 {
				return
			}
			f := g.reportAt(node.Node, node.Configured(port.Name), "this board never gives port %s, so %s gives nothing: wire that port into its output", quote(port.Feedback), describeNode(node))
			if len(board.Outputs) > 0 {
				f.Message += ", in place of " + quoteAll(portNames(board.Outputs), "or")
			}
			f.marking(node.Configured(port.Name).KeySpan()).symptomOf(unreported(node.BoardIn(port.Name), port.Feedback))
		})
	}
}
