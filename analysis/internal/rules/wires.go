package rules

import (
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

func wireRules() []*Rule {
	return []*Rule{
		{
			Name: "duplicate-id", Severity: Error, Also: Warning, checkGraph: checkDuplicateIDs,
			Summary:     "Two nodes of one graph have the same id.",
			Explanation: "Only the last of them runs, and it gets the wires of both. Where the two nodes are identical this is a warning.",
			Wrong:       example(ask+`{"id": "ask", "type": "output"}`, ""),
			Right:       example(ask+say, askToSay),
		},
		{
			Name: "unknown-node", Severity: Error, checkGraph: checkWireEnds,
			Summary: "A wire names a node that its graph does not have.",
			Explanation: "A run that follows a wire to such an id ends in an error. A wire from one never fires, though its target still waits for it. " +
				"Where several wires agree on the name, and a node with a near id has no wire, the finding is at that id.",
			Fix:   "Changes the name to the near id, or the id to the name, or removes the wire.",
			Wrong: example(ask+say, wires("ask.text > sya.text")),
			Right: example(ask+say, askToSay),
		},
		{
			Name: "duplicate-wire", Severity: Warning, checkGraph: checkDuplicateWires,
			Summary:     "Two wires have the same ends, ports and flags.",
			Explanation: "Each of them wakes the target and queues the value, so the target can run twice on one result.",
			Fix:         "Removes the later wire.",
			Wrong:       example(ask+say, askToSay+",\n"+askToSay),
			Right:       example(ask+say, askToSay),
		},
		{
			Name: "half-wire", Severity: Warning, checkGraph: checkHalfWires,
			Summary: "A wire names a port at only one end, so it carries nothing.",
			Explanation: "A value travels only where both `out` and `in` are named, or where `out` is `\"*\"`. " +
				"A wire with neither is fine: it only wakes its target. One with only `in` also makes its target wait for a port that it never brings.",
			Fix:   "Names the other port, or takes the one name away.",
			Wrong: example(ask+say, wires("ask.text > say")),
			Right: example(ask+say, askToSay),
		},
		{
			Name: "star-wire", Severity: Error, checkGraph: checkStarWires,
			Summary: `A wire with "*" at both ends starves its target.`,
			Explanation: "`\"out\": \"*\"` carries every port under its own name. As `in`, `\"*\"` is an ordinary name, " +
				"so the target waits for a port called `*`. An optional wire, or a target with a start tag, does not wait.",
			Fix:   "Removes `in`.",
			Wrong: example(ask+say, wires("ask.* > say.*")),
			Right: example(ask+say, wires("ask.* > say")),
		},
	}
}

func checkDuplicateIDs(g *graphCheck) {
	meant := g.idMeantForDuplicate()
	for _, pair := range g.DuplicateIDs() {
		node, id := pair.Later, pair.Later.Source.Get("id")
		var f *Finding
		if pair.Identical {
			f = g.reportAt(node, id, "node %s is written twice, identically: remove one of them", quote(node.ID))
			f.Severity = Warning
		} else {
			f = g.reportAt(node, id, "two nodes have the id %s: only the last one runs, and it gets the wires of both; rename one of them", quote(node.ID)).
				causes(starves(g.Nodes[g.NodeIndex(node.ID)].Source))
			if len(g.Entries.Labels) == 0 && !g.Entries.Tagged {
				f.causes(cannotStart(g.Graph.Graph))
			}
		}
		f.relate(g.doc, schema.NameSpan(pair.Earlier.Source), "the earlier node with this id")
		if meant != "" && !pair.Identical {
			f.Message += ", perhaps to " + quote(meant) + ", which wires name and no node has"
			for edge, key := range g.unknownEnds {
				g.explainWireNaming(f, edge, key)
			}
			meant = ""
		}
	}
}

// idMeantForDuplicate returns the id that one of two nodes with the same id was
// evidently meant to have: the only id that wires name and no node has.
func (g *graphCheck) idMeantForDuplicate() string {
	first := slices.IndexFunc(g.DuplicateIDs(), func(pair sema.DuplicateID) bool { return !pair.Identical })
	if first < 0 {
		return ""
	}
	var unknown []string
	for i := range g.Edges {
		for _, id := range [...]string{g.Edges[i].From, g.Edges[i].To} {
			if g.NodeIndex(id) < 0 {
				unknown = append(unknown, id)
			}
		}
	}
	if unknown = words.Distinct(unknown); len(unknown) != 1 {
		return ""
	}
	if g.NearNode(unknown[0]) >= 0 && !strings.HasPrefix(unknown[0], g.DuplicateIDs()[first].Later.Type+"-") {
		return ""
	}
	return unknown[0]
}

// explainWireNaming is for a finding on a node's id. It marks that finding as the cause
// of everything that goes wrong because a wire names an unknown id.
func (g *graphCheck) explainWireNaming(f *Finding, edge *schema.Edge, key string) {
	end := edge.Source.Get(key)
	if g.explainUnknownEnd(f, edge, key).causes(misread(end)); len(f.Related) < mostRelated {
		f.relate(g.doc, end.Span(), "this wire names %s, which no node has", quote(end.Str()))
	}
}

// unknownEnds yields each wire with "from" or "to", where that names no node.
func (g *graphCheck) unknownEnds(yield func(*schema.Edge, string) bool) {
	for i := range g.Edges {
		if edge := &g.Edges[i]; edge.FromNode < 0 && !yield(edge, "from") || edge.ToNode < 0 && !yield(edge, "to") {
			return
		}
	}
}

func (g *graphCheck) explainUnknownEnd(f *Finding, edge *schema.Edge, key string) *Finding {
	if key == "from" {
		f.causes(starves(edge.Source))
	} else if meant := g.NearNode(edge.To); meant >= 0 {
		f.causes(starves(g.Nodes[meant].Source))
	}
	return f
}

func checkWireEnds(g *graphCheck) {
	// A node whose id is faulty may well be the one that a wire means.
	hasNameless := g.Main == nil && (len(g.Nodes) < len(g.Source.Get("nodes").Items()) ||
		slices.ContainsFunc(g.Nodes, func(node schema.Node) bool { return node.ID == "" && g.file.Flawed(node.Source) }))
	if !hasNameless {
		g.checkMisspeltIDs()
	}
	for edge, key := range g.unknownEnds {
		if end := edge.Source.Get(key); hasNameless || !end.Is(jsontree.String) {
			g.explainUnknownEnd(g.excuse(), edge, key)
		} else {
			g.explainUnknownEnd(g.reportUnknownEnd(edge, key), edge, key).symptomOf(misread(end))
		}
	}
}

// checkMisspeltIDs reports a node that has no wire, while several wires agree on a name that is near its id.
func (g *graphCheck) checkMisspeltIDs() {
	var names []string
	uses := map[string][]portUse{}
	for edge, key := range g.unknownEnds {
		u := wireEnd(edge, key)
		names, uses[u.port] = append(names, u.port), append(uses[u.port], u)
	}
	for _, name := range words.Distinct(names) {
		index := g.NearNode(name)
		if len(uses[name]) < 2 || index < 0 || len(g.Nodes[index].In)+len(g.Nodes[index].Out) > 0 {
			continue
		}
		node := &g.Nodes[index]
		id := node.Source.Get("id")
		f := g.reportAt(node, id, "no wire names %s, while %d name %s, which no node has", quote(node.ID), len(uses[name]), quote(name)).suggest(name, edit.Replace(id, name))
		var edits []edit.Edit
		for _, u := range uses[name] {
			edits = append(edits, u.rename(node.ID))
			g.explainWireNaming(f, u.edge, u.at.Key)
		}
		f.offer("Change the wires to "+quote(node.ID), edits...).causes(starves(node.Source))
	}
}

func (g *graphCheck) reportUnknownEnd(edge *schema.Edge, key string) *Finding {
	end := edge.Source.Get(key)
	consequence := "this wire never fires"
	if key == "to" {
		consequence = "a run that follows this wire ends in an error"
	}
	f := g.reportWire(edge, key, "no node has the id %s, so %s", quote(end.Text()), consequence)
	if meant := g.NearNode(end.Text()); meant >= 0 {
		f.suggest(g.Nodes[meant].ID, edit.Replace(end, g.Nodes[meant].ID))
	} else {
		f.Message += ": correct the id, or remove the wire"
	}
	return f.offer("Remove the wire", g.removeWire(edge))
}

func (g *graphCheck) removeWire(edge *schema.Edge) edit.Edit {
	if g.wireList == nil {
		g.wireList = g.Source.Get("edges")
	}
	return edit.Remove(g.doc.Text, g.wireList, edge.Source)
}

func checkDuplicateWires(g *graphCheck) {
	type identity struct {
		to                 int
		out, in            string
		optional, constant bool
	}
	// Only wires between one pair of nodes can be alike, and most pairs have just one.
	type pair struct{ from, wires int32 }
	var pairs []pair
	for from := range g.Nodes {
		out := g.Nodes[from].Out
		if len(out) < 2 {
			continue
		}
		if pairs == nil {
			pairs = make([]pair, len(g.Nodes)+1)
		}
		for _, wire := range out {
			if p := &pairs[g.Edges[wire].ToNode+1]; p.from == int32(from) {
				p.wires++
			} else {
				*p = pair{int32(from), 1}
			}
		}
		first := map[identity]*schema.Edge{}
		for _, wire := range out {
			edge := &g.Edges[wire]
			if edge.ToNode < 0 || pairs[edge.ToNode+1].wires < 2 || g.file.Flawed(edge.Source) {
				continue
			}
			key := identity{edge.ToNode, edge.Out, edge.In, edge.Optional, edge.Constant}
			if first[key] == nil {
				first[key] = edge
				continue
			}
			g.reportWire(edge, "", "this wire from %s to %s repeats an earlier one, so %[2]s is woken twice for each result: remove it", g.named(edge.From), g.named(edge.To)).
				relate(g.doc, first[key].Source.Span(), "the earlier wire").
				offer("Remove the repeated wire", g.removeWire(edge))
		}
	}
}

func checkHalfWires(g *graphCheck) {
	for i := range g.Edges {
		edge := &g.Edges[i]
		if edge.CarriesAll() || (edge.Out == "") == (edge.In == "") || g.file.Flawed(edge.Source) {
			continue
		}
		if edge.Out != "" {
			if f := g.reportNoIn(edge); edge.ToNode >= 0 {
				f.causes(starves(g.Nodes[edge.ToNode].Source))
			}
		} else {
			g.reportNoOut(i).causes(starves(edge.Source))
		}
	}
}

func (g *graphCheck) reportNoIn(edge *schema.Edge) *Finding {
	f := g.reportWire(edge, "", `this wire takes %s from %s but has no "in", so the value never reaches %s: name the port that it goes to`,
		quote(edge.Out), g.named(edge.From), g.named(edge.To))
	in := edge.Out
	if edge.ToNode >= 0 && g.Node(edge.ToNode).Input(in) == nil {
		if unfed := g.unfedInputs(edge.ToNode); len(unfed) == 1 {
			in = unfed[0]
		}
	}
	if in == schema.ErrorPort {
		in = "error" // A port named "$error" would fail a node that forwards it.
	}
	f.offer(`Set "in" to `+quote(in), edit.SetWire(g.doc.Text, edge, "in", in))
	if edge.Out != schema.ErrorPort {
		f.offer(`Remove "out", so that the wire only wakes its target`, edit.UnsetWire(g.doc.Text, edge, "out")...)
	}
	return f
}

// unfedInputs lists the required inputs of a node that no named wire and no configuration supplies.
func (g *graphCheck) unfedInputs(index int) []string {
	node := g.Node(index)
	if !g.near.Allows(len(node.In) + len(node.Config.Members()) + len(node.Ports().Inputs)) {
		return nil
	}
	var unfed []string
	for _, port := range node.Intended().Inputs {
		if port.Required && node.WireInto(port.Name) == nil && node.Configured(port.Name) == nil {
			unfed = append(unfed, port.Name)
		}
	}
	return unfed
}

func (g *graphCheck) reportNoOut(wire int) *Finding {
	edge := &g.Edges[wire]
	consequence := "it carries nothing"
	if g.flow().Blocks(int32(wire)) {
		consequence += ", and " + g.named(edge.To) + " waits for ever"
	}
	f := g.reportWire(edge, "", `this wire goes to port %s of %s but has no "out", so %s: name the port of %s that it comes from`,
		quote(edge.In), g.named(edge.To), consequence, g.named(edge.From))
	removeIn := edit.UnsetWire(g.doc.Text, edge, "in")
	if edge.In == schema.AllPorts {
		in := edge.Source.Get("in")
		if edge.Source.Get("out") == nil {
			return f.offer(`Carry every port, with "out": "*"`, edit.ReplaceKey(in, "out"))
		}
		return f.offer(`Carry every port, with "out": "*"`, edit.Replace(in, ""), edit.SetWire(g.doc.Text, edge, "out", schema.AllPorts))
	}
	out := edge.In
	if edge.FromNode >= 0 && !g.Node(edge.FromNode).Gives(out) && len(g.Node(edge.FromNode).Ports().Outputs) > 0 {
		out = g.Node(edge.FromNode).Ports().Outputs[0].Name
	}
	return f.offer(`Set "out" to `+quote(out), edit.SetWire(g.doc.Text, edge, "out", out)).offer(`Remove "in", so that the wire only wakes its target`, removeIn...)
}

func checkStarWires(g *graphCheck) {
	for i := range g.Edges {
		edge := &g.Edges[i]
		if !edge.CarriesAll() || edge.In != schema.AllPorts || edge.Optional || g.file.Flawed(edge.Source) || !g.flow().Blocks(int32(i)) {
			continue
		}
		f := g.reportWire(edge, "in", `%s never runs: "in": "*" makes it wait for a port that is named "*"; remove "in", since "out": "*" already carries every port`, g.named(edge.To))
		f.offer(`Remove "in"`, edit.UnsetWire(g.doc.Text, edge, "in")...).causes(starves(edge.Source))
	}
}
