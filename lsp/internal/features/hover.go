package features

import (
	"context"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/markup"
	"bgltools/lsp/internal/server"
)

// hovers describes what is under the pointer.
func hovers() server.Feature {
	return server.Feature{
		Routes: server.Routes{protocol.MethodTextDocumentHover: server.OnWorkspace(hoverAt)},
		Advertise: func(_ server.Client, offered *protocol.ServerCapabilities) {
			offered.HoverProvider = protocol.Boolean(true)
		},
	}
}

func hoverAt(_ context.Context, v *server.View, params *protocol.HoverParams) (*protocol.Hover, error) {
	if !v.TakeBoardOrConfig(params.TextDocument) {
		return nil, nil
	}
	offset := v.Offset(v.Doc, params.Position)
	page, span := hover.At(v.Resolver(), v.Doc, offset)
	page, span = v.AddHovers(offset, page, span)
	if page.IsEmpty() || !v.Shows(span) {
		return nil, nil
	}
	return &protocol.Hover{Contents: markupContent(&page, v.Server.Client.TakesMarkdownInHover), Range: new(v.Range(v.Doc, span))}, nil
}

func markupContent(page *markup.Page, asMarkdown bool) *protocol.MarkupContent {
	if asMarkdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: page.Markdown()}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: page.Plain()}
}
