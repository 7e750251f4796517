package lsp

import (
	"bgltools/analysis/facts"
	"bgltools/analysis/xref"
)

// resolver returns a source of facts about the request's board, under its config and kits. It reads half-typed boards and kits too.
func (v *view) resolver() *facts.Resolver {
	w := xref.New(v.Snapshot)
	resolver := w.Resolver(v.doc)
	resolver.HalfTyped, resolver.Kits = true, w.Components(v.doc)
	return resolver
}
