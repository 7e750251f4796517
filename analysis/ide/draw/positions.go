package draw

import (
	"fmt"
	"math"

	"bgltools/analysis/edit"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Point is a top left corner, as `metadata.visual` gives it.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Placement is where a node or a comment is to be.
type Placement struct {
	Node    string `json:"node,omitzero"`    // an id
	Comment *int   `json:"comment,omitzero"` // an index of `metadata.comments`, in place of a node
	At      Point  `json:"at"`
}

// PositionOf returns where its author put a node or a comment, or nil.
func PositionOf(source *jsontree.Node) *Point {
	visual := source.Get("metadata").Get("visual")
	x, hasX := visual.Get("x").Value().(float64)
	y, hasY := visual.Get("y").Value().(float64)
	if !hasX || !hasY || math.IsInf(x, 0) || math.IsInf(y, 0) {
		return nil
	}
	return &Point{x, y}
}

// Comments returns the notes that a graph's author left beside its nodes.
func Comments(g *schema.Graph) []jsontree.Node {
	return g.Source.Get("metadata").Get("comments").Items()
}

func (p Point) visual() *value.Object {
	return value.ObjectOf("x", math.Round(p.X), "y", math.Round(p.Y))
}

func (p Point) metadata() *value.Object { return value.ObjectOf("visual", p.visual()) }

// hasLayout reports whether most nodes of a graph have a position.
func hasLayout(g *schema.Graph) bool {
	placed := 0
	for i := range g.Nodes {
		if PositionOf(g.Nodes[i].Source) != nil {
			placed++
		}
	}
	return 2*placed > len(g.Nodes)
}

// move takes a step for each axis, so that whatever else a "visual" holds keeps its text.
func (d *draft) move(places []Placement) error {
	for _, axis := range [...]string{"x", "y"} {
		var edits []edit.Edit
		moved := map[*jsontree.Node]bool{}
		for _, place := range places {
			source := d.sourceOf(place)
			if !source.Is(jsontree.Object) || moved[source] {
				return fmt.Errorf("%q is not in the graph, or is moved twice", place.Node)
			}
			moved[source] = true
			path, v := []string{"metadata", "visual"}, value.Value(place.At.visual())
			if visual := source.Get("metadata").Get("visual"); visual != nil {
				path, v = append(path, axis), place.At.visual().Get(axis)
				if visual.Get(axis).Value() == v {
					continue
				}
			}
			change, err := edit.SetPath(d.Doc.Text, source, path, v)
			if err != nil {
				return fmt.Errorf("the position of %q cannot be written: %w", place.Node, err)
			}
			edits = append(edits, change)
		}
		d.change(edits...)
	}
	return nil
}

func (d *draft) sourceOf(place Placement) *jsontree.Node {
	if place.Comment == nil {
		if index := d.NodeIndex(place.Node); index >= 0 {
			return d.Nodes[index].Source
		}
	} else if comments := Comments(d.Graph); *place.Comment >= 0 && *place.Comment < len(comments) {
		return &comments[*place.Comment]
	}
	return nil
}
