package rules

import (
	"slices"

	"bgltools/analysis/edit"
	"bgltools/schema"
)

func orderRules() []*Rule {
	script := func(id, code string) string {
		return `{"id": "` + id + `", "type": "runJavascript", "configuration": {"raw": true, "code": "` + code + `"}},` + "\n"
	}
	const (
		both  = `{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"a": {"type": "string"}, "b": {"type": "string"}}, "required": ["a", "b"]}}},` + "\n"
		other = ",\n" + `{"id": "other", "type": "output"}`
	)
	measuring := func(last string) Example {
		return example(ask+script("size", "({text}) => ({length: text.length})")+say, wires("ask.text > say.text", "ask.text > size.text", last))
	}
	sorting := ask + script("sort", "({n}) => n > 0 ? {plus: n} : {minus: n}") + say
	counting := func(flag string) Example {
		return example(ask+script("step", "({n}) => n < 3 ? {n: n + 1} : {}")+say, wires("ask.n > step.n", "step.n > step.n", "step.n > say.n"+flag))
	}
	retrying := func(gate string, wayBack ...string) Example {
		nodes := ask + script("try", "({text}) => ({n: Math.random() * text.length})") + script("judge", "({n}) => n < 1 ? {again: true} : {n}") + gate + say
		return example(nodes, wires(append([]string{"ask.text > try.text constant", "try.n > judge.n", "judge.n > say.n"}, wayBack...)...))
	}
	return []*Rule{
		{
			Name: "late-wire", Severity: Warning, checkGraph: checkLateWires,
			Summary: "A wire's value arrives after its target has run, and is never used.",
			Explanation: "A node runs as soon as it is woken with the ports that it waits for. It does not wait for a `*` wire, an optional wire, or a port that is also configured. " +
				"The order is that of a run in which each node gives all its ports. Nodes on or after a loop, a `$error` wire or a meeting of branches are not judged.",
			Wrong: measuring("size.* > say"),
			Right: measuring("size.length > say.length"),
		},
		{
			Name: "competing-wires", Severity: Warning, checkGraph: checkRivals,
			Summary: "Two wires both bring a value to one port.",
			Explanation: "The values are not joined. Each visit takes one of them, so the node runs twice, or leaves the second unused. " +
				"This is reported only where both wires carry a value on every run, so wires from different branches, or from a loop, may share a port.",
			Wrong: example(both+say, wires("ask.a > say.text", "ask.b > say.text")),
			Right: example(both+say, wires("ask.a > say.a", "ask.b > say.b")),
		},
		{
			Name: "exclusive-ports", Severity: Warning, checkGraph: checkConflicts,
			Summary: "A node waits for two ports of which a run gives only one.",
			Explanation: "Ports exclude each other if they come from different branches of a script, from different outputs of a called board, which ends at the first, " +
				"or if one is `$error`. The nodes between that choice and the one that waits count too.",
			Wrong: example(sorting, wires("ask.n > sort.n", "sort.plus > say.plus", "sort.minus > say.minus")),
			Right: example(sorting+other, wires("ask.n > sort.n", "sort.plus > say.plus", "sort.minus > other.minus")),
		},
		{
			Name: "stale-value", Severity: Warning, checkGraph: checkStaleValues,
			Summary: "A node gets the value of a loop's first round, and not that of the current one.",
			Explanation: "A `constant` wire keeps its first value for the whole run. An ordinary wire queues the value of each round, " +
				"so a node that also waits for the end of the loop takes the oldest.",
			Fix:   "Makes a constant wire an ordinary one.",
			Wrong: counting(" constant"),
			Right: counting(""),
		},
		{
			Name: "exit-wakes-loop", Severity: Warning, checkGraph: checkUnstoppable,
			Summary: "A node leaves its loop, but wakes the loop again all the same.",
			Explanation: "A wire wakes its target even when it carries nothing, and the target runs unless it waits for that port. So an optional wire cannot stop a loop. " +
				"Wire the port into a `passthrough`, which waits for it, and let that wake the loop.",
			Wrong: retrying("", "judge.again > try.again optional"),
			Right: retrying(`{"id": "gate", "type": "passthrough"},`+"\n", "judge.again > gate.again", "gate > try"),
		},
	}
}

