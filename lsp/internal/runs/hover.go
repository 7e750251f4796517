package runs

import (
	"fmt"
	"slices"

	"go.lsp.dev/uri"

	"bgltools/analysis/ide/markup"
	"bgltools/lsp/internal/runs/history"
	"bgltools/lsp/internal/runs/job"
	"bgltools/lsp/internal/server"
	"bgltools/runtime/session"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// hoverSize is about how many bytes a hover shows of a section or a wire's value.
const hoverSize = 700

// hoverValues says what last went through the node or the wire at an offset. That stays after an edit, to mend the node by.
func (m *manager) hoverValues(v *server.View, offset int) (page markup.Page, span jsontree.Span) {
	graph := v.Doc.GraphAt(offset)
	if graph == nil || v.Window != nil {
		return page, span
	}
	if wire := lists.Locate(graph.Edges, func(e *schema.Edge) bool { return e.Source.Span().Touches(offset) }); wire != nil {
		return m.hoverWire(v, graph, wire), wire.Source.Span()
	}
	node := nodeAt(graph, offset)
	if node == nil {
		return page, span
	}
	if brace := node.Source.Span().Head(); offset == brace.Start {
		return m.hoverNode(v, graph, node.ID), brace
	}
	for _, key := range [...]string{"id", "type"} {
		if member := node.Source.Get(key); member != nil && member.Extent().Touches(offset) {
			return m.hoverNode(v, graph, node.ID), member.Extent()
		}
	}
	return page, span
}

// nodeAt returns nil if the offset is in none of the graph's nodes.
func nodeAt(graph *schema.Graph, offset int) *schema.Node {
	return lists.Locate(graph.Nodes, func(node *schema.Node) bool { return node.Source.Span().Touches(offset) })
}

func (m *manager) hoverNode(v *server.View, graph *schema.Graph, id string) (page markup.Page) {
	r, visit := m.kept.lastVisit(graph.NameOf(id))
	if visit == nil {
		return page
	}
	facts := []markup.Phrase{r.heading(v.Doc)}
	if count := len(r.history.Visits(visit.IsOfSameNode)); count > 1 && r.history.Dropped() == "" {
		facts = append(facts, markup.Own("the last of "+words.Count(count, "visit")))
	}
	took := timeOf(visit)
	if took == "" {
		took = "has not ended"
	} else if visit.Failed {
		took = "failed after " + took
	}
	page.Paragraph(markup.Join(" · ", append(facts, itemOf(visit), markup.Own(took), documentLink(r.visitDocument(visit)))...))

	shown := r.history.Viewer().Sections(visit)
	if requests := shown.Object(string(history.Requests)); requests != nil { // They would crowd out the rest.
		shown.Set(string(history.Requests), value.Strings(requests.Keys()))
	}
	for section, values := range shown.All() {
		text, _ := history.Text(values, hoverSize)
		page.Code("json", fmt.Sprintf("%q: %s", section, text))
	}
	page.Paragraph(markup.Own(r.history.Dropped()))
	return page
}

func (m *manager) hoverWire(v *server.View, graph *schema.Graph, wire *schema.Edge) (page markup.Page) {
	r, last := m.kept.lastVisit(graph.NameOf(wire.From))
	if last == nil || !wire.CarriesAll() && !wire.CarriesOne() {
		return page
	}
	for _, visit := range slices.Backward(r.history.Visits(last.IsOfSameNode)) {
		show, name := carried(r.history, visit, wire)
		if show == nil {
			continue
		}
		page.Paragraph(markup.Join(" · ", r.heading(v.Doc), markup.Own("on this wire"), itemOf(visit), documentLink(m.documents.write(r.id, name, show))))
		text, _ := history.Text(show(), hoverSize)
		page.Code("json", text)
		return page
	}
	var gave []markup.Phrase
	page.Paragraph(markup.Join(" · ", r.heading(v.Doc), markup.Own("nothing went through this wire")))
	for name, result := range r.history.Viewer().Section(last, history.Results).All() {
		if result != nil {
			gave = append(gave, markup.Name(name))
		} else if name == wire.Out || wire.CarriesAll() {
			page.Paragraph(markup.Text(session.NotCarried(name)))
		}
	}
	page.List("Its source last gave", len(gave), func(i int) markup.Phrase { return gave[i] })
	page.Paragraph(markup.Own(r.history.Dropped()))
	return page
}

// carried returns a function for what a wire took from a visit of its source, or nil if it took nothing, and a name for that.
func carried(h *history.History, visit *history.Visit, wire *schema.Edge) (show func() value.Value, name string) {
	name = fmt.Sprintf("visit-%d-result", visit.Number)
	port := visit.Port(history.Results, wire.Out)
	switch {
	case visit.Milliseconds == nil || visit.Failed && wire.Out != schema.ErrorPort:
	case wire.CarriesAll():
		return func() value.Value { return h.Viewer().Section(visit, history.Results) }, name + "s"
	case port != nil:
		return func() value.Value { return h.Viewer().Value(port) }, fmt.Sprintf("%s-%d", name, port.Value)
	}
	return nil, ""
}

// heading says which run the values are from, and whether the file has been edited since.
func (r *run) heading(doc *schema.Document) markup.Phrase {
	heading := markup.Title("Last run")
	if r.again != nil {
		heading = markup.Title("Run again by itself")
	}
	if outcome := r.outcome.Load(); outcome != nil && outcome.Files[doc.Location] != nil && outcome.Files[doc.Location].Fingerprint != job.Fingerprint(doc) {
		return markup.Join(", ", heading, markup.Own("before the board was edited"))
	}
	return heading
}

func itemOf(visit *history.Visit) (item markup.Phrase) {
	if visit.Item != nil {
		item = markup.Own(fmt.Sprintf("item %d", *visit.Item))
	}
	return item
}

// documentLink is empty for a document that could not be written.
func documentLink(document uri.URI, err error) (link markup.Phrase) {
	if err == nil {
		link = markup.Link("Open in full", string(document))
	}
	return link
}
