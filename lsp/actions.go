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
		advertise: func(_ client, server *protocol.ServerCapabilities) {
			var kinds []protocol.CodeActionKind
			for _, f := range features() {
				if f.actions != nil {
					kinds = append(kinds, f.actionKind)
				}
			}
			server.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: kinds}
		},
	}
}

// actionParams leaves out the diagnostics that a client hands back: they may be any server's, in any shape.
type actionParams struct {
	Range   protocol.Range `json:"range"`
	Context struct {
		Only        []protocol.CodeActionKind      `json:"only"`
		TriggerKind protocol.CodeActionTriggerKind `json:"triggerKind"`
	} `json:"context"`
}

func gatherActions(ctx context.Context, v *view, params *actionParams) ([]protocol.CodeAction, error) {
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
		if f.actions == nil || !isWanted(f.actionKind) {
			continue
		}
		actions, err := f.actions(ctx, v, v.Span(v.doc, params.Range))
		if err != nil {
			return nil, err
		}
		for _, action := range actions {
			action.Kind = &f.actionKind
			gathered = append(gathered, action)
		}
	}
	return gathered, nil
}
