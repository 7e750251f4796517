package rename

import (
	"maps"
	"slices"

	"bgltools/analysis/project/xref"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

// CheckAliases refuses changes that are right for a board under its main path, but may be wrong under another that
// a link gives it. A board's relative references and its kits depend on the path by which it is opened.
func CheckAliases(w *xref.Workspace, mainPaths map[string]string, changes Changes) error {
	opened := func(path string) *schema.Document {
		doc, _ := w.Files.Open(path)
		return doc
	}
	for _, alias := range slices.Sorted(maps.Keys(mainPaths)) {
		doc := opened(alias)
		if doc == nil {
			continue
		}
		const refusal = "this board is also %s, through a link, and there it uses another file in place of one that would change"
		for _, g := range doc.Graphs {
			for _, r := range w.References(g) {
				if path, namesFile := r.File(); namesFile {
					otherPath, _ := loader.Locate(alias, r.Text)
					if target, other := opened(path), opened(otherPath); other != nil && other != target && len(changes[target])+len(changes[other]) > 0 {
						return r.Errorf(refusal, alias)
					}
				}
			}
		}
		for _, kit := range w.Config(alias).Kits {
			isShared := slices.ContainsFunc(w.Config(doc.Location).Kits, func(own string) bool { return opened(own) == opened(kit) })
			if len(changes[opened(kit)]) > 0 && !isShared {
				return xref.Value(doc, doc.Root).Errorf(refusal, alias)
			}
		}
	}
	return nil
}
