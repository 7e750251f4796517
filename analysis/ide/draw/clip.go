package draw

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/rename"
	"bgltools/analysis/sema"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Copy returns nodes as the text of a board: with the wires between them, and the subgraphs and modules that they use.
// Its "url" is where they came from, so that their references can be kept right wherever they are pasted.
func Copy(g *sema.Graph, ids []string) (string, error) {
	nodes, err := indexesOf(g.Graph, ids)
	if err == nil {
		err = ReadOnly(g.Graph)
	}
	if err != nil {
		return "", err
	}
	return clipOf(g, nodes), nil
}

func clipOf(g *sema.Graph, nodes []int) string {
	isCopied := setOf(nodes)
	sections := map[string][]string{}
	var copied []*jsontree.Node
	add := func(section string, source *jsontree.Node) {
		extent := source.Extent()
		sections[section] = append(sections[section], g.Doc.Text[extent.Start:extent.End])
		copied = append(copied, source)
	}
	for i := range g.Nodes {
		if isCopied[i] {
			add("nodes", g.Nodes[i].Source)
		}
	}
	for i := range g.Edges {
		if edge := &g.Edges[i]; isCopied[edge.FromNode] && isCopied[edge.ToNode] {
			add("edges", edge.Source)
		}
	}
	// A subgraph that comes along may use further ones, so this goes on until nothing is added.
	isWithin := func(v *jsontree.Node) bool {
		return slices.ContainsFunc(copied, func(part *jsontree.Node) bool { return part.Span().Touches(v.Span().Start) })
	}
	references := referencesIn(g.Resolver(), g.Doc)
	for before := 0; before < len(copied); {
		before = len(copied)
		for _, r := range references {
			if section := sectionOf(r); section != "" && isWithin(r.Source) && !isWithin(r.Board.Source) {
				add(section, r.Board.Source)
			}
		}
	}
	list := func(section string) string { return strings.Join(sections[section], ",\n") }
	return fmt.Sprintf("{\n\"url\": %s,\n\"nodes\": [%s],\n\"edges\": [%s],\n\"graphs\": {%s},\n\"modules\": {%s}\n}\n",
		value.JSON(g.Doc.Location), list("nodes"), list("edges"), list("graphs"), list("modules"))
}

func setOf(indexes []int) map[int]bool {
	set := make(map[int]bool, len(indexes))
	for _, index := range indexes {
		set[index] = true
	}
	return set
}

func referencesIn(resolver *sema.Resolver, doc *schema.Document) (references []sema.Reference) {
	for _, g := range doc.Graphs {
		references = append(references, resolver.Graph(g).References()...)
	}
	return references
}

// sectionOf returns the key under which a file holds what a reference names, or "" if that is not in the same file.
func sectionOf(r sema.Reference) string {
	switch {
	case r.Board == nil || !strings.HasPrefix(r.Target, "#") || !r.Board.Source.IsMember():
		return ""
	case strings.HasPrefix(r.Target, "#"+schema.ModulePrefix):
		return "modules"
	}
	return "graphs"
}

