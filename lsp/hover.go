package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/markup"
)

// hovers describes what is under the pointer.
func hovers() feature {
	return feature{
		routes: routes{protocol.MethodTextDocumentHover: onWorkspace(hoverAt)},
		advertise: func(_ client, server *protocol.ServerCapabilities) {
			server.HoverProvider = protocol.Boolean(true)
		},
	}
}

func hoverAt(_ context.Context, v *view, params *protocol.HoverParams) (*protocol.Hover, error) {
	if !v.takeBoardOrConfig(params.TextDocument) {
		return nil, nil
	}
	page, span := hover.At(v.resolver(), v.doc, v.Offset(v.doc, params.Position))
	if page.IsEmpty() {
		return nil, nil
	}
	return &protocol.Hover{Contents: markupContent(&page, v.server.client.takesMarkdownInHover), Range: new(v.Range(v.doc, span))}, nil
}

func markupContent(page *markup.Page, asMarkdown bool) *protocol.MarkupContent {
	if asMarkdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: page.Markdown()}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: page.Plain()}
}

// takeBoardOrConfig sets the view's doc, and reports whether the file is a board or an open config.
func (v *view) takeBoardOrConfig(file protocol.TextDocumentIdentifier) bool {
	path := v.Path(file.URI)
	if open := v.Document(path); open != nil && open.IsConfig() {
		v.doc, _ = v.Open(path)
	} else {
		v.doc = v.Board(path)
	}
	return v.doc != nil
}
