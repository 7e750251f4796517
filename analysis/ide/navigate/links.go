package navigate

import (
	"slices"

	"bgltools/analysis/project/xref"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Link is text that names another file.
type Link struct {
	Span jsontree.Span
	// Location is a path, or an http(s) URL.
	Location string
}

// Links lists a board's references to files that exist and to remote boards, or a config's kits, in order.
// A link leaves out its reference's fragment, so that a click on that can go to the definition.
func Links(w *xref.Workspace, doc *schema.Document) []Link {
	if schema.HasTestName(doc.Location) {
		return linksInTests(w, doc)
	}
	var links []Link
	add := func(at xref.Place, location string) {
		if loader.IsRemote(location) || w.Exists(location) {
			links = append(links, Link{at.Span, location})
		}
	}
	if config := w.Config(doc.Location); config.Doc == doc {
		for i, path := range config.Kits {
			add(xref.Value(doc, config.KitSources[i]), path)
		}
		return links
	}
	for _, g := range doc.Graphs {
		for _, r := range w.References(g) {
			if location, found := r.File(); found {
				file, _ := r.AtHash()
				add(file, location)
			}
		}
	}
	slices.SortFunc(links, func(a, b Link) int { return a.Span.Start - b.Span.Start })
	return links
}
