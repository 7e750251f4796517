package rules

import (
	"cmp"
	"fmt"
	"slices"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/words"
)

func entryRules() []*Rule {
	const chat = "say > ask"
	const greeting = `{"id": "greeting", "type": "passthrough", "configuration": {"opening": "Hello"}`
	joined := wires("ask.text > say.text", "greeting.opening > say.opening")
	start := tagged("ask", "input", `["start"]`)
	return []*Rule{
		{
			Name: "entry-point", Severity: Info, checkGraph: reportEntryPoints,
			Summary: "A run starts at this node.",
			Explanation: "There is one of these for each label and each of its entry nodes, in the order in which they run. " +
				"The entry points of a label are the nodes with a start tag of that label. A graph with no start tag at all has only the label `default`, " +
				"and starts at each node that has no incoming wire. This is never a mistake in itself, but it shows a node that starts by accident.",
			Wrong: example(ask+say, ""),
			Right: example(ask+say, askToSay),
		},
		{
			Name: "no-entry-point", Severity: Error, checkGraph: checkNoEntry,
			Summary: "A run has nowhere to start.",
			Explanation: "The graph has no start tag, and each of its nodes has an incoming wire. Every wire counts, even an optional one. " +
				"This is also reported for a label that `--start` requires and that no node has.",
			Fix:   "Adds a start tag to the first `input`, or else to the first node.",
			Wrong: example(ask+say, wires("ask.text > say.text", chat)),
			Right: example(start+say, wires("ask.text > say.text", chat)),
		},
		{
			Name: "no-default-start", Severity: Warning, Also: Error, checkGraph: checkNoDefault,
			Summary:     `The graph has start tags, but none for the label "default".`,
			Explanation: "A run with no start argument then fails. So does any use as a component, since a called board always starts at `default`. Where the same file calls it, this is an error.",
			Fix:         "Adds `\"start\"` to the entry points of the first label.",
			Wrong:       example(tagged("ask", "input", `[{"type": "start", "label": "nightly"}]`)+say, askToSay),
			Right:       example(tagged("ask", "input", `[{"type": "start", "label": "nightly"}, "start"]`)+say, askToSay),
		},
		{
			Name: "start-tag-missing", Severity: Warning, checkGraph: checkUntaggedSources,
			Summary:     "A node with no incoming wire and no start tag never runs, since its graph has start tags.",
			Explanation: "Once any node of a graph has a start tag, only tagged nodes are entry points. Nodes that only hold a value or read a secret are easily left out.",
			Fix:         "Adds a start tag.",
			Wrong:       example(start+greeting+"},\n"+say, joined),
			Right:       example(start+greeting+`, "metadata": {"tags": ["start"]}},`+"\n"+say, joined),
		},
	}
}

func reportEntryPoints(g *graphCheck) {
	why := "it has no incoming wire, and no node has a start tag"
	if g.Main != nil {
		why = "the board runs as its module " + quote(g.Main.Text())
	} else if g.Entries.Tagged {
		why = "it has that start tag"
	}
	for _, label := range g.Entries.Labels {
		entries := g.Entries.For(label)
		for i, index := range entries {
			which := "the entry point"
			if len(entries) > 1 {
				which = fmt.Sprintf("entry point %d of %d", i+1, len(entries))
			}
			f := g.reportNode(&g.Nodes[index], "%s is %s for the label %s: %s", named(&g.Nodes[index]), which, quote(label), why)
			f.Label, f.Order = label, i+1
		}
	}
}

func checkNoEntry(g *graphCheck) {
	if len(g.Entries.Labels) == 0 && !g.Entries.Tagged && len(g.Nodes) > 0 {
		if !g.hasSourceButForTypo() {
			f := g.reportNodes("%s has no entry point, so every run fails: each node has an incoming wire, and none has a start tag; add one to the node that should run first",
				describeGraph(g.Graph.Graph))
			g.offerStart(f.causes(cannotStart(g.Graph.Graph)).symptomOf(cannotStart(g.Graph.Graph)), schema.DefaultLabel)
		}
		return
	}
	if g.Kind != schema.Top {
		return
	}
	for _, label := range words.Distinct(slices.Clone(g.starts)) {
		if label = cmp.Or(label, schema.DefaultLabel); len(g.Entries.For(label)) == 0 {
			g.reportRequiredLabel(label)
		}
	}
}

