// Package refactor offers changes to a board that no finding calls for.
package refactor

import (
	"fmt"
	"slices"

	"bgltools/analysis"
	"bgltools/analysis/edit"
	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/words"
)

// mostLabels keeps the menu short.
const mostLabels = 5

// At returns the changes on offer for the node around a byte offset of doc.
func At(resolver *sema.Resolver, doc *schema.Document, offset int) []analysis.Fix {
	p := cursor.At(resolver, doc, offset)
	if p.Node == nil || p.Edge != nil {
		return nil
	}
	var offers []analysis.Fix
	labels := slices.DeleteFunc(slices.Clone(p.Graph.Entries.Labels), func(label string) bool { return label == schema.DefaultLabel })
	for _, label := range slices.Insert(labels[:min(len(labels), mostLabels)], 0, schema.DefaultLabel) {
		if offer, possible := makeEntry(p.Graph, p.NodeIndex, label); possible {
			offers = append(offers, offer)
		}
	}
	if !endIsInDoubt(p.Graph, p.Node) {
		offers = append(offers, removeNode(p.Graph, p.NodeIndex))
	}
	return offers
}

// makeEntry also tags the entry points of an untagged graph, which would stop being such at its first tag.
func makeEntry(g *sema.Graph, index int, label string) (analysis.Fix, bool) {
	entries, node := g.Entries.For(label), g.Node(index)
	if slices.Contains(entries, index) || node.Shadowed {
		return analysis.Fix{}, false
	}
	offer, tagged := analysis.Fix{Title: fmt.Sprintf("Make %s an entry point", quoted(node.ID))}, []int{index}
	switch {
	case label != schema.DefaultLabel:
		offer.Title += " for the label " + quoted(label)
	case !g.Entries.Tagged && len(entries) > 0:
		offer.Title += ", keeping the " + words.Plural(len(entries), "other", words.Count(len(entries), "other"))
		tagged = append(tagged, entries...)
	}
	for _, i := range tagged {
		source := g.Nodes[i].Source
		tag, possible := edit.AddStartTag(g.Doc.Text, source, label)
		if !possible || source.Broken {
			return analysis.Fix{}, false
		}
		offer.Edits = append(offer.Edits, tag)
	}
	return offer, true
}

// endIsInDoubt reports whether a node or one of its wires has a syntax error, so that removing it could take its neighbours too.
func endIsInDoubt(g *sema.Graph, node *sema.Node) bool {
	return node.Source.Broken || slices.ContainsFunc(slices.Concat(node.In, node.Out), func(wire int32) bool { return g.Edges[wire].Source.Broken })
}

func removeNode(g *sema.Graph, index int) analysis.Fix {
	edits, wires := edit.RemoveNodesAndWires(g.Graph, []int{index}, nil)
	offer := analysis.Fix{Title: "Remove " + quoted(g.Nodes[index].ID), Edits: edits}
	if wires > 0 {
		offer.Title += " and its " + words.Plural(wires, "wire", words.Count(wires, "wire"))
	}
	return offer
}

func quoted(name string) string { return `"` + markup.Label(name) + `"` }
