package server

import (
	"context"
	"errors"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/edit"
	"bgltools/schema"
)

// TextEdits converts edits of the request's document for the client.
func (v *View) TextEdits(doc *schema.Document, edits []edit.Edit) []protocol.TextEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, e := range edits {
		_, converted[i] = v.TextEdit(doc, e)
	}
	return converted
}

// EditOfBoard packs edits of the request's board.
func (v *View) EditOfBoard(edits []edit.Edit) *protocol.WorkspaceEdit {
	return v.WorkspaceEdit(map[*schema.Document][]edit.Edit{v.Doc: edits})
}

// WorkspaceEdit packs edits in the best form that the client takes.
// With versions, a client refuses edits of a text that has changed since.
func (v *View) WorkspaceEdit(changes map[*schema.Document][]edit.Edit) *protocol.WorkspaceEdit {
	byPath := make(map[string][]protocol.TextEdit, len(changes))
	for doc, edits := range changes {
		for _, e := range edits {
			path, converted := v.TextEdit(doc, e)
			byPath[path] = append(byPath[path], converted)
		}
	}
	if !v.Server.Client.takesVersionedEdits {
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

// ApplyEdit has the client make an edit.
func (s *Server) ApplyEdit(ctx context.Context, change *protocol.WorkspaceEdit) error {
	var result protocol.ApplyWorkspaceEditResult
	if err := s.Peer.Call(ctx, protocol.MethodWorkspaceApplyEdit, &protocol.ApplyWorkspaceEditParams{Edit: *change}, &result); err != nil {
		return err
	}
	if !result.Applied {
		return errors.New("the editor did not make the edit")
	}
	return nil
}
