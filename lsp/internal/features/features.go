// Package features answers an editor's questions about a board. Each file turns
// one kind of request into a call of analysis/ide, and its answer into LSP.
package features

import "bgltools/lsp/internal/server"

// All lists the features. Code actions and inlay hints are offered in this order.
func All() []server.Feature {
	return []server.Feature{
		quickFixes(),
		kitFixes(),
		fixAll(),
		refactorings(),
		graphPreview(),
		graphEditing(),
		completion(),
		hovers(),
		symbols(),
		navigation(),
		renaming(),
		semanticTokens(),
		entryHints(),
		formatting(),
	}
}
