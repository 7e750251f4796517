package features

import (
	"context"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/format"
	"bgltools/lsp/internal/server"
	"bgltools/schema/jsontree"
)

// formatting lays out a whole board or test file, or a selection.
func formatting() server.Feature {
	return server.Feature{
		Routes: server.Routes{
			protocol.MethodTextDocumentFormatting: server.OnBoardStringOrTests(func(_ context.Context, v *server.View, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
				return formatEdits(v, jsontree.Span{End: len(v.Doc.Text)}, params.Options), nil
			}),
			protocol.MethodTextDocumentRangeFormatting: server.OnBoardStringOrTests(func(_ context.Context, v *server.View, params *protocol.DocumentRangeFormattingParams) ([]protocol.TextEdit, error) {
				return formatEdits(v, v.Span(v.Doc, params.Range), params.Options), nil
			}),
		},
		Advertise: func(_ server.Client, offered *protocol.ServerCapabilities) {
			offered.DocumentFormattingProvider, offered.DocumentRangeFormattingProvider = protocol.Boolean(true), protocol.Boolean(true)
		},
	}
}

func formatEdits(v *server.View, within jsontree.Span, options protocol.FormattingOptions) []protocol.TextEdit {
	if v.Window != nil { // A string's document is no JSON.
		return nil
	}
	return v.TextEdits(v.Doc, format.Edits(v.Doc, within, format.Options{
		TabSize: int(options.TabSize), Tabs: !options.InsertSpaces,
		FinalNewline: isSet(options.InsertFinalNewline), TrimFinalNewlines: isSet(options.TrimFinalNewlines),
	}))
}

func isSet(option *bool) bool { return option != nil && *option }
