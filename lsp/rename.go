package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/ide/rename"
	"bgltools/lsp/workspace"
)

// renaming renames what is in a board, and follows files that the editor renames.
func renaming() feature {
	return feature{
		routes: routes{
			protocol.MethodTextDocumentPrepareRename: onBoard(prepareRename),
			protocol.MethodTextDocumentRename:        onBoard(renameSymbol),
			protocol.MethodWorkspaceWillRenameFiles:  onWorkspace(followFiles),
		},
		advertise: func(c client, server *protocol.ServerCapabilities) {
			server.RenameProvider = protocol.Boolean(true)
			if c.preparesRename {
				server.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
			}
			server.Workspace.FileOperations = &protocol.FileOperationOptions{WillRename: protocol.FileOperationRegistrationOptions{
				Filters: []protocol.FileOperationFilter{
					{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*.json", Matches: protocol.FileOperationPatternKindFile}},
					{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**", Matches: protocol.FileOperationPatternKindFolder}},
				},
			}}
		},
	}
}

func (v *view) symbolToRename(ctx context.Context, at protocol.Position) (search, navigate.Symbol, error) {
	s, symbol := v.symbolAt(ctx, at)
	if !rename.NeedsWorkspace(s.Workspace, symbol) {
		return s, symbol, nil
	}
	return s, symbol, s.widen(ctx, workspace.All)
}

func prepareRename(ctx context.Context, v *view, params *protocol.PrepareRenameParams) (*protocol.PrepareRenamePlaceholder, error) {
	s, symbol, err := v.symbolToRename(ctx, params.Position)
	if err != nil {
		return nil, err
	}
	if err := rename.Check(s.Workspace, symbol); err != nil {
		return nil, refusal(err)
	}
	// A client may drop a range that lacks the cursor, as when that is on a quote or before the "#".
	span, offset := symbol.At.Span, v.Offset(v.doc, params.Position)
	span.Start, span.End = min(span.Start, offset), max(span.End, offset)
	return &protocol.PrepareRenamePlaceholder{Range: v.Range(v.doc, span), Placeholder: symbol.Name}, nil
}

func renameSymbol(ctx context.Context, v *view, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	s, symbol, err := v.symbolToRename(ctx, params.Position)
	if err != nil {
		return nil, err
	}
	changes, err := rename.Symbol(s.Workspace, symbol, params.NewName)
	if err == nil {
		err = rename.CheckAliases(s.Workspace, s.files.Aliases(), changes)
	}
	if err != nil {
		return nil, refusal(err)
	}
	return v.editOfChanges(changes), ctx.Err()
}

func followFiles(ctx context.Context, v *view, params *protocol.RenameFilesParams) (*protocol.WorkspaceEdit, error) {
	s, moves := v.newSearch(ctx), rename.Moves{}
	if err := s.widen(ctx, workspace.All); err != nil {
		return nil, err
	}
	for _, file := range params.Files {
		from, fromErr := uri.Parse(file.OldURI)
		to, toErr := uri.Parse(file.NewURI)
		if fromErr != nil || toErr != nil || !from.IsFile() || !to.IsFile() {
			continue
		}
		moves[v.Path(from)] = v.Path(to)
	}
	if changes := rename.Files(s.Workspace, moves); len(changes) > 0 {
		return v.editOfChanges(changes), nil
	}
	return nil, nil
}

func (v *view) editOfChanges(changes rename.Changes) *protocol.WorkspaceEdit {
	byPath := make(map[string][]protocol.TextEdit, len(changes))
	for doc, edits := range changes {
		byPath[doc.Location] = v.textEdits(doc, edits)
	}
	return v.workspaceEdit(byPath)
}
