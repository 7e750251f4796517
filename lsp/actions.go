package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
)

// codeActions answers with the actions of all features.
func codeActions() feature {
	return feature{
		routes: routes{protocol.MethodTextDocumentCodeAction: onBoard(gatherActions)},
		advertise: func(_ *protocol.ClientCapabilities, server *protocol.ServerCapabilities) {
			var kinds []protocol.CodeActionKind
			for _, f := range features() {
				kinds = append(kinds, f.actionKinds...)
			}
			slices.Sort(kinds)
			server.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: slices.Compact(kinds)}
		},
	}
}

func gatherActions(ctx context.Context, v *view, params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	isWanted := func(kind protocol.CodeActionKind) bool {
		// Runs are offered everywhere in a board, so they would keep the editor's light bulb on.
		if kind == runActionKind && params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic {
			return false
		}
		return len(params.Context.Only) == 0 || slices.ContainsFunc(params.Context.Only, func(only protocol.CodeActionKind) bool {
			return strings.HasPrefix(string(kind)+".", string(only)+".")
		})
	}
	var gathered []protocol.CodeAction
	for _, f := range v.server.features {
		if !slices.ContainsFunc(f.actionKinds, isWanted) {
			continue
		}
		actions, err := f.actions(ctx, v, v.Span(v.doc, params.Range))
		if err != nil {
			return nil, err
		}
		for _, action := range actions {
			if action.Kind == nil || isWanted(*action.Kind) {
				gathered = append(gathered, action)
			}
		}
	}
	return gathered, nil
}
