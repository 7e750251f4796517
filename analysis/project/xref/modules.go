package xref

import (
	"regexp"
	"strings"
	"sync"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

// Imports are found in the text, so that those of half-typed code and of TypeScript count too.
var (
	importedModule = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:from|import)\s*\(?\s*["']([^"'\n]+)["']`) })
	// computedImport is an import() of anything but one string.
	computedImport = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\bimport\s*\(\s*(?:[^"'\s]|["'][^"'\n]*["']\s*[^)\s])`)
	})
)

// appendImports adds the imports by which a graph's modules name others, in their code and in its TypeScript source.
func (w *Workspace) appendImports(found []Reference, g *sema.Graph) []Reference {
	for _, module := range g.Source.Get("modules").Members() {
		for _, code := range [...]*jsontree.Node{module.Get("code"), module.Find("/metadata/source/code")} {
			for _, match := range importedModule().FindAllStringSubmatchIndex(code.Str(), -1) {
				specifier := code.Text()[match[2]:match[3]]
				if board := w.imported(g.Graph, specifier); board != nil {
					id := board.Source.Key
					start := match[3] - len(id)
					if strings.HasSuffix(specifier, id+".js") {
						start -= len(".js")
					}
					found = append(found, Reference{Part(g.Doc, code, jsontree.Span{Start: start, End: start + len(id)}), g, id, true, sema.Listed, -1, "", board})
				}
			}
		}
	}
	return found
}

// imported returns the module that a specifier names, or nil.
func (w *Workspace) imported(g *schema.Graph, specifier string) *schema.Graph {
	alias, id := g.ImportTarget(specifier)
	if alias == "" {
		return g.ModuleBoard(id)
	}
	imported, owner := g.FindImport(alias)
	if imported == nil {
		return nil
	}
	if g = w.Find(owner, imported.Get("url").Str()); g == nil {
		return nil
	}
	_, id = g.ImportTarget(id)
	return g.ModuleBoard(id)
}

// ChosenModule finds a place that may run a module of a file by an id that only a run tells: a wire into a port that takes one, or a computed import.
func (w *Workspace) ChosenModule(doc *schema.Document) (Place, bool) {
	w.AddUsers(doc)
	for i := 0; i < len(w.Boards); i++ { // An import may lead here through other files.
		if w.Boards[i].Root.Get("imports") != nil {
			w.AddUsers(w.Boards[i])
		}
	}
	for _, g := range w.GraphsAround(doc) {
		if g.Doc != doc && g.Doc.Root.Get("imports") == nil {
			continue
		}
		for _, code := range ModuleCode(g.Graph) {
			if match := computedImport().FindStringIndex(code.Text()); match != nil {
				return Part(g.Doc, code, jsontree.Span{Start: match[0], End: match[0]}), true
			}
		}
		for i := range g.Nodes {
			for _, port := range g.Node(i).Ports().Inputs {
				if node := g.Node(i); g.Doc == doc && port.Holds == component.ModuleID && (node.WiredByName(port.Name) || node.Configured(port.Name) == nil && node.Wired(port.Name)) {
					return NodeID(g.Doc, node.Node), true
				}
			}
		}
	}
	return Place{}, false
}

// ModuleCode lists the code of each module that a graph declares.
func ModuleCode(g *schema.Graph) []*jsontree.Node {
	codes := lists.Map(g.Source.Get("modules").Members(), func(module jsontree.Node) *jsontree.Node { return module.Get("code") })
	return lists.Filter(codes, func(code *jsontree.Node) bool { return code.Is(jsontree.String) })
}
