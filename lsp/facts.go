package lsp

import (
	"bgltools/analysis/project/xref"
	"bgltools/analysis/sema"
)

// resolver returns a source of facts about the request's board, under its config and kits. It reads half-typed boards and kits too.
func (v *view) resolver() *sema.Resolver {
	w := xref.New(v.Snapshot)
	resolver := w.Resolver(v.doc)
	resolver.HalfTyped, resolver.Kits = true, w.Components(v.doc)
	return resolver
}