// paste adds the nodes of a board's text, under ids that are free.
func (d *draft) paste(text string, at *Point) error {
	root, _ := jsontree.Parse(text)
	doc := schema.Derive(cmp.Or(root.Get("url").Str(), d.Doc.Location), text, nil)
	if root.Broken || len(doc.Board.Nodes) == 0 || doc.Board.Main != nil {
		return errors.New("the clipboard holds no nodes")
	}
	// The clip is brought into shape as a draft of its own, before anything is taken from it.
	clip := &draft{Graph: doc.Board, resolver: d.resolver}
	newNames := d.namesForParts(clip.Graph)
	clip.change(d.rewriteReferences(doc, newNames)...)
	if err := clip.shift(at, hasLayout(d.Graph)); err != nil {
		return err
	}

	free, ids := idsOf(d.Graph), map[string]string{}
	var nodes, wires []*value.Object
	for i := range clip.Nodes {
		if node := &clip.Nodes[i]; !node.Shadowed {
			ids[node.ID] = free.take(node.ID)
			nodes = append(nodes, membersOf(node.Source).Overlay(value.ObjectOf("id", ids[node.ID])))
		}
	}
	for i := range clip.Edges {
		if edge := &clip.Edges[i]; edge.FromNode >= 0 && edge.ToNode >= 0 {
			wires = append(wires, membersOf(edge.Source).Overlay(value.ObjectOf("from", ids[edge.From], "to", ids[edge.To])))
		}
	}
	d.addNodes(nil, nodes...)
	if len(wires) > 0 {
		d.change(edit.AddItems(d.Graph, "edges", nil, wires...))
	}
	for _, section := range partSections {
		for _, member := range clip.Source.Get(section).Members() {
			if name, isNew := newNames[part{section, member.Key}]; isNew {
				if err := d.try(edit.SetPath(d.Doc.Text, d.Source, []string{section, name}, &member)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// membersOf returns an object whose values are still as they were written.
func membersOf(source *jsontree.Node) *value.Object {
	object := value.NewObject(len(source.Children()))
	for i := range source.Children() {
		object.Set(source.Children()[i].Key, &source.Children()[i])
	}
	return object
}

// part names a subgraph or a module.
type part struct{ section, name string }

var partSections = []string{"graphs", "modules"}

// namesForParts gives free names to the subgraphs and modules of a clip. If this graph has them all already, it needs none.
func (d *draft) namesForParts(clip *schema.Graph) map[part]string {
	newNames, hasAll := map[part]string{}, true
	for _, section := range partSections {
		free := namesOf(slices.Concat(d.SubgraphNames(), d.ModuleNames())...)
		for _, member := range clip.Source.Get(section).Members() {
			newNames[part{section, member.Key}] = free.take(member.Key)
			own := d.findPart(part{section, member.Key})
			hasAll = hasAll && own != nil && value.Equal(own.Value(), member.Value())
		}
	}
	if hasAll {
		return nil
	}
	return newNames
}

func (d *draft) findPart(p part) *jsontree.Node {
	if p.section == "modules" {
		module, _ := d.FindModule(p.name)
		return module
	}
	if subgraph := d.FindSubgraph(p.name); subgraph != nil {
		return subgraph.Source
	}
	return nil
}

// rewriteReferences makes the references of a clip name, from this graph, what they named where they were copied.
func (d *draft) rewriteReferences(clip *schema.Document, newNames map[part]string) (edits []edit.Edit) {
	for _, r := range referencesIn(d.resolver, clip) {
		written := r.Source.Text()
		if section := sectionOf(r); section != "" {
			old := r.Board.Source.Key
			if name, isNew := newNames[part{section, old}]; isNew && r.Board.Source == clip.Root.Get(section).Get(old) {
				written = strings.TrimSuffix(written, old) + name
			}
		} else if target, err := loader.Locate(clip.Location, written); err == nil && !strings.HasPrefix(r.Target, "#") && !loader.IsRemote(target) {
			written = rename.Reference(written, d.Doc.Location, target)
		}
		if written != r.Source.Text() {
			edits = append(edits, edit.Replace(r.Source, written))
		}
	}
	return edits
}

// shift moves the nodes that have a position so that their corner is at a point. For a graph without a layout it removes their positions.
func (d *draft) shift(to *Point, keepsPositions bool) error {
	var places []Placement
	var removals []edit.Edit
	corner := Point{math.Inf(1), math.Inf(1)}
	for i := range d.Nodes {
		node := &d.Nodes[i]
		if at := PositionOf(node.Source); at != nil && !node.Shadowed {
			corner = Point{min(corner.X, at.X), min(corner.Y, at.Y)}
			places = append(places, Placement{Node: node.ID, At: *at})
			removals = append(removals, edit.RemovePath(d.Doc.Text, node.Source, "metadata", "visual")...)
		}
	}
	if to == nil || !keepsPositions {
		d.change(removals...)
		return nil
	}
	for i := range places {
		places[i].At.X += to.X - corner.X
		places[i].At.Y += to.Y - corner.Y
	}
	return d.move(places)
}
