package lsp

import (
	"bgltools/analysis"
	"bgltools/analysis/facts"
)

// resolver returns a source of facts about the request's board, under its config and kits.
func (v *view) resolver() *facts.Resolver {
	return analysis.NewChecker(v.Snapshot, analysis.Options{}).Setup(v.doc.Location).Resolver()
}
