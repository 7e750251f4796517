package rules

import (
	"net/url"
	"slices"
	"strings"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

func referenceRules() []*Rule {
	calling := func(reference string, callee Example) Example {
		return through(`"type": "invoke", "configuration": {"$board": "`+reference+`"}`, "text", "text", subgraph("echo", callee))
	}
	echo := example(ask+say, askToSay)
	return []*Rule{
		{
			Name: "missing-board", Severity: Error, checkParts: checkMissingBoards,
			Summary: "A reference names no subgraph, module or local file, or names something that is not a board.",
			Explanation: "A path is relative to the file that holds it, and `#name` is looked up in the `graphs` of that board and of those around it. " +
				"A remote board is never fetched, and is taken to exist. A reference that is only passed on, such as a tool or a port's default, counts too.",
			Fix:   "Changes the reference to a near one.",
			Wrong: calling("#ecoh", echo),
			Right: calling("#echo", echo),
		},
		{
			Name: "callee-no-entry", Severity: Error, checkParts: checkCalleeEntries,
			Summary: `The called board has no entry point for "default".`,
			Explanation: "A called board always starts at `default`, whatever the label of the run, so every call fails. " +
				"Where the board is in the same file and has a finding of its own that says why, the call is one of that finding's related places instead, unless the config silences that finding.",
			Wrong: calling("#echo", example("", "")),
			Right: calling("#echo", echo),
		},
		{
			Name: "unused-subgraph", Severity: Info, checkFile: checkUnusedSubgraphs,
			Summary:     "Nothing in the file refers to this subgraph, or exports it.",
			Explanation: "Another file may still call it as `file#name`. Any mention of `#name` in a string counts as a use, in a script too.",
			Wrong:       example(ask+say, askToSay, subgraph("echo", echo)),
			Right:       calling("#echo", echo),
		},
	}
}

func (g *graphCheck) reportReference(reference sema.Reference, format string, args ...any) *Finding {
	f := g.report(reference.Source, format, args...)
	if f.Graph = g.Graph.Graph; reference.Node >= 0 {
		f.Node = g.Nodes[reference.Node].ID
	}
	return f
}

func isEditorOnly(reference sema.Reference) bool {
	if reference.Err == nil || reference.Err.Problem != loader.ForeignScheme {
		return false
	}
	scheme, _, _ := strings.Cut(strings.ToLower(reference.Target), ":")
	return slices.Contains([]string{"file", "embed", "idb", "drive"}, scheme)
}

// isReplaced reports whether a wire names the port that holds a reference, so that the configured one may never be used.
func (g *graphCheck) isReplaced(reference sema.Reference) bool {
	return reference.Port != "" && g.Node(reference.Node).WireInto(reference.Port) != nil
}

func checkMissingBoards(g *graphCheck) {
	for _, reference := range g.References() {
		if reference.Err == nil || reference.Err.Problem == loader.Remote || isEditorOnly(reference) || g.isReplaced(reference) || g.isInDoubt(reference) {
			continue
		}
		f := g.reportReference(reference, "%s", shorten(reference.Err.Message, longestCause))
		switch reference.Use {
		case sema.Passed:
			f.Message = "whatever loads this reference fails, since " + f.Message
		case sema.Loaded:
			f.Message = quote(f.Node) + " fails, since " + f.Message
		}
		g.adviseOn(f, reference)
	}
	g.eachBoardValue(func(node *sema.Node, port *jsontree.Node) {
		if board := sema.BoardValue(port); !board.Is(jsontree.String) && (board.Get("nodes") == nil || board.Get("edges") == nil) && board.Get("main") == nil {
			g.reportAt(node.Node, port, `this is not a board, so %s fails: give a path, a "#subgraph", an object with "nodes" and "edges", or {"kind": "board", "path": ...}`, named(node.Node))
		}
	})
}

// eachBoardValue visits the configured values, other than strings, that their nodes load as boards.
func (g *graphCheck) eachBoardValue(visit func(node *sema.Node, port *jsontree.Node)) {
	for i := range g.Nodes {
		node := g.Node(i)
		members := node.Config.Members()
		for k := range members {
			port := &members[k]
			if node.Source.Broken || !node.Loads(port.Key) || node.WireInto(port.Key) != nil {
				continue
			}
			switch holds := node.Holds(port.Key); {
			case holds == component.BoardReference && port.Kind != jsontree.String && port.Truthy():
				visit(node, port)
			case holds == component.BoardList:
				for item := range port.Items() {
					if tool := &port.Children()[item]; tool.Kind != jsontree.String {
						visit(node, tool)
					}
				}
			}
		}
	}
}

// isInDoubt reports whether a reference that does not resolve here may still be sound in itself.
func (g *graphCheck) isInDoubt(reference sema.Reference) bool {
	if g.doc.Root.Broken && (strings.HasPrefix(reference.Target, "#") || reference.Node < 0 || g.Nodes[reference.Node].Source.Broken) {
		return true
	}
	if reference.Err.Problem == loader.NotABoard && strings.HasPrefix(reference.Target, "#") {
		return true // The subgraph has a schema finding of its own.
	}
	if reference.Use != sema.Passed {
		return false
	}
	// A plain string is resolved by whichever board loads it.
	node := g.Node(reference.Node)
	callees := []*schema.Graph{node.Callee}
	for _, port := range node.Ports().OneOf {
		callees = append(callees, node.BoardIn(port))
	}
	return slices.ContainsFunc(callees, func(callee *schema.Graph) bool {
		if callee != nil {
			callee, _ = g.resolver.Resolve(callee, reference.Target)
		}
		return callee != nil
	})
}

func checkCalleeEntries(g *graphCheck) {
	for _, reference := range g.References() {
		if reference.Use == sema.Loaded && reference.Board != nil && !g.isReplaced(reference) {
			g.checkEntry(g.Node(reference.Node), reference.Source, reference.Board)
		}
	}
	g.eachBoardValue(func(node *sema.Node, port *jsontree.Node) {
		if board := node.BoardOf(port); board != nil && board.Source == sema.BoardValue(port) {
			g.checkEntry(node, port, board)
		}
	})
	for i := range g.Nodes {
		if node := g.Node(i); node.Provider == sema.Kit && !node.Source.Broken {
			g.checkEntry(node, node.Source.Get("type"), node.Callee)
		}
	}
}

// checkEntry reports a call, written at a value, of a board that cannot start.
func (g *graphCheck) checkEntry(caller *sema.Node, at *jsontree.Node, callee *schema.Graph) {
	entries := g.resolver.Entries(callee)
	if callee.Source.Broken || len(entries.For(schema.DefaultLabel)) > 0 {
		return
	}
	why := "each of its nodes has an incoming wire"
	if len(callee.Nodes) == 0 {
		why = "it has no nodes"
	} else if len(entries.Labels) > 0 {
		why = "it has only the " + counted("label", entries.Labels)
	} else if entries.Tagged {
		why = "its start tags are faulty"
	}
	lead := named(caller.Node) + " fails, since the board that it calls"
	if caller.BoardOutput() != "" {
		lead = "each call of the board that " + named(caller.Node) + " gives fails, since it"
	}
	f := g.reportAt(caller.Node, at, `%s has no entry point for "default": %s; add the tag "start" to the node where calls should begin`, lead, why)
	f.symptomOf(cannotStart(callee)).asRelated = "this call, by " + named(caller.Node) + ", fails"
	if nodes := callee.Source.Get("nodes"); nodes != nil {
		f.relate(callee.Doc, nodes.KeySpan(), "the nodes of the called board")
	}
}

func checkUnusedSubgraphs(p *fileCheck) {
	if p.doc.Root.Broken || !slices.ContainsFunc(p.doc.Graphs, func(g *schema.Graph) bool { return g.Kind == schema.Subgraph }) {
		return
	}
	used := map[*schema.Graph]bool{}
	referring := map[*jsontree.Node]bool{}
	for g := range p.graphs() {
		for _, reference := range g.References() {
			target := reference.Board
			if reference.Err != nil && reference.Err.Problem != loader.Remote {
				target, _ = p.resolver.Resolve(g.Graph.Graph, g.meantReference(reference))
			}
			used[target], referring[reference.Source] = true, reference.Use != sema.Passed && target != nil
		}
	}
	mentioned := map[string]bool{}
	collectFragments(p.doc.Root, referring, mentioned)
	for _, g := range p.doc.Graphs {
		if g.Kind == schema.Subgraph && !used[g] && !mentioned[g.Name] {
			f := p.report(g.Source, "nothing in this file refers to subgraph %s: call it as %s, export it, or remove it", quote(g.Name), quote("#"+g.Name))
			f.marking(g.Source.KeySpan()).Graph = g
		}
	}
}

// collectFragments gathers what follows each "#" in the strings that are not already understood: up to a quote, and up to a space.
func collectFragments(v *jsontree.Node, understood map[*jsontree.Node]bool, fragments map[string]bool) {
	for i := range v.Children() {
		collectFragments(&v.Children()[i], understood, fragments)
	}
	_, rest, found := strings.Cut(v.Str(), "#")
	if !found || understood[v] {
		return
	}
	for fragment := range strings.SplitSeq(rest, "#") {
		for _, ends := range [...]string{"\"'`\\\n", " ,;)"} {
			if end := strings.IndexAny(fragment, ends); end >= 0 {
				fragment = fragment[:end]
			}
			fragments[fragment] = true
			if plain, err := url.PathUnescape(fragment); err == nil {
				fragments[plain] = true
			}
		}
	}
}
