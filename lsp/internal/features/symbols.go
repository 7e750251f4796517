package features

import (
	"context"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/outline"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/schema/jsontree"
)

// symbols gives a file's outline, and finds names in the workspace.
func symbols() server.Feature {
	return server.Feature{
		Routes: server.Routes{
			protocol.MethodTextDocumentDocumentSymbol: server.OnBoard(documentSymbols),
			protocol.MethodWorkspaceSymbol:            server.OnWorkspace(workspaceSymbols),
		},
		Advertise: func(_ server.Client, offered *protocol.ServerCapabilities) {
			offered.DocumentSymbolProvider, offered.WorkspaceSymbolProvider = protocol.Boolean(true), protocol.Boolean(true)
		},
	}
}

// entryHints shows each entry node's label and order.
func entryHints() server.Feature {
	return server.Feature{Hints: func(_ context.Context, v *server.View, visible jsontree.Span) ([]protocol.InlayHint, error) {
		var hints []protocol.InlayHint
		for _, mark := range outline.EntryMarks(v.Doc) {
			if visible.Touches(mark.Offset) {
				hints = append(hints, protocol.InlayHint{Position: v.Position(v.Doc, mark.Offset), Label: protocol.String(mark.Text), PaddingLeft: new(true)})
			}
		}
		return hints, nil
	}}
}

func documentSymbols(_ context.Context, v *server.View, _ *protocol.DocumentSymbolParams) (any, error) {
	if v.Server.Client.TakesSymbolTree {
		return symbolTree(v, outline.Of(v.Server.Components, v.Doc)), nil
	}
	return symbolList(v, outline.Flat(v.Server.Components, v.Doc)), nil
}

func workspaceSymbols(ctx context.Context, v *server.View, params *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	found := outline.Search(v.Server.Components, v.Boards(ctx, workspace.Checked), params.Query)
	list := symbolList(v, found)
	for i, symbol := range found {
		list[i].Location = v.Location(symbol.Doc, symbol.Selection)
	}
	return list, ctx.Err()
}

func symbolTree(v *server.View, symbols []outline.Symbol) []protocol.DocumentSymbol {
	tree := make([]protocol.DocumentSymbol, len(symbols))
	for i, symbol := range symbols {
		tree[i] = protocol.DocumentSymbol{
			Name: symbol.Name, Kind: symbolKind(symbol.Kind), Range: v.Range(v.Doc, symbol.Span), SelectionRange: v.Range(v.Doc, symbol.Selection),
		}
		if symbol.Detail != "" {
			tree[i].Detail = new(symbol.Detail)
		}
		if len(symbol.Children) > 0 {
			tree[i].Children = symbolTree(v, symbol.Children)
		}
	}
	return tree
}

func symbolList(v *server.View, symbols []outline.Listed) []protocol.SymbolInformation {
	list := make([]protocol.SymbolInformation, len(symbols))
	for i, symbol := range symbols {
		list[i].Name, list[i].Kind, list[i].Location = symbol.Name, symbolKind(symbol.Kind), v.Location(symbol.Doc, symbol.Span)
		if symbol.Container != "" {
			list[i].ContainerName = new(symbol.Container)
		}
	}
	return list
}

// symbolKind keeps to the kinds that every client knows.
func symbolKind(kind outline.Kind) protocol.SymbolKind {
	return [...]protocol.SymbolKind{
		outline.Board:     protocol.SymbolKindClass,
		outline.Subgraph:  protocol.SymbolKindNamespace,
		outline.Component: protocol.SymbolKindClass,
		outline.Module:    protocol.SymbolKindModule,
		outline.Node:      protocol.SymbolKindFunction,
		outline.Port:      protocol.SymbolKindField,
		outline.Wires:     protocol.SymbolKindArray,
		outline.Wire:      protocol.SymbolKindProperty,
	}[kind]
}
