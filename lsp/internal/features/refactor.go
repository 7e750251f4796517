package features

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/refactor"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/server"
	"bgltools/schema/jsontree"
)

// refactorings offers changes to the selected nodes or wire.
func refactorings() server.Feature {
	// Helix puts the narrower kinds, such as "refactor.rewrite", before the actions that run a board.
	return server.Feature{ActionKind: protocol.CodeActionKindRefactor, Actions: listRefactorings}
}

func listRefactorings(_ context.Context, v *server.View, selection jsontree.Span) ([]protocol.CodeAction, error) {
	// A selection of whole lines begins in the indentation, outside its node.
	selected := v.Doc.Text[selection.Start:selection.End]
	selection.Start = selection.End - len(strings.TrimLeft(selected, " \t\r\n"))

	resolver := v.Resolver()
	var actions []protocol.CodeAction
	if v.Server.Client.AppliesEdits {
		for _, offer := range refactor.Operations(resolver, v.Doc, selection) {
			graph := custom.GraphParams{URI: v.URI(v.Doc.Location), Graph: offer.Graph}
			change := custom.GraphEdit{GraphParams: graph, Version: versionOf(v, v.Doc.Location), Operation: offer.Operation}
			actions = append(actions, protocol.CodeAction{Title: offer.Title, Command: server.Command(offer.Title, custom.CommandEditGraph, change)})
		}
	}
	for _, offer := range refactor.At(resolver, v.Doc, selection.Start) {
		actions = append(actions, protocol.CodeAction{Title: offer.Title, Edit: v.EditOfBoard(offer.Edits)})
	}
	return actions, nil
}
