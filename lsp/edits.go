package lsp

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/edit"
	"bgltools/schema"
)

// textEdits converts the edits of any file for the client.
func (v *view) textEdits(doc *schema.Document, edits []edit.Edit) []protocol.TextEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, e := range edits {
		converted[i] = protocol.TextEdit{Range: v.Range(doc, e.Span), NewText: e.Text}
	}
	return converted
}

// workspaceEdit packs edits, by path, in the best form that the client takes.
// With versions, a client refuses edits of a text that has changed since.
func (v *view) workspaceEdit(byPath map[string][]protocol.TextEdit) *protocol.WorkspaceEdit {
	if !v.server.client.takesVersionedEdits {
		changes := map[uri.URI][]protocol.TextEdit{}
		for path, edits := range byPath {
			changes[v.URI(path)] = edits
		}
		return &protocol.WorkspaceEdit{Changes: changes}
	}
	packed := &protocol.WorkspaceEdit{}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI = v.URI(path)
		if open := v.Document(path); open != nil {
			change.TextDocument.Version = &open.Version
		}
		for i := range byPath[path] {
			change.Edits = append(change.Edits, &byPath[path][i])
		}
		packed.DocumentChanges = append(packed.DocumentChanges, change)
	}
	return packed
}
