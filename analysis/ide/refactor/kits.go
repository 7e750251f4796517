package refactor

import (
	"path/filepath"
	"slices"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// UnprovidedTypes returns the "type" of each node that nothing provides, where that meets a span of the file.
func UnprovidedTypes(resolver *sema.Resolver, doc *schema.Document, within jsontree.Span) (types []*jsontree.Node) {
	for _, g := range doc.Graphs {
		for i := range g.Nodes {
			written := g.Nodes[i].Source.Get("type")
			if written.Str() != "" && written.Span().Start <= within.End && within.Start <= written.Span().End && resolver.Graph(g).Node(i).Provider == sema.Unknown {
				types = append(types, written)
			}
		}
	}
	return types
}

// KitPath returns a manifest's path as the config in a folder lists it.
func KitPath(folder string, manifest *schema.Document) string {
	relative, err := filepath.Rel(folder, manifest.Location)
	if err != nil {
		relative = manifest.Location
	}
	return filepath.ToSlash(relative)
}

// AddKit lists a manifest last in a config, so that the other kits keep their names.
// It is false if the config lists it already, or is too broken to tell.
func AddKit(config *loader.Config, manifest *schema.Document) (edit.Edit, bool) {
	doc := config.Doc
	kits, path := doc.Root.Get("kits"), KitPath(filepath.Dir(doc.Location), manifest)
	switch {
	case doc.Root.Broken || !doc.Root.Is(jsontree.Object) || slices.Contains(config.Kits, manifest.Location):
		return edit.Edit{}, false
	case kits == nil:
		return edit.Set(doc.Text, doc.Root, "kits", []value.Value{path}), true
	case kits.Is(jsontree.Array):
		return edit.InsertItem(doc.Text, kits, len(kits.Items()), path), true
	}
	return edit.Edit{}, false
}

// ConfigWithKit returns the text of a new config that lists one manifest.
func ConfigWithKit(path string) string { return "{\n  \"kits\": [" + value.JSON(path) + "]\n}\n" }
