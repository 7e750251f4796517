package hover

import (
	"fmt"
	"slices"
	"strings"

	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/lists"
)

// Node says why the node at index is an entry point, or what it waits for and who feeds it.
func Node(g *sema.Graph, index int) markup.Page {
	node := g.Node(index)
	metadata := node.Source.Get("metadata")
	page := heading(markup.Title(metadata.Get("title").Str()), markup.Name(node.ID), markup.Join(" ", markup.Own("type"), markup.Name(node.Type)))
	page.Paragraph(markup.Text(metadata.Get("description").Str()))
	if node.Shadowed {
		page.Paragraph(markup.Own("It never runs: a later node has the same id, and runs in its place."))
		return page
	}
	if isEntry := addEntries(&page, g, index); !isEntry && len(node.In) == 0 {
		page.Paragraph(markup.Own("It never runs: no wire leads to it, and in a graph with start tags only tagged nodes are entry points."))
	}
	addFeeders(&page, g, node)
	return page
}

func addEntries(page *markup.Page, g *sema.Graph, index int) (isEntry bool) {
	var places []markup.Phrase
	for _, label := range g.Entries.Labels {
		entries := g.Entries.For(label)
		if order, found := slices.BinarySearch(entries, index); found {
			places = append(places, markup.Join(" ", markup.Own(fmt.Sprintf("%d of %d for the label", order+1, len(entries))), markup.Name(label)))
		}
	}
	switch {
	case len(places) == 0:
		return false
	case !g.Entries.Tagged:
		page.Paragraph(markup.Own("Entry point "), places[0], markup.Own(": it has no incoming wire, and the graph has no start tags."))
	case len(places) == 1:
		page.Paragraph(markup.Own("Entry point "), places[0], markup.Own(": it has that start tag, and in such a run it waits for no port."))
	default:
		page.List("Entry point by its start tags, which in such runs waits for no port", len(places), func(i int) markup.Phrase { return places[i] })
	}
	return true
}

func addFeeders(page *markup.Page, g *sema.Graph, node *sema.Node) {
	var awaited []string
	var others []*schema.Edge
	feeders := map[string][]*schema.Edge{}
	for edge := range g.Wires(node.In) {
		if edge.Awaited() && feeders[edge.In] == nil && node.Configured(edge.In) == nil {
			awaited, feeders[edge.In] = append(awaited, edge.In), []*schema.Edge{}
		}
	}
	for edge := range g.Wires(node.In) {
		if feeders[edge.In] != nil {
			feeders[edge.In] = append(feeders[edge.In], edge)
		} else {
			others = append(others, edge)
		}
	}
	page.List("Waits for", len(awaited), func(i int) markup.Phrase {
		return markup.Join(" from ", markup.Name(awaited[i]), sources(g, feeders[awaited[i]]))
	})
	title := "Also fed by"
	if len(awaited) == 0 {
		title = "Waits for no port, and runs at each of these wires"
	}
	page.List(title, len(others), func(i int) markup.Phrase { return unawaited(g, node, others[i]) })
}

func unawaited(g *sema.Graph, node *sema.Node, edge *schema.Edge) markup.Phrase {
	switch {
	case edge.CarriesAll():
		return markup.Join(" ", markup.Own("every port of"), nodeName(g, edge.From), flags(edge))
	case !edge.CarriesOne():
		return markup.Join(" ", markup.Own("no value from"), nodeName(g, edge.From), flags(edge))
	case node.Configured(edge.In) != nil:
		return markup.Join(" ", markup.Name(edge.In), markup.Own("from"), source(g, edge), markup.Own("in place of the configured value"))
	}
	return markup.Join(" from ", markup.Name(edge.In), source(g, edge))
}

func sources(g *sema.Graph, edges []*schema.Edge) markup.Phrase {
	const mostSources = 5
	named := lists.Map(edges[:min(len(edges), mostSources)], func(edge *schema.Edge) markup.Phrase { return source(g, edge) })
	if len(edges) > mostSources {
		named = append(named, markup.Own(fmt.Sprintf("%d more", len(edges)-mostSources)))
	}
	return markup.Join(" or ", named...)
}

func source(g *sema.Graph, edge *schema.Edge) markup.Phrase {
	if edge.Out == "" {
		return markup.Join(" ", nodeName(g, edge.From), markup.Own("(the wire has no `out`, so it brings nothing)"))
	}
	return markup.Join(" ", markup.Join(".", markup.Name(edge.From), markup.Name(edge.Out)), titleOf(g, edge.From), flags(edge))
}

// flags gives what is special about a wire, in brackets.
func flags(edge *schema.Edge) markup.Phrase {
	var words []string
	if edge.Constant {
		words = append(words, "constant")
	}
	if edge.Optional {
		words = append(words, "optional")
	}
	if edge.FromNode < 0 {
		words = append(words, "no such node")
	}
	if len(words) == 0 {
		return markup.Phrase{}
	}
	return markup.Own("(" + strings.Join(words, ", ") + ")")
}

func label(g *sema.Graph, name string) markup.Page {
	page := heading(markup.Name(name), markup.Own("start label"))
	if name == "" {
		page.Paragraph(markup.Own("No run can ask for an empty label."))
		return page
	}
	if name == schema.DefaultLabel {
		page.Paragraph(markup.Own("A run that names no label uses this one, and so does every call from another board."))
	}
	entries := g.Entries.For(name)
	page.List("A run with this label starts at", len(entries), func(i int) markup.Phrase { return named(&g.Nodes[entries[i]]) })
	return page
}

// named gives a node's id, and then its title.
func named(node *schema.Node) markup.Phrase {
	return markup.Join(" ", markup.Name(node.ID), bracketed(node.Title()))
}

// nodeName is named for the id at a wire's end, which may be no node's.
func nodeName(g *sema.Graph, id string) markup.Phrase {
	return markup.Join(" ", markup.Name(id), titleOf(g, id))
}

func titleOf(g *sema.Graph, id string) markup.Phrase {
	if index := g.NodeIndex(id); index >= 0 {
		return bracketed(g.Nodes[index].Title())
	}
	return markup.Phrase{}
}

func bracketed(title string) markup.Phrase {
	if title == "" {
		return markup.Phrase{}
	}
	return markup.Join("", markup.Own("("), markup.Text(title), markup.Own(")"))
}