func checkLateWires(g *graphCheck) {
	for _, late := range g.flow().LateWires() {
		edge, after := &g.Edges[late.Wire], &g.Edges[late.After]
		if g.isNearMistake(late.Wire) {
			continue
		}
		target := g.Node(edge.ToNode)
		f := g.reportWire(edge, "", "%s runs before %s does, so it never gets what this wire brings: ", g.named(edge.To), g.named(edge.From)).
			relate(g.doc, after.Source.Span(), "%s waits only until this wire arrives", g.named(edge.To))
		switch configured := target.Configured(edge.In); {
		case edge.CarriesAll():
			f.Message += `a node does not wait for a "*" wire; name the ports, or at least one of them`
		case configured != nil:
			f.Message += "it does not wait for " + quote(edge.In) + ", which is configured; remove that value"
			f.relate(g.doc, configured.KeySpan(), "this value is used instead")
		default:
			f.Message += "it does not wait for an optional wire; make this one required"
		}
		f.symptomOf(misread(edge.Source.Get("in")))
	}
}

func checkRivals(g *graphCheck) {
	for _, pair := range g.flow().Rivals() {
		first, edge := &g.Edges[pair[0]], &g.Edges[pair[1]]
		if !g.isNearMistake(pair[0]) && !g.isNearMistake(pair[1]) && !g.Node(edge.ToNode).IsInput() {
			g.reportWire(edge, "in", "port %s of %s gets a value from this wire and from an earlier one, and a visit takes only one of them: give each a port of its own", quote(edge.In), g.named(edge.To)).
				relate(g.doc, first.Source.Span(), "the earlier wire, from %s", g.named(first.From)).symptomOf(misread(edge.Source.Get("in")))
		}
	}
}

func checkConflicts(g *graphCheck) {
	for _, conflict := range g.flow().Conflicts() {
		if slices.ContainsFunc(slices.Concat(conflict.Wires[:], conflict.Causes[:]), g.isNearMistake) {
			continue
		}
		node, one, other := &g.Nodes[conflict.Node], &g.Edges[conflict.Causes[0]], &g.Edges[conflict.Causes[1]]
		advice := "give each case a node of its own"
		if board := g.Node(one.FromNode).Board(); board != nil && one.Out != schema.ErrorPort && other.Out != schema.ErrorPort {
			advice = "its board ends at the first output, so wire both ports into one output there"
		}
		f := g.reportNode(node, "%s never runs: it needs both %s and %s, and %s gives only one of them; %s", named(node), quote(one.Out), quote(other.Out), g.named(one.From), advice)
		for _, wire := range conflict.Wires {
			f.relate(g.doc, g.Edges[wire].Source.Span(), "%s waits for this wire, into %s", named(node), quote(g.Edges[wire].In))
		}
	}
}

func checkStaleValues(g *graphCheck) {
	for _, wire := range g.flow().Rounds().Frozen {
		if edge := &g.Edges[wire]; !g.isNearMistake(wire) {
			g.reportWire(edge, "constant", "port %s of %s changes in each round of a loop, but this wire is constant, so %s only ever gets its first value", quote(edge.Out), g.named(edge.From), g.named(edge.To)).
				offer(`Remove "constant"`, edit.UnsetWire(g.doc.Text, edge, "constant")...)
		}
	}
	for _, pair := range g.flow().Rounds().Stranded {
		if edge, end := &g.Edges[pair[0]], &g.Edges[pair[1]]; !g.isNearMistake(pair[0]) && !g.isNearMistake(pair[1]) {
			g.reportWire(edge, "", "%s runs when the loop ends, and then takes the %s of the first round, which has waited longest: let %s give the last value together with %s",
				g.named(edge.To), quote(edge.In), g.named(end.From), quote(end.Out)).relate(g.doc, end.Source.Span(), "this wire carries a value only when the loop ends")
		}
	}
}

func checkUnstoppable(g *graphCheck) {
	for _, pair := range g.flow().Rounds().Unstoppable {
		again, exit := &g.Edges[pair[0]], &g.Edges[pair[1]]
		if g.isNearMistake(pair[0]) {
			continue
		}
		g.reportWire(again, "", `when %s gives %s, this wire still wakes %s, which does not wait for it, so the loop goes on: wire %s into a "passthrough", and let that wake %[3]s`,
			g.named(exit.From), quote(exit.Out), g.named(again.To), quote(again.Out)).
			relate(g.doc, exit.Source.Span(), "the way out of the loop").causes(neverEnds(again))
	}
}
