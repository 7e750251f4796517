package rules

import (
	"slices"
	"strings"

	"bgltools/analysis/sema"
	"bgltools/runtime/lang/reading"
	"bgltools/schema"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

func branchRules() []*Rule {
	const (
		order = `{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"n": {"type": "number"}}, "required": ["n"]}}},` + "\n"
		pay   = `{"id": "pay", "type": "fetch", "configuration": {"url": "https://api.example/orders", "method": "POST"}},` + "\n"
		gate  = `{"id": "gate", "type": "passthrough"},` + "\n"
	)
	routing := func(code, more string, toPay ...string) Example {
		route := `{"id": "route", "type": "runJavascript", "configuration": {"raw": true, "code": "` + code + `"}},` + "\n"
		return example(order+route+more+pay+say, wires(append(toPay, "ask.n > route.n", "pay.status > say.status")...))
	}
	return []*Rule{
		{
			Name: "false-travels", Severity: Warning, checkGraph: checkFalseBranches,
			Summary: "A boolean is wired as if `false` stopped its target.",
			Explanation: "Only a missing or null port carries nothing, so the target runs on `false` too. This is reported where the target never looks at the value, " +
				"and where a script gives a boolean for each of several branches that do not test it. Return only the port of the branch that is taken.",
			Wrong: routing("({n}) => ({ok: n < 100})", gate, "route.ok > gate.ok", "gate > pay"),
			Right: routing("({n}) => n < 100 ? {ok: true} : {}", gate, "route.ok > gate.ok", "gate > pay"),
		},
		{
			Name: "unguarded-request", Severity: Warning, checkGraph: checkUnguardedRequests,
			Summary: "A request that changes something is sent on the wrong branch, or twice.",
			Explanation: "Every wire wakes its target, whatever it carries, and a node that waits for no port runs on each wake. " +
				"So a `*` or an optional wire from a script wakes it on every branch, and two such wires, or two without ports, run it twice. Wire a port by name, so that the node waits for it.",
			Wrong: routing("({n}) => n < 100 ? {body: {n}} : {}", "", "route.* > pay"),
			Right: routing("({n}) => n < 100 ? {body: {n}} : {}", "", "route.body > pay.body"),
		},
	}
}

func checkFalseBranches(g *graphCheck) {
	for i := range g.Nodes {
		source := g.Node(i)
		if source.Code() == nil && !source.IsInput() || len(source.Out) > mostMatched {
			continue
		}
		var untested []*schema.Edge
		for _, wire := range source.Out {
			edge := &g.Edges[wire]
			if edge.ToNode < 0 || !g.readsPort(edge) || !g.flow().IsOnlySupply(wire) {
				continue
			}
			target := g.Node(edge.ToNode)
			if (!source.IsInput() || target.ChangesSomething()) && g.isIgnored(target, edge.In) && mayBeFalse(source, edge.Out) && !g.isBranchTo(source, target) {
				g.reportFalse(edge, "which never looks at it").causes(misread(edge.Source.Get("in")))
				untested = nil
				break
			}
			if !source.IsInput() && source.Code().Use.Spread && isUntested(target, edge.In) && mayBeFalse(source, edge.Out) {
				untested = append(untested, edge)
			}
		}
		if k := slices.IndexFunc(untested, func(edge *schema.Edge) bool { return edge.Out != untested[0].Out && edge.To != untested[0].To }); k >= 0 {
			g.reportFalse(untested[0], "so both branches run").relate(g.doc, untested[k].Source.Span(), "the other branch")
		}
	}
}

func (g *graphCheck) reportFalse(edge *schema.Edge, consequence string) *Finding {
	return g.reportWire(edge, "out", "port %s of %s travels when it is false too, and runs %s, %s: give the port only on the branch that needs it, as in test ? {%s: true} : {}",
		quote(edge.Out), g.named(edge.From), g.named(edge.To), consequence, plainly(edge.Out))
}

// mayBeFalse reports whether a node gives a port on every visit, as a verdict. Code that writes only "true" gives a signal instead.
func mayBeFalse(source *sema.Node, port string) bool {
	if source.IsInput() {
		return source.Output(port) != nil && source.Output(port).Type.Shape().Kinds() == shape.Boolean
	}
	code := source.Code()
	given, listed := source.Results().Sure().Field(port)
	isAlways := !given.Optional || code.Use.Result == port && !code.Reading().Result.May(shape.Null) &&
		(code.Program != nil || !strings.ContainsAny(code.Text.Text(), "?[")) // A condition or a filter lets an expression give nothing.
	return listed && isAlways && given.Shape != nil && given.Shape.May(shape.Boolean) && !given.Shape.May(shape.Null) &&
		(!words.HasWord(code.Text.Text(), "true") || words.HasWord(code.Text.Text(), "false"))
}

// isBranchTo reports whether a node also waits for a port that the source gives only on some visits.
func (g *graphCheck) isBranchTo(source, target *sema.Node) bool {
	return source.HasAlternatives() && slices.ContainsFunc(target.In, func(wire int32) bool {
		return g.Edges[wire].From == source.ID && g.flow().MayWithhold(wire)
	})
}

// isIgnored reports whether a node waits for a port, and does nothing else with it.
func (g *graphCheck) isIgnored(node *sema.Node, port string) bool {
	switch code := node.Code(); {
	case code != nil && code.TakesPorts():
		return !code.Reading().Whole && code.Reading().ReadOf(port) == nil && node.Definition.Ports.Input(port) == nil && len(g.matchOf(node).mismatches) == 0
	case node.Forwards(port):
		return len(node.Out) > 0 && !g.isRead(node, port) && !g.isRead(node, schema.AllPorts)
	}
	_, isNear := g.near.Near(port, portNames(node.Ports().Inputs))
	return node.Ports().OpenInputs == "" && node.Input(port) == nil && !isNear
}

// isUntested reports whether a node works with a port, but takes no branch on it.
func isUntested(node *sema.Node, port string) bool {
	code := node.Code()
	if code == nil {
		return node.Input(port) != nil && len(node.Input(port).Mentions) > 0
	}
	return code.TakesPorts() && !code.Reading().Whole && !slices.ContainsFunc(code.Reading().Reads, func(read reading.Read) bool { return read.Text == port && read.Guarded })
}

func checkUnguardedRequests(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		if len(node.In) == 0 || node.Shadowed || node.Doubtful || !node.ChangesSomething() {
			continue
		}
		if k := slices.IndexFunc(node.In, g.wakesOnWrongBranch); k >= 0 {
			edge := &g.Edges[node.In[k]]
			g.reportWire(edge, "", "this wire wakes %s on every branch of %s, so its request is sent on all of them: wire a port by name, and not as optional, so that it waits for that",
				describeNode(node), g.named(edge.From))
		} else if wires, found := g.flow().RepeatedWakes(i); found {
			g.reportWire(&g.Edges[wires[1]], "", `%s waits for no port, so it runs once for this wire and once for an earlier one, and sends its request twice: wire a port of each into a "passthrough", and let that wake it`,
				describeNode(node)).relate(g.doc, g.Edges[wires[0]].Source.Span(), "the earlier wire")
		}
	}
}

