package features

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/refactor"
	"bgltools/lsp/internal/server"
	"bgltools/schema/jsontree"
)

// refactorings offers changes to the node at the cursor.
func refactorings() server.Feature {
	return server.Feature{
		ActionKind: protocol.CodeActionKindRefactorRewrite,
		Actions: func(_ context.Context, v *server.View, selection jsontree.Span) ([]protocol.CodeAction, error) {
			// A selection of whole lines begins in the indentation, outside its node.
			selected := v.Doc.Text[selection.Start:selection.End]
			offset := selection.End - len(strings.TrimLeft(selected, " \t\r\n"))
			var actions []protocol.CodeAction
			for _, offer := range refactor.At(v.Resolver(), v.Doc, offset) {
				actions = append(actions, protocol.CodeAction{Title: offer.Title, Edit: v.EditOfBoard(offer.Edits)})
			}
			return actions, nil
		},
	}
}