// hasSourceButForTypo reports whether some node is no entry point only because of wires from ids that do not exist.
func (g *graphCheck) hasSourceButForTypo() bool {
	return slices.ContainsFunc(g.Nodes, func(node schema.Node) bool {
		return len(node.In) > 0 && !slices.ContainsFunc(node.In, func(wire int32) bool { return g.Edges[wire].FromNode >= 0 })
	})
}

func (g *graphCheck) reportRequiredLabel(label string) {
	f := g.reportNodes("the board has no entry point for the required label %s, so a run with it fails", quote(label))
	if len(g.Entries.Labels) > 0 {
		f.Message += ": it has only the " + counted("label", g.Entries.Labels)
	}
	if meant, ok := g.near.Near(label, g.Entries.Labels); ok {
		f.hint(meant)
	}
	g.offerStart(f, label)
	if label == schema.DefaultLabel {
		f.causes(cannotStart(g.Graph.Graph))
	}
}

// offerStart offers to tag the entry points of the first label, or else the node that most likely comes first.
func (g *graphCheck) offerStart(f *Finding, label string) {
	var nodes []int
	if len(g.Entries.Labels) > 0 {
		nodes = g.Entries.For(g.Entries.Labels[0])
	} else if len(g.Nodes) > 0 {
		first := max(g.FirstNode((*sema.Node).IsInput), 0)
		nodes = []int{g.NodeIndex(g.Nodes[first].ID)}
	}
	g.offerTag(f, label, nodes...)
}

func (g *graphCheck) offerTag(f *Finding, label string, nodes ...int) {
	var edits []edit.Edit
	var ids []string
	for _, index := range nodes {
		if e, ok := edit.AddStartTag(g.doc.Text, g.Nodes[index].Source, label); ok {
			edits, ids = append(edits, e), append(ids, g.Nodes[index].ID)
		}
	}
	if len(edits) > 0 {
		f.offer("Add the tag "+showTag(label)+" to "+quoteAll(ids, "and"), edits...)
	}
}

func checkNoDefault(g *graphCheck) {
	if !g.Entries.Tagged || len(g.Entries.Labels) == 0 || len(g.Entries.For(schema.DefaultLabel)) > 0 {
		return
	}
	first := &g.Nodes[g.Entries.For(g.Entries.Labels[0])[0]]
	f := g.reportAt(first, first.Starts[0].Source, `%s has start tags only for the %s, so a plain run fails, as does any use as a component: add the tag "start" where those should begin`,
		describeGraph(g.Graph.Graph), counted("label", g.Entries.Labels))
	g.offerStart(f.causes(cannotStart(g.Graph.Graph)).symptomOf(cannotStart(g.Graph.Graph)), schema.DefaultLabel)
}

func checkUntaggedSources(g *graphCheck) {
	if !g.Entries.Tagged {
		return
	}
	for i := range g.Nodes {
		node := g.Node(i)
		if len(node.In) > 0 || len(node.Starts) > 0 || node.Shadowed || g.file.Flawed(node.Source) {
			continue
		}
		if g.HasStrayWire() && !node.IsInput() {
			g.excuse().causes(starves(node.Source))
			continue
		}
		f := g.reportNode(node.Node, "%s never runs: no wire leads to it, and it has no start tag though other nodes do; tag it too, or wire it in", named(node.Node))
		g.offerTag(f, g.labelFor(node.Node), i)
		f.causes(starves(node.Source)).symptomOf(starves(node.Source))
	}
}

// labelFor returns the label under which a node's results are wanted.
func (g *graphCheck) labelFor(node *schema.Node) string {
	for _, wire := range node.Out {
		if to := g.Edges[wire].ToNode; to >= 0 && g.flow().Fate(to).Rank > 0 {
			return g.flow().FirstLabel(to)
		}
	}
	return schema.DefaultLabel
}
