package rules

import (
	"fmt"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/schema"
)

func flowRules() []*Rule {
	const pair = `{"id": "draft", "type": "passthrough"},` + "\n" + `{"id": "review", "type": "passthrough"},` + "\n"
	waiting := func(flag string) Example {
		return example(ask+pair+say, wires("ask.text > draft.text", "draft.text > review.text", "review.text > draft.notes"+flag, "review.text > say.text"))
	}
	counting := func(flag string) Example {
		const step = `{"id": "step", "type": "runJavascript", "configuration": {"raw": true, "code": "({n, limit}) => n < limit ? {next: n + 1} : {last: n}"}},` + "\n"
		return example(ask+step+say, wires("ask.n > step.n", "ask.limit > step.limit"+flag, "step.next > step.n", "step.last > say.n"))
	}
	const late = ",\n" + `{"id": "late", "type": "output"}`
	return []*Rule{
		{
			Name: "never-runs", Severity: Error, checkGraph: checkNeverRuns,
			Summary: "Under no label is this node ever woken with all the ports that it waits for.",
			Explanation: "A node waits for the `in` of each of its wires that is not optional, unless that port is configured. " +
				"This is reported only where no other finding is the cause, and of nodes that wait for each other, only at the first that is woken. " +
				"The nodes that starve after it are its related places.",
			Wrong: waiting(""),
			Right: example(ask+pair+say, wires("ask.text > draft.text", "draft.text > review.text", "review.text > say.text")),
		},
		{
			Name: "needs-constant", Severity: Warning, checkGraph: checkStarvedLoops,
			Summary: "A node on a loop, or fed by one, needs a port that is fed only once, so the second round starves.",
			Explanation: "A visit uses up the values that wires brought. A value that comes once, from outside the loop, " +
				"must be on a `constant` wire to be there in each round.",
			Fix:   "Makes the wire constant, unless the loop would then never stop.",
			Wrong: counting(""),
			Right: counting(" constant"),
		},
		{
			Name: "endless-loop", Severity: Warning, checkGraph: checkEndlessLoops,
			Summary: "A cycle never stops in run mode, and never waits for input.",
			Explanation: "Each node on the cycle is sure to run after the one before it, under every label that reaches it, so only a failure or a limit ends the run. " +
				"A wire wakes its target even when it carries nothing: to leave a loop, some node must wait for a port that a script can withhold. " +
				"A chat loop, which passes through an `input` or a called board, is fine.",
			Wrong: example(tagged("tick", "passthrough", `["start"]`)+say, wires("tick > say", "say > tick")),
			Right: example(tagged("ask", "input", `["start"]`)+say, wires("ask.text > say.text", "say > ask")),
		},
		{
			Name: "output-shadowed", Severity: Info, checkGraph: checkShadowedOutputs,
			Summary:     "An output can only come after another, so invoke mode never reports it.",
			Explanation: "In invoke mode, and so in any use as a component, the first output ends the board. Run mode reports them all.",
			Wrong:       example(ask+say+late, wires("ask.text > say.text", "say > late")),
			Right:       example(ask+say, askToSay),
		},
		{
			Name: "no-output", Severity: Info, checkGraph: checkNoOutput,
			Summary:     "The graph has no output node, so invoking it gives nothing.",
			Explanation: "That is fine for a board that is run for its effects, or that speaks through outputs that bubble up from the boards it calls.",
			Wrong:       example(`{"id": "ask", "type": "input"}`, ""),
			Right:       example(ask+say, askToSay),
		},
	}
}

func checkNeverRuns(g *graphCheck) {
	if len(g.Entries.Labels) == 0 {
		return
	}
	for _, index := range g.flow().FirstDeadNodes() {
		g.reportNeverRuns(int(index))
	}
}