// wakesOnWrongBranch reports whether a wire brings its target a port on some branches of its source, and runs it on the others too.
func (g *graphCheck) wakesOnWrongBranch(wire int32) bool {
	edge := &g.Edges[wire]
	if edge.FromNode < 0 || g.isNearMistake(wire) || !edge.CarriesAll() && !edge.CarriesOne() {
		return false
	}
	source, target := g.Node(edge.FromNode), g.Node(edge.ToNode)
	branches := source.Alternatives()
	countBranches := func(isForTarget func(port string) bool) (count int) {
		for _, branch := range branches {
			if branch.Open || slices.ContainsFunc(branch.Keys, func(key reading.Key) bool {
				return !key.Null && (key.Text == schema.ErrorPort || isForTarget(key.Text))
			}) {
				count++
			}
		}
		return count
	}
	feeding := countBranches(func(port string) bool {
		return port == edge.Out || edge.CarriesAll() && (target.Input(port) != nil || target.Ports().OpenInputs != "")
	})
	if feeding == 0 && edge.CarriesAll() {
		// It takes none of the ports, so it is for the branches that no other wire is for.
		feeding = countBranches(func(port string) bool { return !g.isRead(source, port) })
	}
	return 0 < feeding && feeding < len(branches) && g.flow().RunsWhenever(wire)
}
