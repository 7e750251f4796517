package outline

import (
	"iter"
	"path/filepath"
	"slices"

	"bgltools/analysis/ide/internal/fuzzy"
	"bgltools/runtime/component"
	"bgltools/schema"
)

const maxResults = 500

// Listed is a symbol taken out of its tree.
type Listed struct {
	*Symbol
	Doc *schema.Document
	// Container is the name of the symbol that holds it, if one does.
	Container string
}

// Flat returns the symbols of a file, each before those within it.
func Flat(components *component.Registry, doc *schema.Document) []Listed {
	return appendFlat(nil, doc, Of(components, doc), "")
}

func appendFlat(list []Listed, doc *schema.Document, symbols []Symbol, container string) []Listed {
	for i := range symbols {
		list = appendFlat(append(list, Listed{&symbols[i], doc, container}), doc, symbols[i].Children, symbols[i].Name)
	}
	return list
}

// Search returns the symbols of these files that best fit a query. The files
// themselves are found by their titles, and wires are left out.
func Search(components *component.Registry, docs iter.Seq[*schema.Document], query string) []Listed {
	names := func(listed *Listed) []string { return []string{listed.Name, listed.id, listed.title} }
	var found []Listed
	for doc := range docs {
		all := append([]Listed{{Symbol: file(doc), Doc: doc}}, Flat(components, doc)...)
		all = slices.DeleteFunc(all, func(listed Listed) bool { return listed.Kind == Wires || listed.Kind == Wire })
		found = append(found, fuzzy.Best(all, names, query, maxResults)...)
		if len(found) > maxResults+maxResults/4 { // Each symbol keeps its file in memory.
			found = fuzzy.Best(found, names, query, maxResults)
		}
	}
	return fuzzy.Best(found, names, query, maxResults)
}

func file(doc *schema.Document) *Symbol {
	title := doc.Root.Get("title")
	symbol := &Symbol{Name: nameOr(title.Str(), nameOr(filepath.Base(doc.Location), "(board)")), Kind: Board, Span: doc.Root.Span()}
	if title != nil {
		symbol.Selection = title.Span()
	}
	return symbol
}
