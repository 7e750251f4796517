package rules

import (
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

func tagRules() []*Rule {
	withTags := func(tags string) Example { return example(tagged("ask", "input", tags)+say, askToSay) }
	return []*Rule{
		{
			Name: malformedTag, Severity: Error, checkParts: reportTagMistakes,
			Summary: "A node's tags, or one of them, have the wrong form.",
			Explanation: "`tags` is a list. A tag is a string or an object; an object needs a `type`, and its `label` is a string. " +
				"A start tag is `\"start\"`, `{\"type\": \"start\"}` or `{\"type\": \"start\", \"label\": \"nightly\"}`.",
			Fix:   "Puts the tag in a list, adds its `type`, makes its label a string, or removes it.",
			Wrong: withTags(`"start"`),
			Right: withTags(`["start"]`),
		},
		{
			Name: tagTypo, Severity: Warning, checkParts: reportTagMistakes,
			Summary: "Something was meant as a start tag, but is none, or is not the one meant.",
			Explanation: "Tags and labels compare exactly, and any other tag means nothing, so the run starts elsewhere without a word. " +
				"This finds `\"Start\"`, `\"satrt\"`, `\"start:nightly\"`, `{\"type\": \"Start\"}`, the key `labl`, the labels `Default` and `defalut`, and `tags` outside `metadata`.",
			Fix:   "Writes the tag that was meant.",
			Wrong: withTags(`["satrt"]`),
			Right: withTags(`["start"]`),
		},
		{
			Name: "start-tag-duplicate", Severity: Warning, checkParts: checkDuplicateTags,
			Summary:     "A node has the same start label twice.",
			Explanation: "`\"start\"`, `{\"type\": \"start\"}` and the label `default` all say the same, and the node still starts only once. Perhaps another label was meant.",
			Fix:         "Removes the later tag.",
			SafeFix:     "removing a tag that holds nothing but its `type` and `label`",
			Wrong:       withTags(`["start", {"type": "start", "label": "default"}]`),
			Right:       withTags(`["start"]`),
		},
		{
			Name: emptyLabel, Severity: Warning, checkParts: reportTagMistakes,
			Summary:     "A start tag's label is empty, so no run can ask for it.",
			Explanation: "An empty start argument means `default`. The tag still makes its graph one with start tags, in which untagged nodes are not entry points.",
			Fix:         "Changes the label to `default`, or removes the tag.",
			Wrong:       withTags(`[{"type": "start", "label": ""}]`),
			Right:       withTags(`[{"type": "start", "label": "default"}]`),
		},
		{
			Name: "start-skips-inputs", Severity: Warning, checkGraph: checkSkippedInputs,
			Summary: "A node with a start tag runs without waiting for its wired ports.",
			Explanation: "In a run of its label, a tagged node requires nothing. Configure a first value for each such port, make its wire optional, " +
				"or move the tag to the node that feeds it. An `input` is exempt, since its wires only make it wait.",
			Wrong: example(tagged("ask", "input", `["start"]`)+`{"id": "say", "type": "output", "metadata": {"tags": ["start"]}}`, askToSay),
			Right: withTags(`["start"]`),
		},
		{
			Name: "start-flag", Severity: Info, checkParts: checkStartFlags,
			Summary:     "A node has later Breadboard's start flag, which is not a start tag.",
			Explanation: "`metadata.start` has no effect on where a run starts here.",
			Fix:         "Replaces the flag with a start tag, or removes it.",
			Wrong:       example(`{"id": "ask", "type": "input", "metadata": {"start": true}},`+"\n"+say, askToSay),
			Right:       withTags(`["start"]`),
		},
	}
}

func reportTagMistakes(g *graphCheck) {
	for _, m := range tagMistakesOf(g.Graph).list {
		if m.rule != g.rule.Name {
			continue
		}
		f := g.reportAt(&g.Nodes[m.node], m.at, "%s", m.message).causes(misread(m.owns))
		if f.Fixes = m.fixes; m.onKey {
			f.marking(m.at.KeySpan())
		}
		if m.meant != "" {
			f.causes(starves(g.Nodes[m.node].Source))
		}
		if m.meant == schema.DefaultLabel || m.meant != "" && !g.Entries.Tagged {
			f.causes(cannotStart(g.Graph.Graph))
		}
	}
}

func checkDuplicateTags(g *graphCheck) {
	for i := range g.Nodes {
		node := &g.Nodes[i]
		if len(node.Starts) < 2 || node.Source.Broken {
			continue
		}
		first := map[string]*jsontree.Node{}
		tags := node.Source.Get("metadata").Get("tags")
		for _, tag := range node.Starts {
			if tag.Malformed || tag.Label == "" || tagMistakesOf(g.Graph).owned[tag.Source] {
				continue
			}
			if first[tag.Label] == nil {
				first[tag.Label] = tag.Source
				continue
			}
			f := g.reportAt(node, tag.Source, "%s already has a start tag for the label %s, so this one adds nothing: remove it", named(node), quote(tag.Label)).
				relate(g.doc, first[tag.Label].Span(), "the earlier tag")
			f.offerSafeIf(g.isPlainTag(tag.Source), "Remove the repeated tag", edit.Remove(g.doc.Text, tags, tag.Source))
		}
	}
}

// isPlainTag reports whether a start tag holds no other text of the author's: no further member, and no comment.
func (g *graphCheck) isPlainTag(tag *jsontree.Node) bool {
	members := 1
	if tag.Get("label") != nil {
		members++
	}
	written := g.doc.Text[tag.Span().Start:tag.Span().End]
	return len(tag.Children()) <= members && (len(g.doc.Errors) == 0 || !strings.Contains(written, "/"))
}

func checkSkippedInputs(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		if len(node.In) == 0 || node.IsInput() || !slices.ContainsFunc(node.Starts, func(tag schema.StartTag) bool { return tag.Label != "" }) {
			continue
		}
		var skipped []string
		var wires []*schema.Edge
		for _, wire := range node.In {
			edge := &g.Edges[wire]
			if edge.Awaited() && edge.Out != "" && edge.In != schema.AllPorts && edge.FromNode >= 0 && node.Configured(edge.In) == nil && !g.file.Flawed(edge.Source) {
				skipped, wires = append(skipped, edge.In), append(wires, edge)
			}
		}
		if skipped = words.Distinct(skipped); len(skipped) == 0 {
			continue
		}
		f := g.reportNode(node.Node, "%s has a start tag, so it first runs without waiting for %s: configure a first value, make the wire optional, or move the tag",
			named(node.Node), counted("port", skipped))
		for _, edge := range wires[:min(len(wires), mostRelated)] {
			f.relate(g.doc, edge.Source.Span(), "the wire from %s into %s", g.named(edge.From), quote(edge.In))
		}
	}
}

func checkStartFlags(g *graphCheck) {
	for i := range g.Nodes {
		node := &g.Nodes[i]
		metadata := node.Source.Get("metadata")
		flag := metadata.Get("start")
		if !flag.Is(jsontree.Bool) || !flag.Truthy() || node.Source.Broken || g.Main != nil {
			continue
		}
		f := g.reportAt(node, flag, `"start": true is a flag of later Breadboard, and not a start tag, so it has no effect on where a run starts: use "tags": ["start"]`).
			marking(flag.Extent())
		const title = "Replace the flag with a start tag"
		removal := edit.Remove(g.doc.Text, metadata, flag)
		switch tags := metadata.Get("tags"); {
		case slices.ContainsFunc(node.Starts, func(tag schema.StartTag) bool { return tag.Label == schema.DefaultLabel }):
		case tags == nil:
			f.offer(title, edit.ReplaceKey(flag, "tags"), edit.Replace(flag, []value.Value{"start"}))
		case tags.Is(jsontree.Array):
			f.offer(title, removal, edit.InsertItem(g.doc.Text, tags, len(tags.Children()), "start"))
		}
		f.offer("Remove the flag", removal)
	}
}
