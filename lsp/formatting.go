package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/format"
	"bgltools/schema/jsontree"
)

// formatting lays out a whole board, or a selection.
func formatting() feature {
	return feature{
		routes: routes{
			protocol.MethodTextDocumentFormatting: onBoard(func(_ context.Context, v *view, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
				return v.format(jsontree.Span{End: len(v.doc.Text)}, params.Options), nil
			}),
			protocol.MethodTextDocumentRangeFormatting: onBoard(func(_ context.Context, v *view, params *protocol.DocumentRangeFormattingParams) ([]protocol.TextEdit, error) {
				return v.format(v.Span(v.doc, params.Range), params.Options), nil
			}),
		},
		advertise: func(_ client, server *protocol.ServerCapabilities) {
			server.DocumentFormattingProvider, server.DocumentRangeFormattingProvider = protocol.Boolean(true), protocol.Boolean(true)
		},
	}
}

func (v *view) format(within jsontree.Span, options protocol.FormattingOptions) []protocol.TextEdit {
	return v.textEdits(v.doc, format.Edits(v.doc, within, format.Options{
		TabSize: int(options.TabSize), Tabs: !options.InsertSpaces,
		FinalNewline: isSet(options.InsertFinalNewline), TrimFinalNewlines: isSet(options.TrimFinalNewlines),
	}))
}

func isSet(option *bool) bool { return option != nil && *option }
