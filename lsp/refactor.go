package lsp

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/refactor"
	"bgltools/schema/jsontree"
)

// refactorings offers changes to the node at the cursor.
func refactorings() feature {
	return feature{
		actionKind: protocol.CodeActionKindRefactorRewrite,
		actions: func(_ context.Context, v *view, selection jsontree.Span) ([]protocol.CodeAction, error) {
			// A selection of whole lines begins in the indentation, outside its node.
			selected := v.doc.Text[selection.Start:selection.End]
			offset := selection.End - len(strings.TrimLeft(selected, " \t\r\n"))
			var actions []protocol.CodeAction
			for _, offer := range refactor.At(v.resolver(), v.doc, offset) {
				actions = append(actions, protocol.CodeAction{Title: offer.Title, Edit: v.editOfBoard(offer.Edits)})
			}
			return actions, nil
		},
	}
}