func (g *graphCheck) reportNeverRuns(index int) {
	node, cycle := &g.Nodes[index], g.flow().Dependence().Cycle(int32(index))
	if g.flow().Fate(index).Rank == 0 {
		// A wire that ends at no node may be the cause.
		if !g.HasStrayWire() {
			g.reportNode(node, "node %s never runs: no entry point leads to it, only the cycle %s; wire it in, or give it a start tag",
				named(node), g.showCycle(cycle)).symptomOf(starves(node.Source))
		}
		return
	}
	var lacked []*schema.Edge
	for _, wire := range node.In {
		if g.flow().Lacks(wire) {
			lacked = append(lacked, &g.Edges[wire])
		}
	}
	// The wire that best shows the cause is the one that closes a cycle of waiting.
	edge, shownCycle := lacked[0], ""
	if len(cycle) > 0 && g.flow().Lacks(cycle[len(cycle)-1]) {
		edge, shownCycle = &g.Edges[cycle[len(cycle)-1]], ": "+g.showCycle(cycle)
	}
	if g.StrayWireCarries(edge.In) {
		return
	}
	f := g.reportNode(node, "node %s never runs: it waits for port %s, ", named(node), quote(edge.In)).symptomOf(starves(node.Source))
	g.explainLack(f, edge, cycle, shownCycle)
	for _, edge := range lacked[:min(len(lacked), longestList)] {
		f.relate(g.doc, edge.Source.Span(), "%s waits for this wire, into %s", named(node), quote(edge.In))
	}
}

// explainLack ends the message with why a wire brings nothing, and what to do.
func (g *graphCheck) explainLack(f *Finding, edge *schema.Edge, cycle []int32, shownCycle string) {
	flow, source := g.flow(), g.named(edge.From)
	switch {
	case edge.FromNode == edge.ToNode:
		f.Message += "which only it gives itself"
		g.adviseOnDeadlock(f, edge, cycle)
	case edge.FromNode < 0 || !flow.Fate(edge.FromNode).Runs:
		f.Message += "and " + source + ", which gives it, waits in turn" + shownCycle
		g.adviseOnDeadlock(f, edge, cycle)
	case flow.FirstLabel(edge.FromNode) != flow.FirstLabel(edge.ToNode):
		f.Message += fmt.Sprintf("and %s gives that under the label %s, while its other ports come under %s; start them under one label, or make a wire optional",
			source, quote(flow.FirstLabel(edge.FromNode)), quote(flow.FirstLabel(edge.ToNode)))
	case edge.CarriesAll():
		f.Message += fmt.Sprintf(`which %s does not give: a "*" wire brings each port under its own name, so remove its "in"`, source)
	default:
		f.Message += fmt.Sprintf("and %s passes on %s only if it gets it, which never happens first; wire that port in, or remove this wire", source, quote(edge.Out))
	}
}

// adviseOnDeadlock chooses a way to break a cycle of waiting that does not leave a loop without end.
// An optional wire, or a configured first value, would let the node run on every wake.
func (g *graphCheck) adviseOnDeadlock(f *Finding, edge *schema.Edge, cycle []int32) {
	source := func(wire int32) *sema.Node { return g.Node(g.Edges[wire].FromNode) }
	switch {
	case slices.ContainsFunc(cycle, func(wire int32) bool { return source(wire).IsInput() }):
		f.Message += "; make that wire optional, or configure a first value for the port"
	case slices.ContainsFunc(cycle, func(wire int32) bool { return g.flow().MayWithhold(wire) }):
		f.Message += "; wire a first value into that port from outside the loop, so that the loop still stops when the port is withheld"
	default:
		f.Message += "; remove that wire, since nothing would stop the loop"
	}
}

// showCycle returns a cycle of wires as in `"a" → "b" → "a"`, without the middle of a long one.
func (g *graphCheck) showCycle(wires []int32) string {
	const longest = 8
	var names []string
	for _, wire := range wires[:min(len(wires), longest)] {
		names = append(names, quote(g.Edges[wire].From))
	}
	if len(wires) > longest {
		names = append(names, fmt.Sprintf("%d more", len(wires)-longest))
	}
	return strings.Join(append(names, names[:min(len(names), 1)]...), " → ")
}

// isNearMistake reports whether a wire, or a node at either end of it, has a mistake that another rule reports.
func (g *graphCheck) isNearMistake(wire int32) bool {
	edge := &g.Edges[wire]
	from, to := g.Node(edge.FromNode), g.Node(edge.ToNode)
	return g.file.Flawed(edge.Source) || g.file.Flawed(from.Source) || g.file.Flawed(to.Source) || from.Doubtful || to.Doubtful
}

