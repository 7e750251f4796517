package hover

import (
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/shape"
)

// wire says what a wire joins, and what it carries.
func wire(g *sema.Graph, edge *schema.Edge) markup.Page {
	end := func(id, port string) markup.Phrase {
		if port == "" {
			return nodeName(g, id)
		}
		return markup.Join(" ", markup.Join(".", markup.Name(id), markup.Name(port)), titleOf(g, id))
	}
	page := heading(markup.Join(" ", end(edge.From, edge.Out), markup.Own("→"), end(edge.To, edge.In), flags(edge)))
	if !edge.CarriesAll() && !edge.CarriesOne() {
		page.Paragraph(markup.Own("It carries no value."))
	} else if carried := g.Carried(edge); carried != nil && carried != shape.Never {
		page.Code(shapeLanguage, carried.Indented())
		addOrigin(&page, carried)
	}
	return page
}

// typed gives a port that declares no type that of the values which reach it.
func typed(port component.Port, values *shape.Shape) *component.Port {
	if port.Type == component.Any && values != nil {
		for each := component.String; each <= component.Null; each <<= 1 {
			if values.May(each.Shape().Kinds()) {
				port.Type |= each
			}
		}
	}
	return &port
}

// addShape shows what is known of the inside of a port's values.
func addShape(page *markup.Page, values *shape.Shape) {
	if len(values.Fields()) > 0 || values.Items() != nil && values.Items() != shape.Never {
		page.Code(shapeLanguage, values.Indented())
	}
	addOrigin(page, values)
}

// addOrigin says where a shape was seen, if it rests on a sample.
func addOrigin(page *markup.Page, values *shape.Shape) {
	if origin := values.Origin(); origin != "" {
		page.Paragraph(markup.Own("This shape comes from "), markup.Text(origin), markup.Own("; a run may differ."))
	}
}

// addWires lists the wires that bring a port by name.
func addWires(page *markup.Page, g *sema.Graph, node *sema.Node, port string) {
	var edges []*schema.Edge
	for edge := range g.Wires(node.In) {
		if edge.CarriesOne() && edge.In == port {
			edges = append(edges, edge)
		}
	}
	if len(edges) > 0 {
		page.Paragraph(markup.Own("From "), sources(g, edges), markup.Own("."))
	}
}
