package features

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/ide/rename"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
)

// renaming renames what is in a board, and follows files that the editor renames.
func renaming() server.Feature {
	return server.Feature{
		Routes: server.Routes{
			protocol.MethodTextDocumentPrepareRename: server.OnBoardStringOrTests(prepareRename),
			protocol.MethodTextDocumentRename:        server.OnBoardStringOrTests(renameSymbol),
			protocol.MethodWorkspaceWillRenameFiles:  server.OnWorkspace(followFiles),
		},
		Advertise: func(c server.Client, offered *protocol.ServerCapabilities) {
			offered.RenameProvider = protocol.Boolean(true)
			if c.PreparesRename {
				offered.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
			}
			offered.Workspace.FileOperations = &protocol.FileOperationOptions{WillRename: protocol.FileOperationRegistrationOptions{
				Filters: []protocol.FileOperationFilter{
					{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*.{json,har}", Matches: protocol.FileOperationPatternKindFile}},
					{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**", Matches: protocol.FileOperationPatternKindFolder}},
				},
			}}
		},
	}
}

func symbolToRename(ctx context.Context, v *server.View, at protocol.Position) (search, navigate.Symbol, error) {
	s, symbol := symbolAt(ctx, v, at)
	if !rename.NeedsWorkspace(s.Workspace, symbol) {
		return s, symbol, nil
	}
	return s, symbol, s.widen(ctx, workspace.All)
}

func prepareRename(ctx context.Context, v *server.View, params *protocol.PrepareRenameParams) (*protocol.PrepareRenamePlaceholder, error) {
	s, symbol, err := symbolToRename(ctx, v, params.Position)
	if err != nil {
		return nil, err
	}
	if err := rename.Check(s.Workspace, symbol); err != nil {
		return nil, server.Refusal(err)
	}
	// A client may drop a range that lacks the cursor, as when that is on a quote or before the "#".
	span, offset := symbol.At.Span, v.Offset(v.Doc, params.Position)
	span.Start, span.End = min(span.Start, offset), max(span.End, offset)
	return &protocol.PrepareRenamePlaceholder{Range: v.Range(v.Doc, span), Placeholder: symbol.Name}, nil
}

func renameSymbol(ctx context.Context, v *server.View, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	s, symbol, err := symbolToRename(ctx, v, params.Position)
	if err != nil {
		return nil, err
	}
	if s.Tests, err = v.TestFiles(ctx, workspace.All); err != nil {
		return nil, err
	}
	changes, err := rename.Symbol(s.Workspace, symbol, params.NewName)
	if err == nil {
		changes.FollowInTests(s.Workspace, symbol, params.NewName)
		err = rename.CheckAliases(s.Workspace, s.files.Aliases(), changes)
	}
	if err == nil {
		err = v.CheckRename(changes, nameInCode(symbol))
	}
	if err != nil {
		return nil, server.Refusal(err)
	}
	return v.WorkspaceEdit(changes), ctx.Err()
}

// nameInCode returns "" for a symbol that no other string's code can name.
func nameInCode(symbol navigate.Symbol) string {
	if symbol.Kind == navigate.Port || symbol.Kind == navigate.Board {
		return symbol.Name
	}
	return ""
}

func followFiles(ctx context.Context, v *server.View, params *protocol.RenameFilesParams) (*protocol.WorkspaceEdit, error) {
	s, moves := newSearch(ctx, v), rename.Moves{}
	if err := s.widen(ctx, workspace.All); err != nil {
		return nil, err
	}
	var err error
	if s.Tests, err = v.TestFiles(ctx, workspace.All); err != nil {
		return nil, err
	}
	for _, file := range params.Files {
		from, fromErr := uri.Parse(file.OldURI)
		to, toErr := uri.Parse(file.NewURI)
		if fromErr == nil && toErr == nil && from.IsFile() && to.IsFile() {
			moves[v.Path(from)] = v.Path(to)
		}
	}
	if changes := rename.Files(s.Workspace, moves); len(changes) > 0 {
		return v.WorkspaceEdit(changes), nil
	}
	return nil, nil
}