// afterBrokenWires marks the nodes that a wire with a faulty end was meant to lead to, directly or not.
func (g *graphCheck) afterBrokenWires() []bool {
	var queue []int
	for i := range g.Edges {
		if edge := &g.Edges[i]; edge.ToNode < 0 {
			queue = append(queue, g.NearNode(edge.To))
		} else if edge.FromNode < 0 {
			queue = append(queue, edge.ToNode)
		}
	}
	after := make([]bool, len(g.Nodes))
	for ; len(queue) > 0; queue = queue[1:] {
		if node := queue[0]; node >= 0 && !after[node] {
			after[node] = true
			for _, wire := range g.Nodes[node].Out {
				queue = append(queue, g.Edges[wire].ToNode)
			}
		}
	}
	return after
}

// checkStarredOnce reports a port that a node on a loop needs in each round, and that a "*" wire brings only for the first.
func (g *graphCheck) checkStarredOnce(index int) {
	node := g.Node(index)
	var needed []string
	for _, port := range node.Intended().Inputs {
		if port.Required || port.Expected {
			needed = append(needed, port.Name)
		}
	}
	if code := node.Code(); code != nil && code.TakesPorts() {
		for _, read := range readsByKey(code.Reading()) {
			if !read.guarded {
				needed = append(needed, read.key)
			}
		}
	}
	for _, port := range needed[:min(len(needed), mostMatched)] {
		if edge := g.flow().OnceOverStar(index, port); edge != nil {
			g.reportWire(edge, "", `%s is on a loop, but gets port %s only once, over this "*" wire, so the second round runs without it: bring that port by name, on a "constant" wire`,
				g.named(edge.To), quote(port))
			return
		}
	}
}

func checkStarvedLoops(g *graphCheck) {
	for i := range g.Nodes {
		if node := g.Node(i); g.Cyclic && !node.Doubtful && (node.Starred.Open || len(node.Starred.Names) > 0) {
			g.checkStarredOnce(i)
		}
	}
	onLoop := g.flow().Starved
	starved := slices.Concat(onLoop, g.flow().Rounds().Starved)
	if len(starved) == 0 {
		return
	}
	mayRunMore := g.afterBrokenWires()
	for i, wire := range starved {
		edge, where := &g.Edges[wire], "is on a loop"
		if g.isNearMistake(wire) || g.StrayWireCarries(edge.In) || mayRunMore[edge.FromNode] {
			continue
		}
		if i >= len(onLoop) {
			where = "is fed in each round of a loop"
		}
		f := g.reportWire(edge, "", `%s %s, but gets port %s only once, from %s, so the second round starves: `, g.named(edge.To), where, quote(edge.In), g.named(edge.From)).
			relate(g.doc, schema.NameSpan(g.Nodes[edge.ToNode].Source), "%s runs only once", g.named(edge.To)).symptomOf(misread(edge.Source.Get("in")))
		if i < len(onLoop) && !g.flow().CanStop(edge.ToNode) {
			f.Message += `nothing else stops the loop, so first make a node on it wait for a port that can be withheld, and then make this wire "constant"`
		} else {
			f.Message += `make this wire "constant"`
			f.offer("Make the wire constant", edit.SetWire(g.doc.Text, edge, "constant", true))
		}
	}
}

func checkEndlessLoops(g *graphCheck) {
	for _, cycle := range g.flow().Endless {
		// A faulty wire may have been meant to bring the port that would stop the loop.
		if slices.ContainsFunc(cycle, g.isNearMistake) {
			continue
		}
		f := g.reportWire(&g.Edges[cycle[len(cycle)-1]], "", "the loop %s never stops in run mode: each node always runs after the one before it; "+
			"make one of them wait for a port that can be withheld, or put an input on the loop", g.showCycle(cycle))
		for _, wire := range cycle {
			f.symptomOf(neverEnds(&g.Edges[wire]))
		}
	}
}

func checkShadowedOutputs(g *graphCheck) {
	for _, shadow := range g.flow().ShadowedOutputs() {
		node, before := &g.Nodes[shadow.Output], &g.Nodes[shadow.After]
		g.reportNode(node, "output %s can only come after another, such as %s, so invoke mode never reports it", named(node), named(before)).
			relate(g.doc, schema.NameSpan(before.Source), "invoke mode ends here")
	}
}

func checkNoOutput(g *graphCheck) {
	if g.FirstNode((*sema.Node).IsOutput) < 0 && len(g.Source.Get("exports").Items()) == 0 {
		g.reportNodes("%s has no output node, so invoking it gives nothing", describeGraph(g.Graph.Graph))
	}
}
