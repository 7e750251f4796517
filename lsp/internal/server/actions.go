package server

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
)

// CommandActionKind is for actions that run something rather than edit. It is not under "source", "quickfix" or
// "refactor", which a client may be set to apply unasked, as on saving.
const CommandActionKind protocol.CodeActionKind = "bgl.run"

// applyCommand makes the edit of a code action, for a client that takes only commands.
const applyCommand = "bgl.applyEdit"

// ActionOf returns the code action that runs a command.
func ActionOf(command protocol.Command) protocol.CodeAction {
	return protocol.CodeAction{Title: command.Title, Command: command}
}

// codeActions answers with the actions of all features.
func (s *Server) codeActions() Feature {
	return Feature{
		Routes: Routes{protocol.MethodTextDocumentCodeAction: OnBoardStringOrTests(listActions)},
		Commands: Routes{applyCommand: OnCommand(func(ctx context.Context, v *View, params *protocol.ApplyWorkspaceEditParams) (any, error) {
			return nil, v.Server.ApplyEdit(ctx, &params.Edit)
		})},
		Advertise: func(c Client, offered *protocol.ServerCapabilities) {
			if !c.takesActionLiterals {
				offered.CodeActionProvider = protocol.Boolean(true)
				return
			}
			var kinds []protocol.CodeActionKind
			for _, f := range s.features {
				if f.Actions != nil && !slices.Contains(kinds, f.ActionKind) {
					kinds = append(kinds, f.ActionKind)
				}
			}
			offered.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: kinds}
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

func listActions(ctx context.Context, v *View, params *actionParams) (any, error) {
	actions, err := gatherActions(ctx, v, params)
	if err != nil || v.Server.Client.takesActionLiterals {
		return actions, err
	}
	var commands []protocol.Command
	for _, action := range actions {
		if action.Edit == nil {
			commands = append(commands, action.Command)
		} else if v.Server.Client.AppliesEdits {
			commands = append(commands, Command(action.Title, applyCommand, &protocol.ApplyWorkspaceEditParams{Edit: *action.Edit}))
		}
	}
	return commands, nil
}

func gatherActions(ctx context.Context, v *View, params *actionParams) ([]protocol.CodeAction, error) {
	isWanted := func(kind protocol.CodeActionKind) bool {
		// Runs are offered everywhere in a board, so they would keep the editor's light bulb on.
		if kind == CommandActionKind && params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic {
			return false
		}
		return len(params.Context.Only) == 0 || slices.ContainsFunc(params.Context.Only, func(only protocol.CodeActionKind) bool {
			return strings.HasPrefix(string(kind)+".", string(only)+".")
		})
	}
	var gathered, refactorings []protocol.CodeAction
	for _, f := range v.Server.features {
		if f.Actions == nil || !isWanted(f.ActionKind) || v.Window != nil && !f.ActsInStrings || v.InTests() && !f.ActsInTests {
			continue
		}
		actions, err := f.Actions(ctx, v, v.Span(v.Doc, params.Range))
		if err != nil {
			return nil, err
		}
		for _, action := range actions {
			action.Kind = &f.ActionKind
			if strings.HasPrefix(string(f.ActionKind), string(protocol.CodeActionKindRefactor)) {
				refactorings = append(refactorings, action)
			} else {
				gathered = append(gathered, action)
			}
		}
	}
	// Emacs and Helix take the first action on Enter, which must not be one that removes a node.
	return append(gathered, refactorings...), nil
}
