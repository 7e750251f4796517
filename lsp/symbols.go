package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/outline"
	"bgltools/lsp/workspace"
	"bgltools/schema/jsontree"
)

// symbols gives a file's outline, and finds names in the workspace.
func symbols() feature {
	return feature{
		routes: routes{
			protocol.MethodTextDocumentDocumentSymbol: onBoard(documentSymbols),
			protocol.MethodWorkspaceSymbol:            onWorkspace(workspaceSymbols),
		},
		advertise: func(_ client, server *protocol.ServerCapabilities) {
			server.DocumentSymbolProvider, server.WorkspaceSymbolProvider = protocol.Boolean(true), protocol.Boolean(true)
		},
	}
}

// entryHints shows each entry node's label and order.
func entryHints() feature {
	return feature{hints: func(_ context.Context, v *view, visible jsontree.Span) ([]protocol.InlayHint, error) {
		var hints []protocol.InlayHint
		for _, mark := range outline.EntryMarks(v.doc) {
			if visible.Touches(mark.Offset) {
				hints = append(hints, protocol.InlayHint{Position: v.Position(v.doc, mark.Offset), Label: protocol.String(mark.Text), PaddingLeft: new(true)})
			}
		}
		return hints, nil
	}}
}

func documentSymbols(_ context.Context, v *view, _ *protocol.DocumentSymbolParams) (any, error) {
	if v.server.client.takesSymbolTree {
		return v.symbolTree(outline.Of(v.doc)), nil
	}
	return v.symbolList(outline.Flat(v.doc)), nil
}

func workspaceSymbols(ctx context.Context, v *view, params *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	boards, err := v.Boards(ctx, v.Linked(""), workspace.Checked)
	if err != nil {
		return nil, err
	}
	found := outline.Search(boards, params.Query)
	list := v.symbolList(found)
	for i, symbol := range found {
		list[i].Location = v.Location(symbol.Doc, symbol.Selection)
	}
	return list, nil
}

func (v *view) symbolTree(symbols []outline.Symbol) []protocol.DocumentSymbol {
	tree := make([]protocol.DocumentSymbol, len(symbols))
	for i, symbol := range symbols {
		tree[i] = protocol.DocumentSymbol{
			Name: symbol.Name, Kind: symbolKind(symbol.Kind), Range: v.Range(v.doc, symbol.Span), SelectionRange: v.Range(v.doc, symbol.Selection),
		}
		if symbol.Detail != "" {
			tree[i].Detail = new(symbol.Detail)
		}
		if len(symbol.Children) > 0 {
			tree[i].Children = v.symbolTree(symbol.Children)
		}
	}
	return tree
}

func (v *view) symbolList(symbols []outline.Listed) []protocol.SymbolInformation {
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
