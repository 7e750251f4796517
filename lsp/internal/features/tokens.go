package features

import (
	"context"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/colour"
	"bgltools/lsp/internal/server"
	"bgltools/schema/jsontree"
)

// tokenLegend keeps to the standard names, which every theme colours.
var tokenLegend = protocol.SemanticTokensLegend{
	TokenTypes:     []string{"operator", "keyword", "number", "string", "regexp", "comment", "variable", "parameter", "property", "function", "method"},
	TokenModifiers: []string{"readonly", "defaultLibrary"},
}

// The bits of tokenLegend's modifiers.
const (
	readonlyToken = 1 << iota
	libraryToken
)

// semanticTokens colours the code in a board's strings.
func semanticTokens() server.Feature {
	return server.Feature{
		Routes: server.Routes{
			protocol.MethodTextDocumentSemanticTokensFull: server.OnBoardOrString(func(ctx context.Context, v *server.View, _ *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
				if v.Window != nil {
					return encodeTokens(ctx, v, v.Window.Mapping.Span)
				}
				return encodeTokens(ctx, v, jsontree.Span{End: len(v.Doc.Text)})
			}),
			protocol.MethodTextDocumentSemanticTokensRange: server.OnBoardOrString(func(ctx context.Context, v *server.View, params *protocol.SemanticTokensRangeParams) (*protocol.SemanticTokens, error) {
				return encodeTokens(ctx, v, v.Span(v.Doc, params.Range))
			}),
		},
		Advertise: func(_ server.Client, offered *protocol.ServerCapabilities) {
			offered.SemanticTokensProvider = &protocol.SemanticTokensOptions{Legend: tokenLegend, Full: protocol.Boolean(true), Range: protocol.Boolean(true)}
		},
	}
}

func encodeTokens(ctx context.Context, v *server.View, within jsontree.Span) (*protocol.SemanticTokens, error) {
	resolver := v.Resolver()
	resolver.Done = ctx.Done()
	encoded := &protocol.SemanticTokens{Data: []uint32{}}
	var previous protocol.Position
	for _, token := range colour.Tokens(resolver, v.Doc, within) {
		if !token.Span.Meets(within) {
			continue
		}
		at := v.Range(v.Doc, token.Span)
		if at.Start.Line != previous.Line {
			previous.Character = 0
		}
		index, modifiers := tokenType(token.Kind)
		encoded.Data = append(encoded.Data, at.Start.Line-previous.Line, at.Start.Character-previous.Character, at.End.Character-at.Start.Character, index, modifiers)
		previous = at.Start
	}
	return encoded, ctx.Err()
}

// tokenType returns an index of tokenLegend's types, which are in the order of the kinds.
func tokenType(kind colour.Kind) (index, modifiers uint32) {
	switch kind {
	case colour.Port:
		return uint32(colour.Variable), readonlyToken
	case colour.Global:
		return uint32(colour.Variable), libraryToken
	case colour.BuiltInFunction:
		return uint32(colour.Function), libraryToken
	}
	return uint32(kind), 0
}
